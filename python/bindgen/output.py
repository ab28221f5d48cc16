"""Writes the extension's C source, the typed module over it, and a table of signatures."""

import re
from pathlib import Path
from textwrap import indent

import cffi

from .crossings import Crosser, Crossing, bounds, plain_type
from .headers import Api, CType, Function, declare
from .structures import Structures, is_complex, is_integer, is_record, is_text, python_name

# The constants that name the values of each status type. The first name of a value prints.
STATUSES = {
    "aclError": r"ACL_SUCCESS|ACL_RT_SUCCESS|ACL_ERROR_\w+",
    "aclnnStatus": r"ACLNN_SUCCESS|ACLNN_ERR_\w+",
    "aclblasStatus_t": r"ACLBLAS_STATUS_\w+",
    "aclsparseStatus_t": r"ACL_SPARSE_STATUS_\w+",
}

# Private declarations, which Python reaches through `lib` alone.
PRIVATE_HEADERS = [
    Path(__file__).parents[2] / "native/runtime/binding.h",
    Path(__file__).parents[1] / "extension/hooks.h",
]

MODULE_HEAD = '''\
"""The C functions, constants and structures. Generated from the public headers."""

# mypy: ignore-errors
from __future__ import annotations

from builtins import type as _type
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import IO, Any, Final, SupportsComplex, SupportsFloat, SupportsIndex

from . import _lifetimes, _scalars, _values
from ._extension import ffi as _ffi
from ._extension import lib as _lib
from ._scalars import Scalar
from ._status import Family, Status
from ._values import Address, Memory, Text

_new = _ffi.new
_held = _lifetimes.held'''


def write(api: Api, directory: Path) -> None:
    structures = Structures(api)
    functions = [f for f in api.functions if not f.name.startswith("ascendrt_")]
    crossings = [[Crosser(structures, f, p).cross() for p in f.parameters] for f in functions]
    shims = list(map(_shim, functions, crossings))
    wrappers = [_wrapper(structures, f, c) for f, c in zip(functions, crossings, strict=True)]
    public = [*api.constants, *structures.classes, *(f.name for f in functions)]
    module = [
        MODULE_HEAD,
        "__all__ = [\n" + "".join(f'    "{name}",\n' for name in public) + "]",
        _constants(api),
        *structures.classes.values(),
        # An attribute of `lib` takes half as long to look up as an empty call takes.
        "\n".join(f"_c_{f.name} = _lib.py_{f.name}" for f in functions),
        *wrappers,
    ]
    _write_extension(api, shims, directory / "_extension.c")
    (directory / "_api.py").write_text("\n\n\n".join(module) + "\n")
    (directory / "_signatures.py").write_text(_signatures(api, functions, crossings))


def _write_extension(api: Api, shims: list[tuple[str, str]], path: Path) -> None:
    ffi = cffi.FFI()
    ffi.cdef("\n".join(api.types + [f"#define {name} ..." for name in api.macros]))
    for header in PRIVATE_HEADERS:
        ffi.cdef(re.sub(r"(?m)^(#|ASCENDRT_\w+_DECLS).*", "", header.read_text()))
    ffi.cdef("void free(void *);" + "".join(f"{head};" for head, _ in shims))
    source = [f'#include "{name}"' for name in [*api.files, "runtime/binding.h", "hooks.h"]]
    source += [f"static {head}\n{{\n    {body};\n}}" for head, body in shims]
    ffi.set_source("ascendrt._extension", "\n".join(source))
    ffi.emit_c_code(str(path))


def _shim(function: Function, crossings: list[Crossing]) -> tuple[str, str]:
    """The head and the body of the C function that cffi calls."""
    parameters: list[str] = []
    arguments = []
    for parameter, crossing in zip(function.parameters, crossings, strict=True):
        names = [f"p{len(parameters) + i}" for i in range(len(crossing.shim))]
        parameters += map(declare, crossing.shim, names)
        arguments.append(crossing.forwards.format(*names, type=parameter.declared))
    if function.variadic:  # Python has formatted the text already
        arguments.insert(-1, '"%s"')
    result = plain_type(function.result.ctype)
    call = f"{function.name}({', '.join(arguments)})"
    head = f"{declare(result, 'py_' + function.name)}({', '.join(parameters) or 'void'})"
    return head, call if result == "void" else f"return ({result}){call}"


def _wrapper(structures: Structures, function: Function, crossings: list[Crossing]) -> str:
    pairs = list(zip(function.parameters, crossings, strict=True))
    inputs = [f"{python_name(p.name)}: {c.takes}" for p, c in pairs if c.takes]
    arguments = [c.passes or python_name(p.name) for p, c in pairs]

    # Unmarked parameters first, because marks refer to them. A callback last, and after every
    # check: nothing can then raise between its registration and the call.
    pairs.sort(key=lambda pair: (bool(pair[0].mark), pair[0].mark == "CALLED_ONCE"))
    registers = any(c.on_failure for c in crossings)
    body = [(registers and c.explain) or c.prepare for _, c in pairs if c.prepare]
    handlers = []
    if not registers and (explanations := [c.explain for c in crossings if c.explain]):
        handlers += ["except OverflowError:", indent("\n".join([*explanations, "raise"]), "    ")]
    if any("_keep" in line for line in body):
        body.insert(0, "_keep = []")
        queues = any(p.declared.endswith("aclrtStream") for p in function.parameters)
        if queues and any(p.mark in ("READS", "WRITES") for p in function.parameters):
            handlers += ["finally:", "    if _keep:", "        _lifetimes.hold(_keep)"]
    call = f"_result = _c_{function.name}({', '.join(arguments)})"
    body += ["try:", f"    {call}", *handlers] if handlers else [call]
    body += [f"if _result == 0:\n    {c.on_success}" for c in crossings if c.on_success]
    body += [f"if _result != 0:\n    {c.on_failure}" for c in crossings if c.on_failure]
    body.append("if _held:\n    _lifetimes.release()")

    outputs = [(c.returns, c.output) for c in crossings if c.returns]
    outputs += _result(structures, function)
    annotation = ", ".join(returns for returns, _ in outputs) or "None"
    annotation = f"tuple[{annotation}]" if len(outputs) > 1 else annotation
    body.append(f"return {', '.join(output for _, output in outputs) or None}")
    head = f"def {function.name}({', '.join(inputs)}) -> {annotation}:\n"
    return head + indent("\n".join([f'"""{function.prototype}"""', *body]), "    ")


def _result(structures: Structures, function: Function) -> list[tuple[str, str]]:
    declared, ctype = function.result.declared, function.result.ctype
    for family in STATUSES:
        if declared == family or (ctype.kind == "enum" and ctype is _type_of(structures, family)):
            return [("Status", f"_{family}[_result] if _result else _{family}_0")]
    if ctype.kind == "void":
        return []
    return [
        (structures.annotation(ctype), "_values.load(_result)" if is_text(ctype) else "_result")
    ]


def _type_of(structures: Structures, name: str) -> CType:
    ffi = structures.api.ffi
    return ffi.typeof(name) if name in ffi.list_types()[0] else None


def _constants(api: Api) -> str:
    lines = [f"_{family} = Family()" for family in STATUSES]
    for name in sorted(api.constants, key=lambda name: name != "ACL_SUCCESS"):
        family = next((f for f, names in STATUSES.items() if re.fullmatch(names, name)), None)
        if family:
            lines.append(f'{name}: Final[Status] = _{family}.add("{name}", _lib.{name})')
        else:
            lines.append(f"{name}: Final[int] = _lib.{name}")
    return "\n".join(lines + [f"_{family}_0 = _{family}[0]" for family in STATUSES])


def _signatures(api: Api, functions: list[Function], crossings: list[list[Crossing]]) -> str:
    def kind(ctype: CType) -> str:
        if is_integer(ctype):
            return f"{'' if bounds(api, ctype)[0] else 'u'}int{8 * api.ffi.sizeof(ctype)}"
        if is_record(ctype):
            return "complex" if is_complex(ctype) else "structure"
        if ctype.kind in ("pointer", "function"):
            return "text" if is_text(ctype) else "pointer"
        return str(ctype.cname)

    lines = [
        '"""Each C function\'s result, and its parameters as (name, kind, is an input)."""',
        "",
        "SIGNATURES: dict[str, tuple[str, list[tuple[str, str, bool]]]] = {",
    ]
    for function, crossed in zip(functions, crossings, strict=True):
        pairs = zip(function.parameters, crossed, strict=True)
        parameters = [(p.name, kind(p.ctype), bool(c.takes)) for p, c in pairs]
        lines.append(f"    {function.name!r}: {(kind(function.result.ctype), parameters)!r},")
    return "\n".join([*lines, "}\n"])
