"""Srotg and Srotmg, on the host and on the device, and the flags of Srotm."""

import ascendrt as rt
import numpy as np
import pytest
from blas.routines import F32, INVALID, assert_same_bits, random
from scipy.linalg import blas as scipy_blas
from support.device import ok

INF, NAN = np.inf, np.nan


@pytest.fixture(params=["host", "device"])
def construct(request, blas):
    """Call a routine on adjacent floats, with the last argument taking those that are left."""

    def call(routine, arguments, values):
        values = np.array(values, F32)
        base = values.ctypes.data if request.param == "host" else blas.device.upload(values)
        ok(routine(blas.handle, *(base + 4 * i for i in range(arguments))))
        if request.param == "host":
            return values
        blas.device.synchronize()
        return blas.device.download(base, values.shape, F32)

    return call


@pytest.fixture
def srotg(construct):
    return lambda a, b: construct(rt.aclblasSrotg, 4, [a, b, 7, 7])


@pytest.fixture
def srotmg(construct):
    return lambda *inputs: construct(rt.aclblasSrotmg, 5, [*inputs, 7, 7, 7, 7, 7])


@pytest.mark.parametrize(
    ("a", "b", "r_z_c_s"),
    [
        (0, 0, (0, 0, 1, 0)),
        (-4, 3, (-5, -0.6, 0.8, -0.6)),
        (3, -4, (-5, 1 / np.float32(-0.6), -0.6, 0.8)),
        (0, 2, (2, 1, 0, 1)),
        (2, 0, (2, 0, 1, 0)),
        (3e38, 3e38, (INF, 1, 0, 0)),
        (1e-30, 1e30, (1e30, 1, 0, 1)),
        (4 * 2.0**100, 3 * 2.0**100, (5 * 2.0**100, 0.6, 0.8, 0.6)),
        (4 * 2.0**-149, 3 * 2.0**-149, (5 * 2.0**-149, 0.6, 0.8, 0.6)),
        (2.0**-149, 2.0**-149, (2.0**-149, 1, 1, 1)),
        (NAN, 1, (NAN,) * 4),
        (0, NAN, (NAN,) * 4),
        (NAN, NAN, (NAN,) * 4),
        (INF, 1, (INF, 0, NAN, 0)),
        (-INF, -1, (-INF, 0, NAN, 0)),
        (1, INF, (INF, 1, 0, NAN)),
        (-1, -INF, (-INF, 1, 0, NAN)),
    ],
)
def test_srotg_worked_examples(srotg, a, b, r_z_c_s):
    assert_same_bits(srotg(a, b), np.array(r_z_c_s, F32))


def test_srotg_agrees_with_scipy(srotg):
    for a, b in random(100, F32).reshape(-1, 2):
        r, _, c, s = srotg(a, b)
        np.testing.assert_allclose([c, s], scipy_blas.srotg(a, b), rtol=1e-6)
        assert r == pytest.approx(c * a + s * b, rel=1e-6)


NULL = (0, 0, 0), (-1, 0, 0, 0, 0)


@pytest.mark.parametrize(
    ("inputs", "d1_d2_x1", "param"),
    [
        ((-1, 1, 1, 1), *NULL),
        ((1, -2, 1, 1), *NULL),
        ((1e30, 2, 3, 0), (1e30, 2, 3), (-2, 0, 0, 0, 0)),
        ((INF, 0, 3, 1), (INF, 0, 3), (-2, 0, 0, 0, 0)),
        ((5, 5, 2, 1), (4, 4, 2.5), (0, 0, -0.5, 0.5, 0)),
        ((3, -3, 2, 1), (4, -4, 1.5), (0, 0, -0.5, -0.5, 0)),
        ((5, 5, 1, 2), (4, 4, 2.5), (1, 0.5, 0, 0, 0.5)),
        ((0, 5, 1, 2), (5, 0, 2), (1, 0, 0, 0, 0.5)),
        # Each further step of rescaling overwrites what the one before has scaled.
        (
            (1e15, 1e15, 1, 1),
            (np.float32(1e15) / 2**49,) * 2 + (2**25,),
            (-1, 2**24, -4096, 1, 2**24),
        ),
        ((2**-24, 2**-24, 1, 1), (0.5, 0.5, 2**-11), (-1, 2**-12, -(2**-12), 1, 2**-12)),
        ((5 * 2**24, 5, 2, 2**12), (4, 4, 10240), (-1, 4096, -2048, 0.5, 1)),
    ],
)
def test_srotmg_worked_examples(srotmg, inputs, d1_d2_x1, param):
    assert_same_bits(srotmg(*inputs), np.array([*d1_d2_x1, inputs[3], *param], F32))


def test_srotmg_agrees_with_scipy_and_srotm_eliminates_with_it(blas, srotmg):
    for d1, d2, x1, y1 in random(200, F32).reshape(-1, 4):
        got = srotmg(abs(d1), abs(d2), x1, y1)
        np.testing.assert_allclose(got[4:], scipy_blas.srotmg(abs(d1), abs(d2), x1, y1), rtol=1e-6)
        x, y, _ = blas.run("Srotm", np.array([x1]), np.array([y1]), param=got[4:])
        np.testing.assert_allclose([x[0], y[0]], [got[2], 0], rtol=1e-6, atol=1e-6)


@pytest.mark.parametrize("inputs", [(INF, 1, 1, 1), (1, INF, 1, 1)])
def test_srotmg_does_not_hang_on_an_infinite_weight(blas, inputs):
    values = np.array([*inputs, 7, 7, 7, 7, 7], F32)
    before = values.copy()
    assert rt.aclblasSrotmg(blas.handle, *(values[i:] for i in range(5))) == INVALID
    assert "need finite weights" in rt.aclGetRecentErrMsg()
    assert_same_bits(values, before)

    base = blas.device.upload(values)
    ok(rt.aclblasSrotmg(blas.handle, *(base + 4 * i for i in range(5))))
    blas.device.synchronize()
    assert np.isnan(blas.device.download(base + 20, 4, F32)).all()


@pytest.mark.parametrize(
    ("flag", "matrix"),
    [
        (-2, [[1, 0], [0, 1]]),
        (-1, [[2, 5], [3, 7]]),
        (0, [[1, 5], [3, 1]]),
        *((flag, [[2, 1], [-1, 7]]) for flag in (1, 2, 0.5, -3, NAN)),
    ],
)
def test_srotm_flags(blas, flag, matrix):
    x, y = np.eye(2, dtype=F32)
    x, y, _ = blas.run("Srotm", x, y, param=np.array([flag, 2, 3, 5, 7], F32))
    assert [x.tolist(), y.tolist()] == matrix
