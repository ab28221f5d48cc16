"""Gives memory and handles back to the runtime, but never while queued work may use them."""

from __future__ import annotations

import atexit
import contextlib
import gc
import os
import threading
import time
import weakref
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any

from . import _api
from ._errors import AclError, call

if TYPE_CHECKING:
    from typing_extensions import Self

_open: weakref.WeakSet[Resource] = weakref.WeakSet()
closing: list[Resource] = []  # closed or collected, and still in use
_releasing = threading.Lock()
_released = 0

# How long the end of a test or of the process waits for a stream before it gives up on it.
PATIENCE_MS = 5000


class Resource:
    """Released by `close()`, by `with`, or when it is collected."""

    _is_open = False

    def _opened(self) -> None:
        self._is_open = True
        _open.add(self)

    def _exists(self) -> bool:
        """False once it has gone with its device, its context or a reset of the runtime."""
        raise NotImplementedError

    def _destroy(self) -> None:
        raise NotImplementedError

    def _in_use(self) -> bool:
        return False

    def _wait_until_unused(self, timeout_ms: int = -1) -> None:
        pass

    def _require_usable(self, name: str) -> None:
        if not self._is_open:
            raise ValueError(f"{name} is closed")
        if not self._exists():
            raise ValueError(f"{name} went with a reset of its device, its context or the runtime")

    def close(self) -> None:
        """Release it, now or once the work queued on it has ended. This never waits."""
        if self._is_open:
            self._is_open = False
            closing.append(self)
            release_unused()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __del__(self) -> None:
        if self._is_open:
            Resource.close(self)

    def __reduce__(self) -> str:
        raise TypeError(f"a {type(self).__name__} cannot be copied or pickled")


def release_unused(patience_ms: int = 0) -> None:
    """Release what is closed and no longer in use. A finaliser may call this at any point.

    If that is under way already, perhaps on this very thread, it waits only `patience_ms`.
    """
    global _released
    if not (closing or patience_ms) or not _releasing.acquire(timeout=patience_ms / 1000):
        return
    try:
        index = 0
        while index < len(closing):  # destroying one can close another
            if closing[index]._in_use():
                index += 1
            else:
                closing.pop(index)._destroy()
                _released += 1
    finally:
        _releasing.release()


def release_when_unused(resources: Iterable[Resource]) -> None:
    for resource in resources:
        resource._wait_until_unused()
    release_unused(PATIENCE_MS)


def allocate(attempt: Callable[..., Any], *arguments: object) -> int:
    """If the device is full, try again for as long as memory that nobody can reach comes back."""
    while True:
        before = _released
        try:
            return int(attempt(*arguments))
        except AclError as error:
            # A test that injects a failure wants to see it.
            if "ALLOC" not in error.status.name or call(_api.ascendrtGetInjectedFaultCount):
                raise
            release_when_unused(closing[:])
            if _released == before:
                gc.collect()  # which is slow, so it comes last
                release_when_unused(closing[:])
            if _released == before:
                raise


def release_everything(patience_ms: int = PATIENCE_MS) -> None:
    """Close whatever is open, so that nothing of the array level counts as a leak."""
    for resource in list(_open):
        Resource.close(resource)
    deadline = time.monotonic() + patience_ms / 1000
    for resource in closing[:]:
        with contextlib.suppress(AclError):  # a blocked stream or a failed context keeps its share
            resource._wait_until_unused(max(1, int(1000 * (deadline - time.monotonic()))))
    release_unused()


def _start_child() -> None:
    global _releasing
    _releasing = threading.Lock()


atexit.register(release_everything)
os.register_at_fork(after_in_child=_start_child)
