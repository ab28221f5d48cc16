"""What hardware faults or hangs on gives 507035. What it lets pass is left to the checker."""

import ascendrt as rt
import numpy as np
import pytest
from support import findings
from support.ascendc import Kernels

pytestmark = pytest.mark.mistake

KERNELS = Kernels("""
    #define WITH_QUEUE \\
        TPipe pipe; TQue<TPosition::VECIN, 1> q; pipe.InitBuffer(q, 1, 64); \\
        [[maybe_unused]] auto t = q.AllocTensor<float>();
    __attribute__((noinline)) int descend(int n)
    {
        volatile char frame[999] = {};
        return n ? descend(n + 1) + frame[0] : 0;
    }
    #define F dst<float>()
    #define G global<float>(gm)
""")
FAULT = rt.ACL_ERROR_RT_VECTOR_CORE_EXCEPTION

VIOLATIONS = {
    'asm("trap");': 'it executed asm("trap")',
    '__asm__ volatile("trap\\n" ::: "memory");': 'it executed asm("trap")',
    "Trap();": "it executed Trap()",
    "assert(p[0] == 1);": "assert(p[0] == 1) failed at source.cpp:",
    "*(volatile int *)(p[0] + 8) = 1;": "0x8",
    "gm[0] = descend(1);": "it touched the bad address",
    "abort();": "it aborted",
    'printf("%d %d", 1);': "more conversions than arguments",
    'printf("%n", gm);': "%n is not a conversion",
    # The Unified Buffer.
    "TPipe pipe; TBuf<> x; pipe.InitBuffer(x, 196609);": "196640 bytes on top of 0 do not fit",
    "TPipe pipe; TQue<TPosition::VECIN, 2> q; pipe.InitBuffer(q, 2, 1U << 31);": "do not fit",
    "LocalMemAllocator<> m; m.Alloc<float>(49152); m.Alloc<half>(1);": "2 bytes on top of 196608",
    "Duplicate(F, 0, 49153);": "Duplicate: dst reaches byte 196612 of the Unified Buffer",
    "F.SetValue(49152, 0);": "SetValue: the LocalTensor reaches byte 196612",
    "Abs(F, F, 64, 255, {1, 1, 8, 255});": "Abs: src reaches byte 2072896",
    "Abs(F, LocalTensor<float>(), 8);": "Abs: src is a LocalTensor with no buffer",
    "LocalTensor<float>(TPosition::A1, 0, 8);": "position 1 is not VECIN, VECOUT or VECCALC",
    "TPipe pipe; TBuf<> x[65]; for (auto &b : x) pipe.InitBuffer(b, 32);": "65 buffers in all",
    "WITH_QUEUE TQue<TPosition::VECIN, 1> r; pipe.InitBuffer(r, 8, 32);": "9 queue buffers",
    "LocalMemAllocator<> m; m.Alloc<int8_t>(188417);"
    "Select(F, a<uint8_t>(), F, F, SELMODE::VSEL_CMPMASK_SPR, 8);": "need at most 188416",
    # Alignment.
    "Add(F, F, F[4], 8);": "Add: src1 is at byte 16 of the Unified Buffer, need a multiple of 32",
    "DataCopy(F[1], G, 8);": "DataCopy: dst is at byte 4",
    "DataCopy(G, F[1], 8);": "DataCopy: src is at byte 4",
    "DataCopyPad(G, F[1], {1, 4, 0, 0, 0});": "DataCopyPad: src is at byte 4",
    "DataCopy(F, global<float>(gm + 2), 8);": "need a multiple of the element's 4 bytes",
    "ReduceMax(F[1], F, F, 8);": "ReduceMax: dst is at byte 4",
    "b<uint32_t>()(0) = 2; Gather(F, a<float>(), b<uint32_t>(), 0, 1);": "offset 0 is byte 2",
    # Ranges.
    "Abs(F, F, -1);": "Abs: count is -1",
    "Abs(F, F, 65, 1, {});": "mask is 65, need at most the 64 elements",
    "DataCopy(F, F, {4096, 1, 0, 0});": "blockCount is 4096, need at most 4095",
    "DataCopyPad(G, F, {1, 6, 0, 0, 0});": "blockLen is 6, need a multiple",
    "DataCopyPad(F, G, {1, 4, 0, 0, 0}, {true, 9, 0, 0});": "leftPadding in bytes is 36",
    "DataCopyPad(dst<int64_t>(), global<int64_t>(gm), {1, 8, 0, 0, 0}, {true, 1, 0, 1});": "be 0",
    "Select(F, a<uint8_t>(), F, F, SELMODE::VSEL_TENSOR_SCALAR_MODE, 8);": "a scalar src1",
    # Global memory: gm has 1024 bytes, and 32 of padding.
    "DataCopy(G, F, 272);": "DataCopy touches 1088 bytes at offset 0 of an allocation of 1024",
    "G.GetValue(0); G.SetValue(264, 0);": "SetValue touches 4 bytes at offset 1056",
    "DataCopy(F, GlobalTensor<float>(), 8);": "which is not device memory",
    "static float host[8]; DataCopy(F, global<float>((GM_ADDR)host), 8);": "not device memory",
    # Queues and pipes.
    "WITH_QUEUE q.AllocTensor<float>();": "all 1 buffers of the queue are in use",
    "WITH_QUEUE q.DeQue<float>();": "DeQue: the queue is empty",
    "WITH_QUEUE q.FreeTensor(t); q.FreeTensor(t);": "FreeTensor: the tensor has already been freed",
    "WITH_QUEUE q.FreeTensor(t); q.EnQue(t);": "EnQue: the tensor has already been freed",
    "WITH_QUEUE q.EnQue(t); q.FreeTensor(t);": "the tensor is still in the queue",
    "WITH_QUEUE q.EnQue(F);": "the tensor did not come from this queue",
    "WITH_QUEUE pipe.Reset(); q.FreeTensor(t);": "its TPipe was reset or destroyed",
    "WITH_QUEUE pipe.Destroy(); pipe.InitBuffer(q, 1, 32);": "the TPipe has been destroyed",
    "TQue<TPosition::VECIN, 1> q; q.AllocTensor<half>();": "InitBuffer has not been called",
    "TBuf<> x; x.Get<half>();": "InitBuffer has not been called",
    "TPipe first, second;": "another one is live",
    # Flags.
    "SetFlag<HardEvent::MTE2_V>(1); WaitFlag<HardEvent::MTE2_V>(0);": "WaitFlag<MTE2_V>(0): no Set",
    "SetFlag<HardEvent::V_S>(1); WaitFlag<HardEvent::S_V>(1);": "WaitFlag<S_V>(1): no SetFlag",
    "SetFlag<HardEvent::V_V>(7); SetFlag<HardEvent::V_V>(7);": "the flag is already set",
    "SetFlag<HardEvent::V_V>(8);": "id is 8, need 0 to 7",
    "TPipe pipe; for (;;) pipe.AllocEventID<HardEvent::V_V>();": "all 8 ids of V_V are reserved",
}
FAULTY = {body: KERNELS(f"if (block_idx == 2) {{ {body} }}") for body in VIOLATIONS}
healthy = KERNELS("""
    TPipe pipe;
    TBuf<> all;
    pipe.InitBuffer(all, p[0]);
    SetFlag<HardEvent::V_V>(7);
    global<int64_t>(gm).SetValue(block_idx, 1);
""")


@pytest.mark.parametrize("body", VIOLATIONS)
def test_a_violation_names_kernel_block_and_cause(device, body):
    message = FAULTY[body](device, blocks=3, status=FAULT).message
    assert "kernel harness" in message
    assert "block 2 of 3" in message
    assert VIOLATIONS[body] in message
    assert healthy(device, 196608, blocks=8).gm.sum() == 8


def test_the_chip_sets_the_size_of_the_unified_buffer(device):
    healthy(device, 253952, status=FAULT)
    device.restart(SOC="Ascend950PR_9599")
    healthy(device, 253952)
    healthy(device, 253953, status=FAULT)


OUT_OF_BOUNDS, WARNING = ("out-of-bounds", 1), ("hardware-differs", 0)
PERMITTED = {
    "DataCopy(F, G, 9);": (WARNING, "DataCopy of 36 bytes drops the last 4"),
    "Compare(a<uint8_t>(), F, F, CMPMODE::EQ, 70);": (WARNING, "skips the last 6"),
    "Compares(a<uint8_t>(), dst<int32_t>(), 0, CMPMODE::LT, 64);": (WARNING, "with EQ only"),
    "Abs(F, F[8], 16);": (WARNING, "overlap in part"),
    "Cast(F, dst<half>(), RoundMode::CAST_NONE, 64);": (WARNING, "overlap in part"),
    "Cast(a<int32_t>(), F, RoundMode::CAST_NONE, 8);": (WARNING, "does not have this RoundMode"),
    "TPipe pipe; TQue<TPosition::VECIN, 1> q; pipe.InitBuffer(q, 2, 32);"
    "for (int i = 0; i < 2; i++) q.EnQue(q.AllocTensor<half>());": (WARNING, "nothing is queued"),
    "WITH_QUEUE Abs(t, a<float>(), 17);": (OUT_OF_BOUNDS, "Abs reaches byte 68 of dst, a tensor"),
    "WITH_QUEUE t.GetValue(16);": (OUT_OF_BOUNDS, "GetValue reaches byte 68"),
    "WITH_QUEUE DataCopy(t[8], G, 16);": (OUT_OF_BOUNDS, "byte 64 of dst, a tensor of 32 bytes"),
    "auto g = G; g.SetGlobalBuffer((float *)gm, 12); DataCopy(g[8], F, 8);": (
        OUT_OF_BOUNDS,
        "byte 32 of dst, a tensor of 16 bytes",
    ),
    "DataCopy(G, F, 264);": (OUT_OF_BOUNDS, "DataCopy"),
    "G.SetValue(256, 0);": (OUT_OF_BOUNDS, "SetValue"),
}
TOLERATED = {body: KERNELS(body) for body in PERMITTED}
exact = KERNELS("""
    WITH_QUEUE
    auto g = G;
    g.SetGlobalBuffer((float *)gm + 240, 16);
    DataCopy(t, g, 16);
    Add(t, t, t, 16);
    Cast(t.ReinterpretCast<half>(), t, RoundMode::CAST_NONE, 16);
    t(15) = g(15);
    DataCopy(g, t, 16);
""")


@pytest.mark.parametrize("body", PERMITTED)
def test_what_hardware_permits_succeeds_and_the_checker_reports_it(device, body):
    device.restart(CHECK=0)
    unchecked = TOLERATED[body](device)
    assert findings.take() == []
    device.restart(CHECK=1)
    assert np.array_equal(TOLERATED[body](device).gm, unchecked.gm)
    (finding,) = findings.take()
    kind, text = PERMITTED[body]
    assert (finding.kind, finding.isError) == kind
    assert text in finding.report
    assert finding.site.file.endswith("ascendc_harness.h")


def test_accesses_up_to_the_last_byte_are_not_reported(device):
    device.restart(CHECK=1)
    exact(device)
    assert findings.take() == []
