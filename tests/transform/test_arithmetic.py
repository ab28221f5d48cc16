"""Widening, the three roundings and narrowing, on every instruction set."""

import functools
import itertools

import ml_dtypes
import numpy as np
import pytest
from transform import model
from transform.calls import convert, run
from transform.model import Layout

INF, NAN = float("inf"), float("nan")
DTYPES = {
    "F16": np.float16,
    "BF16": ml_dtypes.bfloat16,
    "E4M3": ml_dtypes.float8_e4m3fn,
    "E5M2": ml_dtypes.float8_e5m2,
    "FP4": ml_dtypes.float4_e2m1fn,
}


def bits(*values):
    return np.float32(values).view(np.uint32)


def from_bits(code):
    return np.uint32(code).view(np.float32)


def all_codes(type):
    return np.arange(1 << model.BITS[type]).astype(model.code_dtype(type))


@functools.cache
def boundaries(type):
    """Each value and midpoint of a format and of bfloat16, and the floats beside them."""
    ladders = map(model.magnitudes, (type, "BF16"))
    points = [part for ladder in ladders for part in (ladder, (ladder[:-1] + ladder[1:]) / 2)]
    with np.errstate(over="ignore"):
        centres = np.concatenate(points).astype(np.float32).view(np.uint32)
    near = np.add.outer(centres, (-1, 0, 1)).astype(np.uint32).reshape(-1)
    return np.concatenate([near, near ^ np.uint32(1 << 31)])


def assert_codes(type, got, want):
    np.testing.assert_array_equal(model.one_nan(type, got), model.one_nan(type, want))


@pytest.mark.parametrize("type", DTYPES)
def test_the_model_agrees_with_ml_dtypes(type):
    wide = all_codes(type).view(DTYPES[type]).astype(np.float32)
    assert_codes("F32", model.widen(type, all_codes(type)).view(np.uint32), wide.view(np.uint32))
    values = boundaries(type).view(np.float32)
    values = values[np.abs(values) <= wide[np.isfinite(wide)].max()]
    once = values.astype(ml_dtypes.bfloat16).astype(np.float32) if type == "FP4" else values
    want = once.astype(DTYPES[type]).view(model.code_dtype(type))
    np.testing.assert_array_equal(model.narrow(type, values), want)


@pytest.mark.parametrize("source", [*DTYPES, "I8"])
def test_every_code_converts_to_every_type(each_isa, source):
    codes = np.resize(all_codes(source), max(1 << model.BITS[source], 256))
    targets = {type for family in model.FAMILIES if source in family for type in family}
    for target in sorted(targets):
        for alpha in (1, -3):
            with np.errstate(all="ignore"):
                want = model.narrow(target, alpha * model.widen(source, codes))
            assert_codes(target, convert(each_isa, source, target, codes, alpha), want)


@pytest.mark.parametrize("alpha", [0.0, -0.0, 0.3, -700.0, 1e-40, -INF, NAN])
def test_every_small_code_under_an_awkward_scale(each_isa, alpha):
    for source, target in [*itertools.product(("E4M3", "E5M2"), repeat=2), ("FP4", "FP4")]:
        codes = np.repeat(all_codes(source), 2)  # an FP4 code in each half of a byte
        with np.errstate(all="ignore"):
            want = model.narrow(target, np.float32(alpha) * model.widen(source, codes))
        assert_codes(target, convert(each_isa, source, target, codes, alpha), want)


@pytest.mark.parametrize("type", DTYPES)
def test_every_rounding_boundary(each_isa, type):
    codes = boundaries(type)
    want = model.narrow(type, codes.view(np.float32))
    assert_codes(type, convert(each_isa, "F32", type, codes), want)


WORKED_CODES = {
    "F16": [
        *[(0.1, 0x2E66), (1 + 2**-11, 0x3C00), (1 + 3 * 2**-11, 0x3C02), (2**-25, 0)],
        *[(3 * 2**-25, 2), (-(2**-26), 0x8000), (65519, 0x7BFF), (65520, 0x7C00)],
    ],
    "BF16": [
        *[(from_bits(0x40490FDB), 0x4049), (1 + 2**-8, 0x3F80), (1 + 3 * 2**-8, 0x3F82)],
        *[(from_bits(0x7F7FFFFF), 0x7F80), (from_bits(0x3E89CCD5), 0x3E8A), (128.5, 0x4300)],
    ],
    "E4M3": [
        *[(0.3, 0x2A), (17, 0x58), (19, 0x5A), (2**-10, 0), (3 * 2**-10, 2), (-0.0, 0x80)],
        *[(448, 0x7E), (464, 0x7E), (465, 0x7E), (1000, 0x7E), (-1000, 0xFE), (-INF, 0xFE)],
        *[(1.31640625, 0x3B), (4.25, 0x48), (NAN, 0x7F), (-NAN, 0x7F)],
    ],
    "E5M2": [(4.5, 0x44), (5.5, 0x46), (3 * 2**-17, 2), (60000, 0x7B), (61440, 0x7C)],
    "FP4": [
        *[(0.25, 0), (0.75, 2), (1.25, 2), (1.75, 4), (2.5, 4), (3.5, 6), (5, 6), (0.2505, 0)],
        *[(1.749, 4), (5.01, 6), (5.02, 7), (-0.1, 8), (-100, 15), (INF, 7), (NAN, 0), (-NAN, 0)],
    ],
}


@pytest.mark.parametrize("type", WORKED_CODES)
def test_worked_conversions(each_isa, type):
    values, codes = zip(*WORKED_CODES[type], strict=True)
    assert tuple(convert(each_isa, "F32", type, bits(*values))) == codes


@pytest.mark.parametrize("type", ["F16", "BF16", "E4M3", "E5M2"])
def test_no_payload_turns_a_nan_into_a_number(each_isa, type):
    nans = np.uint32([0x7F800001, 0xFF800001, 0x7FFFFFFF, 0xFFFFFFFF, 0x7F808000])
    assert np.isnan(model.widen(type, convert(each_isa, "F32", type, nans))).all()


@pytest.mark.parametrize(
    ("alpha", "a", "beta", "b", "type", "want"),
    [
        pytest.param(1 + 2**-12, 1 + 2**-12, -1, 1, "F32", 2**-11, id="no fused multiply-add"),
        pytest.param(-1, 1, 1 + 2**-12, 1 + 2**-12, "F32", 2**-11, id="nor with B"),
        pytest.param(2, 3, 0, NAN, "F32", 6, id="zero beta ignores B"),
        pytest.param(2, -0.0, -0.0, NAN, "F32", -0.0, id="so does minus zero, and adds nothing"),
        pytest.param(2, 3, None, NAN, "F32", 6, id="so does NULL"),
        pytest.param(0, 0, 2**-149, 3, "F32", 3 * 2**-149, id="a subnormal beta is not zero"),
        pytest.param(1, 1, NAN, 1, "F32", NAN, id="nor is NaN"),
        pytest.param(0, INF, 1, 5, "F32", NAN, id="zero alpha is no shortcut"),
        pytest.param(1, 4, 1, 6, "FP4", 6, id="FP4 saturates"),
        pytest.param(3, 50, -2, -4, "I8", 127, id="I8 clamps"),
        pytest.param(2, 2**30, 0, 0, "I32", -(2**31), id="I32 wraps"),
        pytest.param(2, 2**30, 0, 0, "I8", -128, id="before the clamp"),
        pytest.param(1, 0, -(2**31), 1, "I32", -(2**31), id="the least integer is not minus zero"),
    ],
)
def test_worked_arithmetic(each_isa, alpha, a, beta, b, type, want):
    source, dtype = ("I32", np.int32) if type in model.INTEGERS else ("F32", np.float32)
    layout, c = Layout(source, "COL", 40, 1), Layout(type, "COL", 40, 1)
    a, b = (np.full(40, value, dtype).view(np.uint8) for value in (a, b))
    got = run(each_isa, c, np.zeros(c.size, np.uint8), (alpha, layout, a), (beta, layout, b))
    assert_codes(type, c.read(got), model.narrow(type, np.full((40, 1), want, dtype)))


def test_a_bf16_scale_is_a_whole_float(device):
    one, alpha = np.uint8([2]), np.float32([1 + 2**-20])
    assert convert(device, "FP4", "F32", one, alpha, scale_type="BF16") == bits(1 + 2**-20)
    real_bfloat16 = np.uint16([0x3F80, 0])
    assert convert(device, "FP4", "F32", one, real_bfloat16, scale_type="BF16") == 0x3F80
