"""Turns a row of the pyACL tables into a function over the C call of level 1.

A row lists its arguments as `name:kind`, with the kinds of `_kinds.KINDS`. A name with no kind is
an address, a handle or a size.
"""

from __future__ import annotations

from collections.abc import Callable
from inspect import Parameter, Signature
from typing import Any, TypeAlias

from .._status import Status
from ._kinds import KINDS

Function: TypeAlias = Callable[..., Any]


def bind(
    target: Function, arguments: str = "", *, then: Function | None = None, optional: bool = False
) -> Function:
    """`then` maps the results to pyACL's. With `optional`, the one argument may be left out."""
    pairs = [word.partition(":")[::2] for word in arguments.split()]
    converters = [(name, KINDS[kind or "p"]) for name, kind in pairs]

    def convert(values: tuple[object, ...]) -> list[object]:
        if optional and not values:
            return [None]
        if converters and len(values) != len(converters):
            raise TypeError(f"it takes {len(converters)} arguments ({len(values)} given)")
        # A function with no arguments ignores any that it is given, and programs rely on that.
        return [kind(name, value) for (name, kind), value in zip(converters, values, strict=False)]

    def function(*values: object) -> object:
        try:
            converted = convert(values)
        except TypeError as error:
            name = f"{function.__module__.removeprefix('ascendrt.')}.{function.__name__}"
            raise TypeError(f"{name} args parse failed: {error}") from None
        result = target(*converted)
        if type(result) is not tuple:
            return _plain(result)
        result = (*result[:-1], _plain(result[-1]))
        return then(*result) if then else result

    default = ... if optional else Parameter.empty
    parameters = [Parameter(name, Parameter.POSITIONAL_ONLY, default=default) for name, _ in pairs]
    vars(function)["__signature__"] = Signature(parameters)
    function.__doc__ = target.__doc__
    return function


def _plain(result: object) -> object:
    return int(result) if type(result) is Status else result


def publish(module: dict[str, Any]) -> None:
    """Give each function that `bind` made in a module the name that it has there."""
    for name, value in module.items():
        if hasattr(value, "__signature__"):
            value.__name__ = value.__qualname__ = name
            value.__module__ = module["__name__"]
