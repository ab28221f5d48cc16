"""Allocation, the classes of pointers, and registration."""

import ascendrt as rt
import numpy as np
import pytest
from runtime.tools import (
    D2H,
    H2D,
    Gate,
    drop_context,
    is_held,
    launch,
    message,
    pinned,
    shared_words,
    zeroed,
)
from support.device import ok

HOST, DEVICE, UNREGISTERED, MANAGED = range(4)
OUT_OF_MEMORY = 207001

# How to allocate, and the bytes beyond the size rounded up to 32 that come with it.
ALLOCATORS = {
    "plain": (lambda size: rt.aclrtMalloc(size, 0), 32),
    "1 GiB pages": (lambda size: rt.aclrtMalloc(size, rt.ACL_MEM_MALLOC_HUGE1G_ONLY), 0),
    "1 GiB peer pages": (lambda size: rt.aclrtMalloc(size, rt.ACL_MEM_MALLOC_HUGE1G_ONLY_P2P), 0),
    "aligned": (lambda size: rt.aclrtMallocAlign32(size, 0), 0),
    "cached": (lambda size: rt.aclrtMallocCached(size, 0), 32),
    "configured": (lambda size: rt.aclrtMallocWithCfg(size, 0, None), 0),
    "pinned": (rt.aclrtMallocHost, 0),
}


def location(pointer):
    where = ok(rt.aclrtPointerGetAttributes(pointer)).location
    return where.type, where.id


def free_bytes():
    return ok(rt.aclrtGetMemInfo(rt.ACL_HBM_MEM))[0]


@pytest.mark.mistake
@pytest.mark.parametrize("soc", ["Ascend910B1", "Ascend950PR_9599"])
@pytest.mark.parametrize("name", ALLOCATORS)
def test_alignment_and_padding(device, soc, name):
    device.restart(SOC=soc)
    allocate, extra = ALLOCATORS[name]
    for size in (1, 32, 33, 480, 512, 4096, 2**21 + 1):
        pointer = ok(allocate(size))
        padded = -(-size // 32) * 32 + extra * (soc == "Ascend910B1")
        assert pointer % (64 if name == "pinned" else 512) == 0
        ok(rt.aclrtMemset(pointer, 2**40, 1, padded))
        assert rt.aclrtMemset(pointer, 2**40, 2, padded + 1) == 107000
        assert (device.download(pointer, padded, np.uint8) == 1).all()


def test_live_allocations_never_overlap(device):
    rng, live = np.random.default_rng(0), {}
    for step in range(1500):
        size = int(2 ** rng.uniform(0, 22 if step % 20 == 0 else 14))
        pointer = device.malloc(size)
        ok(rt.aclrtMemset(pointer, size, step, size))
        live[pointer] = size, step % 256
        if len(live) > 100:
            pointer = list(live)[rng.integers(100)]
            size, value = live.pop(pointer)
            assert (device.download(pointer, size, np.uint8) == value).all()
            ok(rt.aclrtFree(pointer))


def test_each_device_has_its_capacity(device):
    device.restart(MEMORY="16M")
    assert rt.aclrtGetMemInfo(rt.ACL_HBM_MEM) == (16 << 20, 16 << 20, 0)
    for _ in range(20):
        pointer = device.malloc(10 << 20)
        assert free_bytes() == pytest.approx(6 << 20, abs=512)
        assert rt.aclrtMalloc(10 << 20, 0)[-1] == OUT_OF_MEMORY
        ok(rt.aclrtFree(pointer))
    assert "ASCENDRT_MEMORY" in message()
    device.malloc(10 << 20)
    ok(rt.aclrtMallocHost(10 << 20))
    ok(rt.aclrtResetDevice(0))
    for device_id in (0, 1):
        ok(rt.aclrtSetDevice(device_id))
        assert free_bytes() == 16 << 20
        device.malloc(10 << 20)


def test_the_default_capacity_is_what_the_machine_can_back(device):
    free, total = ok(rt.aclrtGetMemInfo(rt.ACL_HBM_MEM))
    assert 0 < free <= total <= 64 << 30
    assert rt.aclrtMalloc(total + 1, 0)[-1] == OUT_OF_MEMORY
    assert rt.aclrtGetMemInfo(rt.ACL_DDR_MEM) == (0, 0, 0)


def test_pointer_classes(device):
    ok(rt.aclrtSetDevice(1))
    pointer, host, pageable = zeroed(), pinned([0] * 64)[0], np.zeros(64, np.uint8)
    managed = shared_words(16)[0]
    drop_context()
    for offset in (0, 63):
        assert location(pointer + offset) == (DEVICE, 1)
        assert location(host + offset) == (HOST, 0)
        assert location(managed + offset)[0] == MANAGED
        assert location(pageable[offset:])[0] == UNREGISTERED
    assert [rt.aclrtFree(pointer), rt.aclrtFree(managed), rt.aclrtFreeHost(host)] == [0] * 3


@pytest.mark.mistake
def test_a_double_free_does_not_take_the_next_allocation(device):
    first = zeroed()
    ok(rt.aclrtFree(first))
    second = zeroed()
    assert rt.aclrtFree(first) == 107000
    assert "freed" in message()
    assert rt.aclrtMemset(first, 64, 1, 64) == 107000
    assert not device.download(second, 64, np.uint8).any()


def test_a_registered_range_is_pinned_until_it_is_unregistered(device):
    memory, pointer = np.zeros(300, np.uint8), device.upload(np.full(100, 7, np.uint8))
    middle = memory[100:200]
    ok(rt.aclrtHostRegisterV2(middle, 100, rt.ACL_HOST_REG_PINNED))
    kinds = [location(memory[offset:])[0] for offset in (99, 100, 199, 200)]
    assert kinds == [UNREGISTERED, HOST, HOST, UNREGISTERED]
    for start, size in ((0, 101), (199, 2), (0, 300), (120, 1)):
        assert rt.aclrtHostRegisterV2(memory[start:], size, rt.ACL_HOST_REG_PINNED) == 507910
    ok(rt.aclrtHostRegisterV2(memory, 100, rt.ACL_HOST_REG_PINNED))

    gate = Gate(None)
    ok(rt.aclrtMemcpyAsync(middle, 100, pointer, 100, D2H, None))
    assert is_held(None)
    gate.open()
    device.synchronize()
    ok(rt.aclrtHostUnregister(middle))
    assert (location(middle)[0], memory.sum()) == (UNREGISTERED, 700)


@pytest.mark.parametrize("block", ["pageable", "aclrtMallocHost"])
@pytest.mark.parametrize("version", [1, 2])
def test_kernels_and_routines_reach_mapped_memory(device, block, version):
    array = np.zeros(32768, np.uint8) if block == "pageable" else pinned([0] * 32768)[1]
    if version == 1:
        alias = ok(rt.aclrtHostRegister(array, array.size, rt.ACL_HOST_REGISTER_MAPPED))
    else:
        ok(rt.aclrtHostRegisterV2(array, array.size, rt.ACL_HOST_REG_MAPPED))
        alias = ok(rt.aclrtHostGetDevicePointer(array, 0))
    assert rt.aclrtHostGetDevicePointer(array[8:], 0) == (alias + 8, 0)
    ok(launch("increment", None, alias, spans=[rt.ascendrtSpan("x", alias, 4, 3)]))
    ok(rt.aclrtReduceAsync(alias + 8, alias, 4, 10, rt.ACL_INT32, None, None))
    device.synchronize()
    assert array.view(np.uint32)[:4].tolist() == [1, 0, 1, 0]
    ok(rt.aclrtHostUnregister(array))
    assert rt.aclrtHostGetDevicePointer(array, 0)[-1] == 107000
    if block != "pageable":
        ok(rt.aclrtFreeHost(array.ctypes.data))


def test_managed_memory_serves_host_copies_and_kernels(device):
    pointer, words = shared_words()
    ok(rt.aclrtMemcpy(pointer, 16, np.arange(4, dtype=np.uint32), 16, H2D))
    words[3] = 9
    ok(launch("increment", None, pointer, 4, [rt.ascendrtSpan("x", pointer, 16, 3)]))
    device.synchronize()
    assert words.tolist() == [1, 2, 3, 10]
