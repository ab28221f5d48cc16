"""Two streams, a BLAS handle on each, and short names for the calls that checker tests make."""

import ctypes

import ascendrt as rt
import numpy as np

from support.device import ok

UP, DOWN = rt.ACL_MEMCPY_HOST_TO_DEVICE, rt.ACL_MEMCPY_DEVICE_TO_HOST
ACROSS = rt.ACL_MEMCPY_DEVICE_TO_DEVICE
N = 1024
BYTES = 4 * N


def malloc(size=BYTES):
    return ok(rt.aclrtMalloc(size, rt.ACL_MEM_MALLOC_HUGE_FIRST))


def zeros(size=BYTES):
    pointer = malloc(size)
    ok(rt.aclrtMemset(pointer, size, 0, size))
    return pointer


def pinned(size=BYTES):
    pointer = ok(rt.aclrtMallocHost(size))
    ctypes.memset(pointer, 0, size)
    return pointer


def floats(pointer, count=N):
    return np.ctypeslib.as_array((ctypes.c_float * count).from_address(pointer))


def stream_with_blas():
    stream, handle = ok(rt.aclrtCreateStream()), ok(rt.aclblasCreate())
    ok(rt.aclblasSetStream(handle, stream))
    return stream, handle


def order(earlier, later):
    event = ok(rt.aclrtCreateEvent())
    ok(rt.aclrtRecordEvent(event, earlier))
    ok(rt.aclrtStreamWaitEvent(later, event))
    ok(rt.aclrtDestroyEvent(event))


class Scene:
    def __init__(self):
        self.one, self.blas_one = stream_with_blas()
        self.two, self.blas_two = stream_with_blas()
        self.x, self.y, self.pinned = zeros(), zeros(), pinned()
