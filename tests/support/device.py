"""Moving test data to and from a device, through the C calls alone."""

import functools
import os
from unittest import mock

import ascendrt as rt
import numpy as np


def ok(result):
    """Assert that a call succeeded, and return its outputs."""
    *outputs, status = result if isinstance(result, tuple) else (result,)
    assert status == 0, f"{status!r}: {rt.aclGetRecentErrMsg()}"
    return outputs[0] if len(outputs) == 1 else tuple(outputs)


def reset():
    return rt.ascendrtReset()


@functools.cache
def available_isas():
    def accepted(isa):
        with mock.patch.dict(os.environ, ASCENDRT_ISA=isa):
            return reset() == rt.ACL_SUCCESS

    names = [isa for isa in ("scalar", "baseline", "avx2", "avx512") if accepted(isa)]
    reset()
    return names


class Device:
    """Device 0 of a fresh runtime. The next reset takes back whatever a test allocates."""

    def __init__(self, fresh, **settings):
        self._fresh = fresh
        self.restart(**settings)

    def restart(self, **settings):
        """Start again with ASCENDRT_* settings, such as restart(ISA="scalar", THREADS=3)."""
        ok(self._fresh(**settings))
        ok(rt.aclrtSetDevice(0))

    def malloc(self, size):
        return ok(rt.aclrtMalloc(size, rt.ACL_MEM_MALLOC_HUGE_FIRST))

    def upload(self, array):
        data = np.ascontiguousarray(array).reshape(-1).view(np.uint8)
        pointer = self.malloc(max(data.size, 1))
        ok(rt.aclrtMemcpy(pointer, data.size, data, data.size, rt.ACL_MEMCPY_HOST_TO_DEVICE))
        return pointer

    def download(self, pointer, shape, dtype):
        """Copy back at once; like aclrtMemcpy, this does not wait for queued work."""
        array = np.empty(shape, dtype)
        data = array.reshape(-1).view(np.uint8)
        ok(rt.aclrtMemcpy(data, data.size, pointer, data.size, rt.ACL_MEMCPY_DEVICE_TO_HOST))
        return array

    def synchronize(self):
        ok(rt.aclrtSynchronizeDevice())
