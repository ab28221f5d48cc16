"""What the runtime's tests share: gates, kernels, threads and views of memory."""

import ctypes
import functools
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import ascendrt as rt
import numpy as np
from support import native, raw
from support.device import ok

H2H, H2D, D2H, D2D, DEFAULT, VIA_BUFFER = range(6)
KERNEL_FAILED = 507035


@functools.cache
def _kernels():
    return native.load(Path(__file__).with_name("kernels.c"))


def kernel(name):
    return ctypes.cast(_kernels()[name], ctypes.c_void_p).value


def launch(name, stream=None, pointer=0, blocks=1, spans=None):
    """Launch one of kernels.c, and return the status."""
    arguments, count = np.array([pointer], np.uint64), len(spans or ())
    return rt.ascendrtLaunchKernel(name, kernel(name), blocks, stream, arguments, 8, spans, count)


def program(name):
    """A C or C++ program of this directory."""
    return native.build(Path(__file__).with_name(name))


def view(pointer, count, dtype=np.uint8):
    """Pinned or managed memory as an array."""
    size = count * np.dtype(dtype).itemsize
    return np.frombuffer((ctypes.c_char * size).from_address(pointer), dtype)


def shared_words(count=4):
    """Zeroed words that both the host and kernels may use: their address, and an array of them."""
    pointer = ok(rt.aclrtMemAllocManaged(4 * count, rt.ACL_RT_MEM_ATTACH_GLOBAL))
    words = view(pointer, count, np.uint32)
    words[:] = 0
    return pointer, words


def pinned(values):
    """A copy in pinned memory: its address, and an array of it."""
    values = np.asarray(values, np.uint8)
    pointer = ok(rt.aclrtMallocHost(values.size))
    array = view(pointer, values.size)
    array[:] = values.reshape(-1)
    return pointer, array


def zeroed(size=64):
    pointer = ok(rt.aclrtMalloc(size, rt.ACL_MEM_MALLOC_HUGE_FIRST))
    ok(rt.aclrtMemset(pointer, size, 0, size))
    return pointer


def new_stream(flags=0):
    return ok(rt.aclrtCreateStreamWithConfig(0, flags) if flags else rt.aclrtCreateStream())


def is_idle(stream):
    return ok(rt.aclrtStreamQuery(stream)) == rt.ACL_STREAM_STATUS_COMPLETE


def is_held(stream):
    """Whether the stream is still busy after a wait that would have let it finish."""
    return rt.aclrtSynchronizeStreamWithTimeout(stream, 5) == 507046 and not is_idle(stream)


def is_complete(event):
    return ok(rt.aclrtQueryEventStatus(event)) == rt.ACL_EVENT_RECORDED_STATUS_COMPLETE


class Gate:
    """Holds a stream, with no thread and no clock, until it is opened."""

    def __init__(self, stream):
        self._word, self._opener = zeroed(8), new_stream()
        ok(rt.aclrtValueWait(self._word, 1, rt.ACL_STREAM_WAIT_VALUE_EQ, stream))

    def open(self):
        ok(rt.aclrtValueWrite(self._word, 1, 0, self._opener))


def drop_context():
    """Leave this thread with no current context, and everything else as it is."""
    ok(rt.aclrtDestroyContext(ok(rt.aclrtCreateContext(0))))


def stop_context():
    """Make the current context fail in stop mode. Returns the stream that did it."""
    stream = new_stream()
    ok(rt.aclrtSetStreamFailureMode(stream, rt.ACL_STOP_ON_FAILURE))
    ok(launch("trap", stream))
    assert rt.aclrtSynchronizeStream(stream) == KERNEL_FAILED
    return stream


def in_thread(function, *arguments, context=None):
    """Start a call in a new thread, and return its future."""

    def body():
        if context:
            ok(rt.aclrtSetCurrentContext(context))
        return function(*arguments)

    pool = ThreadPoolExecutor(1)
    future = pool.submit(body)
    pool.shutdown(wait=False)
    return future


def blocked_call(function, *arguments):
    """Start a call in a thread that shares our context, and see that it does not return."""
    future = in_thread(function, *arguments, context=ok(rt.aclrtGetCurrentContext()))
    time.sleep(0.02)
    assert not future.done(), future.result()
    return future


def wait_until(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.0005)


def message():
    return (raw.aclGetRecentErrMsg() or b"").decode(errors="replace")


@functools.cache
def exports():
    listing = native.run("nm", "-D", "--defined-only", native.LIBRARIES / "libascendrt.so").stdout
    return {line.split()[-1] for line in listing.splitlines()}
