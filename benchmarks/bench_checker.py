"""What the checker costs a pipeline that copies in, computes and copies out."""

import ctypes
from functools import partial

import ascendrt as rt
import numpy as np
from harness import Contender, Ratio, best_times, compile_c, malloc, ok, restart
from numpy.typing import NDArray

FLOATS = (16 << 20) // 4


def pinned(count: int) -> NDArray[np.float32]:
    address = ok(rt.aclrtMallocHost(4 * count))
    return np.frombuffer((ctypes.c_float * count).from_address(address), np.float32)


def pipeline(count: int, user_kernel: bool) -> Contender:
    """Negates pinned memory by way of the device."""
    size, stream, handle = 4 * count, ok(rt.aclrtCreateStream()), ok(rt.aclblasCreate())
    ok(rt.aclblasSetStream(handle, stream))
    source, result, x = pinned(count), pinned(count), malloc(size)
    source[:] = np.arange(count)
    launch = compile_c("checker_kernel.c").launch_negate
    launch.argtypes = [ctypes.c_void_p, ctypes.c_size_t, ctypes.c_void_p]

    def run() -> None:
        ok(rt.aclrtMemcpyAsync(x, size, source, size, rt.ACL_MEMCPY_HOST_TO_DEVICE, stream))
        ok(launch(x, count, stream) if user_kernel else rt.aclblasSscal(handle, count, -1, x, 1))
        ok(rt.aclrtMemcpyAsync(result, size, x, size, rt.ACL_MEMCPY_DEVICE_TO_HOST, stream))
        ok(rt.aclrtSynchronizeStream(stream))

    def verify() -> bool:
        return np.array_equal(result, -source) and ok(rt.ascendrtGetFindingCount()) == 0

    return Contender(run, verify=verify)


def seconds(check: str, count: int, user_kernel: bool) -> float:
    restart(CHECK=check)
    return best_times({"pipeline": pipeline(count, user_kernel)})["pipeline"]


def checked(user_kernel: bool) -> Ratio:
    """The checker is on or off for the whole runtime, so the two take turns across restarts."""
    turns = [[seconds(c, FLOATS, user_kernel) for c in ("1,leak=off", "0")] for _ in range(5)]
    on, off = np.min(turns, axis=0)
    return Ratio(on / off, "the unchecked time", at_most=3, seconds=on)


def switched_off() -> Ratio:
    """An upper bound. The hooks cost the same at any size, so all of a tiny pipeline's time,
    Python's included, is charged to them."""
    tiny, full = (seconds("0", count, user_kernel=False) for count in (1, FLOATS))
    return Ratio(full / (full - tiny), "the time without any hook", at_most=1.02, seconds=full)


BENCHMARKS = {
    "Checker on: copy, Sscal, copy of 16 MB": partial(checked, user_kernel=False),
    "Checker on: copy, user kernel, copy of 16 MB": partial(checked, user_kernel=True),
    "Checker off: copy, Sscal, copy of 16 MB": switched_off,
}
