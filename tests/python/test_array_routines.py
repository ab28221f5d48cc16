"""blas and sparse on arrays, against NumPy and SciPy."""

from itertools import product

import ascendrt as rt
import ml_dtypes
import numpy as np
import pytest
import scipy.linalg
from ascendrt import blas, sparse

pytestmark = pytest.mark.usefixtures("arrays")

VECTOR_TYPES = [np.float32, np.complex64, np.float16, ml_dtypes.bfloat16]
PLAIN_TYPES = ["float32", "float16", "bfloat16"]
NARROW_TYPES = ["int8", "int32", "float8_e4m3fn", "float8_e5m2", "float4_e2m1fn"]
ORDERS = ["ROW", "COL", "COL32", "COL4_4R2_8C", "COL32_2R_4R4"]


def whole(shape, dtype, seed=0):
    """Small integers, with which every type's arithmetic is exact."""
    real, imaginary = np.random.default_rng(seed).integers(-3, 4, (2, *np.atleast_1d(shape)))
    return (real + 1j * imaginary if dtype is np.complex64 else real).astype(dtype)


@pytest.mark.parametrize("shape", [0, 1, (3, 7)])
@pytest.mark.parametrize("dtype", VECTOR_TYPES)
def test_scal_axpy_and_dot(dtype, shape):
    x, y = whole(shape, dtype), whole(shape, dtype, seed=1)
    alpha, target = 2 - 1j if dtype is np.complex64 else -2, rt.to_device(y)
    assert blas.axpy(alpha, x, target) is target
    assert blas.scal(alpha, target) is target
    expected = (alpha * (y + alpha * x)).astype(dtype)
    np.testing.assert_array_equal(target.numpy(), expected, strict=True)
    total = blas.dot(x, y)
    assert (type(total), total) == (dtype, np.sum(x.astype(complex) * y.astype(complex)))


@pytest.mark.parametrize("dtype", [np.float32, np.complex64, np.float16])
def test_nrm2(dtype):
    x = whole(1000, dtype)
    assert blas.nrm2(x) == pytest.approx(np.linalg.norm(x.astype(complex)), rel=1e-6)
    assert blas.nrm2(x[:0]) == 0


def test_nrm2_does_not_overflow():
    assert blas.nrm2(np.float32([3e30, 4e30])) == pytest.approx(5e30, rel=1e-6)


def test_asum_and_iamax():
    x = np.float32([[1, -2], [-7, 7]])
    assert (blas.asum(x), blas.iamax(x), blas.asum(x[:0])) == (17, 2, 0)
    assert blas.iamax(np.float32([1, np.nan, 2])) == 2


@pytest.mark.parametrize(
    ("dtype", "order"), [*product(PLAIN_TYPES, ORDERS[:3]), *product(NARROW_TYPES, ORDERS)]
)
def test_any_order_and_type_comes_back_as_an_ordinary_array(dtype, order):
    a = whole((37, 45), np.int32 if "int" in dtype else np.float32)
    stored = blas.transform(a, dtype=dtype, order=order)
    assert (stored.shape, stored.dtype, stored.order) == (a.shape, dtype, order)
    np.testing.assert_array_equal(stored.numpy(), a.astype(dtype), strict=True)
    back = blas.transform(stored, transpose_a=True, dtype=a.dtype, order="ROW")
    np.testing.assert_array_equal(back.numpy(), a.T, strict=True)


def test_transform_combines_two_matrices():
    a, b = whole((5, 8), np.float32), whole((8, 5), np.float16, seed=1)
    out = rt.to_device(a)
    assert blas.transform(out, b, alpha=0.5, beta=-2, transpose_b=True, out=out) is out
    np.testing.assert_array_equal(out.numpy(), 0.5 * a - 2 * b.T)


def test_transform_of_nothing():
    result = blas.transform(np.empty((0, 4), np.float32), transpose_a=True)
    assert result.numpy().shape == (4, 0)


@pytest.mark.parametrize("shape", [(1,), (9,), (9, 21)])
@pytest.mark.parametrize(("solve", "width"), [(sparse.gtsv, 1), (sparse.gpsv, 2)])
def test_solvers(solve, width, shape):
    random = np.random.default_rng(0)
    *bands, b = random.uniform(-1, 1, (2 * width + 2, *shape)).astype(np.float32)
    bands[width] += 5
    x = solve(*bands, rt.to_device(b)).numpy()
    m = shape[0]
    for system in np.ndindex(shape[1:]):
        column = (slice(None), *system)
        matrix = sum(np.eye(m, k=k - width) * band[column][:, None] for k, band in enumerate(bands))
        np.testing.assert_allclose(x[column], scipy.linalg.solve(matrix, b[column]), atol=1e-6)


F, M = np.ones(4, np.float32), np.ones((2, 3), np.float32)
on = rt.to_device

MISTAKES = [
    (lambda: blas.scal(2, F), TypeError, "x is written in place"),
    (lambda: blas.scal(2, on([1.0])), TypeError, "x has dtype float64, need float32"),
    (lambda: blas.scal(2j, on(F)), TypeError, "alpha must be a real number"),
    (lambda: blas.scal(2, on(F), stream=0), TypeError, "stream must be a Stream"),
    (lambda: blas.axpy(1, [1.0] * 4, on(F)), TypeError, "x has dtype float64"),
    (lambda: blas.axpy(1, F[:3], on(F)), ValueError, r"y has shape \(4,\), but x has \(3,\)"),
    (lambda: blas.dot(F, F.astype("f2")), TypeError, "y has dtype float16, but x has float32"),
    (lambda: blas.dot(M, blas.transform(M, order="COL")), ValueError, "y has order COL"),
    (lambda: blas.asum(blas.transform(M, order="COL32")), ValueError, "x has order COL32"),
    (lambda: blas.iamax(F[:0]), ValueError, "x is empty"),
    (lambda: blas.transform(F), ValueError, r"a has shape \(4,\), need a matrix"),
    (lambda: blas.transform(M, M.T), ValueError, r"b has shape \(3, 2\)"),
    (lambda: blas.transform(M, order="F"), ValueError, "order='F', need one of 'ROW'"),
    (lambda: blas.transform(M, dtype=float), TypeError, "dtype=float64, need one of"),
    (lambda: blas.transform(M, out=on(M.T)), ValueError, r"out is .*, need shape \(2, 3\)"),
    (lambda: blas.transform(M.astype("i4"), alpha=0.5), TypeError, "alpha must be an integer"),
    (lambda: blas.transform(M, dtype="int8"), rt.AclError, "NOT_SUPPORTED.*integer"),
    (lambda: sparse.gtsv(F, F, F[:3], on(F)), ValueError, r"du has shape \(3,\)"),
    (lambda: sparse.gpsv(F, F, F.astype(float), F, F, on(F)), TypeError, "d has dtype float64"),
    (lambda: sparse.gtsv(F, x := on(F), F, x), ValueError, "d is x"),
]


@pytest.mark.parametrize(("mistake", "error", "text"), MISTAKES)
def test_a_mistake_names_the_argument(mistake, error, text):
    with pytest.raises(error, match=text):
        mistake()
