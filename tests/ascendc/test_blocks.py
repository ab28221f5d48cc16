"""Blocks: each runs once, and they make progress together where a kernel needs it."""

import ascendrt as rt
import numpy as np
import pytest
from support.ascendc import Kernels

KERNELS = Kernels()
FAULT = rt.ACL_ERROR_RT_VECTOR_CORE_EXCEPTION

count = KERNELS("global<int64_t>(gm)(GetBlockIdx()) += GetBlockNum() + block_num + block_idx;")


@pytest.mark.parametrize("blocks", [1, 49, 65535])
def test_each_block_runs_once(device, blocks):
    result = count(device, blocks=blocks, gm=np.zeros(blocks, np.int64)).gm
    assert np.array_equal(result, 2 * blocks + np.arange(blocks))


# Each round passes every value on to the next block, through the block's own Unified Buffer.
ROTATE = """
    const auto values = global<int32_t>(gm)[48 * 8];
    for (int round = 0; round < 5; round++) {{
        dst<int32_t>().SetValue(0, values.GetValue(block_idx));
        {0};
        values.SetValue((block_idx + 1) % block_num, dst<int32_t>().GetValue(0));
        {0};
    }}
"""
BARRIERS = {
    "hardware": KERNELS(ROTATE.format("SyncAll()")),
    "workspace": KERNELS(ROTATE.format("SyncAll(global<int32_t>(gm), a<int32_t>())")),
}


@pytest.mark.parametrize("threads", [1, 3])
@pytest.mark.parametrize("blocks", [1, 8, 48])
@pytest.mark.parametrize("barrier", BARRIERS)
def test_sync_all_holds_every_block(device, barrier, blocks, threads):
    device.restart(THREADS=threads)
    gm = np.append(np.zeros(48 * 8), np.arange(blocks)).astype(np.int32)
    result = BARRIERS[barrier](device, blocks=blocks, gm=gm).gm
    assert np.array_equal(result[48 * 8 :], np.roll(np.arange(blocks), 5))


some = KERNELS("if (block_idx < p[0]) SyncAll(global<int32_t>(gm), a<int32_t>(), p[1]);")


def test_a_barrier_among_the_first_blocks(device):
    assert some(device, 3, 3, blocks=8).message == ""


@pytest.mark.mistake
@pytest.mark.parametrize(
    ("blocks", "arriving", "used", "cause"),
    [(49, 49, 0, "only 48"), (4, 3, 0, "without coming"), (2, 2, 3, "only 2"), (1, 1, -1, "is -1")],
)
def test_a_barrier_that_would_hang_fails(device, blocks, arriving, used, cause):
    assert cause in some(device, arriving, used, blocks=blocks, status=FAULT).message


SPINS = {
    "bypass": "ReadGmByPassDCache(word + block_idx + 1)",
    "volatile": "((volatile int32_t *)word)[block_idx + 1]",
}
CHAINS = {
    name: KERNELS(f"""
        auto *word = (__gm__ int32_t *)gm;
        if (p[0] && block_idx == block_num - 1) Trap();
        int32_t next;
        while ((next = {read}) == 0) {{}}
        DataSyncBarrier<MemDsbT::DDR>();
        WriteGmByPassDCache(word + block_idx, next + 1);
    """)
    for name, read in SPINS.items()
}


@pytest.mark.parametrize("spin", SPINS)
def test_a_block_may_spin_until_a_later_one_writes(device, spin):
    device.restart(THREADS=1)
    result = CHAINS[spin](device, False, blocks=3, gm=np.array([0, 0, 0, 1], np.int32)).gm
    assert result.tolist() == [4, 3, 2, 1]


def test_a_trap_ends_the_blocks_that_spin_for_it(device):
    assert "block 2 of 3" in CHAINS["bypass"](device, True, blocks=3, status=FAULT).message


chatter = KERNELS("""
    for (int line = 0; line < 50; line++) {
        for (int i = 0; i < 4; i++) printf("%d ", block_idx);
        SyncAll();
        printf("end\\n");
    }
""")


def test_the_lines_of_blocks_do_not_mix(device, capfd):
    chatter(device, blocks=4)
    lines = sorted(capfd.readouterr().out.splitlines())
    assert lines == [f"{i} {i} {i} {i} end" for i in range(4) for _ in range(50)]
