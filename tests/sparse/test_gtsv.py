"""Results of the tridiagonal solvers."""

import numpy as np
import pytest
from sparse.solvers import from_dense, lapack, random_systems, relative_errors, solve

# The tightest bound on the mean error that the vendor's tests have for each. The maximum may be
# ten times that.
TOLERANCES = {"interleaved": 2**-15, "gtsv2": 1e-5, "nopivot": 1e-5, "strided": 2**-13}
SIZES = [(3, 5000), (4, 1), (7, 9), (8, 8), (9, 7), (33, 17), (256, 300), (2049, 3), (16384, 2)]


@pytest.mark.parametrize("name", TOLERANCES)
@pytest.mark.parametrize(("m", "count"), SIZES)
def test_the_vendors_tolerances(device, name, m, count):
    bands, rhs = random_systems(name, m, count, diagonal=(4, 5))
    errors = relative_errors(solve(device, name, bands, rhs, padding=8), lapack(bands, rhs))
    assert errors.max() < TOLERANCES[name]


@pytest.mark.parametrize("m", [1, 2])
def test_interleaved_systems_of_one_or_two_rows(each_isa, m):
    bands, rhs = random_systems("interleaved", m, 37)
    np.testing.assert_allclose(solve(each_isa, "interleaved", bands, rhs), lapack(bands, rhs), 2e-7)


def test_cyclic_reduction_of_every_small_size(device):
    for m in range(3, 70):
        bands, rhs = random_systems("strided", m, 2)
        np.testing.assert_allclose(solve(device, "strided", bands, rhs), lapack(bands, rhs), 2e-7)


@pytest.mark.parametrize("diagonal", [(-1, 1), (0, 0), (1e-20, 2e-20)])
@pytest.mark.parametrize("m", [4, 6, 100])
def test_pivoting_solves_general_matrices(device, m, diagonal):
    bands, rhs = random_systems("gtsv2", m, 11, diagonal, others=(-1, 1))
    np.testing.assert_allclose(solve(device, "gtsv2", bands, rhs), lapack(bands, rhs), 2**-20)


@pytest.mark.parametrize(
    ("matrix", "finite"),
    [
        ([[1, 1, 0], [1, 1, 0], [0, 0, 1]], [False, False, False]),
        ([[1, 0, 0], [0, 1, 1], [0, 1, 1]], [False, False, False]),
        (np.zeros((4, 4)), [False] * 4),
        ([[0, 1, 0], [1, 0, 1], [0, 1, 1]], [True, True, True]),
    ],
)
def test_a_zero_pivot_does_not_stop_the_pivoting_solver(device, matrix, finite):
    x = solve(device, "gtsv2", *from_dense("gtsv2", matrix, range(1, len(matrix) + 1)))
    assert list(np.isfinite(x[:, 0])) == finite


@pytest.mark.parametrize(
    ("name", "failing_rows"),
    [("gtsv2", []), ("interleaved", [0]), ("nopivot", [0]), ("strided", range(0, 16, 2))],
)
def test_which_zeros_on_the_diagonal_defeat_each_method(device, name, failing_rows):
    for row in range(16):
        bands, rhs = random_systems(name, 16, 1, others=(1, 2))
        bands[1, row] = 0
        x = solve(device, name, bands, rhs)
        if row in failing_rows:
            assert not np.isfinite(x).all()
        else:
            np.testing.assert_allclose(x, lapack(bands, rhs), 1e-6)


@pytest.mark.parametrize("name", ["interleaved", "nopivot"])
def test_a_pivot_that_cancels_to_zero_is_divided_by(device, name):
    x = solve(device, name, *from_dense(name, [[49, 49, 0], [49, 49, 1], [0, 1, 1]], [1, 2, 3]))
    assert not np.isfinite(x).any()
