"""Sorting a compiler's command line into sources, options and what only the linker needs."""

from __future__ import annotations

import os
import re
import shlex
from collections import deque
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

ASCEND_C = "asc"

_LANGUAGES = {
    **dict.fromkeys((".cpp", ".cc", ".cxx", ".cp", ".c++", ".C", ".CPP"), "c++"),
    **dict.fromkeys((".asc", ".cce"), ASCEND_C),
    ".c": "c",
    ".i": "cpp-output",
    ".ii": "c++-cpp-output",
    ".s": "assembler",
    ".S": "assembler-with-cpp",
}
_OWN_WITH_VALUE = ("-o", "-x", "--launch-headers", "--npu-arch", "--npu-soc")
_TAKES_VALUE = {
    *("-D", "-U", "-I", "-L", "-l", "-B", "-T", "-e", "-u", "-z", "-MF", "-MT", "-MQ"),
    *("-include", "-imacros", "-isystem", "-iquote", "-idirafter", "-isysroot", "--sysroot"),
    *("-Xlinker", "-Xassembler", "-Xpreprocessor", "-Xclang", "-mllvm", "-target", "--param"),
    *_OWN_WITH_VALUE,
}
_OWN_JOINED = re.compile(r"(--launch-headers|--npu-arch|--npu-soc)=(.*)|(-[ox])(.+)", re.S)
_FOR_LINKER = re.compile(
    r"-[lLT].*|-Wl,.*|-Xlinker|-[euzrs]|-shared|-static.*|-rdynamic|-(no-)?pie|-fuse-ld=.*", re.S
)
_FOR_DEPENDENCIES = re.compile(r"-M(M?D|P|[FTQ].*)", re.S)
_FOR_DEVICE_COMPILER = re.compile(r"--?cce-.*|-mllvm|-forward-options-to-host-compiler", re.S)
_STAGES = ("-M", "-MM", "-E", "-fsyntax-only", "-S", "-c")  # the earliest first


class UsageError(Exception):
    pass


class Input(NamedTuple):
    path: str
    language: str  # as -x names it


class Options:
    def __init__(self, arguments: Sequence[str]) -> None:
        self.common: list[str] = []
        self.dependencies: list[str] = []
        self.link: list[str | Input] = []  # in order; a source stands for its object
        self.has_objects = False
        self.host_compiler: list[str] = []
        self.values: dict[str, str] = {}  # -o, -x and the driver's own options; the last one wins
        self.flags: set[str] = set()  # the stages, and the driver's own switches
        for option, *value in _group(arguments):
            self._add(option, value)
        self.sources = [item for item in self.link if isinstance(item, Input)]
        self.stage = next((stage for stage in _STAGES if stage in self.flags), None)
        self.architecture = self._architecture()

    def _add(self, option: str, value: list[str]) -> None:
        if option in _OWN_WITH_VALUE:
            self.values[option] = value[0]
        elif option == "--host-compiler":
            self.host_compiler = value
        elif option in (*_STAGES, "--ascend-c", "--fatbin", "--launch-only"):
            self.flags.add(option)
        elif option == "-" or not option.startswith(("-", "@")):
            self._add_input(option)
        elif _FOR_LINKER.fullmatch(option):
            self.link += [option, *value]
        elif _FOR_DEPENDENCIES.fullmatch(option):
            self.dependencies += [option, *value]
        elif not _FOR_DEVICE_COMPILER.fullmatch(option):
            self.common += [option, *value]

    def _add_input(self, path: str) -> None:
        language = self.values.get("-x", "none")
        if language == "none":
            language = _LANGUAGES.get(Path(path).suffix, "c" if path == "-" else "")
        if (
            language == "cce"
            or self.flags & {"--ascend-c"}
            or (language == "c++" and self.flags & {"--fatbin"})
        ):
            language = ASCEND_C
        self.link.append(Input(path, language) if language else path)
        self.has_objects |= not language

    def _architecture(self) -> str:
        """The value of __NPU_ARCH__."""
        rows = Path(__file__).with_name("architectures.txt").read_text("ascii").splitlines()
        table = [row.split() for row in rows]
        if "--npu-arch" in self.values:
            known = {f"dav-{number}": number for number, _ in table}
            name = self.values["--npu-arch"]
            if name not in known:
                raise UsageError(f"--npu-arch={name}: need one of {', '.join(sorted(known))}")
            return known[name]
        soc = self.values.get("--npu-soc") or os.environ.get("ASCENDRT_SOC") or "Ascend910B1"
        for number, pattern in table:
            if re.fullmatch(pattern, soc.lower()):
                return number
        origin = "--npu-soc" if "--npu-soc" in self.values else "ASCENDRT_SOC"
        raise UsageError(f"{origin}={soc}: need the name of a chip, such as Ascend910B1")

    def compiler(self, cplusplus: bool) -> list[str]:
        if cplusplus and self.host_compiler:
            return self.host_compiler
        variable, default = ("CXX", "c++") if cplusplus else ("CC", "cc")
        words = _split(variable, os.environ.get(variable, ""))
        # With `make CXX="ascendrt cc"` the variable names this very program.
        is_us = any(Path(word).name in ("ascendrt", "ascendrt-cc") for word in words)
        return words if words and not is_us else [default]


def _expand(argument: str) -> list[str]:
    """The words in @file, which build tools use for long command lines."""
    if not argument.startswith("@"):
        return [argument]
    return _split(argument, os.fsdecode(Path(argument[1:]).read_bytes()))


def _split(origin: str, text: str) -> list[str]:
    try:
        return shlex.split(text)
    except ValueError as error:
        raise UsageError(f"{origin}: {error}") from None


def _group(arguments: Sequence[str]) -> Iterator[list[str]]:
    """Each argument, with its value if it takes one."""
    remaining = deque(word for argument in arguments for word in _expand(argument))
    while remaining:
        argument = remaining.popleft()
        joined = _OWN_JOINED.fullmatch(argument)
        if joined:
            yield [part for part in joined.groups() if part is not None]
        elif argument == "--host-compiler":  # from CMake; it may be "ccache g++"
            command = []
            while remaining and not remaining[0].startswith("-"):
                command.append(remaining.popleft())
            yield [argument, *command]
        elif argument in _TAKES_VALUE:
            if not remaining:
                raise UsageError(f"{argument} needs a value")
            yield [argument, remaining.popleft()]
        else:
            yield [argument]
