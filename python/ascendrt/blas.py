"""BLAS level 1 and the matrix transform, on arrays.

A routine that writes an array returns it, usually before the work has ended. One that gives a
number waits for it. An operand that is only read may also be a host array.
"""

from __future__ import annotations

import contextlib
from collections.abc import Callable
from typing import Any, SupportsComplex, SupportsFloat

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from . import _api
from ._arrays import DeviceArray, readable, require_alike, require_order, submit, writable
from ._dtypes import ACL_TYPES, as_dtype, name_of
from ._errors import call
from ._layouts import ORDERS, Layout, Order
from ._streams import Library, Stream, stream_or_default
from ._values import complex_number, real

__all__ = ["asum", "axpy", "dot", "iamax", "nrm2", "scal", "transform"]

_BLAS = Library(_api.aclblasCreate, _api.aclblasDestroy, _api.aclblasSetStream)
_BLAS_LT = Library(_api.aclblasLtCreate, _api.aclblasLtDestroy)

_VECTOR_TYPES = ("float32", "complex64", "float16", "bfloat16")
_FLOAT = _api.ACL_FLOAT


def scal(
    alpha: complex | SupportsComplex | SupportsFloat,
    x: DeviceArray,
    *,
    stream: Stream | None = None,
) -> DeviceArray:
    """x *= alpha, for float32, complex64, float16 or bfloat16."""
    x = _dense("x", writable("x", x, _VECTOR_TYPES))
    n, kind = x.size, ACL_TYPES.get(name_of(x.dtype))
    if kind is None:
        _run(stream, [x], _api.aclblasCscal, n, complex_number("alpha", alpha), x.ptr, 1)
    elif kind == _FLOAT:
        _run(stream, [x], _api.aclblasSscal, n, real("alpha", alpha), x.ptr, 1)
    else:
        scalar = real("alpha", alpha), _FLOAT
        _run(stream, [x], _api.aclblasScalex, n, *scalar, x.ptr, kind, 1, _FLOAT)
    return x


def axpy(
    alpha: complex | SupportsComplex | SupportsFloat,
    x: ArrayLike,
    y: DeviceArray,
    *,
    stream: Stream | None = None,
) -> DeviceArray:
    """y += alpha * x, for float32, complex64, float16 or bfloat16."""
    y = _dense("y", writable("y", y, _VECTOR_TYPES))
    x = readable("x", x, _VECTOR_TYPES)
    require_alike(x=x, y=y)
    n, kind = x.size, ACL_TYPES.get(name_of(x.dtype))
    if kind is None:
        number = complex_number("alpha", alpha)
        _run(stream, [x, y], _api.aclblasCaxpy, n, number, x.ptr, 1, y.ptr, 1)
    elif kind == _FLOAT:
        _run(stream, [x, y], _api.aclblasSaxpy, n, real("alpha", alpha), x.ptr, 1, y.ptr, 1)
    else:
        scalar, vectors = (real("alpha", alpha), _FLOAT), (x.ptr, kind, 1, y.ptr, kind, 1)
        _run(stream, [x, y], _api.aclblasAxpyEx, n, *scalar, *vectors, _FLOAT)
    return y


def dot(x: ArrayLike, y: ArrayLike, *, stream: Stream | None = None) -> Any:
    """The sum of x * y, as a NumPy scalar of their dtype. Nothing is conjugated."""
    x = _dense("x", readable("x", x, _VECTOR_TYPES))
    y = readable("y", y, _VECTOR_TYPES)
    require_alike(x=x, y=y)
    n, kind = x.size, ACL_TYPES.get(name_of(x.dtype))
    with DeviceArray(Layout((), x.dtype)) as result:
        if kind in (None, _FLOAT):
            function = _api.aclblasCdotu if kind is None else _api.aclblasSdot
            _run(stream, [x, y, result], function, n, x.ptr, 1, y.ptr, 1, result.ptr)
        else:
            vectors = x.ptr, kind, 1, y.ptr, kind, 1
            _run(stream, [x, y, result], _api.aclblasDotEx, n, *vectors, result.ptr, kind, _FLOAT)
        return result.numpy()[()]


def nrm2(x: ArrayLike, *, stream: Stream | None = None) -> float:
    """The Euclidean norm, for float32, complex64 or float16. It does not overflow on the way."""
    x = _dense("x", readable("x", x, ("float32", "complex64", "float16")))
    parts = 2 * x.size if x.dtype.kind == "c" else x.size
    kind = ACL_TYPES.get(name_of(x.dtype), _FLOAT)
    return float(_reduce(stream, x, np.float32, _api.aclblasSnrm2Ex, kind, x.ptr, parts, 1))


def asum(x: ArrayLike, *, stream: Stream | None = None) -> float:
    """The sum of magnitudes, for float32."""
    x = _dense("x", readable("x", x, ("float32",)))
    return float(_reduce(stream, x, np.float32, _api.aclblasSasum, x.size, x.ptr, 1))


def iamax(x: ArrayLike, *, stream: Stream | None = None) -> int:
    """The flat index, from 0, of the first largest magnitude, for float32. NaNs are passed over."""
    x = readable("x", x, ("float32",))
    require_order("x", x, ("ROW",))
    if not x.size:
        raise ValueError("x is empty, so it has no largest element")
    return int(_reduce(stream, x, np.int32, _api.aclblasIsamax, x.size, x.ptr, 1)) - 1


def transform(
    a: ArrayLike,
    b: ArrayLike | None = None,
    *,
    alpha: SupportsFloat = 1,
    beta: SupportsFloat = 1,
    transpose_a: bool = False,
    transpose_b: bool = False,
    dtype: DTypeLike | None = None,
    order: Order | None = None,
    out: DeviceArray | None = None,
    stream: Stream | None = None,
) -> DeviceArray:
    """alpha * a + beta * b for matrices, each transposed or not, stored in any dtype and order.

    The result has the dtype and order of `a`, unless `dtype`, `order` or `out` says otherwise.
    """
    stream = stream_or_default(stream)
    a, shape = _matrix("a", a, transpose_a)
    operands = {"a": (a, transpose_a)}
    if b is not None:
        b, b_shape = _matrix("b", b, transpose_b)
        operands["b"] = b, transpose_b
        if b_shape != shape:
            raise ValueError(f"b has shape {b_shape} after any transpose, but a has {shape}")
    out = _output(a, shape, dtype, order, out)
    for name, (operand, transposed) in operands.items():
        if operand is out and transposed:
            raise ValueError(f"out is {name}, which cannot be transposed in place")

    scale_type = _api.ACL_INT32 if a.dtype.kind == "i" else _FLOAT
    real("alpha", alpha), real("beta", beta)
    with contextlib.ExitStack() as descriptors:
        operation = call(_api.aclblasLtMatrixTransformDescCreate, scale_type)
        descriptors.callback(_api.aclblasLtMatrixTransformDescDestroy, operation)
        for attribute, transposed in (
            (_api.ACLBLASLT_MATRIX_TRANSFORM_DESC_TRANSA, transpose_a),
            (_api.ACLBLASLT_MATRIX_TRANSFORM_DESC_TRANSB, transpose_b),
        ):
            if transposed:
                setter = _api.aclblasLtMatrixTransformDescSetAttribute
                call(setter, operation, attribute, _api.ACLBLAS_OP_T, 4)
        submit(
            stream,
            [out, *(operand for operand, _ in operands.values())],
            _api.aclblasLtMatrixTransform,
            stream._library(_BLAS_LT),
            operation,
            *(alpha, *_describe(a, descriptors)),
            *((None, None, None) if b is None else (beta, *_describe(b, descriptors))),
            *_describe(out, descriptors),
            stream.handle,
        )
    return out


def _matrix(name: str, value: ArrayLike, transposed: bool) -> tuple[DeviceArray, tuple[int, ...]]:
    matrix = readable(name, value, ACL_TYPES)
    if len(matrix.shape) != 2:
        raise ValueError(f"{name} has shape {matrix.shape}, need a matrix")
    return matrix, matrix.shape[::-1] if transposed else matrix.shape


def _output(
    a: DeviceArray,
    shape: tuple[int, ...],
    dtype: DTypeLike | None,
    order: Order | None,
    out: DeviceArray | None,
) -> DeviceArray:
    like = a if out is None else writable("out", out, ACL_TYPES)
    wanted = like.dtype if dtype is None else as_dtype("dtype", dtype)
    if name_of(wanted) not in ACL_TYPES:
        raise TypeError(f"dtype={wanted}, need one of {', '.join(ACL_TYPES)}")
    if order is not None and order not in ORDERS:
        raise ValueError(f"order={order!r}, need one of {', '.join(map(repr, ORDERS))}")
    layout = Layout(shape, wanted, order or like.order)
    if out is None:
        return DeviceArray(layout)
    if out._layout != layout:
        raise ValueError(f"out is {out!r}, need shape {shape}, {wanted} and order {layout.order}")
    return out


def _describe(matrix: DeviceArray, descriptors: contextlib.ExitStack) -> tuple[int, int]:
    kind = ACL_TYPES[name_of(matrix.dtype)]
    layout = call(_api.aclblasLtMatrixLayoutCreate, kind, *matrix.shape, matrix.ld)
    descriptors.callback(_api.aclblasLtMatrixLayoutDestroy, layout)
    order = getattr(_api, f"ACLBLASLT_ORDER_{matrix.order}")
    attribute = _api.ACLBLASLT_MATRIX_LAYOUT_ORDER
    call(_api.aclblasLtMatrixLayoutSetAttribute, layout, attribute, order, 4)
    return matrix.ptr, layout


def _dense(name: str, array: DeviceArray) -> DeviceArray:
    require_order(name, array, ("ROW", "COL"))
    return array


def _run(
    stream: Stream | None, arrays: list[DeviceArray], function: Callable[..., Any], *rest: object
) -> None:
    stream = stream_or_default(stream)
    submit(stream, arrays, function, stream._library(_BLAS), *rest)


def _reduce(
    stream: Stream | None, x: DeviceArray, dtype: type, function: Callable[..., Any], *rest: object
) -> Any:
    """Run a routine whose last argument receives one number, and wait for that."""
    with DeviceArray(Layout((), np.dtype(dtype))) as result:
        _run(stream, [x, result], function, *rest, result.ptr)
        return result.numpy()[()]
