"""Copies and fills against NumPy, and how their kind is resolved."""

import ctypes
import itertools

import ascendrt as rt
import numpy as np
import pytest
from runtime.tools import (
    D2D,
    D2H,
    DEFAULT,
    H2D,
    H2H,
    VIA_BUFFER,
    Gate,
    message,
    new_stream,
    pinned,
    zeroed,
)
from support import raw
from support.device import ok

CLASSES = ["device", "pinned", "pageable"]
NONE_FAILED = 2**64 - 1


def noise(size, seed=0):
    return np.random.default_rng(seed).integers(0, 256, size, np.uint8)


class Block:
    """Bytes in one class of memory."""

    def __init__(self, device, where, values):
        self.device, self.values = device, values.copy()
        if where == "pageable":
            self.pointer = self.values.ctypes.data
        else:
            self.pointer = device.upload(values) if where == "device" else pinned(values)[0]

    def read(self):
        self.device.synchronize()
        return self.device.download(self.pointer, self.values.shape, np.uint8)


@pytest.mark.parametrize(("source", "target"), list(itertools.product(CLASSES, repeat=2)))
def test_a_synchronous_copy_ignores_any_valid_kind(device, source, target):
    for kind in (H2H, H2D, D2H, D2D, DEFAULT, VIA_BUFFER):
        src, dst = Block(device, source, noise(9)), Block(device, target, noise(9, 1))
        ok(rt.aclrtMemcpy(dst.pointer + 1, 2**60, src.pointer + 2, 7, kind))
        assert dst.read().tolist() == [noise(9, 1)[0], *noise(9)[2:], noise(9, 1)[8]]


# The statuses for H2H, H2D, D2H, D2D and DEFAULT. Host to host cannot be queued.
REFUSED, ON_HOST = 107000, 207000
RESOLUTION = {
    ("device", "device"): [0] * 5,
    ("device", "pinned"): [0] * 5,
    ("pinned", "device"): [0] * 5,
    ("pinned", "pinned"): [ON_HOST] * 5,
    ("pageable", "device"): [REFUSED, 0, REFUSED, 0, 0],
    ("device", "pageable"): [REFUSED, REFUSED, 0, 0, 0],
    ("pinned", "pageable"): [ON_HOST, 0, REFUSED, REFUSED, ON_HOST],
    ("pageable", "pinned"): [ON_HOST, REFUSED, 0, REFUSED, ON_HOST],
    ("pageable", "pageable"): [ON_HOST, 0, 0, 0, ON_HOST],
}


@pytest.mark.mistake
@pytest.mark.parametrize(("source", "target"), RESOLUTION)
def test_an_asynchronous_copy_resolves_its_kind(device, source, target):
    for kind, status in enumerate(RESOLUTION[source, target]):
        src, dst = Block(device, source, noise(9)), Block(device, target, noise(9, 1))
        assert rt.aclrtMemcpyAsync(dst.pointer, 9, src.pointer, 9, kind, None) == status, kind
        np.testing.assert_array_equal(dst.read(), noise(9, 1 if status else 0))


@pytest.mark.mistake
@pytest.mark.parametrize(("kind", "copied"), [(H2D, 2), (VIA_BUFFER, 1)])
def test_the_source_is_read_when_the_copy_runs_unless_it_is_staged(device, kind, copied):
    pointer, (host, values), gate = zeroed(), pinned([1] * 8), Gate(None)
    ok(rt.aclrtMemcpyAsync(pointer, 8, host, 8, kind, None))
    values[:] = 2
    gate.open()
    device.synchronize()
    assert device.download(pointer, 8, np.uint8).tolist() == [copied] * 8


def test_a_blocking_copy_accepts_any_contexts_stream(device):
    stream, pointer = new_stream(), zeroed()
    ok(rt.aclrtCreateContext(0))
    ok(rt.aclrtMemcpyAsync(pointer, 3, b"abc", 3, H2D, stream))
    assert device.download(pointer, 3, np.uint8).tobytes() == b"abc"


@pytest.mark.parametrize("threads", [1, 3])
def test_large_copies_and_fills(each_isa, threads):
    each_isa.restart(THREADS=threads)
    values = noise((18 << 20) + 77)
    block, size = Block(each_isa, "device", values), values.size
    ok(rt.aclrtMemcpyAsync(block.pointer + 3, size, each_isa.upload(values), size - 4, D2D, None))
    values[3:-1] = values[:-4].copy()
    assert np.array_equal(block.read(), values)
    ok(rt.aclrtMemsetAsync(block.pointer + 5, size, 0x1234, size - 7, None))
    values[5:-2] = 0x34
    assert np.array_equal(block.read(), values)


@pytest.mark.mistake
@pytest.mark.parametrize("size", [100, 8 << 20])
@pytest.mark.parametrize(("to", "start"), [(0, 7), (7, 0)])
def test_overlapping_ranges_are_moved(device, size, to, start):
    values = noise(size + 7)
    block = Block(device, "device", values)
    ok(rt.aclrtMemcpy(block.pointer + to, size, block.pointer + start, size, D2D))
    values[to : to + size] = values[start : start + size].copy()
    assert np.array_equal(block.read(), values)


def test_a_copy_between_devices(device):
    source = device.upload(noise(100))
    ok(rt.aclrtSetDevice(1))
    target = Block(device, "device", noise(100, 1))
    ok(rt.aclrtDeviceEnablePeerAccess(0, 0))
    ok(rt.aclrtMemcpyAsync(target.pointer, 100, source, 100, D2D, None))
    np.testing.assert_array_equal(target.read(), noise(100))
    ok(rt.aclrtResetDevice(0))
    ok(rt.aclrtDeviceDisablePeerAccess(0))


OVERRUNS = {
    "copy": lambda dst, src, n: rt.aclrtMemcpy(dst, n, src, n, DEFAULT),
    "queued copy": lambda dst, src, n: rt.aclrtMemcpyAsync(dst, n, src, n, DEFAULT, None),
    "2-D": lambda dst, src, n: rt.aclrtMemcpy2d(dst, n, src, n, 1, 2, H2D),
    "queued 2-D": lambda dst, src, n: rt.aclrtMemcpy2dAsync(dst, n, src, n, 1, 2, H2D, None),
    "fill": lambda dst, src, n: rt.aclrtMemset(dst, n, 1, n),
    "queued fill": lambda dst, src, n: rt.aclrtMemsetAsync(dst, n, 1, n, None),
}


@pytest.mark.mistake
@pytest.mark.parametrize("name", OVERRUNS)
def test_an_overrun_is_refused_and_writes_nothing(device, name):
    cases = [(100, 1000, 900), (100, 1000, 2**64 - 1)] + [(1000, 100, 900)] * ("fill" not in name)
    for dst_size, src_size, count in cases:
        dst, src = Block(device, "device", noise(dst_size)), pinned([1] * src_size)[0]
        assert OVERRUNS[name](dst.pointer, src, count) == 107000
        assert "100 bytes" in message()
        np.testing.assert_array_equal(dst.read(), noise(dst_size))


PLANES = [(h, "device") for h in CLASSES[1:]] + [("device", h) for h in CLASSES[1:]]


@pytest.mark.parametrize(("source", "target"), [*PLANES, ("device", "device")])
@pytest.mark.parametrize(("height", "width"), [(1, 1), (5, 13), (3000, 700)])
def test_a_plane_leaves_its_gaps_alone(device, source, target, height, width):
    for queued, gap in itertools.product([True] if source == target else [False, True], (0, 3)):
        values, wanted = noise((height, width + 2 * gap)), noise((height, width + gap), 1)
        src, dst = Block(device, source, values), Block(device, target, wanted)
        plane = (dst.pointer, width + gap, src.pointer, width + 2 * gap, width, height, DEFAULT)
        ok(rt.aclrtMemcpy2dAsync(*plane, None) if queued else rt.aclrtMemcpy2d(*plane))
        wanted[:, :width] = values[:, :width]
        assert np.array_equal(dst.read(), wanted)


class Batch:
    """Two uploads, then a download."""

    def __init__(self, device):
        self.sources = [Block(device, c, noise(8)) for c in ("pinned", "pageable", "device")]
        self.targets = [Block(device, c, noise(8, 1)) for c in ("device", "device", "pinned")]
        host, numa, card = (rt.aclrtMemLocation(0, kind) for kind in (0, 4, 1))
        self.attrs = [rt.aclrtMemcpyBatchAttr(card, host), rt.aclrtMemcpyBatchAttr(numa, card)]
        self.starts, self.sizes = [0, 2], [8] * 3

    def run(self, name):
        dsts, srcs = ([block.pointer for block in side] for side in (self.targets, self.sources))
        arguments = [dsts, self.sizes, srcs, self.sizes, 3, self.attrs, self.starts, 2]
        return getattr(rt, f"aclrtMemcpyBatch{name}")(*arguments, *[None] * ("Async" in name))

    def copied(self):
        return [np.array_equal(block.read(), noise(8)) for block in self.targets]


@pytest.mark.parametrize("name", ["", "V2", "Async", "AsyncV2"])
def test_a_batch(device, name):
    batch = Batch(device)
    assert batch.run(name) == (0 if "V2" in name else (NONE_FAILED, 0))
    assert batch.copied() == [True] * 3


@pytest.mark.mistake
@pytest.mark.parametrize(("name", "first"), [("", False), ("Async", True)])
@pytest.mark.parametrize("fault", [{"starts": [0, 1]}, {"sizes": [8, 100, 8]}], ids=str)
def test_only_an_asynchronous_batch_copies_before_a_bad_entry(device, name, first, fault):
    batch = Batch(device)
    vars(batch).update(fault)
    assert batch.run(name) == (1, 107000)
    assert batch.copied() == [first, False, False]


@pytest.mark.mistake
def test_the_failed_index_when_no_entry_is_to_blame(device):
    batch = Batch(device)
    batch.starts = [1, 2]
    assert batch.run("") == (NONE_FAILED, 107000)
    index, sizes = ctypes.c_size_t(5), np.ones(1, np.uint64)
    arguments = [None, None, None, sizes, 1, None, None, 1, ctypes.byref(index)]
    assert (raw.aclrtMemcpyBatch(*arguments), index.value) == (100000, 5)


@pytest.mark.mistake
def test_only_a_synchronous_batch_is_limited_to_4096(device):
    count, batch = 4097, Batch(device)
    dsts, srcs = [batch.targets[0].pointer] * count, [batch.sources[0].pointer] * count
    arguments = [dsts, [8] * count, srcs, [8] * count, count, batch.attrs, [0], 1]
    assert rt.aclrtMemcpyBatchV2(*arguments) == 107000
    ok(rt.aclrtMemcpyBatchAsyncV2(*arguments, None))
