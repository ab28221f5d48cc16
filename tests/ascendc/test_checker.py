"""The checker sees a kernel's tensor accesses and copies, to the byte."""

import ctypes
import itertools

import ascendrt as rt
import numpy as np
import pytest
from support import findings
from support.ascendc import compile_source
from support.device import ok

pytestmark = pytest.mark.mistake

# Each touches the bytes of `g` from 64 to 68, and none of those from 32 to 64.
READS = {
    "GetValue": "t.SetValue(0, g.GetValue(16));",
    "DataCopy in": "DataCopy(t, g[16], 8);",
    "strided DataCopy in": "DataCopy(t, g, {2, 1, 1, 0});",
    "DataCopyPad in": "DataCopyPad(t, g[7], {2, 4, 32, 0, 0}, {});",
    "ReadGmByPassDCache": "ReadGmByPassDCache(x + 16);",
}
WRITES = {
    "SetValue": "g.SetValue(16, 1);",
    "DataCopy out": "DataCopy(g[16], t, 8);",
    "strided DataCopy out": "DataCopy(g, t, {2, 1, 0, 1});",
    "DataCopyPad out": "DataCopyPad(g[7], t, {2, 4, 0, 32, 0});",
    "WriteGmByPassDCache": "WriteGmByPassDCache(x + 16, 1);",
}
ATOMIC = {"atomic DataCopy": "SetAtomicAdd<int32_t>(); DataCopy(g[16], t, 8);"}
ACCESSES = READS | WRITES | ATOMIC
LOOPS = {
    f"loop from {i}": f"for (int i = {i}; i < 20000; i += 2) g.SetValue(i, 1);" for i in (0, 1)
}
BODIES = ACCESSES | LOOPS
SOURCE = """\
#include "kernel_operator.h"
extern "C" uint32_t launch(int which, void *stream, void *x);
__global__ __aicore__ void touché(int which, __gm__ int32_t *x)
{
    using namespace AscendC;
    GlobalTensor<int32_t> g;
    g.SetGlobalBuffer(x);
    const LocalTensor<int32_t> t(TPosition::VECCALC, 0, 16);
    Duplicate(t, 1, 16);
    BODIES
}
uint32_t launch(int which, void *stream, void *x) { return touché<<<1, 0, stream>>>(which, x); }
""".replace("BODIES", " ".join(f"if (!which--) {{ {body} }}" for body in BODIES.values()))
LAUNCH_LINE = SOURCE.count("\n")


@pytest.fixture
def x(device):
    """128 written bytes, under the checker."""
    device.restart(CHECK=1)
    return device.upload(np.zeros(32, np.int32))


def launch(access, x, stream=None):
    library = ctypes.CDLL(compile_source(SOURCE, "-shared", "-fPIC"))
    assert library.launch(list(BODIES).index(access), *map(ctypes.c_void_p, (stream, x))) == 0


def streams():
    return [ok(rt.aclrtCreateStream()) for _ in range(2)]


@pytest.mark.parametrize("kernel_first", [True, False])
@pytest.mark.parametrize("access", ACCESSES)
def test_a_race_with_a_fill_names_the_kernel_and_its_launch(device, x, access, kernel_first):
    one, other = streams()
    steps = [
        lambda: launch(access, x, one),
        lambda: ok(rt.aclrtMemsetAsync(x + 67, 1, 0, 1, other)),
    ]
    for step in steps if kernel_first else reversed(steps):
        step()
    device.synchronize()
    (finding,) = findings.take()
    assert finding.kind == "stream-race"
    assert ", touché, in " in finding.report
    assert f"source.cpp:{LAUNCH_LINE}" in finding.report


@pytest.mark.parametrize("access", ACCESSES)
def test_bytes_between_and_beside_the_runs_do_not_race(device, x, access):
    one, other = streams()
    launch(access, x, one)
    ok(rt.aclrtMemsetAsync(x + 32, 32, 0, 32, other))
    device.synchronize()
    assert findings.kinds() == []


@pytest.mark.parametrize("ordered", [False, True])
def test_two_kernels_race_if_one_writes_and_nothing_orders_them(device, ordered):
    for first, second in itertools.product(("DataCopy in", "SetValue"), repeat=2):
        device.restart(CHECK=1)
        x, (one, other) = device.upload(np.zeros(32, np.int32)), streams()
        launch(first, x, one)
        if ordered:
            event = ok(rt.aclrtCreateEvent())
            ok(rt.aclrtRecordEvent(event, one))
            ok(rt.aclrtStreamWaitEvent(other, event))
        launch(second, x, other)
        device.synchronize()
        races = "SetValue" in (first, second) and not ordered
        assert findings.kinds() == ["stream-race"] * races


@pytest.mark.parametrize("access", WRITES)
def test_a_copy_to_the_host_without_a_wait_races(device, x, access):
    launch(access, x, streams()[0])
    device.download(x, 32, np.int32)
    device.synchronize()
    assert findings.kinds() == ["stream-race"]


@pytest.mark.parametrize("access", ACCESSES)
def test_reading_what_nothing_wrote(device, x, access):
    launch(access, device.malloc(128))
    device.synchronize()
    assert findings.kinds() == ["uninitialized-read"] * (access not in WRITES)


@pytest.mark.parametrize("access", WRITES)
def test_a_kernels_write_counts_as_one(device, x, access):
    new = device.malloc(128)
    launch(access, new)
    launch("GetValue", new)
    device.synchronize()
    assert findings.kinds() == []


@pytest.mark.parametrize("access", ACCESSES)
def test_memory_freed_before_the_launch(x, access):
    ok(rt.aclrtFree(x))
    launch(access, x)
    assert rt.aclrtSynchronizeDevice() == 507035
    assert findings.kinds() == ["use-after-free"]


@pytest.mark.parametrize("access", ACCESSES)
def test_memory_freed_before_the_wait(device, x, access):
    launch(access, x, streams()[0])
    ok(rt.aclrtFree(x))
    device.synchronize()
    assert findings.kinds() == ["use-after-free"]


@pytest.mark.parametrize("access", ACCESSES)
def test_one_byte_past_the_allocation(device, x, access):
    launch(access, device.upload(np.zeros(67, np.uint8)))
    device.synchronize()
    assert findings.kinds() == ["out-of-bounds"]


def test_atomic_copies_do_not_race_with_each_other(device, x):
    for stream in streams():
        launch("atomic DataCopy", x, stream)
    device.synchronize()
    assert device.download(x, 32, np.int32)[16] == 2
    assert findings.kinds() == []


@pytest.mark.parametrize(("second", "races"), [("loop from 1", False), ("SetValue", True)])
def test_a_long_strided_loop_is_remembered_exactly(device, second, races):
    device.restart(CHECK=1)
    x, (one, other) = device.upload(np.zeros(20000, np.int32)), streams()
    launch("loop from 0", x, one)
    launch(second, x, other)
    device.synchronize()
    assert [finding.offset for finding in findings.take()] == [64] * races
