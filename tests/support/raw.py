"""The library through ctypes, with the real C signatures: `raw.aclrtMalloc(None, 8, 0)`.

Nothing is checked and outputs are passed like any other argument. A pointer takes an int, None,
a ctypes object (byref, an array, a callback), bytes, a str or a NumPy array.
"""

import ctypes
import functools

import numpy as np
from ascendrt._home import HOME
from ascendrt._signatures import SIGNATURES

library = ctypes.CDLL(str(HOME / "lib64" / "libascendrt.so"))


class _Pointer(ctypes.c_void_p):
    @classmethod
    def from_param(cls, value):
        if isinstance(value, str):
            value = value.encode()
        elif isinstance(value, np.ndarray):
            value = value.ctypes
        elif isinstance(value, ctypes.Structure | ctypes.Union):
            value = ctypes.byref(value)
        return ctypes.c_void_p.from_param(value)


class _Complex(ctypes.Structure):
    _fields_ = (("real", ctypes.c_float), ("imag", ctypes.c_float))

    @classmethod
    def from_param(cls, value):
        return cls(value.real, value.imag)


class _Structure:
    @staticmethod
    def from_param(value):
        return value


_PARAMETERS = {"pointer": _Pointer, "text": _Pointer, "complex": _Complex, "structure": _Structure}
_RESULTS = {"pointer": ctypes.c_void_p, "text": ctypes.c_char_p, "void": None}


def _ctype(kind, special):
    return special[kind] if kind in special else getattr(ctypes, f"c_{kind}")


@functools.cache
def __getattr__(name):
    if name not in SIGNATURES:
        raise AttributeError(f"no public header declares {name}")
    result, parameters = SIGNATURES[name]
    function = library[name]
    function.restype = _ctype(result, _RESULTS)
    function.argtypes = [_ctype(kind, _PARAMETERS) for _, kind, _ in parameters]
    return function
