"""The aclsparse handle."""

import ctypes

import ascendrt as rt
import pytest
from sparse.solvers import INVALID, NO_HANDLE, OK, Call, backward_error, random_systems
from support import raw
from support.device import ok

OWN_WORKSPACE = 4 << 20
NO_MEMORY = rt.ACL_SPARSE_STATUS_ALLOC_FAILED


@pytest.fixture
def handle(device):
    return ok(rt.aclsparseCreate())


def test_create_checks_its_output(device):
    assert raw.aclsparseCreate(None) == NO_HANDLE
    stale = ctypes.c_void_p(0x1234)
    assert raw.aclsparseCreate(ctypes.byref(stale)) == INVALID
    assert stale.value == 0x1234


def test_create_needs_a_device(fresh):
    created = ctypes.c_void_p()
    assert raw.aclsparseCreate(ctypes.byref(created)) == NO_MEMORY
    assert created.value is None


def test_a_handle_holds_device_memory_until_it_is_destroyed(device):
    device.restart(MEMORY="6M")
    handle = ok(rt.aclsparseCreate())
    assert rt.aclsparseCreate()[1] == NO_MEMORY
    ok(rt.aclsparseDestroy(handle))
    ok(rt.aclsparseCreate())


@pytest.mark.mistake
def test_every_call_refuses_what_is_not_a_live_handle(handle):
    ok(rt.aclsparseDestroy(handle))
    for bad in (None, handle, ok(rt.aclrtCreateStream()), 0x1234):
        assert raw.aclsparseDestroy(bad) == NO_HANDLE
        assert raw.aclsparseSetStream(bad, None) == NO_HANDLE
        assert raw.aclsparseGetStream(bad, None) == NO_HANDLE
        assert raw.aclsparseSetWorkspace(bad, 128, 0) == NO_HANDLE
        assert raw.aclsparseGetWorkspace(bad, None, None) == NO_HANDLE
        assert raw.aclsparseSetPointerMode(bad, 7) == NO_HANDLE
        assert raw.aclsparseGetPointerMode(bad, None) == NO_HANDLE


def test_null_outputs(handle):
    other = ctypes.c_size_t(1)
    assert raw.aclsparseGetStream(handle, None) == INVALID
    assert raw.aclsparseGetPointerMode(handle, None) == INVALID
    assert raw.aclsparseGetVersion(handle, None) == INVALID
    assert raw.aclsparseGetWorkspace(handle, None, ctypes.byref(other)) == INVALID
    assert raw.aclsparseGetWorkspace(handle, ctypes.byref(other), None) == INVALID
    assert other.value == 1


def test_the_version_needs_no_handle(fresh):
    assert rt.aclsparseGetVersion(None) == (10000, OK)


def test_the_stream_is_stored_unchecked(handle):
    assert not ok(rt.aclsparseGetStream(handle))
    ok(rt.aclsparseSetStream(handle, 0x1234))
    assert ok(rt.aclsparseGetStream(handle)) == 0x1234
    ok(rt.aclsparseDestroy(handle))


def test_pointer_mode(handle):
    assert ok(rt.aclsparseGetPointerMode(handle)) == rt.ACL_SPARSE_POINTER_MODE_HOST
    ok(rt.aclsparseSetPointerMode(handle, rt.ACL_SPARSE_POINTER_MODE_DEVICE))
    assert rt.aclsparseSetPointerMode(handle, 2) == INVALID
    assert ok(rt.aclsparseGetPointerMode(handle)) == rt.ACL_SPARSE_POINTER_MODE_DEVICE


def test_a_callers_workspace_yields_only_to_a_larger_one(device, handle):
    own, a, b = ok(rt.aclsparseGetWorkspace(handle)), device.malloc(64) + 1, device.malloc(64)
    assert own[1] == OWN_WORKSPACE
    ok(rt.aclrtMemset(own[0], OWN_WORKSPACE, 0, OWN_WORKSPACE))
    for given, status, current in [
        ((a, 0), INVALID, own),
        ((a, 32), OK, (a, 32)),
        ((b, 32), OK, (a, 32)),
        ((b, 33), OK, (b, 33)),
        ((None, 0), OK, own),
        ((a, 1), OK, (a, 1)),
        ((None, 99), OK, own),
    ]:
        assert rt.aclsparseSetWorkspace(handle, *given) == status
        assert ok(rt.aclsparseGetWorkspace(handle)) == current


def test_destroy_waits_for_the_stream(device):
    bands, rhs = random_systems("gpsv", 500, 500)
    call = Call(device, "gpsv", bands, rhs)
    ok(call.submit())
    ok(rt.aclsparseDestroy(call.arguments["handle"]))
    assert ok(rt.aclrtStreamQuery(call.stream)) == rt.ACL_STREAM_STATUS_COMPLETE
    assert backward_error(bands, rhs, call.result()) < 1e-6
