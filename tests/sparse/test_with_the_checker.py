"""What the checker makes of the solvers."""

import ascendrt as rt
import numpy as np
import pytest
from sparse.solvers import SOLVERS, Call, findings, from_dense, random_systems, solve
from support.device import ok


@pytest.fixture
def checked(device):
    device.restart(CHECK=1)
    return device


def take_kinds():
    kinds = [finding.kind for finding in findings()]
    ok(rt.ascendrtClearFindings())
    return kinds


@pytest.mark.parametrize(
    ("matrix", "differs"),
    [
        ([[0, 0, 1], [0, 1, 0], [1, 0, 0]], True),
        (np.eye(3) * 1e20, True),
        (np.eye(3) * 1e-20, True),
        (np.eye(3) * 1e19, False),
        (np.eye(3) * 1e-18, False),
        (np.diag([1, 1, 1e-30]), False),  # the last pivot is never squared
        (np.diag([0, 1, 1]), False),  # singular here too
    ],
)
def test_gpsv_warns_where_it_does_better_than_hardware(checked, matrix, differs):
    bands, rhs = random_systems("gpsv", 3, 1000)
    bands[..., [700, 999]] = from_dense("gpsv", matrix, [1, 1, 1])[0]
    solve(checked, "gpsv", bands, rhs)
    assert all("system 700 " in finding.report for finding in findings())
    assert take_kinds() == ["hardware-differs"] * differs


@pytest.mark.parametrize("name", SOLVERS)
@pytest.mark.parametrize(("soc", "lacks"), [("Ascend910B1", True), ("Ascend950PR_9599", False)])
def test_the_vendor_has_the_solvers_on_one_chip(checked, name, soc, lacks):
    checked.restart(SOC=soc)
    solve(checked, name, *random_systems(name, 5, 3))
    assert set(take_kinds()) == ({"hardware-differs"} if lacks else set())


@pytest.mark.mistake
@pytest.mark.parametrize("name", SOLVERS)
def test_a_result_or_buffer_that_is_one_byte_short(checked, name):
    call = Call(checked, name, *random_systems(name, 4096, 2))
    data = call.host[call.solver.rhs].tobytes()[:-1]
    short = {call.solver.rhs: data, "d": call.host["d"].tobytes()[:-1]}
    for argument, contents in (short | {"pBuffer": bytes(call.size - 1)}).items():
        ok(call.submit(**{argument: checked.upload(np.frombuffer(contents, np.uint8))}))
        ok(call.wait())
        assert "out-of-bounds" in take_kinds(), argument


@pytest.mark.mistake
@pytest.mark.parametrize("name", SOLVERS)
def test_every_input_must_have_been_written(checked, name):
    for argument in [*SOLVERS[name].bands, SOLVERS[name].rhs]:
        call = Call(checked, name, *random_systems(name, 6, 3))
        ok(call.submit(**{argument: checked.malloc(call.host[argument].nbytes)}))
        ok(call.wait())
        assert take_kinds() == ["uninitialized-read"], argument


@pytest.mark.parametrize("name", SOLVERS)
def test_padding_and_entries_outside_the_matrix_need_not_have_been_written(checked, name):
    call = Call(checked, name, *random_systems(name, 6, 3), padding=8)
    upload = rt.ACL_MEMCPY_HOST_TO_DEVICE
    for argument, array in call.host.items():
        call.arguments[argument] = pointer = checked.malloc(array.nbytes)
        offset = {"ds": -2, "dl": -1, "du": 1, "dw": 2}.get(argument, 0)
        for index, value in np.ndenumerate(array):
            row = index[0 if call.solver.interleaved else 1]
            if row < call.m and 0 <= row + offset < call.m:
                address = pointer + 4 * int(np.ravel_multi_index(index, array.shape))
                ok(rt.aclrtMemcpy(address, 4, value.tobytes(), 4, upload))
    ok(call.submit())
    ok(call.wait())
    assert take_kinds() == []


@pytest.mark.mistake
def test_freeing_the_buffer_of_a_queued_solve(checked):
    call = Call(checked, "gpsv", *random_systems("gpsv", 6, 3))
    ok(call.submit())
    ok(rt.aclrtFree(call.arguments["pBuffer"]))
    ok(call.wait())
    assert take_kinds() == ["use-after-free"]
