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


def _submodule_message(name: str) -> str:
    return f"ascendrt leaves out acl.{name}: {SUBMODULES[name]}. It has acl, acl.rt and acl.util"


def explain(module: dict[str, Any]) -> None:
    """Make a missing attribute of this module say what ascendrt leaves out."""
    public = module["__name__"].removeprefix("ascendrt.")

    def missing(name: str) -> NoReturn:
        if public == "acl" and name in SUBMODULES:
            raise AttributeError(_submodule_message(name))
        raise AttributeError(
            f"module {public!r} has no attribute {name!r}. If pyACL has it, ascendrt leaves it "
            f"out, as it does {_FAMILIES}"
        )

    module["__getattr__"] = missing


class _Finder:
    """The last finder on sys.meta_path: it only explains imports that would fail anyway."""

    @staticmethod
    def find_spec(fullname: str, *_: object) -> None:
        package, _dot, name = fullname.rpartition(".")
        if name in SUBMODULES and sys.modules.get(package) is sys.modules[__package__]:
            # Not ModuleNotFoundError, whose text `from acl import mdl` would replace.
            raise ImportError(_submodule_message(name), name=fullname)


sys.meta_path.append(_Finder)
