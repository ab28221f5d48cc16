"""Results of the pentadiagonal solver."""

import base64
import json
from pathlib import Path

import numpy as np
import pytest
from sparse.solvers import (
    SOLVERS,
    Call,
    backward_error,
    from_dense,
    lapack,
    random_systems,
    relative_errors,
    solve,
)

INF, NAN = np.inf, np.nan
KINDS = {
    "dominant": {},
    "general": {"diagonal": (-1, 1), "others": (-1, 1)},
    "zero diagonal": {"diagonal": (0, 0), "others": (-1, 1)},
}


def vendor_method(bands, rhs):
    """Givens QR as the vendor's device does it: row by row, on the whole matrix, in binary32."""
    m, count = rhs.shape
    a = np.zeros((m, m + 4, count), np.float32)
    for i in range(m):
        a[i, i : i + 5] = bands[:, i]
    a = np.concatenate([a[:, 2:-2], rhs[:, None]], axis=1)
    for i in range(1, m):
        for p in range(max(i - 2, 0), i):
            h = np.sqrt(a[p, p] * a[p, p] + a[i, p] * a[i, p])
            c, s = a[p, p] / h, a[i, p] / h
            a[p], a[i] = c * a[p] + s * a[i], c * a[i] - s * a[p]
            a[p, p], a[i, p] = h, 0
    x = a[:, m]
    for i in reversed(range(m)):
        for j in range(i + 1, min(i + 5, m)):
            x[i] -= a[i, j] * x[j]
        x[i] /= a[i, i]
    return x


@pytest.mark.parametrize("m", [*range(1, 8), 13, 100])
def test_the_bits_are_those_of_the_vendors_method(each_isa, m):
    bands, rhs = random_systems("gpsv", m, 300, **KINDS["general"])
    np.testing.assert_array_equal(solve(each_isa, "gpsv", bands, rhs), vendor_method(bands, rhs))


@pytest.mark.parametrize(
    ("matrix", "rhs", "x"),
    [
        ([[4]], [2], [0.5]),
        ([[4, 1], [2, 3]], [6, 8], [0.99999976, 2.0000002]),
        ([[4, 1, 2], [1, 5, 1], [2, 1, 6]], [12, 14, 22], [1.0000002, 2, 2.9999998]),
        ([[2, -1, 1], [3, 4, -2], [1, 2, 5]], [5, -5, 9], [1, -1, 2]),
        ([[0, 1], [1, 0]], [2, 3], [3, 2]),
        ([[0, 0, 1], [0, 1, 0], [1, 0, 0]], [1, 2, 3], [3, 2, 1]),  # NaN on hardware
        ([[0]], [-1], [-INF]),
        ([[0]], [0], [NAN]),
        ([[1, 1], [1, 1]], [1, 2], [-INF, INF]),
        ([[1, 1], [1, 1]], [1, 1], [NAN, NAN]),
        (np.diag([1, 1, 0]), [1, 1, 1], [NAN, NAN, INF]),
        (np.diag([1, 1, NAN]), [1, 1, 1], [NAN, NAN, NAN]),
        (np.eye(3), [1, 1, INF], [NAN, NAN, INF]),
        (np.eye(3), [INF, 1, 1], [NAN, NAN, NAN]),
    ],
)
def test_known_answers(each_isa, matrix, rhs, x):
    bands, rhs = (array.repeat(17, axis=-1) for array in from_dense("gpsv", matrix, rhs))
    np.testing.assert_array_equal(solve(each_isa, "gpsv", bands, rhs).T, np.float32([x] * 17))


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("m", [1, 2, 3, 4, 5, 8, 31, 64, 257, 1000, 4096])
def test_backward_error_at_every_scale(device, kind, m):
    if (kind, m) == ("zero diagonal", 1):
        pytest.skip("singular")
    scales = np.float32(10.0 ** np.arange(-30, 31))
    bands, rhs = random_systems("gpsv", m, len(scales), **KINDS[kind])
    bands, rhs = bands * scales, rhs * scales
    assert backward_error(bands, rhs, solve(device, "gpsv", bands, rhs)) <= 1e-6


@pytest.mark.parametrize("exponent", [-100, -64, 62, 100])
def test_scaling_columns_by_powers_of_two_only_scales_the_unknowns(each_isa, exponent):
    bands, rhs = random_systems("gpsv", 20, 33)
    scales = np.float32(2) ** np.float32(
        exponent * np.random.default_rng(0).integers(0, 2, (24, 33))
    )
    scaled = np.array([band * scales[j : j + 20] for j, band in enumerate(bands)])
    x = solve(each_isa, "gpsv", scaled, rhs) * scales[2:-2]
    np.testing.assert_allclose(x, lapack(bands, rhs), atol=1e-7)


def test_subnormal_entries(each_isa):
    bands, rhs = (array * np.float32(1e-39) for array in random_systems("gpsv", 20, 33))
    np.testing.assert_allclose(solve(each_isa, "gpsv", bands, rhs), lapack(bands, rhs), atol=1e-5)


@pytest.mark.parametrize(
    ("m", "count"), [(1, 2048), (2, 7), (3, 2048), (16, 100), (128, 257), (1024, 64), (4096, 4)]
)
def test_the_vendors_tolerance_on_dominant_matrices(device, m, count):
    bands, rhs = random_systems("gpsv", m, count)
    errors = relative_errors(solve(device, "gpsv", bands, rhs), lapack(bands, rhs))
    assert errors.max() < 3e-4
    assert errors.sum() <= 1e-4 * np.count_nonzero(errors)


@pytest.mark.parametrize(
    ("entries", "m", "mean", "largest"),
    [
        ((10, 12), 4, 1e-4, 3e-4),
        ((10, 12), 8, 2e-4, 6e-4),
        ((10, 12), 128, 2e-4, 6e-4),
        ((-1, 1), 8, 1e-3, 5e-3),
        ((-10, 10), 16, 1e-3, 5e-3),
        ((-100, 100), 32, 1e-2, 1e-1),
    ],
)
def test_the_vendors_tolerances_on_other_matrices(device, entries, m, mean, largest):
    """The vendor fits these to a few fixed systems. Its method misses them on unlucky ones."""
    bands, rhs = random_systems("gpsv", m, 200, entries, entries)
    errors = relative_errors(solve(device, "gpsv", bands, rhs), lapack(bands, rhs))
    assert np.mean((errors.mean(0) < mean) & (errors.max(0) < largest)) >= 0.75


def test_bands_may_be_one_array(device):
    bands, rhs = random_systems("gpsv", 9, 20)
    call = Call(device, "gpsv", bands[[2, 2, 2, 3, 2]], rhs)
    expected = solve(device, "gpsv", bands[[2, 2, 2, 3, 2]], rhs)
    x = call.solve(**dict.fromkeys(["ds", "dl", "dw"], call.arguments["d"]))
    np.testing.assert_array_equal(x, expected)


def test_against_results_recorded_from_cusparse(each_isa):
    lines = Path(__file__).with_name("cusparse_gpsv.jsonl").read_text(encoding="utf-8").splitlines()
    assert len(lines) == 8
    for case in map(json.loads, lines):
        *bands, rhs, expected = (
            np.frombuffer(base64.b64decode(case[name]), "<f4").reshape(case["m"], case["batch"])
            for name in (*SOLVERS["gpsv"].bands, "rhs", "x")
        )
        error = abs(solve(each_isa, "gpsv", bands, rhs) - expected)
        assert (error.max(0) <= 1e-3 * abs(expected).max(0)).all()
