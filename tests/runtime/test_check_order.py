"""Every check of every runtime call: alone, and against each later one."""

import itertools

import ascendrt as rt
import pytest
from ascendrt._signatures import SIGNATURES
from runtime.checks import CONTEXT, ROWS, STOPPED
from runtime.tools import drop_context, message, stop_context
from runtime.world import World
from support import raw

pytestmark = pytest.mark.mistake


def call(device, name, *checks):
    """The status, last-error slot and message of a call with all of these faults at once."""
    device.restart()
    names = [parameter[0] for parameter in SIGNATURES[name][1]]
    arguments = dict(zip(names, ROWS[name][0], strict=True))
    for check in checks:
        assert check.arguments.keys() <= arguments.keys()
        arguments |= check.arguments
    world = World()
    values = [world.resolve(value) for value in arguments.values()]
    states = {check.state for check in checks}
    if "stopped" in states:
        stop_context()
    earlier = message()
    if "no context" in states:
        drop_context()
    rt.aclrtGetLastError(rt.ACL_RT_THREAD_LEVEL)

    status = getattr(raw, name)(*values)
    slot = rt.aclrtPeekAtLastError(rt.ACL_RT_THREAD_LEVEL)
    text = message().replace(earlier, "")
    device.restart()  # while the world's host memory is alive
    return status, slot, text


def can_succeed(name):
    """A few rows end in a check that fires on a fresh runtime, such as "never set"."""
    return all(check.arguments or check.state for check in ROWS[name][1])


def can_coincide(first, second):
    shared = first.arguments.keys() & second.arguments.keys()
    return all(first.arguments[name] == second.arguments[name] for name in shared)


@pytest.mark.parametrize("name", ROWS)
def test_each_check_alone(device, name):
    if can_succeed(name):
        status, _, text = call(device, name)
        assert status == 0, text
    for check in ROWS[name][1]:
        status, slot, text = call(device, name, check)
        assert status == check.status, (check, text)
        from_inner_layer = status // 1000 in (107, 207, 507)
        assert slot == (status if from_inner_layer and check.recorded else 0), check
        if status:
            assert name in text, check
        if status == 100000 and len(check.arguments) == 1:
            assert next(iter(check.arguments)).lower() in text.lower(), check


@pytest.mark.parametrize("name", ROWS)
def test_the_earlier_of_two_checks_decides(device, name):
    for first, second in itertools.combinations(ROWS[name][1], 2):
        if first.status != second.status and can_coincide(first, second):
            status, _, text = call(device, name, first, second)
            assert status == first.status, (first, second, text)


@pytest.mark.parametrize("check", [CONTEXT, STOPPED], ids=["no context", "stopped"])
def test_calls_without_that_check_succeed(device, check):
    names = [name for name in ROWS if can_succeed(name) and check not in ROWS[name][1]]
    failed = {name for name in names if call(device, name, check)[0]}
    assert failed <= {"aclrtGetDevice", "aclrtGetCurrentContext"}  # their check is unrecorded
