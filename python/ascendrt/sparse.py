"""Batches of banded systems, on float32 arrays.

Every operand has shape (m, batch), or (m,) for one system. Row i of a band belongs to row i of
each matrix, and entries that fall outside the matrix are ignored. The bands are only read, and may
be host arrays. `x` holds the right-hand sides; the solutions replace them, and `x` is returned,
usually before the work has ended.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import _api
from ._arrays import DeviceArray, readable, require_alike, require_order, submit, writable
from ._layouts import Layout
from ._streams import Library, Stream, stream_or_default

__all__ = ["gpsv", "gtsv"]

_SPARSE = Library(_api.aclsparseCreate, _api.aclsparseDestroy, _api.aclsparseSetStream)


def gpsv(
    ds: ArrayLike,
    dl: ArrayLike,
    d: ArrayLike,
    du: ArrayLike,
    dw: ArrayLike,
    x: DeviceArray,
    *,
    stream: Stream | None = None,
) -> DeviceArray:
    """Solve pentadiagonal systems by QR. The bands hold A[i, i - 2] to A[i, i + 2]."""
    solver = _api.aclsparseSgpsvInterleavedBatch
    query = _api.aclsparseSgpsvInterleavedBatch_bufferSizeExt
    return _solve(solver, query, stream, x, ds=ds, dl=dl, d=d, du=du, dw=dw)


def gtsv(
    dl: ArrayLike, d: ArrayLike, du: ArrayLike, x: DeviceArray, *, stream: Stream | None = None
) -> DeviceArray:
    """Solve tridiagonal systems without pivoting. The bands hold A[i, i - 1] to A[i, i + 1]."""
    solver = _api.aclsparseSgtsvInterleavedBatch
    query = _api.aclsparseSgtsvInterleavedBatch_bufferSizeExt
    return _solve(solver, query, stream, x, dl=dl, d=d, du=du)


def _solve(
    solver: Callable[..., Any],
    query: Callable[..., Any],
    stream: Stream | None,
    x: DeviceArray,
    **given: ArrayLike,
) -> DeviceArray:
    stream = stream_or_default(stream)
    x = writable("x", x, ("float32",))
    require_order("x", x, ("ROW",))
    if len(x.shape) not in (1, 2):
        raise ValueError(f"x has shape {x.shape}, need (m,) or (m, batch)")
    bands = {name: readable(name, band, ("float32",)) for name, band in given.items()}
    require_alike(x=x, **bands)
    for name, band in bands.items():
        if band is x:
            raise ValueError(f"{name} is x, which the solution overwrites")
    if not x.size:
        return x

    arrays, m, algorithm = [*bands.values(), x], x.shape[0], 0
    arguments = (stream._library(_SPARSE), algorithm, m, *(a.ptr for a in arrays), x.size // m)
    size = stream._queue.call(query, *arguments)
    with DeviceArray(Layout((size,), np.dtype(np.uint8))) as workspace:
        submit(stream, [*arrays, workspace], solver, *arguments, workspace.ptr)
    return x
