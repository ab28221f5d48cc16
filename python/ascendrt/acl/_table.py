"""Turns a row of the pyACL tables into a function over the C call of level 1.

A row lists its arguments as `name:kind`, with the kinds of `_kinds.KINDS`. A name with no kind is
an address, a handle or a size.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from inspect import Parameter, Signature
from typing import Any, TypeAlias

from .._status import Status
from ._kinds import KINDS, UNCHANGED_BELOW

Function: TypeAlias = Callable[..., Any]


def bind(
    target: Function, arguments: str = "", *, then: Function | None = None, optional: bool = False
) -> Function:
    """`then` maps the results to pyACL's. With `optional`, the one argument may be left out."""
    pairs = [word.partition(":")[::2] for word in arguments.split()]
    names, kinds = [name for name, _ in pairs], [KINDS[kind or "p"] for _, kind in pairs]
    limits = [UNCHANGED_BELOW.get(kind or "p", 0) for _, kind in pairs]

    def convert(values: tuple[object, ...]) -> Sequence[object]:
        if not kinds:  # such a function ignores any arguments, and programs rely on that
            return ()
        if optional and not values:
            return [None]
        if len(values) != len(kinds):
            raise TypeError(f"it takes ({', '.join(names)}), but {len(values)} were given")
        for index, value in enumerate(values):
            if type(value) is not int or not 0 <= value < limits[index]:
                return [kind(name, v) for kind, name, v in zip(kinds, names, values, strict=True)]
        return values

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
    parameters = [Parameter(name, Parameter.POSITIONAL_ONLY, default=default) for name in names]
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
