"""What the checker and fault injection make of the level-1 routines."""

import ascendrt as rt
import numpy as np
import pytest
from blas.routines import F32, NO_MEMORY, OK, ROUTINES, VECTOR_ROUTINES, findings, random
from support.device import ok

INF, NAN = np.inf, np.nan


def kinds():
    return [finding.kind for finding in findings()]


@pytest.mark.parametrize(
    ("name", "given", "warning"),
    [
        ("Cscal", {"incx": 2}, "incx=2"),
        ("Cscal", {"incx": 0}, "incx=0"),
        ("Cscal", {"incx": -1}, None),
        ("Cscal", {"incx": 2, "n": 1}, None),
        ("Cscal", {"n": 164}, None),
        ("Csscal", {"incx": -2}, "incx=-2"),
        ("Saxpy", {"incy": -1}, "drops the signs"),
        ("Saxpy", {"incx": -2, "incy": -1}, None),
        ("Caxpy", {"incy": 2}, "incy=2"),
        ("Cswap", {"incx": -1}, "incx=-1"),
        ("Ccopy", {"incx": -1, "incy": -1}, None),
        ("Ccopy", {"incx": 0, "incy": 0}, None),
        ("Scopy_legacy", {"incx": 3}, "incx=3"),
        ("Iamax", {"incx": -1}, "incx=-1"),
        ("Sscal", {"incx": 2}, None),
        ("Snrm2", {"x": [1e20, 1]}, "overflows"),
        ("Snrm2", {"x": [1e-30, 0]}, "underflow"),
        ("Snrm2", {"x": [0, 0]}, None),
        ("Snrm2", {"x": [INF, 0]}, None),
        ("Scnrm2", {"x": [1e20j, 1]}, "overflows"),
        ("Snrm2Ex", {"x": [1e20, 1]}, None),
        ("Snrm2Ex", {"x": [INF, 1]}, "infinity"),
        ("Isamax", {"x": [NAN, 0]}, "gives 1"),
        ("Isamin", {"x": [NAN, 0, INF], "incx": 2}, "gives 1"),
        ("Sscal", {"SOC": "Ascend910B3", "incx": 2}, "Atlas A2"),
        ("Sasum", {"SOC": "Ascend910B3", "incx": 2}, "Atlas A2"),
        ("Snrm2", {"SOC": "Ascend910B3", "incx": 2}, "Atlas A2"),
        ("Sdot", {"SOC": "Ascend910B3", "incx": 2}, "Atlas A2"),
        ("Sscal", {"SOC": "Ascend950PR_9599", "incx": 2}, None),
        ("Cscal", {"SOC": "Ascend910B3", "n": 164}, "first 160"),
        ("Cscal", {"SOC": "Ascend910B3", "n": 160}, None),
        ("Cscal", {"SOC": "Ascend910B3", "n": 7}, "what follows x"),
        ("Cscal", {"SOC": "Ascend910B3", "n": 2, "x": [1, 2]}, None),
    ],
)
def test_hardware_differs(blas, name, given, warning):
    given, dtype = {"n": 2, **given}, ROUTINES[name].dtypes[0]
    blas.restart(CHECK=1, **{key: given.pop(key) for key in ["SOC"] if key in given})
    x = np.array(given.pop("x"), dtype) if "x" in given else random(200, dtype)
    blas.run(name, x, **given)
    assert kinds() == ["hardware-differs"] * bool(warning)
    assert all(warning in finding.report for finding in findings())


@pytest.mark.parametrize(("soc", "chips"), [("Ascend910B3", "A2"), ("Ascend950PR_9599", "950")])
def test_routines_that_the_chosen_chip_lacks(blas, soc, chips):
    blas.restart(CHECK=1, SOC=soc)
    for name, routine in ROUTINES.items():
        ok(blas.call(name, **blas.valid_arguments(name)[0]))
        blas.device.synchronize()
        assert kinds() == ([] if routine.chips in (chips, "both") else ["hardware-differs"]), name
        ok(rt.ascendrtClearFindings())


@pytest.mark.mistake
@pytest.mark.parametrize("name", VECTOR_ROUTINES)
def test_only_what_a_routine_computes_with_must_have_been_written(blas, name):
    blas.restart(CHECK=1)
    for argument in blas.valid_arguments(name)[0].keys() - {"n"}:
        arguments = blas.valid_arguments(name)[0] | {argument: blas.device.malloc(800)}
        ok(blas.call(name, **arguments))
        blas.device.synchronize()
        harmless = argument == "result" or "copy" in name
        errors = [finding.kind for finding in findings() if finding.isError]
        assert errors == ([] if harmless else ["uninitialized-read"]), argument
        ok(rt.ascendrtClearFindings())


@pytest.mark.mistake
def test_a_copy_passes_on_what_was_never_written(blas):
    blas.restart(CHECK=1)
    x, y = blas.device.malloc(800), blas.device.upload(np.ones(200, F32))
    ok(blas.call("Scopy", n=100, x=x, y=y, incy=2))
    ok(blas.call("Sscal", n=100, x=y + 4, incx=2))
    assert kinds() == []
    ok(blas.call("Sscal", n=100, x=y, incx=2))
    blas.device.synchronize()
    assert kinds() == ["uninitialized-read"]


@pytest.mark.mistake
@pytest.mark.parametrize(("offset", "want"), [(4, []), (8, ["stream-race"])])
def test_interleaved_strides_on_two_streams_do_not_race(blas, offset, want):
    blas.restart(CHECK=1)
    x, other = blas.device.upload(np.ones(202, F32)), ok(rt.aclblasCreate())
    ok(rt.aclblasSetStream(other, ok(rt.aclrtCreateStream())))
    ok(blas.call("Sscal", n=100, x=x, incx=2))
    ok(blas.call("Sscal", n=100, x=x + offset, incx=2, handle=other))
    blas.device.synchronize()
    assert kinds() == want


def test_an_injected_fault_fails_cscal_once(blas):
    arguments, contents = blas.valid_arguments("Cscal")
    ok(rt.ascendrtInjectFaults("aclblasCscal:1"))
    assert blas.call("Cscal", **arguments) == NO_MEMORY
    assert blas.unchanged(contents)
    assert blas.call("Cscal", **arguments) == OK
