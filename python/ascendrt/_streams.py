"""Streams and events of the array level."""

from __future__ import annotations

import itertools
import weakref
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from . import _api
from ._errors import call
from ._extension import lib
from ._resources import Resource, release_unused
from ._values import wrong_type

# Orders the moments at which work was queued and at which a stream was seen to be idle.
now = itertools.count(1).__next__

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
        self._context = current_context()
        self._handle: int = self._create()
        self._libraries: dict[Library, int] = {}
        self._idle_at = 0
        self._opened()

    @property
    def handle(self) -> int:
        """The aclrtStream, for the C calls and pyACL."""
        self._require_usable("the stream")
        return self._handle

    def synchronize(self) -> None:
        """Wait for the work queued so far. Raises AclError if some of it failed."""
        self._require_usable("the stream")
        try:
            self._wait_until_unused()
        finally:
            release_unused()

    def query(self) -> bool:
        """Whether the work queued so far has ended."""
        status = self._call(_api.aclrtStreamQuery, self.handle)
        return bool(status == _api.ACL_STREAM_STATUS_COMPLETE)

    def wait(self, event: Event) -> None:
        """Hold later work on this stream until the event's latest record is reached."""
        self._call(_api.aclrtStreamWaitEvent, self.handle, _handle_of("event", event))

    def __exit__(self, *exception: object) -> None:
        try:
            if self._is_open and exception[0] is None:
                self._wait_until_unused()
        finally:
            self.close()

    def _create(self) -> Any:
        return call(_api.aclrtCreateStream)

    def _call(self, function: Callable[..., Any], *arguments: object) -> Any:
        """`call`, in the stream's context."""
        previous = lib.ascendrt_current_context()
        if previous == self._context:
            return call(function, *arguments)
        call(_api.aclrtSetCurrentContext, self._context)
        try:
            return call(function, *arguments)
        finally:
            if previous:
                _api.aclrtSetCurrentContext(previous)

    def _library(self, library: Library) -> int:
        if library not in self._libraries:
            handle = self._call(library.create)
            try:
                if library.set_stream and not isinstance(self, _DefaultStream):
                    self._call(library.set_stream, handle, self._handle)
                self._libraries.setdefault(library, handle)  # unless another thread was first
            finally:
                if self._libraries.get(library) != handle:
                    library.destroy(handle)
        return self._libraries[library]

    def _has_passed(self, moment: int) -> bool:
        """Whether what was queued before `moment` has ended. This never waits or raises."""
        if self._idle_at > moment or not self._exists():
            return True
        if not lib.ascendrt_current_context():  # a finaliser must not give its thread one
            return False
        asked = now()
        status, failure = _api.aclrtStreamQuery(self._handle)
        if failure or status != _api.ACL_STREAM_STATUS_COMPLETE:
            return False
        self._idle_at = asked
        return True

    def _wait_until_unused(self, timeout_ms: int = -1) -> None:
        asked = now()
        if not self._exists():
            return
        if timeout_ms < 0:
            self._call(_api.aclrtSynchronizeStream, self._handle)
        else:
            self._call(_api.aclrtSynchronizeStreamWithTimeout, self._handle, timeout_ms)
        self._idle_at = asked

    def _exists(self) -> bool:
        return bool(lib.ascendrt_is_live(self._handle))

    def _in_use(self) -> bool:
        return not self._has_passed(now())

    def _destroy(self) -> None:
        previous = lib.ascendrt_current_context()
        elsewhere = self._exists() and previous != self._context
        if elsewhere:
            _api.aclrtSetCurrentContext(self._context)
        for library, handle in self._libraries.items():
            if lib.ascendrt_is_live(handle):
                library.destroy(handle)
        if self._exists() and not isinstance(self, _DefaultStream):
            _api.aclrtDestroyStream(self._handle)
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
        stream._call(_api.aclrtRecordEvent, self.handle, stream.handle)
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
