"""Streams and events of the array level."""

from __future__ import annotations

import weakref
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from . import _api
from ._errors import call
from ._extension import lib
from ._queues import Queue, now
from ._resources import Resource, allocate, release_unused
from ._values import wrong_type

_device_0_context = 0
_default_streams: weakref.WeakValueDictionary[int, Stream] = weakref.WeakValueDictionary()


@dataclass(frozen=True, eq=False)
class Library:
    """How to make and destroy the handle that each stream keeps for one library."""

    create: Callable[..., Any]
    destroy: Callable[..., Any]
    set_stream: Callable[..., Any] | None = None


def current_context() -> int:
    """The thread's context. A thread that has none is given device 0."""
    global _device_0_context
    if not lib.ascendrt_current_context():
        if lib.ascendrt_is_live(_device_0_context):
            call(_api.aclrtSetCurrentContext, _device_0_context)
        else:
            call(_api.aclrtSetDevice, 0)
            _device_0_context = lib.ascendrt_current_context()
    return int(lib.ascendrt_current_context())


def stream_or_default(stream: Stream | None) -> Stream:
    if stream is None:
        context = current_context()
        stream = _default_streams.get(context)
        if stream is None or not stream._is_open or not stream._exists():
            stream = _default_streams[context] = _DefaultStream()
    elif isinstance(stream, Stream):
        stream._require_usable("stream")
    else:
        raise wrong_type("stream", stream, "a Stream or None")
    return stream


class Stream(Resource):
    """An in-order queue of work on the current device. Leaving a `with` block waits for it."""

    def __init__(self) -> None:
        context = current_context()
        self._queue = Queue(self._create(), context)
        self._libraries: dict[Library, int] = {}
        self._opened()

    @property
    def handle(self) -> int:
        """The aclrtStream, for the C calls and pyACL."""
        self._require_usable("the stream")
        return self._queue.handle

    def synchronize(self) -> None:
        """Wait for the work queued so far. Raises AclError if some of it failed."""
        self._require_usable("the stream")
        try:
            self._wait_until_unused()
        finally:
            release_unused()

    def query(self) -> bool:
        """Whether the work queued so far has ended."""
        status = self._queue.call(_api.aclrtStreamQuery, self.handle)
        return bool(status == _api.ACL_STREAM_STATUS_COMPLETE)

    def wait(self, event: Event) -> None:
        """Hold later work on this stream until the event's latest record is reached."""
        self._queue.call(_api.aclrtStreamWaitEvent, self.handle, _handle_of("event", event))

    def __exit__(self, *exception: object) -> None:
        try:
            if self._is_open and exception[0] is None:
                self._wait_until_unused()
        finally:
            self.close()

    def _create(self) -> Any:
        return call(_api.aclrtCreateStream)

    def _library(self, library: Library) -> int:
        if library not in self._libraries:
            handle = allocate(self._queue.call, library.create)
            try:
                if library.set_stream and not isinstance(self, _DefaultStream):
                    self._queue.call(library.set_stream, handle, self._queue.handle)
                self._libraries.setdefault(library, handle)  # unless another thread was first
            finally:
                if self._libraries.get(library) != handle:
                    library.destroy(handle)
        return self._libraries[library]

    def _wait_until_unused(self, timeout_ms: int = -1) -> None:
        self._queue.wait(timeout_ms)

    def _exists(self) -> bool:
        return self._queue.exists()

    def _in_use(self) -> bool:
        return not self._queue.has_passed(now())

    def _destroy(self) -> None:
        previous = lib.ascendrt_current_context()
        elsewhere = self._exists() and previous != self._queue.context
        if elsewhere:
            _api.aclrtSetCurrentContext(self._queue.context)
        for library, handle in self._libraries.items():
            if lib.ascendrt_is_live(handle):
                library.destroy(handle)
        if self._exists() and not isinstance(self, _DefaultStream):
            _api.aclrtDestroyStream(self._queue.handle)
        if elsewhere:
            _api.aclrtSetCurrentContext(previous)


class _DefaultStream(Stream):
    """The NULL stream of a context. It and its library handles go with its last array."""

    def _create(self) -> Any:
        return call(_api.aclrtCtxGetCurrentDefaultStream)

    def _in_use(self) -> bool:
        return bool(self._libraries) and super()._in_use()


class Event(Resource):
    """A point in a stream, which the host or another stream can wait for, and its time."""

    def __init__(self) -> None:
        current_context()
        self._handle: int = call(_api.aclrtCreateEvent)
        self._opened()

    @property
    def handle(self) -> int:
        """The aclrtEvent, for the C calls and pyACL."""
        self._require_usable("the event")
        return self._handle

    def record(self, stream: Stream | None = None) -> Event:
        """Mark the end of the work queued on the stream so far. Returns this event."""
        stream = stream_or_default(stream)
        stream._queue.call(_api.aclrtRecordEvent, self.handle, stream.handle)
        return self

    def synchronize(self) -> None:
        """Wait until the latest record is reached."""
        call(_api.aclrtSynchronizeEvent, self.handle)
        release_unused()

    def query(self) -> bool:
        """Whether the latest record has been reached."""
        status = call(_api.aclrtQueryEventStatus, self.handle)
        return bool(status == _api.ACL_EVENT_RECORDED_STATUS_COMPLETE)

    def elapsed_time(self, end: Event) -> float:
        """Milliseconds from this event to `end`. Both must have been reached."""
        return float(call(_api.aclrtEventElapsedTime, self.handle, _handle_of("end", end)))

    def _exists(self) -> bool:
        return bool(lib.ascendrt_is_live(self._handle))

    def _destroy(self) -> None:
        if self._exists():
            _api.aclrtDestroyEvent(self._handle)


def _handle_of(name: str, event: Event) -> int:
    if not isinstance(event, Event):
        raise wrong_type(name, event, "an Event")
    return event.handle
