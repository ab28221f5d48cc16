"""Element types, and host arrays in the forms that users have them."""

from __future__ import annotations

import functools
import importlib
import sys
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from . import _api
from ._values import is_a

_FROM_ML_DTYPES = {
    "bfloat16": _api.ACL_BF16,
    "float8_e4m3fn": _api.ACL_FLOAT8_E4M3FN,
    "float8_e5m2": _api.ACL_FLOAT8_E5M2,
    "float4_e2m1fn": _api.ACL_FLOAT4_E2M1,
}

# The types that aclblasLt transforms, by name.
ACL_TYPES = {
    "float32": _api.ACL_FLOAT,
    "float16": _api.ACL_FLOAT16,
    "int8": _api.ACL_INT8,
    "int32": _api.ACL_INT32,
    **_FROM_ML_DTYPES,
}


@functools.cache
def name_of(dtype: np.dtype[Any]) -> str:
    """dtype.name, which NumPy works out anew each time."""
    return dtype.name


def is_packed(dtype: np.dtype[Any]) -> bool:
    return name_of(dtype) == "float4_e2m1fn"


def as_dtype(argument: str, value: DTypeLike) -> np.dtype[Any]:
    """The dtype in native byte order. A name of ml_dtypes works without importing that."""
    if isinstance(value, str) and value in _FROM_ML_DTYPES:
        try:
            value = getattr(importlib.import_module("ml_dtypes"), value)
        except ModuleNotFoundError:
            raise ModuleNotFoundError(
                f"{value} needs ml_dtypes: pip install 'ascendrt[dtypes]'", name="ml_dtypes"
            ) from None
    try:
        dtype = np.dtype(value)
    except TypeError:
        raise TypeError(f"{argument}={value!r} is not a dtype") from None
    is_numpy_number = dtype.kind in "biufc" and dtype.type.__module__ == "numpy"
    if not is_numpy_number and name_of(dtype) not in _FROM_ML_DTYPES:
        others = ", ".join(_FROM_ML_DTYPES)
        raise TypeError(f"{argument} has dtype {dtype}, need a NumPy number or one of {others}")
    return dtype if dtype.isnative else dtype.newbyteorder()


def host_array(argument: str, value: Any, dtype: DTypeLike | None = None) -> NDArray[Any]:
    """`value` as a C-contiguous array in native byte order, copied only if it has to be."""
    if is_a(value, "torch", "Tensor"):
        value = _from_torch(argument, value)
    elif is_a(value, "numpy.ma", "MaskedArray") and np.ma.is_masked(value):
        raise ValueError(f"{argument} has masked elements; fill them first")
    elif hasattr(value, "__dlpack__") and not hasattr(value, "__array__"):
        value = np.from_dlpack(value)
    try:
        array = np.asarray(value)
    except ValueError as error:
        raise ValueError(f"{argument} is not an array: {error}") from None
    own = as_dtype(argument, array.dtype)
    wanted = own if dtype is None else as_dtype("dtype", dtype)
    if own.kind == "c" and wanted.kind != "c":
        raise TypeError(f"{argument} is complex, and dtype={wanted} would drop its imaginary part")
    if wanted == own:
        return array.astype(wanted, order="C", copy=False)
    return _converted(argument, array, wanted)


def _converted(argument: str, array: NDArray[Any], dtype: np.dtype[Any]) -> NDArray[Any]:
    """Whoever asks for a float type expects rounding, but not that a value wraps or overflows."""
    with np.errstate(invalid="ignore", over="ignore"):
        converted = array.astype(dtype, order="C")
        if dtype.kind in "biu":
            lost = converted != array
        else:
            lost = (np.isnan(converted) != np.isnan(array)) | (
                np.isinf(converted) != np.isinf(array)
            )
    if lost.any():
        raise ValueError(f"{argument} holds {array[lost][0]}, which dtype={dtype} cannot hold")
    return converted


def _from_torch(argument: str, tensor: Any) -> Any:
    if tensor.device.type != "cpu":
        raise ValueError(f"{argument} is a tensor on {tensor.device}, need one on the CPU")
    tensor = tensor.detach().resolve_conj().resolve_neg()
    name = str(tensor.dtype).removeprefix("torch.")
    if name in _FROM_ML_DTYPES:  # NumPy alone has no such type, so the bits cross as integers
        torch = sys.modules["torch"]
        bits = tensor.view(torch.int16 if tensor.element_size() == 2 else torch.uint8)
        return bits.numpy().view(as_dtype(argument, name))
    try:
        return tensor.numpy()
    except TypeError as error:
        raise TypeError(f"{argument}: {error}") from None
