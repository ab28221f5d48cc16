"""Fixtures that every test file may use. Tests of the pytest plugin use its own instead."""

import os

import ascendrt as rt
import pytest
from support import findings
from support.device import Device, available_isas, reset

pytest_plugins = ["pytester"]


@pytest.fixture
def fresh(monkeypatch):
    """A runtime as a new process has it. Call it to start again with settings: fresh(SOC=...)."""
    with monkeypatch.context() as patch:

        def restart(**settings):
            for name, value in settings.items():
                patch.setenv(f"ASCENDRT_{name}", str(value))
            return reset()

        assert restart() == rt.ACL_SUCCESS
        yield restart
    assert reset() == rt.ACL_SUCCESS


@pytest.fixture
def device(fresh):
    """Device 0, set and current."""
    return Device(fresh)


@pytest.fixture(params=available_isas())
def each_isa(request, fresh):
    """Like `device`, once for each instruction set that this machine has."""
    return Device(fresh, ISA=request.param)


@pytest.fixture(autouse=bool(os.environ.get("ASCENDRT_CHECK")))
def _no_error_finding(request, tmp_path_factory):
    """Under `ASCENDRT_CHECK=1 pytest`, a test that means no mistake fails on an error finding."""
    directory = tmp_path_factory.mktemp("findings")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("ASCENDRT_FINDINGS_DIR", str(directory))
        yield
    if not request.node.get_closest_marker("mistake"):
        reports = [each["report"] for each in findings.left_in(directory) if each["isError"]]
        assert not reports, "\n".join(reports)
