"""Systems whose factors outgrow a thread's scratch, and arrays that span more than 2^31 floats."""

import ascendrt as rt
import numpy as np
import pytest
from sparse.solvers import Call, backward_error, random_systems, solve
from support.device import ok

SCRATCH_BYTES = 4 << 20


@pytest.mark.parametrize(
    ("name", "count", "factor_row_bytes"),
    [("gpsv", 16, 16 * 24), ("interleaved", 16, 16 * 16), ("gtsv2", 8, 24 + 8 * 8)],
)
def test_a_first_piece_of_only_a_few_rows(device, name, count, factor_row_bytes):
    fitting = SCRATCH_BYTES // factor_row_bytes
    for m in range(fitting - 9, fitting + 1):
        device.restart(THREADS=1)
        bands, rhs = random_systems(name, m, count)
        assert backward_error(bands, rhs, solve(device, name, bands, rhs)) <= 1e-6


@pytest.mark.parametrize("name", ["gtsv2", "nopivot"])
def test_columns_that_lie_gigabytes_apart(device, name):
    """Only the pages that hold the three columns are ever touched."""
    device.restart(MEMORY="16G", CHECK=0)
    bands, rhs = random_systems(name, 5, 3)
    call, ldb = Call(device, name, bands, rhs), 2**30 + 1
    b, status = rt.aclrtMalloc(4 * (2 * ldb + 5), rt.ACL_MEM_MALLOC_NORMAL_ONLY)
    if status == rt.ACL_ERROR_RT_MEMORY_ALLOCATION:
        pytest.skip("this machine cannot reserve 8 GiB")
    columns = [b + 4 * ldb * k for k in range(3)]
    for column, values in zip(columns, rhs.T.copy(), strict=True):
        ok(rt.aclrtMemcpy(column, 20, values, 20, rt.ACL_MEMCPY_HOST_TO_DEVICE))
    ok(call.submit(B=b, ldb=ldb))
    ok(call.wait())
    x = np.transpose([device.download(column, 5, np.float32) for column in columns])
    assert backward_error(bands, rhs, x) <= 1e-6
