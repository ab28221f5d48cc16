"""Reductions, Compare, Select, Gather and Brcb against NumPy."""

import functools
import operator

import numpy as np
import pytest
from support.ascendc import DTYPES, Kernels, assert_same, repeat_indices, untouched

KERNELS = Kernels()
FLOATS = ("half", "float")
floats = pytest.mark.parametrize("name", FLOATS)


def for_types(body, types=FLOATS):
    return {name: KERNELS(f"using T = {name};\n{body}") for name in types}


def normal(seed, name, count=3000):
    return np.random.default_rng(seed).normal(0, 3, count).astype(DTYPES[name])


def tree_sum(x):
    while x.size > 1:
        x = np.append(x[:-1:2] + x[1::2], x[x.size // 2 * 2 :])
    return x[0]


SUM = for_types("""
    ReduceSum(dst<T>()[1], a<T>(), b<T>(), p[0]);
    dst<T>().SetValue(2, GetReduceRepeatSumSpr<T>());
""")
SUM_REPEATS = for_types("ReduceSum(dst<T>(), a<T>(), dst<T>(), p[0], p[1], p[2]);")


@floats
@pytest.mark.parametrize("count", [1, 63, 64, 129, 3000])
def test_sum_adds_trees_in_order(device, name, count):
    x = normal(0, name)
    lanes = 256 // x.itemsize
    partial = [tree_sum(x[:count][i : i + lanes]) for i in range(0, count, lanes)]
    expected = untouched(4, x.dtype)
    expected[1:3] = functools.reduce(operator.add, partial)
    assert_same(SUM[name](device, count, a=x).dst(x.dtype)[:4], expected)


@floats
@pytest.mark.parametrize(("mask", "repeats", "stride"), [(64, 21, 8), (37, 7, 9), (5, 1, 0)])
def test_sum_of_repeats_is_a_tree_of_trees(device, name, mask, repeats, stride):
    x = normal(1, name)
    rows = x[repeat_indices(x.dtype, np.arange(mask), repeats, 1, stride)]
    result = SUM_REPEATS[name](device, mask, repeats, stride, a=x).dst(x.dtype)
    assert result[0] == tree_sum(np.array([tree_sum(row) for row in rows]))


EXTREMES = {
    call: for_types(f"""
        {call}(dst<T>(), a<T>(), b<T>(), p[0], true);
        {call}(dst<T>()[2], a<T>(), b<T>(), p[0]);
        {call}(dst<T>()[4], a<T>(), b<T>(), 50, 9, 8, true);
    """)
    for call in ("ReduceMax", "ReduceMin")
}


@floats
@pytest.mark.parametrize("nan_at", [[], [130, 140]])
@pytest.mark.parametrize(("call", "find"), [("ReduceMax", np.argmax), ("ReduceMin", np.argmin)])
def test_extremes_give_the_first_index_as_bits(device, name, call, find, nan_at):
    x = np.clip(normal(2, name), -6, 6)
    x[nan_at] = np.nan
    masked = repeat_indices(x.dtype, np.arange(50), 9, 1, 8).ravel()
    first, second = find(x[:2999]), masked[find(x[masked])]
    expected = untouched(7, x.dtype)
    expected[[0, 2, 4]] = x[[first, first, second]]
    expected.view(f"u{x.itemsize}")[[1, 5]] = first, second
    assert_same(EXTREMES[call][name](device, 2999, a=x).dst(x.dtype)[:7], expected)


RELATIONS = (operator.lt, operator.gt, operator.eq, operator.le, operator.ge, operator.ne)
COMPARE = for_types(
    """
    const auto mode = CMPMODE(p[0]);
    const auto bits = dst<uint8_t>();
    Compare(bits, a<T>(), b<T>(), mode, p[1]);
    Compare(bits[64], a<T>(), b<T>(), mode, 256 / sizeof(T), sizeof(T), {1, 1, 1, 8, 8, 8});
    Compares(bits[128], a<T>(), 1, mode, p[1]);
    CompareScalar(dst<int8_t>()[192], a<T>(), T(1), mode, p[1]);
    CompareScalar(bits[256], a<T>(), T(1), mode, 256 / sizeof(T), sizeof(T), {1, 1, 8, 8});
    """,
    (*FLOATS, "int32_t"),
)


@pytest.mark.parametrize("name", COMPARE)
@pytest.mark.parametrize("count", [256, 300], ids=["whole repeats", "remainder skipped"])
def test_compare(device, name, count):
    x, y = normal(3, "int32_t").astype(DTYPES[name]), normal(4, "int32_t").astype(DTYPES[name])
    if name in FLOATS:
        x[7] = np.nan
    for relation in RELATIONS if name in FLOATS else [operator.eq]:
        result = COMPARE[name](device, RELATIONS.index(relation), count, a=x, b=y).dst(np.uint8)
        expected = untouched(320, np.uint8).reshape(5, 64)
        expected[:2, :32] = np.packbits(relation(x, y)[:256], bitorder="little")
        expected[2:, :32] = np.packbits(relation(x, 1)[:256], bitorder="little")
        assert_same(result[:320], expected.ravel())


SELECT = for_types("""
    const auto tensors = SELMODE::VSEL_TENSOR_TENSOR_MODE;
    const auto scalar = SELMODE::VSEL_TENSOR_SCALAR_MODE;
    Select(dst<T>(), c<uint8_t>(), a<T>(), b<T>(), tensors, 300);
    Select(dst<T>()[512], c<uint64_t>(), a<T>(), b<T>(), SELMODE::VSEL_CMPMASK_SPR, 300);
    Select(dst<T>()[1024], c<uint16_t>(), a<T>(), T(9), scalar, 300);
    Select(dst<T>()[1536], c<uint8_t>(), a<T>(), b<T>(), tensors, 256 / sizeof(T), sizeof(T), {});
    Select(dst<T>()[2048], c<uint8_t>(), a<T>(), T(9), scalar, 256 / sizeof(T), sizeof(T), {});
""")


@floats
def test_select(device, name):
    x, y, chosen = normal(5, name, 300), normal(6, name, 300), normal(7, "float", 300) > 0
    expected = untouched(5 * 512, x.dtype).reshape(5, 512)
    expected[0, :300] = np.where(chosen, x, y)
    expected[1, :300] = np.where(np.resize(chosen[: 256 // x.itemsize], 300), x, y)
    expected[2, :300] = np.where(chosen, x, 9)
    expected[3:, :256] = expected[[0, 2], :256]
    result = SELECT[name](device, a=x, b=y, c=np.packbits(chosen, bitorder="little")).dst(x.dtype)
    assert_same(result[: expected.size], expected.ravel())


MOVED = ("uint16_t", "float")
GATHER = for_types(
    """
    Gather(dst<T>(), a<T>(), b<uint32_t>(), 3 * sizeof(T), 500);
    Gather(dst<T>()[512], a<T>(), b<uint32_t>(), 0, 40, 2, 10);
    """,
    MOVED,
)
BRCB = for_types("Brcb(dst<T>(), a<T>(), 3, {uint16_t(p[0]), uint16_t(p[1])});", MOVED)


@pytest.mark.parametrize("name", MOVED)
def test_gather_takes_byte_offsets(device, name):
    x = np.arange(100, 1100).astype(DTYPES[name])
    index = np.random.default_rng(8).integers(0, 990, 500, np.uint32)
    result = GATHER[name](device, a=x, b=index * x.itemsize).dst(x.dtype)
    expected = untouched(result.size, x.dtype)
    expected[:500] = x[index + 3]
    to, source = (repeat_indices(x.dtype, np.arange(40), 2, 1, stride) for stride in (10, 8))
    expected[512 + to] = x[index[source]]
    assert_same(result, expected)


@pytest.mark.parametrize("name", MOVED)
@pytest.mark.parametrize(("block_stride", "repeat_stride"), [(1, 8), (3, 1), (2, 20)])
def test_brcb_fills_a_data_block_with_each_element(device, name, block_stride, repeat_stride):
    x = np.arange(24).astype(DTYPES[name])
    result = BRCB[name](device, block_stride, repeat_stride, a=x).dst(x.dtype)
    expected = untouched(result.size, x.dtype)
    for r, j in np.ndindex(3, 8):
        expected.reshape(-1, 32 // x.itemsize)[r * repeat_stride + j * block_stride] = x[8 * r + j]
    assert_same(result, expected)
