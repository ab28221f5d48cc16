"""When a transform waits for its stream, and when it does not."""

import threading

import ascendrt as rt
import numpy as np
import pytest
from support.device import ok
from transform.calls import launch
from transform.model import Layout


def layout(words):
    return Layout(*words.split(), 3, 5)


class HeldStream:
    """A stream that makes no progress until it is released."""

    def __init__(self):
        self.handle, self.gate = ok(rt.aclrtCreateStream()), threading.Event()
        ok(rt.aclrtLaunchHostFunc(self.handle, lambda gate: gate.wait(30), self.gate))

    def is_idle(self):
        return ok(rt.aclrtStreamQuery(self.handle)) == rt.ACL_STREAM_STATUS_COMPLETE


@pytest.mark.parametrize(
    ("a", "beta", "b", "c", "waits"),
    [
        ("F32 COL", 1, "F32 ROW", "F16 COL32", False),
        ("E4M3 COL", 1, "E4M3 COL", "F32 COL", False),
        ("F32 COL", 1, "FP4 COL", "F32 COL", False),
        ("I8 COL", 0, "I8 COL4_4R2_8C", "I8 COL", False),
        ("I8 COL", 1, "I8 COL4_4R2_8C", "I8 COL", True),
        ("I8 COL32_2R_4R4", 0, "I8 COL", "I8 COL", True),
        ("I8 COL", 0, "I8 COL", "I8 COL4_4R2_8C", True),
        ("FP4 COL", 0, "FP4 COL", "F32 COL", True),
        ("F32 COL", 0, "F32 COL", "FP4 COL", True),
    ],
)
def test_only_permuted_orders_and_fp4_wait(device, a, beta, b, c, waits):
    zeros, output = device.upload(np.zeros(2048, np.uint8)), device.upload(np.ones(2048, np.uint8))
    stream = HeldStream()
    release = threading.Timer(0.03 if waits else 30, stream.gate.set)
    release.start()
    terms = (1, layout(a), zeros), (beta, layout(b), zeros)
    ok(launch(layout(c), output, *terms, stream=stream.handle))
    assert stream.gate.is_set() == stream.is_idle() == waits
    release.cancel()
    stream.gate.set()
    ok(rt.aclrtSynchronizeStream(stream.handle))
    assert device.download(output, 1, np.uint8) == 0


def test_scalars_are_read_during_the_call(device):
    x, alpha = device.upload(np.arange(15, dtype=np.float32)), np.float32([2])
    stream = HeldStream()
    ok(launch(layout("F32 COL"), x, (alpha, layout("F32 COL"), x), stream=stream.handle))
    alpha[0] = 100
    stream.gate.set()
    ok(rt.aclrtSynchronizeStream(stream.handle))
    assert device.download(x, 15, np.float32).tolist() == list(range(0, 30, 2))


def test_refused_and_empty_calls_do_not_wait(device):
    stream, x, fp4 = HeldStream(), device.malloc(64), layout("FP4 COL")
    assert launch(fp4, None, (1, fp4, x), stream=stream.handle) == rt.ACLBLAS_STATUS_INVALID_VALUE
    ok(launch(Layout("FP4", "COL", 3, 0), x, (1, fp4, x), stream=stream.handle))
    assert not stream.is_idle()
    stream.gate.set()
    ok(rt.aclrtSynchronizeStream(stream.handle))


@pytest.mark.mistake
def test_a_failed_wait_is_ignored(device):
    x, host, fp4 = device.upload(np.ones(10, np.uint8)), np.zeros(10, np.uint8), layout("FP4 COL")
    assert launch(fp4, host.ctypes.data, (1, fp4, x)) == rt.ACLBLAS_STATUS_SUCCESS
    assert not host.any()
