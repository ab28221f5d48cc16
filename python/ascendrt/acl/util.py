"""pyACL's acl.util: addresses of Python objects, and threads."""

from __future__ import annotations

import _thread
import errno
import threading
import traceback
import warnings
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from .._extension import ffi
from .._values import wrong_type
from ._table import bind, publish

if TYPE_CHECKING:
    from numpy.typing import NDArray

__all__ = [
    "bytes_to_ptr",
    "numpy_contiguous_to_ptr",
    "numpy_to_ptr",
    "ptr_to_bytes",
    "ptr_to_numpy",
    "start_thread",
    "stop_thread",
]


def __dir__() -> list[str]:
    return [name for name in globals() if name in __all__ or name.startswith("__")]


def _require(name: str, value: object, kind: type) -> None:
    if not isinstance(value, kind):
        raise ValueError(str(wrong_type(name, value, kind.__name__)))


def _memory(ptr: int, size: int) -> Any:
    return ffi.buffer(ffi.cast("char *", ptr), size)


def _bytes_to_ptr(data: bytes) -> int:
    """The address of the object's own storage. The caller must keep the object alive."""
    _require("data", data, bytes)
    return int(ffi.cast("uintptr_t", ffi.from_buffer(data)))


def _ptr_to_bytes(ptr: int, size: int) -> bytes:
    """A copy of host memory."""
    return bytes(_memory(ptr, size) if ptr else size)


def _warn(text: str) -> None:
    warnings.warn(text, Warning, stacklevel=4)


def _numpy_to_ptr(array: NDArray[Any]) -> int:
    """The address of the array's data. The caller must keep the array alive."""
    import numpy as np

    _warn("acl.util.numpy_to_ptr is deprecated; use acl.util.bytes_to_ptr")
    _require("array", array, np.ndarray)
    if not array.flags.c_contiguous:
        _warn("the array is not C-contiguous; use acl.util.numpy_contiguous_to_ptr")
    return array.ctypes.data


def _numpy_contiguous_to_ptr(array: NDArray[Any]) -> tuple[int, NDArray[Any]]:
    """The array, or a C-contiguous copy if it is not one, after its address."""
    import numpy as np

    _warn("acl.util.numpy_contiguous_to_ptr is deprecated; use acl.util.bytes_to_ptr")
    _require("array", array, np.ndarray)
    array = array if array.flags.c_contiguous else array.copy("C")
    return array.ctypes.data, array


def _ptr_to_numpy(ptr: int, shape: tuple[int, ...], type_num: int) -> NDArray[Any]:
    """A view of host memory. `type_num` is NumPy's number for the dtype."""
    import numpy as np

    _warn("acl.util.ptr_to_numpy is deprecated; use acl.util.ptr_to_bytes")
    _require("shape", shape, tuple)
    if not all(isinstance(length, int) for length in shape):
        raise wrong_type("shape", shape, "a tuple of int")
    dtypes = {dtype.num: dtype for dtype in map(np.dtype, "?bBhHiIlLqQefdgFDG")}
    if type_num not in dtypes:
        raise ValueError(f"type_num={type_num}, need NumPy's number for a numeric dtype")
    like = np.broadcast_to(np.zeros((), dtypes[type_num]), shape)
    return np.ndarray(shape, like.dtype, _memory(ptr, like.nbytes)) if ptr else like.copy()


class _Thread:
    """Like a joinable pthread: nobody else gets its id until it has been joined."""

    def __init__(self) -> None:
        self.ended, self.joined = threading.Event(), threading.Event()
        self.error: type[BaseException] | None = None

    def run(self, fn: Callable[..., object], arg: object) -> None:
        try:
            fn() if arg is None else fn(arg)
        except BaseException as error:
            self.error = type(error)
            traceback.print_exc()
        self.ended.set()
        self.joined.wait()


_threads: dict[int, _Thread] = {}


def start_thread(*arguments: Any) -> tuple[int, int]:
    """start_thread(fn, arg): run fn(arg), or fn() if arg is None. Returns (thread_id, ret)."""
    if len(arguments) != 2:
        raise TypeError(f"function takes exactly 2 arguments ({len(arguments)} given)")
    if not callable(arguments[0]):
        raise TypeError("parameter must be callable")
    thread = _Thread()
    try:
        thread_id = _thread.start_new_thread(thread.run, arguments)
    except RuntimeError:
        return 0, errno.EAGAIN
    _threads[thread_id] = thread
    return thread_id, 0


def _stop_thread(thread_id: int) -> int:
    """Wait for the function of start_thread to return."""
    if thread_id == _thread.get_ident():
        return errno.EDEADLK
    if not (thread := _threads.get(thread_id)):
        return errno.ESRCH
    thread.ended.wait()
    _threads.pop(thread_id, None)
    thread.joined.set()
    if thread.error:
        raise RuntimeError(f"the thread's function raised {thread.error.__name__}")
    return 0


bytes_to_ptr = bind(_bytes_to_ptr, "data:object")
ptr_to_bytes = bind(_ptr_to_bytes, "ptr size")
numpy_to_ptr = bind(_numpy_to_ptr, "array:object")
numpy_contiguous_to_ptr = bind(_numpy_contiguous_to_ptr, "array:object")
ptr_to_numpy = bind(_ptr_to_numpy, "ptr shape:object type_num:i")
stop_thread = bind(_stop_thread, "thread_id")

publish(globals())
