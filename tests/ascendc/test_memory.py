"""Tensors, copies, and the sharing out of the Unified Buffer."""

import numpy as np
import pytest
from support.ascendc import DTYPES, Kernels, assert_same, untouched

KERNELS = Kernels("""
    #include <initializer_list>
    void out(GM_ADDR gm, std::initializer_list<int64_t> numbers)
    {
        memcpy(gm, numbers.begin(), 8 * numbers.size());
    }
""")
RAMP = np.arange(1, 2001, dtype=np.int16)

DIRECTIONS = {
    "in": "dst<int16_t>(), global<int16_t>(gm)[1]",
    "out": "global<int16_t>(gm)[1], a<int16_t>()",
    "within": "dst<int16_t>(), a<int16_t>()",
}
COPY = {way: KERNELS(f"DataCopy({operands}, p[0]);") for way, operands in DIRECTIONS.items()}
STRIDED = {way: KERNELS(f"DataCopy({pair}, {{3, 2, 1, 4}});") for way, pair in DIRECTIONS.items()}


def copied(kernel, way, device, *numbers):
    """The first 1000 elements of the destination, after a copy from RAMP."""
    gm = np.append(np.int16(0), RAMP if way == "in" else untouched(1000, np.int16))
    outcome = kernel[way](device, *numbers, gm=gm, a=RAMP)
    return outcome.gm[1:] if way == "out" else outcome.dst(np.int16)[:1000]


@pytest.mark.parametrize("way", DIRECTIONS)
@pytest.mark.parametrize(("count", "moved"), [(0, 0), (15, 0), (16, 16), (31, 16), (800, 800)])
def test_data_copy_drops_a_ragged_tail(device, way, count, moved):
    expected = untouched(1000, np.int16)
    expected[:moved] = RAMP[:moved]
    assert_same(copied(COPY, way, device, count), expected)


@pytest.mark.parametrize("way", DIRECTIONS)
def test_gaps_count_data_blocks(device, way):
    expected = untouched(1000, np.int16)
    for run in range(3):
        expected[96 * run :][:32] = RAMP[48 * run :][:32]
    assert_same(copied(STRIDED, way, device), expected)


pad_out = KERNELS("DataCopyPad(global<int16_t>(gm + 1), a<int16_t>(), {3, 38, 1, 6, 0});")
pad_in = KERNELS("""
    if (p[3]) SetPadValue<int16_t>(p[3]);
    DataCopyExtParams params;
    params.blockCount = 2;
    params.blockLen = 10 * sizeof(int16_t);
    params.srcStride = 4;
    params.dstStride = 1;
    DataCopyPad(dst<int16_t>(), global<int16_t>(gm), params,
                DataCopyPadExtParams<int16_t>(p[0], p[1], p[2], -7));
""")


def test_padded_copy_out_writes_exact_bytes_anywhere(device):
    expected = untouched(200, np.uint8)
    for run in range(3):
        expected[1 + 44 * run :][:38] = RAMP.view(np.uint8)[96 * run :][:38]
    assert_same(pad_out(device, gm=untouched(200, np.uint8), a=RAMP).gm, expected)


@pytest.mark.parametrize(
    ("is_pad", "left", "right", "set_value", "fill"),
    [
        (True, 2, 1, 0, -7),
        (True, 0, 16, 5, -7),
        (False, 7, 0, 5, 5),
        (False, 1, 1, 0, 0x5A5A),
        (True, 0, 0, 0, None),
        (False, 0, 0, 0, None),
    ],
)
def test_padded_copy_in(device, is_pad, left, right, set_value, fill):
    result = pad_in(device, is_pad, left, right, set_value, gm=RAMP).dst(np.int16)
    expected = untouched(result.size, np.int16)
    length = -(-(left + 10 + right) // 16) * 16
    for run in range(2):
        source, to = RAMP[12 * run :][:10], expected[(length + 16) * run :][:length]
        to[:] = source[0] if fill is None else fill
        to[left:][:10] = source
    assert_same(result, expected)


COMBINE = {"Add": np.add, "Max": np.maximum, "Min": np.minimum}
ATOMIC = {
    (how, t): KERNELS(f"""
        for (int i = 0; i < 64; i++) dst<{t}>().SetValue(i, (block_idx + i) % 3 - 1);
        SetAtomic{how}<{t}>();
        for (int round = 0; round < p[0]; round++) DataCopy(global<{t}>(gm), dst<{t}>(), 64);
        DisableDmaAtomic();
        if (block_idx == 0) DataCopy(global<{t}>(gm)[64], dst<{t}>(), 32);
    """)
    for how in COMBINE
    for t in ("int8_t", "int16_t", "int32_t", "half", "bfloat16_t", "float")
}


@pytest.mark.parametrize(("how", "name"), ATOMIC)
def test_atomic_copies_combine_with_what_is_there(device, how, name):
    rounds = 200 if "int" in name else 4  # floats must stay exact in any order
    start = np.arange(96) % 5 - 2
    added = (np.arange(31)[:, None] + np.arange(64)) % 3 - 1
    combined = COMBINE[how].reduce(np.vstack([start[:64], np.repeat(added, rounds, axis=0)]))
    result = ATOMIC[how, name](device, rounds, blocks=31, gm=start.astype(DTYPES[name])).gm
    assert_same(result, np.append(combined, added[0, :32]).astype(DTYPES[name]))


# Each body reports numbers through `out`.
FACTS = {
    "global tensor": (
        """
        GlobalTensor<int32_t> t, unsized = global<int32_t>(gm);
        t.SetGlobalBuffer((__gm__ int32_t *)gm + 100, 50);
        const GlobalTensor<int32_t> view = t[10];
        view.SetValue(1, 7);
        view(2) = 8;
        out(gm, {unsized.GetValue(111), t(12), int64_t(view.GetSize()), int64_t(unsized.GetSize()),
                 view.GetPhyAddr() - unsized.GetPhyAddr(), t.GetPhyAddr(3) - t.GetPhyAddr()});
        """,
        [7, 8, 40, 0, 110, 3],
    ),
    "local tensor": (
        """
        LocalTensor<half> t(TPosition::VECIN, 64, 32), copy;
        copy = t[16];
        copy.SetValue(1, 1.0);
        ((__ubuf__ half *)t.GetPhyAddr(18))[0] = 3;
        const uint32_t size = copy.GetSize();
        copy.SetSize(6);
        out(gm, {t.ReinterpretCast<uint16_t>().GetValue(17), int(copy(2)), size,
                 copy.ReinterpretCast<float>().GetSize(), dst<uint16_t>()(49)});
        """,
        [0x3C00, 3, 16, 3, 0x3C00],
    ),
    "buffers are rounded up to 32 bytes": (
        """
        TPipe pipe;
        TQue<QuePosition::VECIN, 1> queue;
        TBuf<> buffer;
        pipe.InitBuffer(queue, 2, 33);
        pipe.InitBuffer(buffer, 100);
        const auto first = queue.AllocTensor<half>(), second = queue.AllocTensor<half>();
        const auto at = [&](auto t) { return int64_t(t.GetPhyAddr() - first.GetPhyAddr()); };
        const auto whole = buffer.Get<float>();
        out(gm, {first.GetSize(), at(second), at(whole), whole.GetSize(),
                 buffer.Get<float>(5).GetSize(), at(buffer.GetWithOffset<float>(4, 32))});
        """,
        [32, 64, 128, 32, 5, 160],
    ),
    "a queue is first in, first out": (
        """
        TPipe pipe;
        TQue<TPosition::VECOUT, 2> queue;
        pipe.InitBuffer(queue, 3, 32);
        int64_t order = 0, accepted = 0;
        for (int round = 0; round < 5; round++) {
            for (int i = 1; i <= 2; i++) {
                auto tensor = queue.AllocTensor<int32_t>();
                tensor.SetValue(0, i);
                accepted += queue.EnQue(tensor);
            }
            while (queue.HasTensorInQue()) {
                auto tensor = queue.DeQue<int32_t>();
                order = 10 * order + tensor.GetValue(0);
                queue.FreeTensor(tensor);
            }
        }
        out(gm, {order, accepted});
        """,
        [1212121212, 10],
    ),
    "depth and buffers are independent": (
        """
        TPipe pipe;
        TQue<TPosition::VECIN, 1> queue;
        pipe.InitBuffer(queue, 2, 32);
        auto first = queue.AllocTensor<float>(), second = queue.AllocTensor<float>();
        const bool vacant = queue.VacantInQue(), idle = queue.HasIdleBuffer();
        const bool one = queue.EnQue<float>(first), two = queue.EnQue(second);
        queue.FreeTensor(second);
        out(gm, {vacant, idle, one, two, queue.VacantInQue(), queue.GetTensorCountInQue(),
                 queue.HasIdleBuffer()});
        """,
        [1, 0, 1, 0, 0, 1, 1],
    ),
    "a pipe can be reset, destroyed and followed": (
        """
        TBuf<TPosition::VECCALC> all;
        TPipe first;
        first.InitBuffer(all, 196608);
        first.Reset();
        GetTPipePtr()->InitBuffer(all, 196608);
        first.Destroy();
        const bool none = GetTPipePtr() == nullptr;
        TPipe second;
        second.InitBuffer(all, 196608);
        out(gm, {none, GetTPipePtr() == &second, all.Get<uint8_t>().GetSize()});
        """,
        [1, 1, 196608],
    ),
    "only Alloc reserves an event": (
        """
        TPipe pipe;
        const auto fetched = static_cast<event_t>(GetTPipePtr()->FetchEventID(HardEvent::V_S));
        const TEventID first = pipe.AllocEventID<HardEvent::V_S>();
        const TEventID second = pipe.AllocEventID<HardEvent::V_S>();
        SetFlag<HardEvent::V_S>(second);
        WaitFlag<HardEvent::V_S>(second);
        pipe.ReleaseEventID<HardEvent::V_S>(second);
        out(gm, {fetched, first, second, pipe.FetchEventID<HardEvent::V_S>(),
                 pipe.FetchEventID<HardEvent::S_V>()});
        """,
        [0, 0, 1, 1, 0],
    ),
    "the allocator does not round": (
        """
        LocalMemAllocator<> allocator;
        const auto first = allocator.Alloc<half, 5>();
        const auto second = allocator.Alloc<TPosition::VECIN, float>(3);
        allocator.Alloc<TPosition::VECOUT, int8_t, 7>();
        allocator.Alloc<int4b_t>(8);
        out(gm, {first.GetSize(), int64_t(second.GetPhyAddr() - first.GetPhyAddr()),
                 allocator.GetCurAddr()});
        """,
        [5, 10, 33],
    ),
    "a new pipe ends the atomic mode": (
        """
        SetAtomicAdd<int32_t>();
        TPipe pipe;
        Duplicate(dst<int32_t>(), 1, 8);
        for (int i = 0; i < 2; i++) DataCopy(global<int32_t>(gm), dst<int32_t>(), 8);
        """,
        [2**32 + 1],
    ),
}
FACT_KERNELS = {name: KERNELS(body) for name, (body, _) in FACTS.items()}


@pytest.mark.parametrize("name", FACTS)
def test_fact(device, name):
    expected = FACTS[name][1]
    assert FACT_KERNELS[name](device).gm.view(np.int64)[: len(expected)].tolist() == expected
