"""Arrays that own their device memory."""

from __future__ import annotations

import math
from collections.abc import Callable, Collection, Iterable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from . import _api, _resources
from ._dtypes import host_array, name_of
from ._errors import call
from ._extension import lib
from ._layouts import Layout, Order
from ._queues import Queue, now
from ._streams import Stream, stream_or_default

# With more than this waiting for queued work to end, an allocation waits too.
_MOST_BYTES_CLOSING = 256 << 20


class DeviceArray(_resources.Resource):
    """An array in device memory, from `to_device` or a routine."""

    def __init__(self, layout: Layout) -> None:
        if not isinstance(layout, Layout):
            raise TypeError("a DeviceArray comes from to_device() or from a routine")
        self._layout = layout
        self._nbytes = layout.nbytes
        self._uses: dict[Queue, int] = {}  # when work on the array was last queued there
        self._default_stream: Stream | None = stream_or_default(None)
        self._ptr = _allocate(self._nbytes) if self._nbytes else 0
        self._identity = self._identify()
        self._opened()

    @property
    def ptr(self) -> int:
        """The device address, for the C calls and pyACL. 0 if the array is empty."""
        self._require_usable("the array")
        return self._ptr

    @property
    def shape(self) -> tuple[int, ...]:
        return self._layout.shape

    @property
    def size(self) -> int:
        return math.prod(self.shape)

    @property
    def dtype(self) -> np.dtype[Any]:
        return self._layout.dtype

    @property
    def order(self) -> Order:
        """How it is stored: the name of an ACLBLASLT_ORDER_* constant. "ROW" is C order."""
        return self._layout.order

    @property
    def ld(self) -> int:
        """The leading dimension as aclblasLt counts it: in elements, or for FP4 in bytes."""
        return self._layout.ld

    @property
    def nbytes(self) -> int:
        """The size in device memory, padding included."""
        return self._nbytes

    def numpy(self) -> NDArray[Any]:
        """An ordinary array with the same elements, whatever the order and packing.

        It waits for the routines queued on this array, and for the default stream.
        """
        self._require_usable("the array")
        self._wait_until_unused()
        stream_or_default(None).synchronize()
        if not self._nbytes:
            return np.empty(self.shape, self.dtype)
        stored = np.empty(self._nbytes, np.uint8)
        kind = _api.ACL_MEMCPY_DEVICE_TO_HOST
        call(_api.aclrtMemcpy, stored, self._nbytes, self._ptr, self._nbytes, kind)
        return self._layout.decode(stored)

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        if copy is False:
            raise ValueError("device memory cannot be read without a copy")
        return np.asarray(self.numpy(), dtype)

    def __repr__(self) -> str:
        state = "" if self._is_open else ", closed"
        return f"DeviceArray(shape={self.shape}, dtype={self.dtype}, order={self.order!r}{state})"

    def _identify(self) -> tuple[int, int]:
        """After a reset, the same address may belong to somebody else."""
        return lib.ascendrt_epoch(), lib.ascendrt_allocation_number(self._ptr)

    def _exists(self) -> bool:
        return self._identify() == self._identity

    def _note_use(self, queue: Queue) -> None:
        """Several threads may do this at once, so the dict is changed in place and read by copy."""
        if queue not in self._uses:
            for earlier in self._uses.copy():
                if not earlier.exists():
                    self._uses.pop(earlier, None)
        self._uses[queue] = now()

    def _in_use(self) -> bool:
        return not all(queue.has_passed(moment) for queue, moment in self._uses.copy().items())

    def _wait_until_unused(self, timeout_ms: int = -1) -> None:
        for queue, moment in self._uses.copy().items():
            if queue.idle_at < moment:
                queue.wait(timeout_ms)

    def _destroy(self) -> None:
        if self._ptr and self._exists():
            _api.aclrtFree(self._ptr)
        self._uses, self._default_stream = {}, None


def to_device(array: ArrayLike, dtype: DTypeLike | None = None) -> DeviceArray:
    """Copy an array, a list or a CPU tensor to the current device, in ROW order.

    It keeps its dtype unless `dtype` asks for another.
    """
    return _upload(host_array("array", array, dtype))


def _upload(array: NDArray[Any]) -> DeviceArray:
    result = DeviceArray(Layout(array.shape, array.dtype))
    if size := result.nbytes:
        stored = result._layout.encode(array)
        call(_api.aclrtMemcpy, result._ptr, size, stored, size, _api.ACL_MEMCPY_HOST_TO_DEVICE)
    return result


def _allocate(size: int) -> int:
    _resources.release_unused()
    waiting = [array for array in _resources.closing[:] if isinstance(array, DeviceArray)]
    if sum(array.nbytes for array in waiting) > _MOST_BYTES_CLOSING:
        _resources.release_when_unused(waiting)
    return _resources.allocate(call, _api.aclrtMalloc, size, _api.ACL_MEM_MALLOC_HUGE_FIRST)


def readable(name: str, value: ArrayLike, dtypes: Collection[str]) -> DeviceArray:
    """An operand that a routine only reads. One on the host is copied to the device."""
    if isinstance(value, DeviceArray):
        return writable(name, value, dtypes)
    array = host_array(name, value)
    _require_dtype(name, array.dtype, dtypes)
    return _upload(array)


def writable(name: str, value: object, dtypes: Collection[str]) -> DeviceArray:
    if not isinstance(value, DeviceArray):
        raise TypeError(
            f"{name} is written in place, so it must be a DeviceArray (see to_device), "
            f"not {type(value).__name__}"
        )
    value._require_usable(name)
    _require_dtype(name, value.dtype, dtypes)
    return value


def _require_dtype(name: str, dtype: np.dtype[Any], dtypes: Collection[str]) -> None:
    if name_of(dtype) not in dtypes:
        raise TypeError(
            f"{name} has dtype {dtype}, need {_either(dtypes)}; "
            f"to_device({name}, dtype=...) converts"
        )


def require_alike(**arrays: DeviceArray) -> None:
    """The arrays must agree with the first in dtype, shape and order."""
    (first_name, first), *others = arrays.items()
    for name, array in others:
        for what, error in (("dtype", TypeError), ("shape", ValueError), ("order", ValueError)):
            if (theirs := getattr(array, what)) != (wanted := getattr(first, what)):
                raise error(f"{name} has {what} {theirs}, but {first_name} has {wanted}")


def require_order(name: str, array: DeviceArray, orders: Collection[str]) -> None:
    if array.order not in orders:
        raise ValueError(
            f"{name} has order {array.order}, need {_either(orders)}; blas.transform converts"
        )


def _either(names: Collection[str]) -> str:
    *others, last = names
    return f"{', '.join(others)} or {last}" if others else last


def submit(
    stream: Stream, arrays: Iterable[DeviceArray], function: Callable[..., Any], *arguments: object
) -> None:
    """Call a routine on the stream, and keep the arrays' memory until it has ended."""
    queue = stream._queue
    try:
        queue.call(function, *arguments)
    finally:
        for array in arrays:
            array._note_use(queue)
