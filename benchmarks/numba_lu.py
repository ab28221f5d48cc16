"""A peer for gpsv: LU without pivoting in binary32, a block of systems at a time."""

import numba
import numpy as np


@numba.njit(fastmath=True, error_model="numpy", inline="always")
def _solve_block(ds, dl, d, du, dw, x, first, end, u1, u2, y):
    """The factors have two rows of zeros at each end."""
    m, lanes = x.shape[0], end - first
    for i in range(m):
        a, b, c = ds[i, first:end], dl[i, first:end], d[i, first:end]
        e, f, rhs = du[i, first:end], dw[i, first:end], x[i, first:end]
        for k in range(lanes):
            lower = b[k] - a[k] * u1[i, k]
            inverse = np.float32(1) / (c[k] - a[k] * u2[i, k] - lower * u1[i + 1, k])
            u1[i + 2, k] = (e[k] - lower * u2[i + 1, k]) * inverse
            u2[i + 2, k] = f[k] * inverse
            y[i + 2, k] = (rhs[k] - a[k] * y[i, k] - lower * y[i + 1, k]) * inverse
    for i in range(m + 1, 1, -1):
        result = x[i - 2, first:end]
        for k in range(lanes):
            y[i, k] -= u1[i, k] * y[i + 1, k] + u2[i, k] * y[i + 2, k]
            result[k] = y[i, k]


@numba.njit(parallel=True, fastmath=True, error_model="numpy")
def solve(ds, dl, d, du, dw, x, factors):
    """Arrays are (m, batch), zero outside the matrix. `factors` is (threads, 3, m + 4, lanes)."""
    threads, lanes, batch = factors.shape[0], factors.shape[3], x.shape[1]
    for thread in numba.prange(threads):
        u1, u2, y = factors[thread, 0], factors[thread, 1], factors[thread, 2]
        end = (thread + 1) * batch // threads
        for first in range(thread * batch // threads, end, lanes):
            _solve_block(ds, dl, d, du, dw, x, first, min(first + lanes, end), u1, u2, y)
