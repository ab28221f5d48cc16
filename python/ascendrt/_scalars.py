"""Numbers that C takes through a pointer: scalars of a given aclDataType, and attributes."""

from __future__ import annotations

import math
import struct
import sys
from typing import Any, SupportsComplex, SupportsFloat, TypeAlias

from . import _values
from ._extension import ffi, lib
from ._values import Keep, Memory, is_a

Scalar: TypeAlias = "complex | SupportsComplex | SupportsFloat | Memory"

_ROOM = 16  # bytes, enough for a scalar or an attribute of any type
_FLOAT_ROOM = ffi.typeof(f"float[{_ROOM // 4}]")
_FLOAT = lib.ACL_FLOAT
_FORMATS = {
    lib.ACL_FLOAT: "f",
    lib.ACL_FLOAT16: "e",
    lib.ACL_BF16: "H",
    lib.ACL_DOUBLE: "d",
    lib.ACL_COMPLEX32: "ee",
    lib.ACL_COMPLEX64: "ff",
    lib.ACL_COMPLEX128: "dd",
    lib.ACL_BOOL: "?",
    lib.ACL_INT8: "b",
    lib.ACL_UINT8: "B",
    lib.ACL_INT16: "h",
    lib.ACL_UINT16: "H",
    lib.ACL_INT32: "i",
    lib.ACL_UINT32: "I",
    lib.ACL_INT64: "q",
    lib.ACL_UINT64: "Q",
}
# The dtypes that NumPy picks when it is not told.
_WIDE = {"d": lib.ACL_DOUBLE, "D": lib.ACL_COMPLEX128, "l": lib.ACL_INT64}


def scalar(where: str, value: Any, data_type: int, keep: Keep) -> int:
    """The address of a number, stored as `data_type`, or of memory that holds one."""
    if type(value) is float and data_type == _FLOAT:  # the usual case, kept short
        return _values.address_of(ffi.new(_FLOAT_ROOM, (value,)), keep)
    if value is None or is_a(value, "ctypes", "c_void_p"):
        return _values.address(where, value)
    code = _FORMATS.get(data_type, "")
    if is_a(value, "numpy", "ndarray") and value.ndim == 0:
        value = value[()]
    if is_a(value, "numpy", "ndarray") and _WIDE.get(value.dtype.char, data_type) != data_type:
        raise TypeError(f"{where} is an array of {value.dtype}, which the call would misread")
    if not isinstance(value, float | int) and _values.view(where, value) is not None:
        return _values.memory(where, value, struct.calcsize(code), False, keep)

    if data_type == lib.ACL_BF16:
        data = _pack_bfloat16(_values.real(where, value))
    elif code in ("e", "f", "d"):
        data = _pack_real(code, _values.real(where, value))
    elif len(code) == 2:
        number = _values.complex_number(where, value)
        data = _pack_real(code[0], number.real) + _pack_real(code[0], number.imag)
    elif code:
        data = _pack_integer(where, value, code)
    elif data_type >= 0 and data_type in ffi.typeof("aclDataType").elements:
        name = ffi.typeof("aclDataType").elements[data_type]
        raise _values.wrong_type(where, value, f"a buffer that holds an {name}")
    else:
        data = b""  # not a type at all, which is for the function to say
    return _in_memory(data, keep)


def scale_type(descriptor: int) -> int:
    """How a matrix transform reads alpha and beta: as floats, unless it is one of integers."""
    value = ffi.new("int32_t *")
    which = lib.ACLBLASLT_MATRIX_TRANSFORM_DESC_SCALE_TYPE
    lib.py_aclblasLtMatrixTransformDescGetAttribute(descriptor, which, value, 4, ffi.NULL)
    return int(lib.ACL_INT32 if value[0] == lib.ACL_INT32 else lib.ACL_FLOAT)


def attribute(where: str, value: Any, size: int, keep: Keep) -> int:
    if value is None or is_a(value, "ctypes", "c_void_p") or _values.view(where, value) is not None:
        return _values.memory(where, value, size, False, keep)
    size = size if size in (1, 2, 4) else 8  # a wrong size is for the function to refuse
    span = 1 << 8 * size
    number = _values.integer(where, value, -span // 2, span - 1)
    return _in_memory((number % span).to_bytes(size, sys.byteorder), keep)


def new_attribute() -> Any:
    return ffi.new("char[]", _ROOM)


def load_attribute(memory: Any, size: int) -> int:
    return int.from_bytes(ffi.buffer(memory)[: min(size, 8)], sys.byteorder, signed=True)


def _in_memory(data: bytes, keep: Keep) -> int:
    return _values.address_of(ffi.new("char[]", data.ljust(_ROOM, b"\0")), keep)


def _pack_real(code: str, value: float) -> bytes:
    try:
        return struct.pack(code, value)
    except OverflowError:
        return struct.pack(code, math.copysign(math.inf, value))


def _pack_bfloat16(value: float) -> bytes:
    if abs(value) < 2.0**128:  # rounded once, from the double
        step = 2.0 ** (max(math.frexp(value)[1], -125) - 8)
        value = math.copysign(round(value / step) * step, value)
    return struct.pack("H", struct.unpack("I", _pack_real("f", value))[0] >> 16)


def _pack_integer(where: str, value: Any, code: str) -> bytes:
    if (isinstance(value, float) or is_a(value, "numpy", "floating")) and float(value).is_integer():
        value = int(value)
    span = 2 if code == "?" else 1 << 8 * struct.calcsize(code)
    low = -span // 2 if code.islower() else 0
    return struct.pack(code, _values.integer(where, value, low, low + span - 1))
