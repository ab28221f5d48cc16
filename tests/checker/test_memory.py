"""Bounds, unwritten bytes, frees and host access, at their edges."""

import ctypes
import random
import time
from pathlib import Path

import ascendrt as rt
import numpy as np
import pytest
from support import findings
from support.device import ok
from support.native import load
from support.scene import ACROSS, BYTES, UP, N, Scene, floats, malloc, order, pinned, zeros

pytestmark = pytest.mark.mistake


def native(name, *arguments):
    function = getattr(load(Path(__file__).with_name("kernels.c")), name)
    assert function(*map(ctypes.c_void_p, arguments)) == 0


def read(scene, pointer, count=N, step=1):
    ok(rt.aclblasSaxpy(scene.blas_one, count, 1.0, pointer, step, zeros(), 1))
    ok(rt.aclrtSynchronizeStream(scene.one))


def test_one_byte_into_the_padding_succeeds_and_is_reported(checked):
    pointer = malloc(100)
    ok(rt.aclrtMemset(pointer, 1 << 20, 0, 100))
    assert findings.kinds() == []
    ok(rt.aclrtMemset(pointer, 1 << 20, 0, 101))
    (finding,) = findings.take()
    assert finding.kind == "out-of-bounds"
    assert "needs 101 bytes, but 100 were allocated" in finding.report


@pytest.mark.parametrize("how", ["interior", "foreign", "pinned", "device", "reset"])
def test_bad_frees(checked, how):
    device, host = malloc(), pinned()
    if how == "reset":
        ok(rt.aclrtResetDevice(0))
        assert findings.kinds() == ["leak"]
    status = {
        "interior": lambda: rt.aclrtFree(device + 512),
        "foreign": lambda: rt.aclrtFree(id(how)),
        "pinned": lambda: rt.aclrtFree(host),
        "device": lambda: rt.aclrtFreeHost(device),
        "reset": lambda: rt.aclrtFree(device),
    }[how]()
    assert status == (507899 if how == "reset" else 107000)
    assert findings.kinds() == ["bad-free"]


def test_new_memory_is_nan_in_every_format(checked):
    pointer = malloc()
    for dtype in (np.float16, np.float32, np.float64):
        assert np.isnan(checked.download(pointer, 16, dtype)).all()
    assert findings.kinds() == []


def test_fills_and_copies_carry_the_state_of_each_byte(checked):
    s, size, reported = Scene(), 256, 0
    for seed in range(200):
        rng = random.Random(seed)
        blocks = [(malloc(size), np.zeros(size, bool)) for _ in range(2)]
        for _ in range(rng.randint(1, 10)):
            (to, to_state), (source, source_state) = rng.sample(blocks, 2)
            count = rng.randint(1, size)
            at, origin = rng.randint(0, size - count), rng.randint(0, size - count)
            if rng.random() < 0.6:
                ok(rt.aclrtMemset(to + at, count, 0, count))
                to_state[at : at + count] = True
            else:
                ok(rt.aclrtMemcpy(to + at, count, source + origin, count, ACROSS))
                to_state[at : at + count] = source_state[origin : origin + count]
        pointer, state = blocks[0]
        first, count, step = rng.randrange(32), rng.randint(1, 8), rng.randint(1, 4)
        read(s, pointer + 4 * first, count, step)
        touched = np.arange(size).reshape(-1, 4)[first::step][:count].ravel()
        unwritten = touched[~state[touched]]
        assert [finding.offset for finding in findings.take()] == list(unwritten[:1]), seed
        reported += len(unwritten[:1])
    assert 50 < reported < 150


@pytest.mark.parametrize("with_span", [0, 1])
@pytest.mark.parametrize("written", [N, N - 1])
def test_what_a_kernel_writes_counts_as_written(checked, written, with_span):
    s, pointer = Scene(), malloc()
    native("launch_write_ones", s.one, pointer, written, with_span)
    read(s, pointer)
    found = [(finding.kind, finding.offset) for finding in findings.take()]
    assert found == ([] if written == N else [("uninitialized-read", 4 * written)])
    assert (checked.download(pointer, written, np.float32) == 1).all()


@pytest.mark.parametrize("with_span", [0, 1])
def test_only_a_kernel_with_spans_can_race(checked, with_span):
    s = Scene()
    native("launch_write_ones", s.one, s.x, N, with_span)
    ok(rt.aclrtMemsetAsync(s.x, BYTES, 0, BYTES, s.two))
    checked.synchronize()
    assert findings.kinds() == ["stream-race"] * with_span


def test_the_host_is_caught_between_a_launch_and_its_wait(checked):
    s = Scene()
    native("launch_write_ones", s.one, s.x, N, 0)
    floats(s.x)[5] = 3
    assert [(finding.kind, finding.offset) for finding in findings.take()] == [("host-access", 20)]


def test_the_host_may_use_managed_memory(checked):
    s = Scene()
    pointer = ok(rt.aclrtMemAllocManaged(BYTES, rt.ACL_RT_MEM_ATTACH_GLOBAL))
    floats(pointer)[:] = 1
    read(s, pointer)
    assert findings.kinds() == []


@pytest.mark.parametrize("level", ["error", "off"])
def test_what_the_host_writes_counts_as_written(device, level):
    device.restart(CHECK=f"1,host-access={level}")
    s, neighbours = Scene(), [malloc(64), malloc(64)]
    for pointer in neighbours:
        floats(pointer, 16)[:] = 1
    for pointer in neighbours:
        read(s, pointer, 16)
    assert set(findings.kinds()) == ({"host-access"} if level == "error" else set())


def test_the_late_start_of_a_kernel_is_not_in_its_elapsed_time(checked):
    def elapsed():
        ok(rt.aclrtRecordEvent(start, s.one))
        native("launch_write_ones", s.one, s.x, N, 0)
        ok(rt.aclrtRecordEvent(end, s.one))
        time.sleep(0.06)
        ok(rt.aclrtSynchronizeEvent(end))
        return ok(rt.aclrtEventElapsedTime(start, end))

    s, start, end = Scene(), ok(rt.aclrtCreateEvent()), ok(rt.aclrtCreateEvent())
    assert any(0 < elapsed() < 45 for _ in range(20))  # with the delay, none is below 50


def test_many_allocations_fit(checked):
    pointers = [malloc(64) for _ in range(100_000)]
    assert all(rt.aclrtFree(pointer) == 0 for pointer in pointers)
    ok(rt.ascendrtCheckLeaks())
    assert findings.kinds() == []


def test_memory_does_not_grow_with_finished_tasks(checked):
    def resident_after(rounds):
        for i in range(rounds):
            rt.aclrtMemcpyAsync(s.x + i % 1000 * 4, 4, s.pinned + i % 999 * 4, 4, UP, s.one)
            order(s.one, s.two)
            if i % 100 == 99:
                checked.synchronize()
        return int(Path("/proc/self/statm").read_text().split()[1]) * 4096

    s = Scene()
    before = resident_after(2000)
    assert resident_after(20_000) - before < 1 << 20
