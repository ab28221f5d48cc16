"""The exception of the array level."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import Any

from . import _api
from ._status import Status


class AclError(RuntimeError):
    """A C call failed with `status`. `message` is the runtime's account of why."""

    status: Status
    message: str

    def __init__(self, status: Status, message: str) -> None:
        super().__init__(status, message)
        self.status = status
        self.message = message

    def __str__(self) -> str:
        return f"{self.status!r} ({self.status:d}): {self.message}"


def call(function: Callable[..., Any], *arguments: object) -> Any:
    """Call a level-1 function and return its first output, if it has one, or raise."""
    result = function(*arguments)
    output, status = (result[0], result[-1]) if type(result) is tuple else (None, result)
    if status:
        raise AclError(status, _message_of(function.__name__))
    return output


def _message_of(function: str) -> str:
    """The runtime's text, without what earlier calls left in it."""
    text = _api.aclGetRecentErrMsg() or ""
    latest = re.search(rf"(?:\s+{function}: .*)+\Z", text)
    return re.sub(r"\n\s+", "\n", latest[0].strip()) if latest else text or f"{function} failed"
