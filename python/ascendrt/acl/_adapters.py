"""The pyACL calls whose arguments or results are not simply those of their C function."""

from __future__ import annotations

import contextlib
import sys
import threading
from collections.abc import Callable
from typing import Any

from .. import _api
from . import _kinds


def app_log(level: int, text: bytes) -> None:
    """Log `text`, which is not a format, with aclAppLog."""
    caller = sys._getframe(2)
    _api.aclAppLog(level, caller.f_code.co_name, caller.f_code.co_filename, caller.f_lineno, text)


def create_tensor_desc(dtype: int, dims: list[int], layout: int) -> int:
    """aclCreateTensorDesc, with the dimensions as a list."""
    return _api.aclCreateTensorDesc(dtype, len(dims), dims, layout)


def get_primary_ctx_state(device: int) -> tuple[int, int, int]:
    """aclrtGetPrimaryCtxState, as (active, flags, ret)."""
    active, status = _api.aclrtGetPrimaryCtxState(device, None)
    return active, 0, status


def set_stream_attribute(stream: int, attr: int, value: dict[str, Any]) -> int:
    """aclrtSetStreamAttribute, with the value as a dict of one key."""
    return _api.aclrtSetStreamAttribute(
        stream, attr, _kinds.stream_attribute_from_dict(attr, value)
    )


def get_stream_attribute(stream: int, attr: int) -> tuple[dict[str, Any], int]:
    """aclrtGetStreamAttribute, with the value as a dict of one key."""
    value, status = _api.aclrtGetStreamAttribute(stream, attr)
    return _kinds.stream_attribute_to_dict(attr, value), status


def unset_on_failure(value: int, status: int) -> tuple[int, int]:
    return 0xFFFF if status else value, status


def cut_to_int32(value: int, status: int) -> tuple[int, int]:
    return (value + 2**31) % 2**32 - 2**31, status


def utilization(info: _api.aclrtUtilizationInfo, status: int) -> tuple[dict[str, int], int]:
    return {
        "cube_utilization": info.cubeUtilization,
        "vector_utilization": info.vectorUtilization,
        "aicpu_utilization": info.aicpuUtilization,
        "memory_utilization": info.memoryUtilization,
        "utilization_extend": info.utilizationExtend,
    }, status


def pointer_attributes(found: _api.aclrtPtrAttributes, status: int) -> tuple[dict[str, Any], int]:
    location = {"id": found.location.id, "type": found.location.type}
    return {"location": location, "page_size": found.pageSize, "rsv": list(found.rsv)}, status


class _Reporting(threading.local):
    errors: list[Exception] | None = None  # while this thread is in process_report


_reporting = _Reporting()


def launch_callback(fn: Callable[[Any], object], user_data: Any, block: int, stream: int) -> int:
    """aclrtLaunchCallback. `fn` is called with the very object `user_data`."""

    def run(data: object) -> None:
        try:
            fn(data)
        except Exception as error:
            if _reporting.errors is None or _reporting.errors:
                raise
            _reporting.errors.append(error)

    return _api.aclrtLaunchCallback(run, user_data, block, stream)


def process_report(timeout: int) -> int:
    """aclrtProcessReport. If a callback raises, so does this, with SystemError."""
    outer, errors = _reporting.errors, list[Exception]()
    _reporting.errors = errors
    try:
        status = _api.aclrtProcessReport(timeout)
    finally:
        _reporting.errors = outer
    if errors:
        raise SystemError("acl.rt.process_report ran a callback that raised") from errors[0]
    return status


_exception_callback: list[Callable[[int], object]] = []


def _on_exception(info: int) -> None:
    for fn in _exception_callback[:]:
        try:
            fn(info)
        except Exception:
            with contextlib.suppress(ValueError):  # it may have replaced itself
                _exception_callback.remove(fn)
            raise


def set_exception_info_callback(fn: Callable[[int], object] | None) -> int:
    """aclrtSetExceptionInfoCallback. None removes the callback, as does its raising."""
    status = _api.aclrtSetExceptionInfoCallback(None if fn is None else _on_exception)
    if status == 0:
        _exception_callback[:] = [] if fn is None else [fn]
    return status
