"""Keeps Python objects alive for as long as the runtime may use them, and no longer."""

from __future__ import annotations

import itertools
import os
import threading
from collections import deque
from collections.abc import Callable, Hashable
from types import TracebackType
from typing import Any

from . import _values
from ._extension import ffi, lib

# Reentrant, because the collector can run a finaliser, and so any call, at any point.
_lock = threading.RLock()

# Buffers of queued work, each with the number of the newest task that may use it.
held: deque[tuple[int, object]] = deque()

# Everything below is forgotten when the runtime is reset.
_epoch = lib.ascendrt_epoch()
_pinned: dict[int, object] = {}
_files: dict[object, Any] = {}
_callables: dict[int, Callable[..., object]] = {}  # by the address that C has for them
_addresses: dict[tuple[object, str], int] = {}
_queued: dict[int, tuple[Callable[[Any], object], object]] = {}  # by token
_tokens = itertools.count(1)

# A kernel that a reset abandoned may still enter its trampoline, so none is ever freed.
_trampolines: list[Any] = []


def _forget_if_reset() -> None:
    global _epoch
    with _lock:
        if _epoch != (epoch := lib.ascendrt_epoch()):
            _epoch = epoch
            for table in (_pinned, _files, _callables, _addresses, _queued):
                table.clear()


def hold(objects: object) -> None:
    """Keep `objects` until the work that has been queued so far has ended."""
    if objects:
        held.append((lib.ascendrt_newest_task(), objects))


def release() -> None:
    """Let go of what `hold` kept for work that has ended."""
    oldest = lib.ascendrt_oldest_task()
    ended = []  # dropped after the lock, since that can run any code
    with _lock:
        while held and held[0][0] < oldest:
            ended.append(held.popleft())


def pin(address: int, objects: object) -> None:
    _forget_if_reset()
    _pinned[address] = objects


def unpin(address: int) -> None:
    hold(_pinned.pop(address, None))


def file(where: str, value: Any) -> int:
    """A FILE * that writes to the same place as a Python file."""
    if not hasattr(value, "fileno"):
        return _values.address(where, value, "a file, an address (an int) or None")
    _forget_if_reset()
    try:
        _files[value] = ffi.cast("FILE *", value)
    except (OSError, TypeError, ValueError) as error:
        raise ValueError(f"{where} must be an open file with a descriptor: {error}") from None
    return int(ffi.cast("uintptr_t", _files[value]))


def callback(where: str, function: Any, ctype: str) -> int:
    """The address of a C function that calls `function`; the same one for equal functions."""
    if _is_native(function):
        return _native_address(where, function)
    _forget_if_reset()
    key = (function if isinstance(function, Hashable) else id(function), ctype)

    def trampoline(*arguments: object) -> object:
        target = _callables.get(address)
        result = target(*map(_values.load, arguments)) if target else None
        return None if ctype.startswith("void") else result or 0

    with _lock:
        if key not in _addresses:
            pointer = ffi.callback(ctype, trampoline, onerror=_report)
            address = _addresses[key] = _values.address_of(pointer, _trampolines)
            _callables[address] = function
        return _addresses[key]


def callable_at(address: int) -> Callable[..., object] | int:
    return _callables.get(address, address)


def once(where: str, function: Any, data_where: str, data: object) -> tuple[int, int]:
    """A C callback and its argument, which together call `function(data)` one time."""
    if _is_native(function):
        return _native_address(where, function), _values.address(data_where, data)
    _forget_if_reset()
    token = next(_tokens)
    _queued[token] = function, data
    return _RUN_QUEUED, token


def cancel(address: int, token: int) -> None:
    if address == _RUN_QUEUED:
        _queued.pop(token, None)


def _run_queued(token: int) -> None:
    if queued := _queued.pop(token, None):
        function, data = queued
        function(data)


def _is_native(function: object) -> bool:
    return not callable(function) or _values.is_a(function, "ctypes", "_CFuncPtr")


def _native_address(where: str, function: Any) -> int:
    if not callable(function):
        return _values.address(where, function, "a callable, an address (an int) or None")
    import ctypes

    _trampolines.append(function)
    return ctypes.cast(function, ctypes.c_void_p).value or 0


def _report(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
    """An exception cannot cross C, so it is treated as one that ends a thread."""
    threading.excepthook(threading.ExceptHookArgs((kind, error, trace, None)))


def _start_process() -> None:
    global _lock
    _lock = threading.RLock()
    lib.hooks_install(threading.main_thread().ident)


_trampolines.append(ffi.callback("void(uintptr_t)", _run_queued, onerror=_report))
_RUN_QUEUED: int = lib.hooks_guard(_trampolines[-1])
_start_process()
os.register_at_fork(after_in_child=_start_process)
