"""Reads the public headers. The C compiler preprocesses them and cffi resolves their types."""

import re
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeAlias

import cffi

CType: TypeAlias = Any

NOT_FOR_PYTHON = {"securec.h", "securectype.h", "ascendrt/block.h"}

# With its include guard defined, marks.h is skipped and the marks survive preprocessing.
PRELUDE = """
#define ASCENDRT_MARKS_H
#define ASCENDRT_BEGIN_DECLS
#define ASCENDRT_END_DECLS
"""
PARENTHESES = r"\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\)"
MARK = re.compile(rf"\bASCENDRT_([A-Z_]+)\b({PARENTHESES})?")
FIELD_MARK = re.compile(r"\bASCENDRT_ARRAY\((\w+)\)[^;]*?(\w+);")
NUMBER = re.compile(r"\b(?:0[xX][0-9a-fA-F]+|\d+)[uUlL]*\b")


class HeaderError(Exception):
    """A declaration that cannot be bound."""


@dataclass
class Parameter:
    name: str
    declared: str  # the type as the header spells it
    ctype: CType
    mark: str = ""  # without ASCENDRT_
    argument: str = ""  # the mark's


@dataclass
class Function:
    name: str
    result: Parameter
    parameters: list[Parameter]
    variadic: bool

    @property
    def prototype(self) -> str:
        parameters = [declare(p.declared, p.name) for p in self.parameters]
        parameters += ["..."] * self.variadic
        return f"{declare(self.result.declared, self.name)}({', '.join(parameters) or 'void'})"


@dataclass
class Api:
    files: list[str]
    ffi: Any = field(default_factory=cffi.FFI)
    types: list[str] = field(default_factory=list)  # declarations, as cffi takes them
    macros: list[str] = field(default_factory=list)  # and static constants
    enumerators: list[str] = field(default_factory=list)
    counts: dict[tuple[str, str], str] = field(default_factory=dict)  # (structure, field): field
    functions: list[Function] = field(default_factory=list)

    @property
    def constants(self) -> list[str]:
        return self.macros + self.enumerators


def declare(declared: str, name: str) -> str:
    return declared + name if declared.endswith("*") else f"{declared} {name}"


def read(compiler: str, include: Path) -> Api:
    files = sorted(path.relative_to(include).as_posix() for path in include.rglob("*.h"))
    api = Api([name for name in files if name not in NOT_FOR_PYTHON])
    code, macros = _preprocess(compiler, include, api.files)

    prototypes = []
    for statement in _statements(code):
        if statement.startswith("ASCENDRT_NOT_DEFINED"):
            continue
        if constant := re.match(r"static const \w+ (\w+) =", statement):
            api.macros.append(constant[1])
        elif re.match(r"typedef |(enum|struct|union)( \w+)? ?[{;]", statement):
            _add_type(api, statement)
        elif not re.match(r"static |_Static_assert", statement):
            prototypes.append(statement)

    for name, body in macros.items():
        words = re.findall(r"[\w.\"']+", NUMBER.sub("", body))
        if body and all(word in api.constants for word in words):
            api.macros.append(name)

    api.ffi.cdef("\n".join(api.types))
    api.functions = list({f.name: f for f in (_function(api, p) for p in prototypes)}.values())
    return api


def _preprocess(compiler: str, include: Path, files: list[str]) -> tuple[str, dict[str, str]]:
    """The code and the object-like macros of `files` as C sees them, without system headers."""
    output = subprocess.run(
        [compiler, "-E", "-dD", "-std=c11", "-I.", "-xc", "-"],
        input=PRELUDE + "".join(f"#include <{name}>\n" for name in files),
        cwd=include,
        stdout=subprocess.PIPE,
        encoding="utf-8",
        errors="replace",
        check=True,
    ).stdout
    code, macros, ours = [], {}, False
    for line in output.splitlines():
        if position := re.match(r'# \d+ "(.*)"', line):
            ours = not position[1].startswith(("/", "<"))
        elif ours and (macro := re.match(r"#define ([A-Za-z]\w*) (.*)", line)):
            macros[macro[1]] = macro[2].strip()
        elif ours and not line.startswith("#"):
            code.append(line)
    return re.sub(rf"__attribute__\s*{PARENTHESES}", "", " ".join(code)), macros


def _statements(code: str) -> Iterator[str]:
    """Top-level declarations, each on one line. An inline function ends with its body."""
    start = depth = 0
    for token in re.finditer(r"[{};]", code):
        depth += {"{": 1, "}": -1, ";": 0}[token[0]]
        text = code[start : token.end()]
        if depth == 0 and (token[0] == ";" or re.match(r"[^{]*\)\s*{", text)):
            yield " ".join(text.split())
            start = token.end()


def _add_type(api: Api, statement: str) -> None:
    for body in re.findall(r"\benum\b[^{};]*{([^}]*)}", statement):
        api.enumerators += re.findall(r"(?:^|,)\s*(\w+)", body)
    for count, member in FIELD_MARK.findall(statement):
        api.counts[re.findall(r"\w+", statement)[-1], member] = count
    api.types.append(re.sub(r"\bASCENDRT_ARRAY\(\w+\)", "", statement))


def _function(api: Api, prototype: str) -> Function:
    match = re.fullmatch(r"(?:extern )?([\w *]+?) ?\b(\w+) ?\((.*)\) ?;", prototype)
    if not match:
        raise HeaderError(f"cannot read the declaration `{prototype}`")
    result, name, inside = match.groups()
    texts = [text.strip() for text in re.findall(rf"(?:[^,()]|{PARENTHESES})+", inside)]
    parameters = [_parameter(api, name, text) for text in texts if text not in ("void", "...")]
    return Function(name, Parameter("", result, api.ffi.typeof(result)), parameters, "..." in texts)


def _parameter(api: Api, function: str, text: str) -> Parameter:
    mark = MARK.match(text)
    match = re.fullmatch(r"([\w *]+?) ?\b(\w+) ?(\[\w*\])?", text[mark.end() :] if mark else text)
    if not match or MARK.search(match[1]):
        raise HeaderError(f"{function}: `{text}` is not a mark, a type and a name")
    declared = match[1].strip() + (" *" if match[3] else "")
    parameter = Parameter(match[2], declared, api.ffi.typeof(declared))
    if mark:
        parameter.mark, parameter.argument = mark[1], (mark[2] or "()")[1:-1].strip()
    return parameter
