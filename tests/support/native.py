"""Building and running C and C++ programs against the installed headers and library.

done = run(build(Path(__file__).with_name("exit.c")), "blocked", ASCENDRT_THREADS=1)
kernels = load('#include "ascendrt.h" ...')  # shares this process's runtime state
"""

import ctypes
import functools
import os
import subprocess
import tempfile
from pathlib import Path

from ascendrt._home import HOME

INCLUDE, LIBRARIES = HOME / "include", HOME / "lib64"

_LANGUAGES = {"c": ("CC", "cc", "-std=gnu11"), "cpp": ("CXX", "c++", "-std=gnu++17")}


@functools.cache
def _output_directory():
    return tempfile.TemporaryDirectory(prefix="ascendrt-tests-")


@functools.cache
def build(source, *options, language="c", libraries=("ascendrt",)):
    """Compile and link, once per process, and return the result's path.

    `source` is a Path, or the text of a program in `language` ("c" or "cpp").
    """
    directory = Path(tempfile.mkdtemp(dir=_output_directory().name))
    if isinstance(source, str):
        text, source = source, directory / f"program.{language}"
        source.write_text(text, encoding="utf-8")
    variable, compiler, dialect = _LANGUAGES[source.suffix[1:]]
    output = directory / source.stem
    command = [*os.environ.get(variable, compiler).split(), dialect, "-g", "-Wall", "-Werror"]
    command += ["-pthread", f"-I{INCLUDE}", source, "-o", output, *options]
    command += [f"-L{LIBRARIES}", f"-Wl,-rpath,{LIBRARIES}", *(f"-l{name}" for name in libraries)]
    run(*command, "-lm", timeout=300)
    return output


def load(source, *options, **keywords):
    """Like `build`, but as a shared library that is loaded into this process."""
    return ctypes.CDLL(build(source, "-shared", "-fPIC", *options, **keywords))


def run(*command, status=0, timeout=60, cwd=None, **environment):
    """Run a command to its end, and assert its exit status unless `status` is None.

    Other keywords set environment variables, or with None remove them.
    """
    merged = os.environ | environment
    done = subprocess.run(
        [str(word) for word in command],
        env={name: str(value) for name, value in merged.items() if value is not None},
        cwd=cwd,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        timeout=timeout,
    )
    assert status in (None, done.returncode), (
        f"{command[0]} ended with {done.returncode}\n{done.stdout}{done.stderr}"
    )
    return done
