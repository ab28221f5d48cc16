import threading

import ascendrt as rt
import pytest
from ascendrt import _resources
from support.device import ok


@pytest.fixture
def hold():
    """hold(stream) blocks a stream until the event that it returns is set, or the test ends."""
    gates = []

    def hold(stream):
        gates.append(threading.Event())
        ok(rt.aclrtLaunchHostFunc(stream, threading.Event.wait, gates[-1]))
        return gates[-1]

    yield hold
    for gate in gates:
        gate.set()


@pytest.fixture
def arrays(fresh):
    """A fresh runtime with no device set, and no objects left over for the next test."""
    yield
    _resources.release_everything()
