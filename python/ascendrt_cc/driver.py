"""Running the host compiler: once or twice for each source, and once to link."""

from __future__ import annotations

import os
import re
import shutil
import subprocess
import sys
import tempfile
import zlib
from collections.abc import Sequence
from pathlib import Path

from . import entries
from .kernels import find_kernels
from .launches import Edit, edits, rewrite
from .options import ASCEND_C, Input, Options, UsageError
from .tokens import Source, SourceError

_USAGE = """\
usage: ascendrt cc [options] file...

The host compiler ($CC or $CXX) with ascendrt's headers and library. It takes C, C++ and Ascend C,
and the host compiler's options as well as these:

  --npu-arch=dav-N    the value of __NPU_ARCH__; by default that of ASCENDRT_SOC
  --fatbin            write a file for aclrtBinaryLoadFromFile instead of a program
  -x asc              treat the following files as Ascend C, whatever their names
"""
_BEFORE_17 = re.compile(r"-std=(c|gnu)\+\+(98|03|0x|11|1y|14)")
# Kernels view one buffer through several types.
_KERNEL_OPTIONS = ("-ffp-contract=off", "-fno-strict-aliasing")
# What a compiler would have excused, had it seen the comments and macros; and `#pragma unroll`.
_EXCUSED_BY_GCC = (
    "-Wno-implicit-fallthrough",
    "-Wno-misleading-indentation",
    "-Wno-unknown-pragmas",
)
_EXCUSED_BY_CLANG = (
    *("-Qunused-arguments", "-Wno-unknown-warning-option", "-Wno-gnu-line-marker"),
    *("-Wno-parentheses-equality", "-Wno-unused-value", "-Wno-self-assign"),
)


def main(home: str, arguments: Sequence[str]) -> int:
    if not arguments or "--help" in arguments:
        print(_USAGE, end="", file=sys.stdout if arguments else sys.stderr)
        return 0 if arguments else 2
    try:
        with tempfile.TemporaryDirectory(prefix="ascendrt-cc-") as scratch:
            Driver(Path(home), Options(arguments), Path(scratch)).run()
    except subprocess.CalledProcessError as failure:  # it has said why
        return failure.returncode if failure.returncode > 0 else 128 - failure.returncode
    except SourceError as error:
        sys.stderr.buffer.write(f"{error}\n".encode("latin-1"))
        return 1
    except (UsageError, OSError) as error:
        print(f"ascendrt cc: error: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return 0


class Driver:
    def __init__(self, home: Path, options: Options, scratch: Path) -> None:
        self.home = home
        self.options = options
        self.scratch = scratch
        self.kernel_headers = str(home / "compiler" / "include")
        self.is_fatbin = "--fatbin" in options.flags

    def run(self) -> None:
        options = self.options
        if not options.sources and not options.has_objects:  # such as --version
            _call([*self._command(cplusplus=True), *map(str, options.link)])
        elif not options.stage:
            self._link()
        elif not options.sources:
            raise UsageError(f"{options.stage} needs a source file, such as *.c, *.cpp or *.asc")
        elif "-o" in options.values and len(options.sources) > 1:
            raise UsageError(f"with {options.stage}, -o needs a single source file")
        else:
            suffix = {"-c": ".o", "-S": ".s"}.get(options.stage)
            for source in options.sources:
                default = Path(source.path).stem + suffix if suffix else None
                self._compile(source, options.stage, options.values.get("-o", default))

    def _link(self) -> None:
        options = self.options
        output = options.values.get("-o", "a.out")
        inputs = []
        for number, item in enumerate(options.link):
            if isinstance(item, Input):
                _refuse_to_overwrite(item, output)
                inputs.append(str(self.scratch / f"{number}.o"))
                self._compile(item, "-c", inputs[-1])
            else:
                inputs.append(item)
        cplusplus = any(map(_is_cplusplus, options.sources)) or bool(
            options.has_objects and shutil.which(options.compiler(cplusplus=True)[0])
        )
        library = str(self.home / "lib64")
        inputs += [f"-L{library}", "-Xlinker", "-rpath", "-Xlinker", library, "-lascendrt", "-lm"]
        if self.is_fatbin:
            script = self.home / "compiler" / "fatbin.map"
            inputs += ["-shared", "-Wl,--gc-sections", "-Xlinker", f"--version-script={script}"]
        _call([*self._command(cplusplus), "-pthread", *inputs, "-o", output])
        if self.is_fatbin:
            _seal(Path(output))

    def _command(self, cplusplus: bool) -> list[str]:
        """The host compiler with the user's options, less a standard for the other language."""
        compiler = self.options.compiler(cplusplus)
        if not shutil.which(compiler[0]):
            variable = "CXX" if cplusplus else "CC"
            raise UsageError(f"there is no compiler {compiler[0]}; install it, or set {variable}")
        return compiler + [
            option
            for option in self.options.common
            if not option.startswith("-std=") or ("++" in option) == cplusplus
        ]

    def _compile(self, source: Input, stage: str, output: str | None) -> None:
        if output:
            _refuse_to_overwrite(source, output)
        finish = [stage, *(["-o", output] if output else [])]
        dependencies = self._dependencies(source)
        if source.language != ASCEND_C and not self._holds_ascend_c(source):
            headers = [f"-I{self.home / 'include'}", "-idirafter", self.kernel_headers]
            command = [*self._command(_is_cplusplus(source)), *headers, *dependencies]
            _call([*command, "-x", source.language, source.path, *finish])
        elif stage in ("-E", "-M", "-MM"):
            _call([*self._preprocessor(source), *dependencies, *finish])
        else:
            self._compile_ascend_c(source, finish)
            if "--launch-only" in self.options.flags and output:
                _hide_host_functions(output)

    def _holds_ascend_c(self, source: Input) -> bool:
        """Plain C++ is left alone: it keeps its dialect, its -O and names such as `half`."""
        if source.language != "c++" or source.path == "-":
            return False
        text = subprocess.run([*self._preprocessor(source), "-E"], capture_output=True).stdout
        return b'/kernel_operator.h" 1' in text or any(edits(_source(text, source)))

    def _kernel_command(self) -> list[str]:
        command = [word for word in self._command(cplusplus=True) if not _BEFORE_17.fullmatch(word)]
        if not any(word.startswith("-std=") for word in command):
            command.append("-std=gnu++17")
        if "-Og" not in command:
            command.append("-O3")
        if self.is_fatbin:
            command += ["-fPIC", "-ffunction-sections", "-fdata-sections"]
        return [*command, *_KERNEL_OPTIONS]

    def _preprocessor(self, source: Input) -> list[str]:
        return [
            *self._kernel_command(),
            *(f"-I{self.home / 'include'}", "-isystem", self.kernel_headers),
            *("-DASCENDRT_CC", f"-D__NPU_ARCH__={self.options.architecture}"),
            *("-include", "ascendc/language.h", "-x", "c++", source.path),
        ]

    def _dependencies(self, source: Input) -> list[str]:
        """The -M options, with the names that the compiler would have chosen in one step."""
        given = self.options.dependencies
        if not {"-MD", "-MMD"} & set(given):
            return given
        target = self.options.values.get("-o", Path(source.path).stem + ".o")
        named = {option[:3] for option in given}
        file = [] if "-MF" in named else ["-MF", str(Path(target).with_suffix(".d"))]
        return [*given, *file, *([] if named & {"-MT", "-MQ"} else ["-MQ", target])]

    def _compile_ascend_c(self, source: Input, finish: list[str]) -> None:
        command = [*self._preprocessor(source), *self._dependencies(source), "-E"]
        text = subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout
        rewritten = self.scratch / "source.ii"
        rewritten.write_bytes(self._translate(_source(text, source)).encode("latin-1"))
        excused = _EXCUSED_BY_CLANG if b'"<command line>"' in text else _EXCUSED_BY_GCC
        _call([*self._kernel_command(), *excused, str(rewritten), *finish])

    def _translate(self, source: Source) -> str:
        headers = self.options.values.get("--launch-headers")
        insertions: list[Edit] = []
        for kernel in find_kernels(source) if headers or self.is_fatbin else ():
            if headers:
                name = os.fsdecode(f"aclrtlaunch_{kernel.name}.h".encode("latin-1"))
                Path(headers).mkdir(parents=True, exist_ok=True)
                Path(headers, name).write_bytes(entries.launch_header(kernel).encode("latin-1"))
                insertions += entries.launch_function(kernel)
            if self.is_fatbin:
                insertions += entries.binary_entry(kernel)
        return rewrite(source, insertions)


def _is_cplusplus(source: Input) -> bool:
    return source.language == ASCEND_C or "++" in source.language


def _source(preprocessed: bytes, source: Input) -> Source:
    return Source(preprocessed.decode("latin-1"), os.fsencode(source.path).decode("latin-1"))


def _refuse_to_overwrite(source: Input, output: str) -> None:
    """The host compiler would refuse too, but it no longer sees both names at once."""
    if (
        Path(output).is_file()
        and Path(source.path).is_file()
        and Path(output).samefile(source.path)
    ):
        raise UsageError(f"the output {output} is also a source file")


def _seal(fatbin: Path) -> None:
    """Append what tells aclrtBinaryLoadFromFile that the file is a fat binary, and is whole."""
    checksum = zlib.crc32(fatbin.read_bytes())
    with fatbin.open("ab") as file:
        file.write(b"ascendrt fatbin %08x" % checksum)


def _hide_host_functions(object_file: str) -> None:
    """Leave only the launch functions global. They, like inline functions, are weak symbols."""
    listing = subprocess.run(["nm", "-gP", object_file], stdout=subprocess.PIPE, check=True).stdout
    symbols = [line.split() for line in os.fsdecode(listing).splitlines()]
    hidden = [f"--localize-symbol={name}" for name, kind, *_ in symbols if kind == "T"]
    _call(["objcopy", *hidden, object_file])


def _call(command: Sequence[str]) -> None:
    subprocess.run(command, check=True)
