"""aclrtReduceAsync against NumPy. Its checks are in the runtime's table."""

import ascendrt as rt
import numpy as np
import pytest
from nn.tensors import Storage, acl_type, assert_same, cast, random
from support.device import ok

KINDS = {"SUM": np.add, "MAX": np.maximum, "MIN": np.minimum, "EQUAL": np.equal}


def reduce(device, kind, dst, src, count=None):
    target, source = Storage(device, dst), device.upload(src)
    code = getattr(rt, f"ACL_RT_MEMCPY_SDMA_AUTOMATIC_{kind}")
    count = count or dst.nbytes
    ok(rt.aclrtReduceAsync(target.pointer, source, count, code, acl_type(dst.dtype), None, None))
    device.synchronize()
    return target.read()


@pytest.mark.parametrize("kind", KINDS)
def test_every_type(each_isa, kind):
    each_isa.restart(SOC="Ascend950PR_9599")  # the chip that has UINT32; the ISA stays
    for name in ("FLOAT", "FLOAT16", "BF16", "INT8", "INT16", "INT32", "UINT32"):
        dst, src = random(name, 2051, 1), random(name, 2051, 2)
        src[::3] = dst[::3]
        assert_same(reduce(each_isa, kind, dst, src), KINDS[kind](dst, src).astype(dst.dtype))


@pytest.mark.parametrize("kind", KINDS)
def test_nan_on_either_side(each_isa, kind):
    dst = np.array([np.nan, 1, np.nan, np.inf] * 9, np.float32)
    src = np.array([1, np.nan, np.nan, np.inf] * 9, np.float32)
    assert_same(reduce(each_isa, kind, dst, src), cast(KINDS[kind](dst, src), "FLOAT"))


def test_count_is_in_bytes(device):
    ones = np.ones(4, np.int32)
    assert reduce(device, "SUM", ones, ones, 8).tolist() == [2, 2, 1, 1]
    assert reduce(device, "SUM", ones, ones, 7).tolist() == [2, 1, 1, 1]
