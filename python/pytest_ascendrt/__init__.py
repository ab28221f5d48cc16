"""The pytest plugin: options, the marker and the fixtures. The helpers are in ascendrt.testing.

pytest loads this for every suite in the environment, so it imports ascendrt only on demand.
"""

from __future__ import annotations

import contextlib
import hashlib
import os
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import pytest

from ._verdicts import Verdicts, condemn, has_failed, uses_runtime

if TYPE_CHECKING:
    from ascendrt.testing import ProgramRunner, Runtime

_SETTINGS = ("soc", "devices", "memory", "check")


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("ascendrt")
    acl_help = "make `import acl` give ascendrt's pyACL"
    group.addoption("--ascendrt-acl", action="store_true", help=acl_help)
    parser.addini("ascendrt_acl", acl_help, type="bool")
    group.addoption(
        "--ascendrt-trace",
        metavar="DIR",
        help="write a timeline into DIR for each test that uses ascendrt's marker or fixtures",
    )


@pytest.hookimpl(tryfirst=True)
def pytest_load_initial_conftests(early_config: pytest.Config) -> None:
    """This early, because a conftest.py may import acl."""
    if early_config.known_args_namespace.ascendrt_acl or early_config.getini("ascendrt_acl"):
        from ascendrt._home import HOME

        shim = str(HOME / "python" / "site-packages")
        patch = pytest.MonkeyPatch()
        early_config.add_cleanup(patch.undo)
        patch.setattr(sys, "path", [shim, *sys.path])
        inherited = os.environ.get("PYTHONPATH")
        patch.setenv("PYTHONPATH", shim + os.pathsep + inherited if inherited else shim)


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line(
        "markers",
        "ascendrt(soc=None, devices=None, memory=None, check=True): "
        "run the test on a fresh ascendrt runtime with these settings",
    )
    config.pluginmanager.register(Verdicts())
    if directory := _trace_directory(config):
        try:
            directory.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise pytest.UsageError(f"--ascendrt-trace needs a directory: {error}") from None


@pytest.fixture(autouse=True)
def _ascendrt_first(request: pytest.FixtureRequest) -> None:
    """Starts the runtime before the user's fixtures, whose work a later start would discard."""
    if uses_runtime(request.node):
        request.getfixturevalue("ascendrt_runtime")


@pytest.fixture
def ascendrt_runtime(request: pytest.FixtureRequest) -> Iterator[Runtime]:
    """A runtime as a new process has it, under the checker. A finding or a leak fails the test."""
    from ascendrt.testing import Runtime

    with contextlib.ExitStack() as stack:
        try:
            runtime = stack.enter_context(
                Runtime._fresh(trace=_trace_file(request.node), **_settings(request.node))
            )
        except ValueError as error:
            raise pytest.fail.Exception(f"ascendrt: {error}", pytrace=False) from None
        yield runtime
        if has_failed(request.node):  # what it leaves behind when it stops halfway is no news
            return
        verdict, warnings = runtime._conclude()
        for report in warnings:
            request.node.warn(pytest.PytestWarning(report))
        if verdict:
            condemn(request.node, verdict)


@pytest.fixture
def ascendrt_device(ascendrt_runtime: Runtime) -> int:
    """The id of a device that is set and current. aclInit has not been called."""
    return ascendrt_runtime._set_device()


@pytest.fixture
def ascendrt_stream(ascendrt_runtime: Runtime, ascendrt_device: int) -> int:
    """The handle of a new stream on `ascendrt_device`."""
    return ascendrt_runtime._create_stream()


@pytest.fixture(scope="session")
def _ascendrt_builds(tmp_path_factory: pytest.TempPathFactory) -> Path:
    return tmp_path_factory.mktemp("ascendrt-builds")


@pytest.fixture
def ascendrt_program(
    request: pytest.FixtureRequest, ascendrt_runtime: Runtime, _ascendrt_builds: Path
) -> ProgramRunner:
    """Builds C, C++ or Ascend C sources, runs the program, and returns its output and findings."""
    from ascendrt.testing import ProgramRunner

    return ProgramRunner(request.path.parent, _ascendrt_builds, ascendrt_runtime._add)


def _settings(item: pytest.Item) -> dict[str, object]:
    """The arguments of the test's markers. One on the function overrides one on its module."""
    settings: dict[str, object] = {}
    for marker in item.iter_markers("ascendrt"):
        unknown = [*map(repr, marker.args), *(marker.kwargs.keys() - _SETTINGS)]
        if unknown:
            raise ValueError(
                f"the marker takes the keywords {', '.join(_SETTINGS)}, not {', '.join(unknown)}"
            )
        settings = {**marker.kwargs, **settings}
    return settings


def _trace_directory(config: pytest.Config) -> Path | None:
    directory: str | None = config.getoption("ascendrt_trace")
    return config.invocation_params.dir / directory if directory else None


def _trace_file(item: pytest.Item) -> Path | None:
    directory = _trace_directory(item.config)
    if directory is None:
        return None
    # The digest keeps apart tests whose ids differ only in what a file name cannot hold.
    digest = hashlib.sha256(ascii(item.nodeid).encode()).hexdigest()[:8]
    readable = re.sub(r"[^\w.]+", "-", item.nodeid, flags=re.ASCII).strip("-.")[-150:]
    return directory / f"{readable}-{digest}.json"
