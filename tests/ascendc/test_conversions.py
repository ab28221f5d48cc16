"""Cast in every mode, and the scalar behaviour of half and bfloat16_t, against NumPy."""

import numpy as np
import pytest
from support.ascendc import DTYPES, Kernels, assert_same, repeat_indices, untouched

KERNELS = Kernels()
MODES = ("NONE", "RINT", "FLOOR", "CEIL", "ROUND", "TRUNC", "ODD")
R, NONE = MODES[1:6], MODES[:1]
PAIRS = {
    ("float", "half"): MODES,
    **{("float", to): R for to in ("bfloat16_t", "int16_t", "int32_t", "int64_t", "float")},
    ("half", "float"): NONE,
    **{("half", to): R for to in ("int16_t", "int32_t")},
    **{("half", to): R + NONE for to in ("int8_t", "uint8_t")},
    ("bfloat16_t", "float"): NONE,
    ("bfloat16_t", "int32_t"): R,
    ("int8_t", "half"): NONE,
    ("uint8_t", "half"): NONE,
    ("int16_t", "half"): R + NONE,
    ("int16_t", "float"): NONE,
    ("int32_t", "float"): R + NONE,
    ("int32_t", "int16_t"): NONE,
    ("int32_t", "int64_t"): NONE,
    ("int64_t", "float"): R,
    ("int64_t", "int32_t"): NONE,
}
CASTS = {
    (source, to): KERNELS(f"Cast(dst<{to}>(), a<{source}>(), RoundMode(p[0]), p[1]);")
    for source, to in (*PAIRS, ("half", "int4b_t"), ("int4b_t", "half"))
}


def samples(dtype):
    """Bit patterns, halves, powers of two, and ties for each narrower significand."""
    rng = np.random.default_rng(0)
    patterns = rng.integers(0, 256, 600 * dtype.itemsize, np.uint8).view(dtype)
    ties = [(2**bits + np.arange(1, 8)) * scale for bits in (8, 11, 24) for scale in (1, 2**-25)]
    ends = [0, 65504, 65519, 65520, 2**-25, 3 * 2**-25, 3.4e38, np.inf, np.nan]
    numbers = np.concatenate([np.arange(0, 40, 0.25), 2.0 ** np.arange(65), *ties, ends])
    with np.errstate(all="ignore"):
        return np.concatenate([patterns, numbers.astype(dtype), (-numbers).astype(dtype)])


def exactly(array):
    return (array if array.dtype.kind in "iu" else array.astype(np.float32)).astype(np.longdouble)


def to_whole(x, mode):
    if mode == "ROUND":
        return np.copysign(np.floor(np.abs(x) + 0.5), x)
    return {"FLOOR": np.floor, "CEIL": np.ceil, "TRUNC": np.trunc}.get(mode, np.rint)(x)


def to_float(source, dtype, mode):
    nearest, x = source.astype(dtype), exactly(source)
    below = np.where(exactly(nearest) > x, np.nextafter(nearest, dtype.type(-np.inf)), nearest)
    above = np.where(exactly(nearest) < x, np.nextafter(nearest, dtype.type(np.inf)), nearest)
    is_tie = x - exactly(below) == exactly(above) - x
    return {
        "FLOOR": below,
        "CEIL": above,
        "TRUNC": np.where(x < 0, above, below),
        "ROUND": np.where(is_tie, np.where(x < 0, below, above), nearest),
        "ODD": np.where(below.view(f"u{dtype.itemsize}") & 1, below, above),
    }.get(mode, nearest)


def expect(source, dtype, mode):
    with np.errstate(all="ignore"):
        whole = to_whole(exactly(source), mode)
        if dtype.kind in "iu":
            limits = np.array([np.iinfo(dtype).min, np.iinfo(dtype).max]).astype(np.longdouble)
            return np.clip(np.nan_to_num(whole), *limits).astype(dtype)
        return whole.astype(dtype) if dtype == source.dtype else to_float(source, dtype, mode)


@pytest.mark.parametrize(("source", "to"), PAIRS)
def test_cast(device, source, to):
    x = samples(DTYPES[source])
    for mode in PAIRS[source, to]:
        result = CASTS[source, to](device, MODES.index(mode), x.size, a=x).dst(DTYPES[to])
        expected = untouched(result.size, result.dtype)
        expected[: x.size] = expect(x, result.dtype, mode)
        assert_same(result, expected)


def test_int4_packs_two_to_a_byte(device):
    x = np.array([-9, -8, -1.5, 0, 0.5, 2.5, 7, 100], np.float16)
    packed = CASTS["half", "int4b_t"](device, MODES.index("CEIL"), 7, a=x).dst(np.uint8)
    assert packed[:5].tolist() == [0x88, 0x0F, 0x31, 0x57, 0x5A]
    unpacked = CASTS["int4b_t", "half"](device, 0, 8, a=packed[:4]).dst(np.float16)
    assert unpacked[:8].tolist() == [-8, -8, -1, 0, 1, 3, 7, 5]


widen = KERNELS("Cast(dst<int32_t>(), a<half>(), RoundMode::CAST_CEIL, 64, 3, {1, 1, 9, 4});")


def test_the_wider_type_fixes_the_elements_of_a_repeat(device):
    x = np.arange(0.25, 192, dtype=np.float16)
    result = widen(device, a=x).dst(np.int32)
    expected = untouched(result.size, np.int32)
    expected[repeat_indices(np.int32, np.arange(64), 3, 1, 9).ravel()] = np.ceil(x)
    assert_same(result, expected)


def each(source, to, formula):
    """A kernel that replaces each x in gm, in steps of 8 bytes, by the formula."""
    return KERNELS(f"""
        for (int64_t i = 0; i < p[0]; i++) {{
            const auto *x = ({source} *)(gm + 8 * i);
            const {to} result = {formula};
            memcpy(gm + 8 * i, &result, sizeof result);
        }}
    """)


def apply(kernel, device, dtype, *columns):
    rows = np.zeros((columns[0].size, 8 // columns[0].itemsize), columns[0].dtype)
    rows[:, : len(columns)] = np.stack(columns, axis=1)
    return kernel(device, len(rows), gm=rows).gm.view(dtype)[:, 0].copy()


SHORT = ("half", "bfloat16_t")
WIDEN = {t: each(t, "float", "x[0]") for t in SHORT}
NARROW = {t: each("float", t, "x[0]") for t in SHORT}
FORMULA = {t: each(t, t, "-(x[0] * x[1] + x[0]) / x[1] - x[0]") for t in SHORT}
from_double = each("double", "half", "x[0]")
from_integer = each("int64_t", "bfloat16_t", "x[0]")


@pytest.mark.parametrize("name", SHORT)
def test_every_value_widens_and_every_boundary_rounds(device, name):
    every = np.arange(65536, dtype=np.uint16).view(DTYPES[name])
    with np.errstate(all="ignore"):
        wide = every.astype(np.float32)
        assert_same(apply(WIDEN[name], device, np.float32, every), wide)
        middle = (wide[:-1].astype(np.float64) / 2 + wide[1:] / 2).astype(np.float32)
        x = np.concatenate(
            [wide, middle, np.nextafter(middle, 0), np.nextafter(middle, 2 * middle)]
        )
        assert_same(apply(NARROW[name], device, every.dtype, x), x.astype(every.dtype))


@pytest.mark.parametrize("name", SHORT)
def test_scalar_arithmetic_rounds_at_each_step(device, name):
    x, y = np.random.default_rng(1).normal(0, 9, (2, 1000)).astype(DTYPES[name])
    assert_same(apply(FORMULA[name], device, x.dtype, x, y), -(x * y + x) / y - x)


def test_wide_values_are_rounded_only_once(device):
    x = np.array([1 + 2**-11 + 2**-40, 1 + 2**-11, -(2**-25) - 2**-70, 1e300, 1e-300])
    assert apply(from_double, device, np.float16, x).tolist() == [
        1 + 2**-10,
        1,
        -(2**-24),
        np.inf,
        0,
    ]
    n = np.array([2**62 + 2**54 + 1, 2**62 + 2**54])
    result = apply(from_integer, device, DTYPES["bfloat16_t"], n)
    assert result.astype(np.float64).tolist() == [2**62 + 2**55, 2**62]
