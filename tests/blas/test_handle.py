"""The aclblas handle, its stream and workspace, and the logger."""

import ctypes

import ascendrt as rt
import pytest
from blas.routines import FAILED, INVALID, NO_HANDLE, NO_MEMORY, OK, held, slow_task
from support import raw
from support.device import ok

MIB = 1 << 20


def free_memory():
    return ok(rt.aclrtGetMemInfo(rt.ACL_HBM_MEM))[0]


def test_create_checks_its_output_before_the_device(fresh):
    assert raw.aclblasCreate(None) == NO_HANDLE
    handle = ctypes.c_void_p(1)
    assert raw.aclblasCreate(ctypes.byref(handle)) == INVALID
    assert handle.value == 1
    assert "need NULL on entry" in rt.aclGetRecentErrMsg()
    assert rt.aclblasCreate() == (0, NO_MEMORY)


def test_a_handle_holds_32_mib_until_it_is_destroyed(device):
    device.restart(MEMORY="48M")
    before = free_memory()
    handle = ok(rt.aclblasCreate())
    assert before - free_memory() == pytest.approx(32 * MIB, abs=512)
    assert rt.aclblasCreate() == (0, NO_MEMORY)
    ok(rt.aclblasDestroy(handle))
    assert free_memory() == before


@pytest.mark.parametrize("which", ["NULL", "destroyed", "a stream", "made up"])
def test_only_a_live_handle_is_taken(blas, which):
    ok(rt.aclblasDestroy(blas.handle))
    stream = ok(rt.aclrtCreateStream())
    handle = {"NULL": None, "destroyed": blas.handle, "a stream": stream, "made up": 0x1234}[which]
    assert rt.aclblasDestroy(handle) == NO_HANDLE
    assert rt.aclblasSetStream(handle, stream) == NO_HANDLE
    assert rt.aclblasGetStream(handle)[-1] == NO_HANDLE
    assert rt.aclblasSetWorkspace(handle, None, 0) == NO_HANDLE
    assert rt.aclblasGetVersion(handle) == (10000, OK)


def test_null_outputs(blas):
    assert raw.aclblasGetStream(None, None) == NO_HANDLE
    assert raw.aclblasGetStream(blas.handle, None) == INVALID
    assert raw.aclblasGetVersion(None, None) == INVALID
    assert raw.aclblasGetLoggerCallback(None) == INVALID


def test_the_stream_is_stored_unchecked(blas):
    assert ok(rt.aclblasGetStream(blas.handle)) == 0
    ok(rt.aclblasSetStream(blas.handle, 0x1234))
    assert ok(rt.aclblasGetStream(blas.handle)) == 0x1234


@pytest.mark.parametrize("call", ["Destroy", "SetStream", "SetWorkspace"])
def test_changes_wait_for_the_stream(blas, call):
    stream = ok(rt.aclrtCreateStream())
    ok(rt.aclblasSetStream(blas.handle, stream))
    rest = {"Destroy": (), "SetStream": (stream,), "SetWorkspace": (blas.device.malloc(64), 64)}
    done = slow_task(stream)
    ok(getattr(rt, f"aclblas{call}")(blas.handle, *rest[call]))
    assert done.is_set()


def test_a_handle_that_outlives_its_stream_stays_alive_and_unchanged(blas):
    stream = ok(rt.aclrtCreateStream())
    ok(rt.aclblasSetStream(blas.handle, stream))
    ok(rt.aclrtDestroyStream(stream))
    assert rt.aclblasDestroy(blas.handle) == FAILED
    assert rt.aclblasSetStream(blas.handle, None) == FAILED
    assert rt.aclblasSetWorkspace(blas.handle, blas.device.malloc(64), 64) == FAILED
    assert ok(rt.aclblasGetStream(blas.handle)) == stream
    ok(rt.aclrtResetDevice(0))
    ok(rt.aclFinalize())


def test_set_workspace_needs_memory(blas):
    assert rt.aclblasSetWorkspace(blas.handle, None, 64) == INVALID
    assert rt.aclblasSetWorkspace(blas.handle, blas.device.malloc(64), 0) == INVALID


def test_a_workspace_is_only_replaced_by_a_larger_one(blas):
    arguments, _ = blas.valid_arguments("Cdotu")  # needs 1356 bytes
    workspace = blas.device.malloc(4096)
    ok(rt.aclblasSetWorkspace(blas.handle, workspace + 1, 1355))
    assert blas.call("Cdotu", **arguments) == FAILED
    ok(rt.aclblasSetWorkspace(blas.handle, workspace, 1356))
    with held():  # which shows that it does not wait either
        ok(rt.aclblasSetWorkspace(blas.handle, workspace, 1356))
        ok(rt.aclblasSetWorkspace(blas.handle, workspace, 1))
        ok(blas.call("Cdotu", **arguments))
    blas.device.synchronize()


def test_set_stream_goes_back_to_the_handles_own_workspace(blas):
    blas.restart(MEMORY="48M")
    arguments, _ = blas.valid_arguments("Sdot")
    workspace, stream = blas.device.malloc(1), ok(rt.aclrtCreateStream())
    with_own = free_memory()
    ok(rt.aclblasSetWorkspace(blas.handle, workspace, 1))
    hog = blas.device.malloc(30 * MIB)

    done = slow_task(stream)
    assert rt.aclblasSetStream(blas.handle, stream) == NO_MEMORY
    assert done.is_set()
    assert ok(rt.aclblasGetStream(blas.handle)) == stream
    assert blas.call("Sdot", **arguments) == FAILED
    assert "workspace has 0 bytes" in rt.aclGetRecentErrMsg()

    ok(rt.aclrtFree(hog))
    ok(rt.aclblasSetStream(blas.handle, stream))
    assert free_memory() == with_own
    ok(blas.call("Sdot", **arguments))
    blas.device.synchronize()


def test_a_failed_wait_for_the_new_stream_keeps_it(blas):
    ok(rt.aclblasSetWorkspace(blas.handle, blas.device.malloc(1), 1))
    assert rt.aclblasSetStream(blas.handle, 0x1234) == FAILED
    assert ok(rt.aclblasGetStream(blas.handle)) == 0x1234


def test_the_logger_keeps_its_callback_and_says_nothing(blas, tmp_path, capfd):
    heard = []
    callback, log = heard.append, tmp_path / "blas.log"
    assert ok(rt.aclblasGetLoggerCallback()) == 0
    ok(rt.aclblasLoggerConfigure(1, 1, 1, str(log)))
    ok(rt.aclblasSetLoggerCallback(callback))
    assert ok(rt.aclblasGetLoggerCallback()) == callback
    ok(blas.call("Cscal", **blas.valid_arguments("Cscal")[0]))
    assert blas.call("Cscal", n=1, x=None) == INVALID
    assert (heard, log.exists(), *capfd.readouterr()) == ([], False, "", "")

    ok(rt.aclblasSetLoggerCallback(None))
    assert ok(rt.aclblasGetLoggerCallback()) == 0
    ok(rt.aclblasSetLoggerCallback(callback))
    blas.restart()
    assert ok(rt.aclblasGetLoggerCallback()) == 0
