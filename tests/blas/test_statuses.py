"""Each routine's checks in their order, and what bad memory, streams and contexts give."""

import itertools
from concurrent.futures import ThreadPoolExecutor

import ascendrt as rt
import numpy as np
import pytest
from blas.routines import (
    CANARY,
    F16,
    F32,
    FAILED,
    INTERNAL,
    INVALID,
    NO_HANDLE,
    NO_MEMORY,
    OK,
    ROUTINES,
    TASK_FAULT,
    UNINITIALIZED,
    UNSUPPORTED,
    VECTOR_ROUTINES,
    on_device,
    result_type,
)
from support.device import ok

ZEROED = "success, and the result is zero"
HOST = "a host array"


def each(status, *names, value=None):
    return [({name: value}, status) for name in names]


def when(status, **changes):
    return [(changes, status)]


def null(*names):
    return each(INVALID, *names)


def small_workspace(status=FAILED, **changes):
    return when(status, workspace=1, **changes)


def wrong_type(*names):
    return each(UNSUPPORTED, *names, value=rt.ACL_DOUBLE)


HANDLE = when(NO_HANDLE, handle=None)
HANDLE_UNINITIALIZED = when(UNINITIALIZED, handle=None)
EMPTY = when(OK, n=0) + when(OK, n=-1)
NEGATIVE = when(INVALID, n=-1)
NONZERO_INCREMENTS = each(INVALID, "incx", "incy", value=0)
UNIT_INCREMENTS = [row for inc in (0, -1, 2) for row in each(INVALID, "incx", "incy", value=inc)]
NO_STEP = when(OK, incx=0) + when(OK, incx=-1)
NO_STEP_ZEROED = when(ZEROED, incx=0) + when(ZEROED, incx=-1)
EMPTY_ZEROED = when(ZEROED, n=0) + when(ZEROED, n=-1)
NO_SUCH_VECTORS = when(UNSUPPORTED, xType=rt.ACL_INT8, yType=rt.ACL_INT8)
OTHER_TYPE = rt.ACL_FLOAT16

COMPLEX_DOT = [HANDLE_UNINITIALIZED, null("result"), EMPTY_ZEROED, UNIT_INCREMENTS, null("x", "y")]
NORM = [HANDLE_UNINITIALIZED, null("result"), EMPTY_ZEROED + NO_STEP_ZEROED, null("x")]
SEARCH = [
    HANDLE,
    NEGATIVE,
    when(OK, n=0, result=None) + when(OK, incx=0, result=None),
    when(ZEROED, n=0) + NO_STEP_ZEROED,
    null("x", "result"),
    small_workspace(),
]

# Each entry of a list comes before all later ones.
CHECKS = {
    "Sscal": [EMPTY, null("alpha"), HANDLE, null("x"), NO_STEP],
    "Scalex": [
        NEGATIVE + when(OK, n=0),
        HANDLE,
        null("alpha", "x"),
        wrong_type("alphaType", "executionType"),
        wrong_type("xType"),
        NO_STEP,
    ],
    "Cscal": [HANDLE, EMPTY + when(OK, incx=0), null("x")],
    "Csscal": [HANDLE, EMPTY, null("x")],
    "Saxpy": [HANDLE, EMPTY, null("alpha", "x", "y"), NONZERO_INCREMENTS],
    "AxpyEx": [
        HANDLE,
        NEGATIVE + when(OK, n=0),
        wrong_type("alphaType", "executionType"),
        NO_SUCH_VECTORS + when(UNSUPPORTED, yType=OTHER_TYPE),
        null("alpha", "x", "y"),
        NONZERO_INCREMENTS,
    ],
    "Caxpy": [HANDLE, NEGATIVE + when(OK, n=0), null("x", "y")],
    "Scopy": [NEGATIVE + when(OK, n=0), HANDLE, null("x", "y"), NONZERO_INCREMENTS],
    "Scopy_legacy": [EMPTY, null("x", "y"), when(NO_HANDLE, handle=0x1234)],
    "Ccopy": [EMPTY, null("x", "y"), when(NO_HANDLE, handle=0x1234)],
    "Sswap": [EMPTY, HANDLE, null("x", "y"), UNIT_INCREMENTS],
    "Cswap": [HANDLE, EMPTY, null("x", "y")],
    "Sdot": [
        HANDLE,
        when(OK, n=0, result=None),
        EMPTY_ZEROED,
        NONZERO_INCREMENTS,
        null("x", "y", "result"),
        small_workspace(),
    ],
    "DotEx": [
        HANDLE,
        when(FAILED, result=None, n=0),
        when(ZEROED, n=0) + NEGATIVE,
        NONZERO_INCREMENTS,
        null("result", "x", "y"),
        NO_SUCH_VECTORS
        + each(UNSUPPORTED, "yType", "resultType", "executionType", value=OTHER_TYPE),
        small_workspace(),
    ],
    "Cdotu": [*COMPLEX_DOT, small_workspace()],
    "Cdotc": [*COMPLEX_DOT, small_workspace()],
    "Sasum": [*NORM, small_workspace(n=50, incx=2)],
    "Snrm2": [*NORM, small_workspace()],
    "Snrm2Ex": [
        HANDLE_UNINITIALIZED,
        when(INTERNAL, result=None, n=0),
        NEGATIVE + when(ZEROED, n=0) + when(INVALID, n=2**32),
        [row for inc in (0, -(2**31), -(2**63)) for row in when(INVALID, incx=inc)],
        when(INVALID, incx=2**58),
        when(INVALID, xtype=rt.ACL_BF16),
        null("result", "x"),
        small_workspace(NO_MEMORY),
    ],
    "Scnrm2": [HANDLE, NEGATIVE + when(INVALID, n=2**62), null("x", "result")],
    "Isamax": SEARCH,
    "Isamin": SEARCH,
    "Iamax": [HANDLE, NEGATIVE + when(INVALID, n=2**31), null("x", "result")],
    "Srot": [
        HANDLE,
        EMPTY,
        null("x", "y", "c", "s"),
        when(INVALID, incx=2**31 // 99 + 1) + when(INVALID, incy=-(2**31 // 99) - 1),
    ],
    "RotEx": [
        HANDLE,
        NEGATIVE,
        NONZERO_INCREMENTS,
        when(OK, n=0),
        null("x", "y", "c", "s"),
        NO_SUCH_VECTORS + each(UNSUPPORTED, "executionType", "yType", "csType", value=OTHER_TYPE),
    ],
    "Csrot": [HANDLE, NEGATIVE + when(OK, n=0), null("x", "y")],
    "Srotm": [
        HANDLE_UNINITIALIZED,
        EMPTY,
        null("x", "y", "param"),
        NONZERO_INCREMENTS,
        when(OK, param=np.array([-2, 1, 2, 3, 4], F32)),
    ],
    "Srotg": [HANDLE, null(*"abcs"), each(INVALID, *"abcs", value=HOST)],
    "Srotmg": [
        HANDLE,
        null("d1", "d2", "x1", "y1", "param"),
        each(INVALID, "d1", "d2", "x1", "y1", "param", value=HOST),
    ],
}


def faults(steps):
    """Every fault alone, and with each later one, which must then go unnoticed."""
    for index, step in enumerate(steps):
        for changes, status in step:
            yield changes, changes, status
            for later, _ in itertools.chain(*steps[index + 1 :]):
                # An empty vector without a result is a fault of its own.
                if not later.keys() & changes.keys() and not (
                    status is ZEROED and "result" in later
                ):
                    yield changes, later | changes, status


def test_every_routine_has_its_table():
    handle_calls = ("Create", "Destroy", "Get", "Set", "Logger", "Lt")
    exported = {name.removeprefix("aclblas") for name in dir(rt) if name.startswith("aclblas")}
    routines = {
        name for name in exported if not name.startswith((*handle_calls, "Complex", "Double"))
    }
    assert {name for name in routines if not name.endswith("_t")} == set(CHECKS) == set(ROUTINES)


@pytest.mark.parametrize("name", CHECKS)
def test_checks_in_order(blas, name):
    arguments, contents = blas.valid_arguments(name)
    workspace = blas.device.malloc(1)
    for first, changes, status in faults(CHECKS[name]):
        ok(rt.aclblasSetStream(blas.handle, None))
        if "workspace" in changes:
            ok(rt.aclblasSetWorkspace(blas.handle, workspace, 1))
        given = {key: np.ones(5, F32) if value is HOST else value for key, value in changes.items()}
        if status is ZEROED:
            result = CANARY.copy()
            given["result"] = result.ctypes.data

        assert blas.call(name, **arguments | given) == (OK if status is ZEROED else status), changes
        if status is ZEROED:
            dtype = F16 if "resultType" in changes else ROUTINES[name].dtypes[0]
            size = result_type(name, dtype).itemsize
            assert result.tolist() == [0] * size + CANARY[size:].tolist()
        elif status != OK:
            message = rt.aclGetRecentErrMsg().partition(f"aclblas{name}: ")[2]
            assert any(argument in message for argument in first), (changes, message)
    blas.device.synchronize()
    assert blas.unchanged(contents)


def failed_as_a_task(name, status):
    """A routine that blocks reports that itself, and any other leaves it to the next wait."""
    return (status, rt.aclrtSynchronizeStream(None)) == (
        (INTERNAL, rt.ACL_SUCCESS) if ROUTINES[name].blocks else (OK, TASK_FAULT)
    )


@pytest.mark.mistake
@pytest.mark.parametrize("name", ROUTINES)
def test_a_buffer_that_is_too_short_fails_the_task(blas, name):
    blas.restart(SOC="Ascend950PR_9599")  # which pads no allocation beyond 32 bytes
    arguments, contents = blas.valid_arguments(name, n=64)
    for argument in arguments.keys() - {"n"}:
        needed = {"result": result_type(name, ROUTINES[name].dtypes[0]).itemsize, "param": 20}
        size = contents[arguments[argument]].nbytes if argument in "xy" else needed.get(argument, 4)
        buffer = blas.device.upload(np.ones(256, F32))
        one_short = {argument: buffer + 1024 - size + 1}
        assert failed_as_a_task(name, blas.call(name, **arguments | one_short)), argument
        assert argument in rt.aclGetRecentErrMsg()
        assert blas.unchanged(contents)

        exact = blas.valid_arguments(name, n=64)[0] | {argument: buffer + 1024 - size}
        ok(blas.call(name, **exact))
        blas.device.synchronize()


@pytest.mark.mistake
@pytest.mark.parametrize("name", VECTOR_ROUTINES)
def test_host_and_freed_memory_fail_the_task(blas, name):
    arguments, contents = blas.valid_arguments(name)
    host, freed = np.ones(200, F32), blas.device.malloc(800)
    ok(rt.aclrtFree(freed))
    for argument in arguments.keys() - {"n"}:
        for pointer in (host.ctypes.data, freed):
            assert failed_as_a_task(name, blas.call(name, **arguments | {argument: pointer}))
    assert blas.unchanged(contents)
    assert (host == 1).all()


@pytest.mark.mistake
@pytest.mark.parametrize(
    ("name", "n", "incx"),
    [
        ("Cscal", 2**32 + 8, 1),
        ("Cscal", 2**63 - 1, 1),
        ("Cscal", 2**61 + 1, 1),
        ("Cscal", 2, -(2**63)),
        ("Cscal", 3, 2**60),
        ("Sdot", 2**62, 4),
        ("Scnrm2", 2**61, 1),
        ("Sscal", 2**31 - 1, 2**31 - 1),
    ],
)
def test_sizes_do_not_wrap_around(blas, name, n, incx):
    arguments, contents = blas.valid_arguments(name)
    assert failed_as_a_task(name, blas.call(name, **arguments | {"n": n, "incx": incx}))
    assert blas.unchanged(contents)


@pytest.mark.parametrize("incx", [2**63 - 1, -(2**63)])
def test_one_element_takes_any_increment(blas, incx):
    x, _, _ = blas.run("Cscal", np.array([4 - 5j], np.complex64), alpha=2 + 3j, incx=incx)
    assert x == 23 + 2j


@pytest.mark.parametrize(
    ("name", "argument"), [("Sscal", "alpha"), ("Saxpy", "alpha"), ("Srotm", "param")]
)
def test_a_host_scalar_on_the_device_is_refused(blas, name, argument):
    arguments, _ = blas.valid_arguments(name)
    assert blas.call(name, **arguments, **{argument: on_device(arguments["x"])}) == INVALID
    assert f"{argument}={arguments['x']:#x} is device memory" in rt.aclGetRecentErrMsg()


@pytest.mark.mistake
def test_freed_memory_where_the_call_itself_goes(blas):
    arguments, contents = blas.valid_arguments("RotEx")
    freed = blas.device.malloc(4)
    ok(rt.aclrtFree(freed))
    assert blas.call("RotEx", **arguments, s=on_device(freed)) == INTERNAL
    assert blas.call("Sasum", n=0, x=None, result=freed) == FAILED
    assert blas.call("Snrm2Ex", n=0, x=None, result=freed) == INTERNAL
    assert blas.unchanged(contents)


@pytest.mark.parametrize(
    ("name", "changes", "needed"),
    [
        ("Sdot", {"n": 10}, 40),
        ("Sdot", {}, 4 * 72),
        ("DotEx", {}, 8 * 72),
        ("DotEx", {"incy": -1}, 4 * 72 * 129),
        ("Sasum", {"n": 500, "incx": 2}, 4 * 64),
        ("Snrm2", {"n": 9}, 4 * 16),
        ("Snrm2Ex", {}, 8 * 72),
        ("Isamax", {}, 4 * 192),
        ("Isamin", {"n": 1}, 4 * 64),
        ("Cdotc", {}, 1356),
    ],
)
def test_the_workspace_that_each_reduction_needs(blas, name, changes, needed):
    blas.restart(SOC="Ascend950PR_9599")  # 72 vector cores
    arguments = blas.valid_arguments(name, n=1000)[0] | changes
    workspace = blas.device.malloc(needed)
    ok(rt.aclblasSetWorkspace(blas.handle, workspace, needed - 1))
    assert blas.call(name, **arguments) == (NO_MEMORY if name == "Snrm2Ex" else FAILED)
    ok(rt.aclblasSetWorkspace(blas.handle, workspace, needed))
    ok(blas.call(name, **arguments))
    blas.device.synchronize()


@pytest.mark.mistake
def test_a_freed_workspace_fails_only_routines_that_use_it(blas):
    arguments, _ = blas.valid_arguments("Sdot")
    workspace = blas.device.malloc(4096)
    ok(rt.aclblasSetWorkspace(blas.handle, workspace, 4096))
    ok(rt.aclrtFree(workspace))
    ok(blas.call("Sasum", **arguments))
    blas.device.synchronize()
    assert failed_as_a_task("Sdot", blas.call("Sdot", **arguments))


@pytest.mark.parametrize("name", ROUTINES)
def test_a_thread_without_a_context(blas, name):
    arguments, contents = blas.valid_arguments(name)
    with ThreadPoolExecutor(1) as thread:
        status = thread.submit(blas.call, name, **arguments).result()
    if name in ("Saxpy", "Cdotu", "Cdotc", "Snrm2", "Isamax", "Isamin", "Srot", "RotEx"):
        assert status == INTERNAL
    else:
        assert status == (NO_MEMORY if ROUTINES[name].chips == "A2" else FAILED)
    assert blas.unchanged(contents)


def test_a_destroyed_stream(blas):
    arguments, contents = blas.valid_arguments("Caxpy")
    stream = ok(rt.aclrtCreateStream())
    ok(rt.aclblasSetStream(blas.handle, stream))
    ok(rt.aclrtDestroyStream(stream))
    assert blas.call("Cscal", **arguments) == INTERNAL
    assert blas.call("Sscal", **arguments) == FAILED
    assert "destroyed" in rt.aclGetRecentErrMsg()
    assert blas.unchanged(contents)


def test_cscal_needs_room_for_its_temporary_buffers(blas):
    blas.restart(MEMORY="33M")
    arguments, contents = blas.valid_arguments("Cscal")
    hog = blas.device.malloc(ok(rt.aclrtGetMemInfo(rt.ACL_HBM_MEM))[0] - 40_000)
    assert blas.call("Cscal", **arguments) == NO_MEMORY
    assert blas.unchanged(contents)
    ok(rt.aclrtFree(hog))
    ok(blas.call("Cscal", **arguments))


@pytest.mark.mistake
def test_cscal_reports_the_failure_of_earlier_work(blas):
    arguments, _ = blas.valid_arguments("Cscal")
    ok(blas.call("Sscal", n=10**6, x=arguments["x"]))
    assert blas.call("Cscal", **arguments) == INTERNAL
    ok(blas.call("Cscal", **arguments))
