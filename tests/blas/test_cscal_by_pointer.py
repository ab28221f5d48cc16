"""The later form of aclblasCscal, which C++ has as an overload."""

import ctypes
from pathlib import Path

import ascendrt as rt
import numpy as np
import pytest
from blas.routines import (
    C64,
    F32,
    INVALID,
    NO_HANDLE,
    NO_MEMORY,
    OK,
    assert_same_bits,
    findings,
    held,
)
from support.device import ok
from support.native import build, load, run

SOURCE = Path(__file__).with_name("cscal_by_pointer.cpp")
INF, NAN = np.inf, np.nan
TOP = 2**64


@pytest.fixture
def library():
    return load(SOURCE, "-std=c++11", "-Wextra")


@pytest.fixture
def cscal(blas, library):
    def call(x, n=1, alpha=(2, 3), incx=1, handle=blas.handle):
        alpha = alpha and (ctypes.c_float * 2)(*alpha)
        return library.by_pointer(ctypes.c_void_p(handle), n, alpha, ctypes.c_void_p(x), incx)

    return call


@pytest.mark.parametrize(
    ("changes", "status"),
    [
        ({"handle": None, "n": 0}, NO_HANDLE),
        ({"n": 0, "alpha": None}, OK),
        ({"n": -1, "x": None}, OK),
        ({"incx": 0, "alpha": None}, OK),
        ({"incx": -1}, OK),
        ({"alpha": None}, INVALID),
        ({"x": None, "alpha": (1, 0)}, INVALID),
        ({"alpha": (1, -0.0), "n": 2**31 - 1, "incx": 2**31 - 1}, OK),
        ({"n": 2**31 - 1, "incx": 2**31 - 1}, INVALID),
        ({"x": TOP - 15, "n": 2}, INVALID),
    ],
)
def test_checks_in_order(blas, cscal, changes, status):
    arguments, contents = blas.valid_arguments("Cscal")
    assert cscal(**{"x": arguments["x"], **changes}) == status
    assert status == OK or "aclblasCscal: " in rt.aclGetRecentErrMsg()
    blas.device.synchronize()
    assert blas.unchanged(contents)


@pytest.mark.parametrize(
    ("alpha", "x", "want"),
    [
        ((2, 3), (4, -5), (23, 2)),
        ((1 + 2**-12, 1), (1 + 2**-12, 1), (2**-11, 2 + 2**-11)),
        ((1e30, 1e30), (1e30, 1e30), (NAN, INF)),
        ((0, 0), (-1, 2), (0, 0)),
        ((-0.0, -0.0), (INF, NAN), (0, 0)),
        ((1, 0), (INF, 1), (INF, 1)),
        ((1, 0), (-0.0, -1), (-0.0, -1)),
        ((2**-149, 0), (1, 2), (2**-149, 2**-148)),
    ],
)
@pytest.mark.parametrize("incx", [1, 3])
def test_worked_examples_are_queued(blas, cscal, alpha, x, want, incx):
    data = np.array(x * 43 * incx, F32).view(C64)
    pointer = blas.device.upload(data)
    with held():
        ok(cscal(pointer, 43, alpha, incx))
    blas.device.synchronize()
    data[::incx] = np.array(want, F32).view(C64)
    assert_same_bits(blas.device.download(pointer, data.size, C64), data)


def test_a_value_still_selects_the_blocking_form(blas, library):
    pointer = blas.device.upload(np.array([4 - 5j], C64))
    ok(library.by_value(ctypes.c_void_p(blas.handle), 1, ctypes.c_void_p(pointer)))
    assert blas.device.download(pointer, 1, C64) == 23 + 2j


def test_the_header_may_be_included_with_c_linkage():
    program = """
        extern "C" {
        #include "cann_ops_blas.h"
        }
        int main() { return aclblasCscal(nullptr, 1, nullptr, nullptr, 1); }
    """
    run(build(program, "-O2", language="cpp"), status=NO_HANDLE)


@pytest.mark.mistake
def test_a_finding_names_the_callers_line(blas, cscal):
    blas.restart(CHECK=1)
    ok(cscal(blas.device.malloc(8), alpha=(0, 0), handle=blas.handle))
    assert findings() == []
    ok(cscal(blas.device.malloc(8), handle=blas.handle))
    blas.device.synchronize()
    (finding,) = findings()
    assert (finding.kind, finding.site.call) == ("uninitialized-read", "aclblasCscal")
    assert Path(finding.site.file).name == SOURCE.name
    assert "the call site" in SOURCE.read_text().splitlines()[finding.site.line - 1]


def test_faults_are_injected_under_the_public_name(cscal):
    ok(rt.ascendrtInjectFaults("aclblasCscal:1"))
    assert [cscal(None, n=0), cscal(None, n=0)] == [NO_MEMORY, OK]
