"""What each kind of pyACL argument accepts, and the value that level 1 gets for it."""

from __future__ import annotations

import operator
from collections.abc import Callable
from typing import Any, TypeAlias

from .. import _api
from .._values import real, wrong_type

Kind: TypeAlias = Callable[[str, Any], Any]


def _pointer(name: str, value: Any) -> int:
    if not isinstance(value, int):
        raise wrong_type(name, value, "an int")
    return value % 2**64


def _index(name: str, value: Any) -> int:
    try:
        return int(operator.index(value))
    except TypeError:
        raise wrong_type(name, value, "an integer") from None


def _within(low: int, high: int) -> Kind:
    def convert(name: str, value: Any) -> int:
        if not low <= (number := _index(name, value)) <= high:
            raise TypeError(f"{name}={number}, need {low} to {high}")
        return number

    return convert


def _wrapping(bits: int) -> Kind:
    return lambda name, value: _index(name, value) % (1 << bits)


_int32, _int64 = _within(-(2**31), 2**31 - 1), _within(-(2**63), 2**63 - 1)


def _float(name: str, value: Any) -> float:
    try:
        return real(name, value)
    except OverflowError as error:
        raise TypeError(str(error)) from None


def _string(name: str, value: Any) -> bytes:
    if not isinstance(value, str) or "\0" in value:
        raise wrong_type(name, value, "a str without NUL")
    try:
        return value.encode()
    except UnicodeEncodeError:
        raise wrong_type(name, value, "valid Unicode") from None


def _callable(name: str, value: Any) -> Any:
    if not callable(value):
        raise wrong_type(name, value, "callable")
    return value


def _list(name: str, value: Any, error: type[Exception] = TypeError) -> list[Any]:
    if not isinstance(value, list):
        raise error(str(wrong_type(name, value, "a list")))
    return value


def _dict(name: str, value: Any) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise wrong_type(name, value, "a dict")
    return value


def _unsigned(name: str, value: object, bits: int) -> int:
    """A field of a structure. As in pyACL, one that is missing or is no int stays 0."""
    if not isinstance(value, int):
        return 0
    if value < 0:
        raise ValueError(f"{name}={value}, need at least 0")
    return value % (1 << bits)


def _field(name: str, record: dict[str, Any], key: str, bits: int = 32) -> int:
    return _unsigned(f"{name}[{key!r}]", record.get(key), bits)


def _enum_field(record: dict[str, Any], key: str) -> int:
    value = record.get(key)
    return value % 2**32 if isinstance(value, int) else 0


def _array_field(name: str, record: dict[str, Any], key: str, bits: int, room: int) -> list[int]:
    name = f"{name}[{key!r}]"
    items = _list(name, record.get(key, []))
    if len(items) > room:
        raise ValueError(f"{name} has {len(items)} items, but only {room} fit")
    return [_unsigned(name, item, bits) for item in items]


def _physical_properties(name: str, value: Any) -> _api.aclrtPhysicalMemProp:
    record, inner = _dict(name, value), f"{name}['location']"
    location = _dict(inner, record.get("location", {}))
    return _api.aclrtPhysicalMemProp(
        handleType=_enum_field(record, "handleType"),
        allocationType=_enum_field(record, "allocationType"),
        memAttr=_enum_field(record, "memAttr"),
        location=_api.aclrtMemLocation(
            _field(inner, location, "id"), _enum_field(location, "type")
        ),
        reserve=_field(name, record, "reserve", 64),
    )


def _malloc_attribute(name: str, value: Any) -> _api.aclrtMallocAttribute:
    record, name = _dict(name, value), f"{name}['value']"
    choices = _dict(name, record.get("value", {}))
    if "moduleId" in choices:
        chosen = _api.aclrtMallocAttrValue(moduleId=_field(name, choices, "moduleId", 16))
    elif "deviceId" in choices:
        chosen = _api.aclrtMallocAttrValue(deviceId=_field(name, choices, "deviceId"))
    elif "rsv" in choices:
        chosen = _api.aclrtMallocAttrValue(rsv=_array_field(name, choices, "rsv", 8, 8))
    else:
        raise KeyError(f"{name} needs one of moduleId, deviceId and rsv")
    return _api.aclrtMallocAttribute(_enum_field(record, "attr"), chosen)


def _malloc_config(name: str, value: Any) -> _api.aclrtMallocConfig | None:
    if not (record := _dict(name, value)):
        return None
    items = _list(f"{name}['attrs']", record.get("attrs"))
    if (count := _field(name, record, "numAttrs", 64)) != len(items):
        raise KeyError(f"{name}['numAttrs']={count}, but there are {len(items)} attrs")
    attributes = [_malloc_attribute(f"{name}['attrs'][{i}]", item) for i, item in enumerate(items)]
    return _api.aclrtMallocConfig(attributes, count)


def _tagged_words(name: str, value: Any, tag: str) -> list[tuple[int, list[int]]]:
    """Each dict's tag, and its value as the first word of a union."""
    records = [_dict(f"{name}[{i}]", item) for i, item in enumerate(_list(name, value, ValueError))]
    return [(_enum_field(record, tag), [_field(name, record, "value")]) for record in records]


def _load_options(name: str, value: Any) -> _api.aclrtBinaryLoadOptions | None:
    options = [
        _api.aclrtBinaryLoadOption(tag, _api.aclrtBinaryLoadOptionValue(rsv=words))
        for tag, words in _tagged_words(name, value, "type")
    ]
    return _api.aclrtBinaryLoadOptions(options, len(options)) if options else None


def _launch_config(name: str, value: Any) -> _api.aclrtLaunchKernelCfg | None:
    attributes = [
        _api.aclrtLaunchKernelAttr(tag, _api.aclrtLaunchKernelAttrValue(rsv=words))
        for tag, words in _tagged_words(name, value, "id")
    ]
    return _api.aclrtLaunchKernelCfg(attributes, len(attributes)) if attributes else None


_STREAM_ATTRIBUTES = {1: ("failureMode", 64), 2: ("overflowSwitch", 32), 3: ("userCustomTag", 32)}


def stream_attribute_from_dict(attr: int, record: dict[str, Any]) -> _api.aclrtStreamAttrValue:
    if attr not in _STREAM_ATTRIBUTES:
        return _api.aclrtStreamAttrValue(reserve=_array_field("value", record, "reserved", 32, 4))
    key, bits = _STREAM_ATTRIBUTES[attr]
    value = _api.aclrtStreamAttrValue()
    setattr(value, key, _field("value", record, key, bits))
    return value


def stream_attribute_to_dict(attr: int, value: _api.aclrtStreamAttrValue) -> dict[str, Any]:
    if attr not in _STREAM_ATTRIBUTES:
        return {"reserved": list(value.reserve or ())}
    key, _ = _STREAM_ATTRIBUTES[attr]
    return {key: getattr(value, key)}


KINDS: dict[str, Kind] = {
    "p": _pointer,
    "i": _int32,
    "l": _int64,
    "u": _wrapping(32),
    "h": _wrapping(16),
    "f": _float,
    "s": _string,
    "i_as_u": lambda name, value: _int32(name, value) % 2**32,
    "checked_u": _within(0, 2**32 - 1),
    "object": lambda _, value: value,
    "fn": _callable,
    "fn_or_none": lambda name, value: None if value is None else _callable(name, value),
    "dict": _dict,
    "dims": lambda name, value: [_int64(name, item) for item in _list(name, value)],
    "prop": _physical_properties,
    "cfg": _malloc_config,
    "opts": _load_options,
    "kcfg": _launch_config,
}

# The common argument, an int from 0 up to this, needs no conversion.
UNCHANGED_BELOW = {"p": 2**64, "i": 2**31, "u": 2**32}
