"""Checks and converts the arguments and outputs of the generated functions.

`where` names the function and the argument, for messages. `keep` collects the objects that own
the memory behind an address, which must outlive the call.
"""

from __future__ import annotations

import dataclasses
import operator
import os
import reprlib
import sys
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any, SupportsIndex, TypeAlias

from ._extension import ffi, lib

if TYPE_CHECKING:
    from ctypes import c_void_p

    from numpy.typing import NDArray
    from typing_extensions import Buffer

Address: TypeAlias = "SupportsIndex | c_void_p | None"
Memory: TypeAlias = "Address | Buffer | NDArray[Any]"
Text: TypeAlias = "str | bytes | os.PathLike[str] | None"
Keep: TypeAlias = list[Any]


def is_a(value: object, module: str, name: str) -> bool:
    """isinstance, for a class whose module we do not want to import."""
    return isinstance(value, getattr(sys.modules.get(module), name, ()))


def wrong_type(where: str, value: object, wanted: str) -> TypeError:
    given = "None" if value is None else type(value).__name__
    if isinstance(value, int | float | complex | str | bytes | tuple | list):
        given += f" {reprlib.repr(value)}"
    return TypeError(f"{where} must be {wanted}, not {given}")


def address_of(cdata: Any, keep: Keep) -> int:
    keep.append(cdata)
    return int(ffi.cast("uintptr_t", cdata))


def integer(where: str, value: Any, low: int, high: int, wanted: str = "an integer") -> int:
    try:
        result = operator.index(int(value) if is_a(value, "numpy", "bool_") else value)
    except TypeError:
        raise wrong_type(where, value, wanted) from None
    if not low <= result <= high:
        raise OverflowError(f"{where}={result}, need {low} to {high}") from None
    return result


def real(where: str, value: Any) -> float:
    if type(value) is float:
        return value
    if isinstance(value, complex) or is_a(value, "numpy", "complexfloating"):
        raise wrong_type(where, value, "a real number")
    return complex_number(where, value, "a real number").real


def complex_number(where: str, value: Any, wanted: str = "a number") -> complex:
    if isinstance(value, str | bytes):
        raise wrong_type(where, value, wanted)
    try:
        return complex(value)
    except TypeError:
        raise wrong_type(where, value, wanted) from None
    except OverflowError:
        raise OverflowError(f"{where} is too large for a float") from None


def address(where: str, value: Any, wanted: str = "an address or handle (an int) or None") -> int:
    if value is None:
        return 0
    if is_a(value, "ctypes", "c_void_p"):
        return value.value or 0
    # An array with no dimensions converts to an int, but its value is not what was meant.
    if isinstance(value, bool) or is_a(value, "numpy", "bool_") or is_a(value, "numpy", "ndarray"):
        raise wrong_type(where, value, wanted)
    return integer(where, value, 0, 2**64 - 1, wanted)


def text(where: str, value: Any) -> Any:
    if value is None:
        return ffi.NULL
    try:
        encoded = os.fsencode(value)
    except TypeError:
        raise wrong_type(where, value, "a string, a path or None") from None
    except UnicodeEncodeError as error:
        raise ValueError(f"{where}={reprlib.repr(value)}: {error.reason}") from None
    if b"\0" in encoded:
        raise ValueError(f"{where}={reprlib.repr(value)} contains a NUL character")
    return encoded


def view(where: str, value: Any, written: bool = False) -> Any:
    """The bytes of a contiguous buffer, or None if `value` is no buffer."""
    if is_a(value, "numpy", "ndarray"):  # memoryview refuses dtypes such as bfloat16
        if value.dtype.hasobject:
            raise TypeError(f"{where} is an array of Python objects")
        flags = value.flags
        contiguous, readonly = flags.forc, not flags.writeable
        value = value if flags.c_contiguous else value.T
    elif is_a(value, "numpy", "generic") or is_a(value, "ctypes", "c_void_p"):
        return None
    else:
        try:
            with memoryview(value) as buffer:
                contiguous, readonly = buffer.c_contiguous, buffer.readonly
        except TypeError:
            return None
    if not contiguous:
        raise ValueError(f"{where} is not contiguous")
    if written and readonly:
        raise ValueError(f"{where} is read-only, and the call writes to it")
    return ffi.from_buffer(value)


def memory(where: str, value: Any, size: int, written: bool, keep: Keep) -> int:
    """An address as it is, or that of a buffer which has `size` bytes."""
    buffer = view(where, value, written)
    if buffer is None:
        return address(where, value, "an address (an int), a contiguous buffer or None")
    if len(buffer) < size:
        raise ValueError(f"{where} has {len(buffer)} bytes, need {size}")
    return address_of(buffer, keep)


def number(where: str, value: Any, ctype: str) -> Any:
    return ffi.new(f"{ctype} *", _store(where, value, ffi.typeof(ctype), []))


def _is_sequence(value: object) -> bool:
    """Wider than collections.abc.Sequence, which has neither NumPy's nor ctypes' arrays."""
    indexed = hasattr(value, "__len__") and hasattr(value, "__getitem__")
    return indexed and not isinstance(value, Mapping) and getattr(value, "ndim", 1) > 0


def array(where: str, value: Any, item: str, count: int, keep: Keep) -> int:
    """The address of `count` items, which are given as a sequence or as an address."""
    if not _is_sequence(value):
        return address(where, value, "a sequence, an address (an int) or None")
    if len(value) < count:
        raise ValueError(f"{where} has {len(value)} items, need {count}")
    ctype = ffi.typeof(item)
    items = [_store(f"{where}[{i}]", element, ctype, keep) for i, element in enumerate(value)]
    return address_of(ffi.new(ffi.getctype(ctype, "[]"), items), keep)


def structure(where: str, value: Any, ctype: str, keep: Keep) -> int:
    return address_of(ffi.new(f"{ctype} *", _store(where, value, ffi.typeof(ctype), keep)), keep)


def structure_or_address(where: str, value: Any, ctype: str, keep: Keep) -> int:
    if dataclasses.is_dataclass(value):
        return structure(where, value, ctype, keep)
    return address(where, value, f"an {ctype.split()[-1]}, an address (an int) or None")


def member(default: Callable[[], Any] | None, of: type | None, count: str = "") -> Any:
    """A field of a structure: `of` is the class of what it holds, `count` the field that counts."""
    factory = default or (lambda: None)
    return dataclasses.field(default_factory=factory, metadata={"of": of, "count": count})


class Union:
    """As in C, the member that was set last is the one that counts. The others read None."""

    def __setattr__(self, name: str, value: object) -> None:
        if value is not None:
            vars(self).update(dict.fromkeys(vars(self)))
        vars(self)[name] = value


def _store(where: str, value: Any, ctype: Any, keep: Keep) -> Any:
    """An initialiser from which cffi builds a `ctype`."""
    if ctype.kind in ("struct", "union"):
        return _store_fields(where, value, ctype, keep)
    if ctype.cname in ("float", "double"):
        return real(where, value)
    if ctype.kind in ("primitive", "enum"):
        span = 1 << 8 * ffi.sizeof(ctype)
        low = -span // 2 if ctype.kind == "enum" or int(ffi.cast(ctype, -1)) < 0 else 0
        high = span - 1 if ctype.kind == "enum" else low + span - 1
        return int(ffi.cast(ctype, integer(where, value, low, high)))
    if ctype.kind == "array":
        is_text = ctype.item.cname == "char"
        items = text(where, value or "") if is_text else value
        if not _is_sequence(items):
            raise wrong_type(where, value, "a sequence")
        if len(items) > ctype.length:
            raise ValueError(f"{where} has {len(items)} items, but only {ctype.length} fit")
        if is_text:
            return items
        return [_store(f"{where}[{i}]", item, ctype.item, keep) for i, item in enumerate(items)]
    if ctype.cname == "char *" and value is not None:
        return ffi.cast(ctype, address_of(ffi.new("char[]", text(where, value)), keep))
    return ffi.cast(ctype, address(where, value))


def _store_fields(where: str, value: Any, ctype: Any, keep: Keep) -> Mapping[str, Any]:
    fields = dataclasses.fields(value) if dataclasses.is_dataclass(value) else ()
    if [field.name for field in fields] != [name for name, _ in ctype.fields]:
        raise wrong_type(where, value, f"an {ctype.cname.split()[-1]}")
    stored = {}
    for field, (name, c_field) in zip(fields, ctype.fields, strict=True):
        item, item_where = getattr(value, name), f"{where}.{name}"
        if item is None and ctype.kind == "union":
            continue
        if counter := field.metadata.get("count"):
            count = integer(f"{where}.{counter}", getattr(value, counter), 0, 2**64 - 1)
            item = array(item_where, item, c_field.type.item.cname, count, keep)
        stored[name] = _store(item_where, item, c_field.type, keep)
    return stored


def load(value: Any, cls: Any = None) -> Any:
    """A C value as Python objects that own their data. `cls` is the class of its structures."""
    if not isinstance(value, ffi.CData):
        return value
    ctype = ffi.typeof(value)
    if ctype.kind in ("struct", "union"):
        result = cls()
        for field in dataclasses.fields(cls):
            vars(result)[field.name] = load(getattr(value, field.name), field.metadata["of"])
        return result
    if ctype.kind != "function" and ctype.item.cname == "char":
        return os.fsdecode(ffi.string(value)) if value else None
    if ctype.kind == "array":
        return tuple(load(item, cls) for item in value)
    return int(ffi.cast("uintptr_t", value))


def load_array(items: Any, count: int, owned: bool) -> list[Any]:
    result = [load(items[i]) for i in range(count)] if items else []
    if owned:
        lib.free(items)
    return result
