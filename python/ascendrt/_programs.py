"""Builds a user's native program and runs it under the checker, for a test."""

from __future__ import annotations

import contextlib
import hashlib
import os
import signal
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from . import _findings
from ._api import ascendrtFinding


@dataclass(frozen=True)
class ProgramResult:
    """How a program ended. A negative `returncode` is the signal that killed it."""

    returncode: int
    stdout: str
    stderr: str
    findings: list[ascendrtFinding]


class ProgramRunner:
    """What the `ascendrt_program` fixture gives."""

    def __init__(
        self, directory: Path, builds: Path, report: Callable[[list[ascendrtFinding]], None]
    ) -> None:
        self._directory = directory
        self._builds = builds
        self._report = report

    def __call__(
        self,
        *sources: str | os.PathLike[str],
        options: Sequence[str] = (),
        args: Sequence[object] = (),
        timeout: float = 60,
    ) -> ProgramResult:
        """Build with `ascendrt cc SOURCES OPTIONS` in the test file's directory, and run.

        The program's findings count as the test's own: an error that is not expected fails it.
        """
        __tracebackhide__ = True
        for name, value in (("options", options), ("args", args)):
            if isinstance(value, str | bytes):
                raise TypeError(f"{name} must be a list of words, not the string {value!r}")
        if not sources:
            raise TypeError("name at least one source file")
        program = self._build([self._directory / source for source in sources], options)
        with tempfile.TemporaryDirectory(prefix="ascendrt-") as folder:
            returncode, stdout, stderr = _run([str(program), *map(str, args)], folder, timeout)
            findings = _findings.read_folder(Path(folder))
        self._report(findings)
        return ProgramResult(returncode, stdout, stderr, findings)

    def _build(self, sources: list[Path], options: Sequence[str]) -> Path:
        __tracebackhide__ = True
        recipe = self._directory, options, [(path, path.read_bytes()) for path in sources]
        program = self._builds / hashlib.sha256(ascii(recipe).encode()).hexdigest()[:16]
        if not program.exists():
            compiler = [sys.executable, "-m", "ascendrt", "cc", "-g"]
            done = subprocess.run(
                [*compiler, *sources, *options, "-o", program],
                cwd=self._directory,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                encoding="utf-8",
                errors="replace",
            )
            if done.returncode:
                raise AssertionError(f"{sources[0].name} does not build:\n{done.stdout}")
        return program


def _run(command: list[str], findings_folder: str, timeout: float) -> tuple[int, str, str]:
    __tracebackhide__ = True
    with subprocess.Popen(
        command,
        env={**os.environ, _findings.FOLDER_VARIABLE: findings_folder},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        encoding="utf-8",
        errors="replace",
        start_new_session=True,  # so that its children end with it
    ) as process:
        try:
            with contextlib.suppress(subprocess.TimeoutExpired):
                output = process.communicate(timeout=timeout)
                return process.returncode, *output
        finally:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
        so_far = "".join(process.communicate())
        raise AssertionError(f"the program did not end within {timeout} s. Its output:\n{so_far}")
