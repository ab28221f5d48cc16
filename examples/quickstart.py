"""Calibrate and smooth 2048 noisy radio channels at once, and check the result against NumPy.

    python examples/quickstart.py

Every call has its C name and returns its outputs first and its status last.
"""

import sys
from collections.abc import Callable
from contextlib import ExitStack
from typing import Any

import ascendrt as rt
import numpy as np
from numpy.typing import NDArray

CHANNELS, SAMPLES = 2048, 256
GAIN = 0.8 + 1.5j  # what the receiver did to amplitude and phase
STIFFNESS = 400


class CallError(Exception):
    pass


def call(function: Callable[..., Any], *arguments: object) -> Any:
    """Return the call's output, if it has one, or raise."""
    result = function(*arguments)
    output, status = result if isinstance(result, tuple) else (None, result)
    if status != 0:
        raise CallError(f"{function.__name__} gave {status!r}: {rt.aclGetRecentErrMsg()}")
    return output


def smooth(signals: NDArray[np.complex64], matrix: NDArray[np.float32]) -> NDArray[np.complex64]:
    """Divide each row of `signals` by GAIN, and solve the pentadiagonal `matrix` for it."""
    channels, m = signals.shape
    batch, size = 2 * channels, signals.nbytes  # real and imaginary parts are separate systems

    with ExitStack() as cleanup:  # releases in reverse order, also after a failure

        def own(release: Callable[..., Any], resource: int) -> int:
            cleanup.callback(call, release, resource)
            return resource

        def malloc(size: int) -> int:
            return own(rt.aclrtFree, call(rt.aclrtMalloc, size, rt.ACL_MEM_MALLOC_HUGE_FIRST))

        def upload(array: NDArray[Any]) -> int:
            pointer = malloc(size)
            call(rt.aclrtMemcpy, pointer, size, array, size, rt.ACL_MEMCPY_HOST_TO_DEVICE)
            return pointer

        def layout(rows: int, columns: int) -> int:  # column-major
            created = call(rt.aclblasLtMatrixLayoutCreate, rt.ACL_FLOAT, rows, columns, rows)
            return own(rt.aclblasLtMatrixLayoutDestroy, created)

        call(rt.aclInit, None)
        cleanup.callback(call, rt.aclFinalize)
        call(rt.aclrtSetDevice, 0)
        cleanup.callback(call, rt.aclrtResetDevice, 0)
        blas = own(rt.aclblasDestroy, call(rt.aclblasCreate))
        lt = own(rt.aclblasLtDestroy, call(rt.aclblasLtCreate))
        sparse = own(rt.aclsparseDestroy, call(rt.aclsparseCreate))

        transpose = call(rt.aclblasLtMatrixTransformDescCreate, rt.ACL_FLOAT)
        own(rt.aclblasLtMatrixTransformDescDestroy, transpose)
        transa = rt.ACLBLASLT_MATRIX_TRANSFORM_DESC_TRANSA
        call(rt.aclblasLtMatrixTransformDescSetAttribute, transpose, transa, rt.ACLBLAS_OP_T, 4)

        # The solver takes a band by matrix row, with row i of every system side by side.
        padded = np.pad(matrix, ((0, 0), (2, 2)))
        bands = [upload(padded.diagonal(j).repeat(batch)) for j in range(5)]
        received, x = upload(signals), malloc(size)
        systems = (sparse, 0, m, *bands, x, batch)
        workspace = malloc(call(rt.aclsparseSgpsvInterleavedBatch_bufferSizeExt, *systems))
        cleanup.callback(call, rt.aclrtSynchronizeDevice)  # never free what queued work may use

        # All three routines use the default stream, so they run in this order.
        call(rt.aclblasCscal, blas, signals.size, 1 / GAIN, received, 1)
        source = (1.0, received, layout(2 * m, channels))
        target = (x, layout(channels, 2 * m))
        call(rt.aclblasLtMatrixTransform, lt, transpose, *source, 0.0, None, None, *target, None)
        call(rt.aclsparseSgpsvInterleavedBatch, *systems, workspace)
        call(rt.aclrtSynchronizeStream, None)

        result = np.empty((2 * m, channels), np.float32)
        call(rt.aclrtMemcpy, result, size, x, size, rt.ACL_MEMCPY_DEVICE_TO_HOST)
    return result.T.copy().view(np.complex64)


def main() -> None:
    random = np.random.default_rng(0)
    cycles = random.uniform(-3, 3, (CHANNELS, 1))
    clean = np.exp(2j * np.pi * cycles * np.linspace(0, 1, SAMPLES))
    noise = random.normal(0, 0.2, (CHANNELS, 2 * SAMPLES)).view(complex)
    signals = (GAIN * (clean + noise)).astype(np.complex64)

    # A smoothing spline x for samples y minimises |x - y|^2 + STIFFNESS * |second differences|^2.
    differences = np.diff(np.eye(SAMPLES), 2, axis=0)
    matrix = np.eye(SAMPLES) + STIFFNESS * differences.T @ differences
    smoothed = smooth(signals, matrix.astype(np.float32))

    difference = np.abs(smoothed - np.linalg.solve(matrix, signals.T / GAIN).T).max()
    print(f"Solved {2 * CHANNELS} smoothing splines of {SAMPLES} points.")
    print(f"The noise fell from {noise.std():.2f} to {(smoothed - clean).std():.2f}.")
    print(f"The largest difference from NumPy is {difference:.0e}.")
    if not difference < 2e-3:
        sys.exit("That is too large.")


if __name__ == "__main__":
    try:
        main()
    except CallError as error:
        sys.exit(str(error))
