"""What a program is told when it touches a part of pyACL that ascendrt leaves out."""

from __future__ import annotations

import sys
from typing import Any, NoReturn

SUBMODULES = {
    "mdl": "compiled .om models",
    "media": "image and video hardware",
    "himpi": "image and video hardware",
    "op": "single-operator models",
    "blas": "the older stream-based GEMM and GEMV (ascendrt.blas has the level-1 routines)",
    "prof": "profiling (`ascendrt run --trace` writes a timeline)",
    "fv": "feature-vector search",
}

_FAMILIES = (
    "memory shared between processes, address reservation and mapping, overflow detection, "
    "per-stream core limits, compute groups, cache and error maintenance, and operator attributes"
)

_explained: set[str] = set()


def _message(module: str, name: str) -> str:
    module = module.removeprefix("ascendrt.")
    if module == "acl" and name in SUBMODULES:
        return (
            f"ascendrt leaves out acl.{name}: {SUBMODULES[name]}. It has acl, acl.rt and acl.util"
        )
    return (
        f"module {module!r} has no attribute {name!r}. If pyACL has it, ascendrt leaves it out, "
        f"as it does {_FAMILIES}"
    )


def explain(module: dict[str, Any]) -> None:
    """Make a missing attribute of this module say what ascendrt leaves out."""

    def missing(name: str) -> NoReturn:
        raise AttributeError(_message(module["__name__"], name))

    module["__getattr__"] = missing
    # `from module import name` drops that text, but in a package it goes on to ask the finders.
    module.setdefault("__path__", [])
    _explained.add(module["__name__"])


class _Finder:
    """The last finder on sys.meta_path: it only explains imports that would fail anyway."""

    @staticmethod
    def find_spec(fullname: str, *_: object) -> None:
        parent, _dot, name = fullname.rpartition(".")
        module = getattr(sys.modules.get(parent), "__name__", "")  # `acl` is an alias
        if module in _explained:
            # Not ModuleNotFoundError, whose text `from acl import mdl` would replace.
            raise ImportError(_message(module, name), name=fullname)


sys.meta_path.append(_Finder)
