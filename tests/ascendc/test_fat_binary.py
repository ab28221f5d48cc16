"""Loading fat binaries, collecting arguments, and launching."""

import ctypes
import os
import shutil
import threading

import ascendrt as rt
import numpy as np
import pytest
from support import findings, raw
from support.ascendc import STRICT, compile_source
from support.device import ok
from support.native import LIBRARIES

SOURCE = """
    #include "kernel_operator.h"

    struct Shared { __attribute__((noinline)) int64_t size() { return sizeof x; } char x[N]; };
    struct Triple { int32_t a, b, c; };

    extern "C" __global__ __aicore__ void identify(__gm__ int64_t *out) { *out = Shared().size(); }
    extern "C" __global__ __aicore__ void fault() { AscendC::Trap(); }
    extern "C" __global__ __aicore__ void mixed(int8_t a, half b, Triple c, __gm__ int64_t *out)
    {
        out[block_idx] = a + int(b) + c.a + c.b + c.c;
    }
    struct Wide { int64_t x[16]; };
    extern "C" __global__ __aicore__ void sum(GM_ADDR, __gm__ int64_t *out, Wide w)
    {
        for (int64_t x : w.x) *out += x;
    }
    struct Huge { char x[32769]; };
    extern "C" __global__ __aicore__ void huge(Huge) {}
    namespace tiling {
    __global__ __aicore__ void join(GM_ADDR first, GM_ADDR out, GM_ADDR second)
    {
        AscendC::GlobalTensor<int32_t> from, to;
        AscendC::LocalTensor<int32_t> tile(AscendC::TPosition::VECIN, 0, 8);
        to.SetGlobalBuffer((__gm__ int32_t *)out);
        for (int i = 0; i < 2; i++) {
            from.SetGlobalBuffer((__gm__ int32_t *)(i ? second : first));
            AscendC::DataCopy(tile, from, 8);
            AscendC::DataCopy(to[8 * i], tile, 8);
        }
    }
    }

    void defined_elsewhere();
    void host_code_is_left_out() { defined_elsewhere(); fault<<<1>>>(); }
"""
INVALID, REFUSED, STALE = 100000, 107000, 107017


def fat_binary(n=1):
    return compile_source(SOURCE, *STRICT, "--fatbin", f"-DN={n}")


def load(path=None):
    return ok(rt.aclrtBinaryLoadFromFile(str(path or fat_binary()), None))


def function(name, binary=None):
    return ok(rt.aclrtBinaryGetFunction(binary or load(), name))


def arguments(kernel, *values):
    args = ok(rt.aclrtKernelArgsInit(kernel))
    for value in values:
        data = np.array(value)
        ok(rt.aclrtKernelArgsAppend(args, data, data.nbytes))
    return args


def launch(kernel, args, blocks=1, stream=None):
    return rt.aclrtLaunchKernelWithConfig(kernel, blocks, stream, None, args, None)


def identity(device, binary):
    kernel, out = function("identify", binary), device.malloc(8)
    ok(launch(kernel, arguments(kernel, out)))
    device.synchronize()
    return device.download(out, 1, np.int64)[0]


def test_each_value_starts_at_a_multiple_of_8_bytes(device):
    kernel, out = function("mixed"), device.malloc(24)
    args = arguments(kernel, np.int8(-1), np.float16(20), np.int32([300, 4000, 50000]), out)
    ok(rt.aclrtKernelArgsFinalize(args))
    ok(launch(kernel, args, blocks=3))
    device.synchronize()
    assert device.download(out, 3, np.int64).tolist() == [54319] * 3


def test_arguments_that_are_left_out_are_zero_and_the_checker_warns(device):
    device.restart(CHECK=1)
    kernel, out = function("sum"), device.upload(np.int64([5]))
    arguments(kernel, np.full(18, -1))
    args = arguments(kernel)
    placeholder = ok(rt.aclrtKernelArgsAppendPlaceHolder(args))
    ctypes.memset(ok(rt.aclrtKernelArgsGetPlaceHolderBuffer(args, placeholder, 8)), 1, 8)
    ok(rt.aclrtKernelArgsAppend(args, np.array(out), 8))
    ok(launch(kernel, args))
    device.synchronize()
    assert device.download(out, 1, np.int64) == 5
    (finding,) = findings.take()
    assert "holds 16 bytes, but the parameters of sum take 144" in finding.report


def test_placeholders_are_copied_at_the_launch(device):
    binary, out = load(), device.malloc(64)
    kernel, gate = function("join", binary), device.upload(np.zeros(1, np.uint64))
    args = arguments(kernel)
    first = ok(rt.aclrtKernelArgsAppendPlaceHolder(args))
    ok(rt.aclrtKernelArgsAppend(args, np.array(out), 8))
    second = ok(rt.aclrtKernelArgsAppendPlaceHolder(args))
    buffers = [ok(rt.aclrtKernelArgsGetPlaceHolderBuffer(args, p, 32)) for p in (second, first)]
    views = [np.ctypeslib.as_array((ctypes.c_int32 * 8).from_address(b)) for b in buffers]
    views[1][:], views[0][:] = np.arange(16).reshape(2, 8)

    stream = ok(rt.aclrtCreateStream())
    ok(rt.aclrtValueWait(gate, 1, 0, stream))
    ok(launch(kernel, args, stream=stream))
    views[0][:] = -1
    arguments(kernel, 0, 0, 0)
    ok(rt.aclrtBinaryUnLoad(binary))
    ok(rt.aclrtValueWrite(gate, 1, 0, None))
    device.synchronize()
    assert device.download(out, 16, np.int32).tolist() == list(range(16))


def test_binaries_with_the_same_names_stay_apart(device, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    binaries = []
    for n in (1, 2, 1):
        shutil.copy(fat_binary(n), "kernél one.o")
        binaries.append(load("kernél one.o"))
    assert [identity(device, binary) for binary in binaries] == [1, 2, 1]


def test_loading_a_file_again_takes_no_more_descriptors(device):
    load()
    before = len(os.listdir("/proc/self/fd"))
    for _ in range(5):
        ok(rt.aclrtBinaryUnLoad(load()))
    assert len(os.listdir("/proc/self/fd")) == before


def test_a_failure_names_the_kernel_and_gives_its_handle(device):
    kernel, seen = function("fault"), []
    ok(
        rt.aclrtSetExceptionInfoCallback(
            lambda i: seen.append(rt.aclrtGetFuncHandleFromExceptionInfo(i))
        )
    )
    ok(launch(kernel, arguments(kernel)))
    assert rt.aclrtSynchronizeDevice() == 507035
    assert "kernel fault" in rt.aclGetRecentErrMsg()
    assert seen == [(kernel, 0)]


DAMAGE = {
    "empty": (lambda whole: b"", "not a whole fat binary"),
    "cut short": (lambda whole: whole[:4096], "not a whole fat binary"),
    "one bit wrong": (lambda whole: whole[:99] + bytes([whole[99] ^ 1]) + whole[100:], "checksum"),
    "a library": (lambda _: (LIBRARIES / "libacl_rt.so").read_bytes(), "--fatbin"),
}


@pytest.mark.parametrize("case", DAMAGE)
def test_another_file_is_refused(device, tmp_path, case):
    change, cause = DAMAGE[case]
    (tmp_path / "k.o").write_bytes(change(fat_binary().read_bytes()))
    assert rt.aclrtBinaryLoadFromFile(str(tmp_path / "k.o"), None)[1] == REFUSED
    assert cause in rt.aclGetRecentErrMsg()


@pytest.mark.parametrize(("name", "cause"), [("absent.o", "No such file"), (".", "not a regular")])
def test_a_path_without_a_file_is_refused(device, tmp_path, name, cause):
    assert rt.aclrtBinaryLoadFromFile(str(tmp_path / name), None)[1] == REFUSED
    assert cause in rt.aclGetRecentErrMsg()


# Each row spoils some arguments of a call that would succeed.
STATUSES = [
    ("aclrtBinaryLoadFromFile", {"path": None}, INVALID),
    ("aclrtBinaryLoadFromFile", {"out": None, "path": "absent"}, INVALID),
    ("aclrtBinaryGetFunction", {"binary": None}, INVALID),
    ("aclrtBinaryGetFunction", {"name": None, "binary": "stale"}, INVALID),
    ("aclrtBinaryGetFunction", {"out": None}, INVALID),
    ("aclrtBinaryGetFunction", {"binary": "stale", "name": "absent"}, STALE),
    ("aclrtBinaryGetFunction", {"name": "host_code_is_left_out"}, REFUSED),
    ("aclrtBinaryUnLoad", {"binary": None}, INVALID),
    ("aclrtBinaryUnLoad", {"binary": "stale"}, STALE),
    ("aclrtKernelArgsInit", {"kernel": None}, INVALID),
    ("aclrtKernelArgsInit", {"out": None, "kernel": "unloaded"}, INVALID),
    ("aclrtKernelArgsInit", {"kernel": "unloaded"}, STALE),
    ("aclrtKernelArgsAppend", {"args": None}, INVALID),
    ("aclrtKernelArgsAppend", {"value": None}, INVALID),
    ("aclrtKernelArgsAppend", {"size": 0, "args": "stale"}, INVALID),
    ("aclrtKernelArgsAppend", {"out": None}, INVALID),
    ("aclrtKernelArgsAppend", {"args": "stale"}, STALE),
    ("aclrtKernelArgsAppend", {"size": 32768 - 7}, REFUSED),
    ("aclrtKernelArgsAppend", {"size": 2**64 - 1}, REFUSED),
    ("aclrtKernelArgsAppendPlaceHolder", {"out": None}, INVALID),
    ("aclrtKernelArgsAppendPlaceHolder", {"args": "stale"}, STALE),
    ("aclrtKernelArgsGetPlaceHolderBuffer", {"size": 0}, INVALID),
    ("aclrtKernelArgsGetPlaceHolderBuffer", {"placeholder": None}, INVALID),
    ("aclrtKernelArgsGetPlaceHolderBuffer", {"placeholder": "stale"}, REFUSED),
    ("aclrtKernelArgsGetPlaceHolderBuffer", {"size": 65537}, REFUSED),
    ("aclrtKernelArgsFinalize", {"args": None}, INVALID),
    ("aclrtKernelArgsFinalize", {"args": "stale"}, STALE),
    ("aclrtLaunchKernelWithConfig", {"kernel": None}, INVALID),
    ("aclrtLaunchKernelWithConfig", {"blocks": 0, "kernel": "unloaded"}, INVALID),
    ("aclrtLaunchKernelWithConfig", {"args": None}, INVALID),
    ("aclrtLaunchKernelWithConfig", {"reserve": 8, "stream": "stale"}, INVALID),
    ("aclrtLaunchKernelWithConfig", {"kernel": "unloaded"}, STALE),
    ("aclrtLaunchKernelWithConfig", {"stream": "stale"}, STALE),
    ("aclrtLaunchKernelWithConfig", {"blocks": 65536}, REFUSED),
    ("aclrtLaunchKernelWithConfig", {"kernel": "huge"}, REFUSED),
]
PARAMETERS = {
    "aclrtBinaryLoadFromFile": "path config out",
    "aclrtBinaryGetFunction": "binary name out",
    "aclrtBinaryUnLoad": "binary",
    "aclrtKernelArgsInit": "kernel out",
    "aclrtKernelArgsAppend": "args value size out",
    "aclrtKernelArgsAppendPlaceHolder": "args out",
    "aclrtKernelArgsGetPlaceHolderBuffer": "args placeholder size out",
    "aclrtKernelArgsFinalize": "args",
    "aclrtLaunchKernelWithConfig": "kernel blocks stream config args reserve",
}


@pytest.mark.parametrize(("call", "spoilt", "status"), STATUSES)
def test_status(device, call, spoilt, status):
    binary, stale = load(), load()
    special = {
        "stale": stale,
        "unloaded": function("identify", stale),
        "huge": function("huge"),
    }
    ok(rt.aclrtBinaryUnLoad(stale))
    kernel = function("identify", binary)
    args = arguments(kernel)
    placeholder = ok(rt.aclrtKernelArgsAppendPlaceHolder(args))
    ok(rt.aclrtKernelArgsGetPlaceHolderBuffer(args, placeholder, 8))
    good = {"path": str(fat_binary()), "binary": binary, "name": "fault", "kernel": kernel}
    good |= {"args": args, "placeholder": placeholder, "value": np.zeros(1), "size": 8}
    good |= {"out": np.zeros(1), "blocks": 1}
    bad = good | {name: special.get(value, value) for name, value in spoilt.items()}
    names = PARAMETERS[call].split()
    assert getattr(raw, call)(*map(bad.get, names)) == status
    assert call in rt.aclGetRecentErrMsg()
    assert getattr(raw, call)(*map(good.get, names)) == 0
    device.synchronize()


def test_finalizing_needs_a_context_and_lasts_until_the_next_init(fresh):
    kernel = function("fault")
    args = arguments(kernel)
    assert rt.aclrtKernelArgsFinalize(args) == launch(kernel, args) == 107002
    ok(rt.aclrtSetDevice(0))
    ok(rt.aclrtKernelArgsFinalize(args))
    assert rt.aclrtKernelArgsAppend(args, b"x", 1)[1] == 207000
    assert rt.aclrtKernelArgsAppendPlaceHolder(args)[1] == 207000
    assert arguments(kernel, 1) == args


def test_each_thread_has_its_own_buffer(device):
    kernel, theirs = function("fault"), []
    thread = threading.Thread(target=lambda: theirs.append(arguments(kernel)))
    thread.start()
    thread.join()
    assert theirs != [arguments(kernel)]
