"""How far a stream has got. Arrays remember this, without keeping the stream itself open."""

from __future__ import annotations

import itertools
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from . import _api
from ._errors import AclError, call
from ._extension import lib

# Orders the moments at which work was queued and at which a stream was seen to be idle.
now = itertools.count(1).__next__


@dataclass(unsafe_hash=True)
class Queue:
    """An aclrtStream that somebody else owns, and destroys only when it is idle."""

    handle: int
    context: int
    idle_at: int = field(default=0, compare=False)

    def exists(self) -> bool:
        return bool(lib.ascendrt_is_live(self.handle))

    def call(self, function: Callable[..., Any], *arguments: object) -> Any:
        """`call`, in the stream's context."""
        previous = lib.ascendrt_current_context()
        if previous == self.context:
            return call(function, *arguments)
        call(_api.aclrtSetCurrentContext, self.context)
        try:
            return call(function, *arguments)
        finally:
            if previous:
                _api.aclrtSetCurrentContext(previous)

    def has_passed(self, moment: int) -> bool:
        """Whether what was queued before `moment` has ended. This never waits or raises."""
        if self.idle_at > moment or not self.exists():
            return True
        if not lib.ascendrt_current_context():  # a finaliser must not give its thread one
            return False
        asked = now()
        status, failure = _api.aclrtStreamQuery(self.handle)
        if failure or status != _api.ACL_STREAM_STATUS_COMPLETE:
            return False
        self.idle_at = asked
        return True

    def wait(self, timeout_ms: int = -1) -> None:
        asked = now()
        if not self.exists():
            return
        try:
            if timeout_ms < 0:
                self.call(_api.aclrtSynchronizeStream, self.handle)
            else:
                self.call(_api.aclrtSynchronizeStreamWithTimeout, self.handle, timeout_ms)
        except AclError:
            if self.exists():  # or else another thread has just released it
                raise
        self.idle_at = asked
