"""Each check of each solver and size query, alone and against every later one, and the sizes."""

import itertools

import ascendrt as rt
import pytest
from sparse.solvers import INVALID, NO_HANDLE, OK, SOLVERS, UNSUPPORTED, Call, random_systems
from support.device import ok

INT_MAX = 2**31 - 1
MISALIGNED = 0x1040


def null(names):
    return [({name: None}, INVALID, f"{name} is NULL") for name in names.split()]


def bad(name, *values, status=INVALID):
    return [({name: value}, status, f"{name}={value}") for value in values]


# A check is a change to a valid call of 10 rows, its status, and words of its message.
HANDLE = [({"handle": None}, NO_HANDLE, "handle is NULL")]
SIZE = [({"size": None}, INVALID, "SizeInBytes is NULL")]
BUFFER = [*null("pBuffer"), ({"pBuffer": MISALIGNED}, INVALID, "multiple of 128")]
BATCH = bad("algo", -1, 3) + bad("algo", 1, 2, status=UNSUPPORTED)
BATCH += bad("m", 0, -1) + bad("batchCount", 0, -1)
TOO_LARGE = [({"m": INT_MAX, "batchCount": 26}, INVALID, "2^40")]
NO_COLUMNS = [({"n": 0}, OK, None)]
OVERFLOW = [({"m": INT_MAX, "n": INT_MAX, "ldb": INT_MAX}, INVALID, "overflows")]
ROWS, LDB = bad("m", 2, -1), bad("ldb", 9, -1)
STRIDED_ROWS = ROWS + bad("m", 2**30 + 1, status=UNSUPPORTED)
STRIDES = null("dl d du x") + bad("batchCount", -1) + bad("batchStride", 20, 8, 0, -16)
STRIDED_BUFFER = [({"m": 2049, **change}, status, text) for change, status, text in BUFFER]
STRIDED_OVERFLOW = {"m": 2**30, "batchStride": 2**30, "batchCount": INT_MAX}

SOLVER_CHECKS = {
    "gpsv": HANDLE + BATCH + null("ds dl d du dw x") + BUFFER + TOO_LARGE,
    "interleaved": HANDLE + BATCH + null("dl d du x") + BUFFER,
    "gtsv2": HANDLE
    + NO_COLUMNS
    + bad("n", -1)
    + ROWS
    + LDB
    + null("dl d du B")
    + BUFFER
    + OVERFLOW,
    "nopivot": HANDLE + ROWS + bad("n", 0, -1) + null("dl d du B") + LDB + BUFFER,
    "strided": HANDLE + STRIDED_ROWS + STRIDED_BUFFER + STRIDES + [({"batchCount": 0}, OK, None)],
}
QUERY_CHECKS = {
    "gpsv": HANDLE + SIZE + BATCH + TOO_LARGE,
    "interleaved": HANDLE + SIZE + BATCH,
    "gtsv2": HANDLE + SIZE + bad("n", -1) + NO_COLUMNS + ROWS + LDB + null("dl d du") + OVERFLOW,
    "nopivot": HANDLE + SIZE + null("dl d du B") + ROWS + bad("n", 0, -1) + LDB,
    "strided": HANDLE
    + SIZE
    + STRIDED_ROWS
    + STRIDES
    + [(STRIDED_OVERFLOW, UNSUPPORTED, "overflows")],
}


def alone_and_in_pairs(checks):
    yield from checks
    for (first, status, text), (later, _, _) in itertools.combinations(checks, 2):
        if not first.keys() & later.keys():
            yield first | later, status, text


def valid(device, name, m=10):
    return Call(device, name, *random_systems(name, m, 4))


@pytest.mark.parametrize("name", SOLVERS)
def test_solver_checks_in_order(device, name):
    call = valid(device, name)
    for change, status, text in alone_and_in_pairs(SOLVER_CHECKS[name]):
        assert call.submit(**change) == status, change
        assert status == OK or text in rt.aclGetRecentErrMsg(), change
    ok(call.wait())
    assert all(map(call.unchanged, call.host))


@pytest.mark.parametrize("name", SOLVERS)
def test_query_checks_in_order(device, name):
    call = valid(device, name)
    for change, status, text in alone_and_in_pairs(QUERY_CHECKS[name]):
        zeroed = (status == OK or name == "strided") and not change.keys() & {"handle", "size"}
        assert call.query(**change) == (0 if zeroed else 1, status), change
        assert status == OK or text in rt.aclGetRecentErrMsg(), change


@pytest.mark.parametrize(
    ("name", "m", "count", "size"),
    [
        ("gpsv", 1, 9, 0),
        ("gpsv", 1, INT_MAX, 0),
        ("gpsv", 2, 1, 640),
        ("gpsv", 4, 8, 640),
        ("gpsv", 3, 11, 1280),
        ("gpsv", 100, 7, 14080),
        ("gpsv", 1024, 64, 1310720),
        ("gpsv", 32, 54_975_581_376 // 32, 1_099_511_627_520),
        ("gpsv", 32, 54_975_581_376 // 32 + 1, None),
        ("gpsv", INT_MAX, INT_MAX, None),
        ("interleaved", 1, 9, 0),
        ("interleaved", 10, 4, 256),
        ("interleaved", INT_MAX, INT_MAX, 2**64 - 2**34 + 128),
        ("gtsv2", 4, 1, 128),
        ("gtsv2", 100, 3, 3712),
        ("gtsv2", 2**30, 2**30, 12 * 2**60),
        ("nopivot", 100, 3, 1280),
        ("nopivot", 2**16, 2**16, 2**34),
        ("strided", 2048, 9, 0),
        ("strided", 2049, 0, 0),
        ("strided", 2049, 1, 131328),
        ("strided", 4096, 3, 3 * 131328),
        ("strided", 4097, 1, 295168),
        ("strided", 2**30, 1, 40 * 2**30 - 32512),
    ],
)
def test_buffer_size(device, name, m, count, size):
    got = valid(device, name).query(m=m, n=count, batchCount=count, ldb=m, batchStride=2**30)
    assert got == ((1, INVALID) if size is None else (size, OK))


@pytest.mark.parametrize(
    ("name", "optional"),
    [("gpsv", "ds dl d du dw x"), ("interleaved", "dl d du x"), ("gtsv2", "B"), ("nopivot", "")],
)
def test_a_query_does_not_follow_its_pointers(device, name, optional):
    call = valid(device, name)
    pointers = dict.fromkeys(call.host, 8) | dict.fromkeys(optional.split())
    assert call.query(**pointers) == (call.size, OK)


@pytest.mark.parametrize(
    ("name", "m", "change", "status"),
    [
        ("gpsv", 1, {"pBuffer": None}, OK),
        ("gpsv", 1, {"pBuffer": MISALIGNED}, OK),
        ("gpsv", 1, {"dw": None}, INVALID),
        ("interleaved", 1, {"pBuffer": None}, OK),
        ("interleaved", 1, {"pBuffer": MISALIGNED}, INVALID),
        ("strided", 2048, {"pBuffer": None}, OK),
        ("strided", 2048, {"pBuffer": MISALIGNED}, OK),
        ("strided", 24, {"batchStride": 24}, INVALID),
    ],
)
def test_checks_that_depend_on_the_rows(device, name, m, change, status):
    call = valid(device, name, m)
    assert call.submit(**change) == status
    ok(call.wait())
    assert call.unchanged("x") == (status != OK)


@pytest.mark.parametrize("name", SOLVERS)
def test_only_the_strided_solver_refuses_the_default_stream(device, name):
    call = valid(device, name)
    ok(rt.aclsparseSetStream(call.arguments["handle"], None))
    assert call.submit() == (INVALID if name == "strided" else OK)
    ok(rt.aclrtSynchronizeStream(None))
    assert call.unchanged(call.solver.rhs) == (name == "strided")
    if name == "strided":
        assert "aclsparseSetStream" in rt.aclGetRecentErrMsg()
        assert call.submit(batchCount=0) == OK


@pytest.mark.mistake
@pytest.mark.parametrize("name", SOLVERS)
def test_a_destroyed_stream_or_handle(device, name):
    call = valid(device, name)
    ok(rt.aclrtDestroyStream(call.stream))
    assert call.submit() == rt.ACL_SPARSE_STATUS_EXECUTION_FAILED
    assert "destroyed" in rt.aclGetRecentErrMsg()
    ok(rt.aclsparseDestroy(call.arguments["handle"]))
    assert call.submit() == NO_HANDLE
    assert call.query() == (1, NO_HANDLE)
    assert all(map(call.unchanged, call.host))
