"""Fixtures that every test file may use. Tests of the pytest plugin use its own instead."""

import pytest
from support.device import Device, available_isas, reset

import ascendrt as rt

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
