"""Every element-wise call against NumPy, in its count form and its repeat form."""

import numpy as np
import pytest
from support.ascendc import DTYPES, Kernels, assert_same, repeat_indices, untouched

KERNELS = Kernels()
FLOATS = ("half", "float")
NUMBERS = (*FLOATS, "int16_t", "int32_t")
BITS = ("int16_t", "uint16_t")
SHIFTED = (*BITS, "int32_t", "uint32_t")


def relu(a):
    return np.where(a <= 0, a.dtype.type(0), a)


def through_double(function):
    return lambda a: function(a.astype(np.float64)).astype(a.dtype)


TWO, SCALAR, ONE = "a<{0}>(), b<{0}>()", "a<{0}>(), c<{0}>()(0)", "a<{0}>()"
CALLS = {
    "Add": (TWO, NUMBERS, np.add),
    "Sub": (TWO, NUMBERS, np.subtract),
    "Mul": (TWO, NUMBERS, np.multiply),
    "Max": (TWO, NUMBERS, np.maximum),
    "Min": (TWO, NUMBERS, np.minimum),
    "Div": (TWO, FLOATS, np.divide),
    "AddRelu": (TWO, (*FLOATS, "int16_t"), lambda a, b: relu(a + b)),
    "And": (TWO, BITS, np.bitwise_and),
    "Or": (TWO, BITS, np.bitwise_or),
    "Adds": (SCALAR, NUMBERS, np.add),
    "Muls": (SCALAR, NUMBERS, np.multiply),
    "Maxs": (SCALAR, NUMBERS, np.maximum),
    "Mins": (SCALAR, NUMBERS, np.minimum),
    "LeakyRelu": (SCALAR, FLOATS, lambda a, s: np.where(a < 0, a * s, a)),
    "ShiftLeft": (SCALAR, SHIFTED, np.left_shift),
    "ShiftRight": (SCALAR, SHIFTED, np.right_shift),
    "Abs": (ONE, FLOATS, np.abs),
    "Exp": (ONE, FLOATS, through_double(np.exp)),
    "Ln": (ONE, FLOATS, through_double(np.log)),
    "Sqrt": (ONE, FLOATS, np.sqrt),
    "Rsqrt": (ONE, FLOATS, through_double(lambda a: 1 / np.sqrt(a))),
    "Reciprocal": (ONE, FLOATS, np.reciprocal),
    "Relu": (ONE, (*FLOATS, "int32_t"), relu),
    "Not": (ONE, BITS, np.invert),
}
WITHIN_ONE_ULP = ("Exp", "Ln", "Rsqrt")
# (block, repeat) for dst and each source.
STRIDES = ((2, 17), (1, 8), (0, 1))
PARAMS = {TWO: "{2, 1, 0, 17, 8, 1}", SCALAR: "{2, 1, 17, 8}", ONE: "{2, 1, 17, 8}"}


def call(name, type_name, ending):
    operands = CALLS[name][0].format(type_name)
    return KERNELS(f"{name}(dst<{type_name}>(), {operands}, {ending});")


COUNT_FORMS = {(name, t): call(name, t, "p[0]") for name in CALLS for t in CALLS[name][1]}
REPEAT_FORMS = {
    (name, types[-1]): call(name, types[-1], f"p[0], p[1], {PARAMS[operands]}")
    for name, (operands, types, _) in CALLS.items()
}


def values(seed, dtype, count=2000):
    """Ordinary numbers, mixed with arbitrary bit patterns and the ends of the range."""
    rng = np.random.default_rng(seed)
    patterns = rng.integers(0, 256, count * dtype.itemsize, np.uint8).view(dtype)
    if dtype.kind == "f":
        ordinary, ends = rng.normal(0, 4, count), [np.inf, -np.inf, np.nan, np.finfo(dtype).max]
    else:
        ordinary, ends = rng.integers(0, 99, count), [np.iinfo(dtype).min, np.iinfo(dtype).max]
    result = np.where(rng.random(count) < 0.5, patterns, ordinary.astype(dtype))
    result[rng.choice(100, len(ends), replace=False)] = ends
    return result


def expect(name, a, b, scalar):
    operands, _, oracle = CALLS[name]
    with np.errstate(all="ignore"):
        return oracle(*{TWO: (a, b), SCALAR: (a, scalar), ONE: (a,)}[operands])


def assert_right(name, actual, expected):
    if name in WITHIN_ONE_ULP:
        as_integers = [array.view(f"i{array.itemsize}") for array in (actual, expected)]
        actual = np.where(np.abs(np.subtract(*as_integers, dtype=np.int64)) <= 1, expected, actual)
    assert_same(actual, expected)


@pytest.mark.parametrize(("name", "type_name"), COUNT_FORMS)
def test_count_form(device, name, type_name):
    dtype = DTYPES[type_name]
    a, b = values(1, dtype), values(2, dtype)
    scalars = (0, 5, 15, 16, 32) if "Shift" in name else (-3.3, 0.1, 7, 30000, 2)
    for count, number in zip((1999, 1, 64, 131, 0), scalars, strict=True):
        scalar = np.array([number]).astype(dtype)
        result = COUNT_FORMS[name, type_name](device, count, a=a, b=b, c=scalar).dst(dtype)
        expected = untouched(result.size, dtype)
        expected[:count] = expect(name, a, b, scalar)[:count]
        assert_right(name, result, expected)


def test_halves_are_converted_alike_on_every_instruction_set(each_isa):
    a, b = values(7, DTYPES["half"]), values(8, DTYPES["half"])
    result = COUNT_FORMS["Mul", "half"](each_isa, 1999, a=a, b=b).dst(a.dtype)
    assert_same(result[:1999], expect("Mul", a, b, None)[:1999])


@pytest.mark.parametrize(("name", "type_name"), REPEAT_FORMS)
def test_repeat_form(device, name, type_name):
    dtype = DTYPES[type_name]
    a, b, scalar = values(3, dtype), values(4, dtype), np.array([3], dtype)
    for mask, repeats in ((256 // dtype.itemsize, 5), (19, 3), (0, 2), (7, 0)):
        to, first, second = (repeat_indices(dtype, np.arange(mask), repeats, *s) for s in STRIDES)
        result = REPEAT_FORMS[name, type_name](device, mask, repeats, a=a, b=b, c=scalar).dst(dtype)
        expected = untouched(result.size, dtype)
        expected[to] = expect(name, a[first], b[second], scalar)
        assert_right(name, result, expected)


add_masked = KERNELS("""
    uint64_t mask[2] = {uint64_t(p[0]), uint64_t(p[1])};
    Add<half>(dst<half>(), a<half>(), b<half>(), mask, 2, BinaryRepeatParams());
""")


def test_a_mask_array_has_one_bit_for_each_element(device):
    a = np.arange(256, dtype=np.float16)
    result = add_masked(device, 1 << 63 | 0b101, 1 << 63 | 1, a=a, b=a).dst(a.dtype)
    expected = untouched(result.size, a.dtype)
    chosen = [0, 2, 63, 64, 127, 128, 130, 191, 192, 255]
    expected[chosen] = 2 * a[chosen]
    assert_same(result, expected)


in_place = KERNELS("Mul(dst<float>(), dst<float>(), dst<float>(), 100);")


def test_dst_may_be_a_source(device):
    x = np.arange(100, dtype=np.float32)
    assert_same(in_place(device, dst=x).dst(x.dtype)[:100], x * x)


AXPY = {
    (t, u): KERNELS(f"""
        if (p[0]) Axpy(dst<{t}>(), a<{u}>(), 1.5, p[0]);
        else Axpy(dst<{t}>(), a<{u}>(), 1.5, 64, 2, {{1, 1, 2 * sizeof({t}), 2 * sizeof({u})}});
    """)
    for t, u in (("half", "half"), ("float", "float"), ("float", "half"))
}


@pytest.mark.parametrize("count", [777, 0], ids=["count", "repeat"])
@pytest.mark.parametrize(("dst_type", "src_type"), AXPY)
def test_axpy(device, dst_type, src_type, count):
    y, x = values(5, DTYPES[dst_type]), values(6, DTYPES[src_type])
    result = AXPY[dst_type, src_type](device, count, dst=y, a=x).dst(y.dtype)
    with np.errstate(all="ignore"):
        y[: count or 128] = (y + np.float32(1.5) * x.astype(np.float32))[: count or 128]
    assert_same(result[: y.size], y)


FILLS = {
    (name, t): KERNELS(f"""
        if (p[0]) {name}(dst<{t}>(), c<{t}>()(0), p[0]);
        else {name}(dst<{t}>(), c<{t}>()(0), 20, 3, 2, 16);
    """)
    for name, types in (("Duplicate", ("bfloat16_t", "uint32_t")), ("CreateVecIndex", NUMBERS))
    for t in types
}


@pytest.mark.parametrize("count", [3001, 0], ids=["count", "repeat"])
@pytest.mark.parametrize(("name", "type_name"), FILLS)
def test_duplicate_and_create_index(device, name, type_name, count):
    dtype = DTYPES[type_name]
    result = FILLS[name, type_name](device, count, c=np.array([12], dtype)).dst(dtype)
    to = np.arange(count) if count else repeat_indices(dtype, np.arange(20), 3, 2, 16)
    number = to if count else repeat_indices(dtype, np.arange(20), 3, 1, 8)
    expected = untouched(result.size, dtype)
    expected[to] = 12 + (number if name == "CreateVecIndex" else 0)
    assert_same(result, expected)
