"""Results against NumPy models: bit for bit where the arithmetic is fixed, else in binary64."""

import base64
import itertools
import json
from pathlib import Path

import numpy as np
import pytest
from blas.routines import (
    ALPHA,
    BF16,
    C64,
    COMPLEX_ALPHA,
    COSINE,
    F16,
    F32,
    PARAM,
    SINE,
    VECTOR_ROUTINES,
    assert_same_bits,
    random,
    slots,
    storage,
)
from scipy.linalg import blas as scipy_blas
from support.device import available_isas, ok

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")

INF, NAN = np.inf, np.nan
f32 = np.float32


def times(alpha, x):
    """Four rounded products and two rounded sums."""
    p, q, product = f32(alpha.real), f32(alpha.imag), np.empty_like(x)
    product.real, product.imag = p * x.real - q * x.imag, q * x.real + p * x.imag
    return product


def rotated(x, y):
    return f32(COSINE) * x + f32(SINE) * y, f32(COSINE) * y - f32(SINE) * x


MAPS = {
    **dict.fromkeys(["Sscal", "Scalex"], lambda x, y: (f32(ALPHA) * x, y)),
    "Csscal": lambda x, y: ((f32(ALPHA) * x.view(F32)).view(C64), y),
    "Cscal": lambda x, y: (times(COMPLEX_ALPHA, x), y),
    **dict.fromkeys(["Saxpy", "AxpyEx"], lambda x, y: (x, f32(ALPHA) * x + y)),
    "Caxpy": lambda x, y: (x, times(COMPLEX_ALPHA, x) + y),
    **dict.fromkeys(["Scopy", "Scopy_legacy", "Ccopy"], lambda x, y: (x, x)),
    **dict.fromkeys(["Sswap", "Cswap"], lambda x, y: (y, x)),
    **dict.fromkeys(["Srot", "RotEx", "Csrot"], rotated),
    "Srotm": lambda x, y: (PARAM[1] * x + PARAM[3] * y, PARAM[2] * x + PARAM[4] * y),
}
REDUCTIONS = {
    **dict.fromkeys(["Sdot", "DotEx", "Cdotu"], np.dot),
    "Cdotc": np.vdot,
    "Sasum": lambda x, y: abs(x).sum(),
    **dict.fromkeys(["Snrm2", "Snrm2Ex", "Scnrm2"], lambda x, y: np.linalg.norm(x)),
    **dict.fromkeys(["Isamax", "Iamax"], lambda x, y: abs(x).argmax() + 1),
    "Isamin": lambda x, y: abs(x).argmin() + 1,
}

SIZES = [1, 2, 3, 4, 7, 8, 9, 15, 16, 17, 31, 32, 33, 63, 64, 65, 127, 164, 4096, 4097]


def increments(name):
    if name in ("Sswap", "Cdotu", "Cdotc", "Scnrm2", "Csrot"):
        return []
    if name in ("Sscal", "Scalex", "Sasum", "Snrm2", "Isamax", "Isamin"):
        return [(2, 1), (19, 1)]
    return [(2, 1), (1, 3), (2, 2), (-1, -1), (-1, 1), (1, -1), (-3, 2), (-2, -3)]


def cases(table):
    return [(name, dtype) for name in table for dtype in VECTOR_ROUTINES[name].dtypes]


def shapes(name):
    yield from ((n, 1, 1) for n in SIZES)
    yield from ((n, *pair) for n in (1, 2, 70) for pair in increments(name))


def check_map(blas, name, x, y, n, incx, incy):
    got_x, got_y, _ = blas.run(name, x, y, n=n, incx=incx, incy=incy)
    at_x, at_y, wide = slots(n, incx), slots(n, incy), C64 if x.dtype == C64 else F32
    x, y = x.copy(), y.copy()
    x[at_x], y[at_y] = MAPS[name](x[at_x].astype(wide), y[at_y].astype(wide))
    assert_same_bits(got_x, x)
    assert_same_bits(got_y, y)


def check_reduction(blas, name, x, y, n, incx, incy):
    got_x, got_y, got = blas.run(name, x, y, n=n, incx=incx, incy=incy)
    assert (got_x.tobytes(), got_y.tobytes()) == (x.tobytes(), y.tobytes())
    wide = np.complex128 if x.dtype == C64 else np.float64
    x, y = x[slots(n, incx)].astype(wide), y[slots(n, incy)].astype(wide)
    want = REDUCTIONS[name](x, y)
    if name.startswith("I"):
        assert got == want
    else:
        noise = 2e-6 * np.linalg.norm(x * y) if "dot" in name.lower() else 0
        rounding = {F16: 2**-11, BF16: 2**-8}.get(got.dtype, 2**-21)
        assert abs(wide(got) - want) <= rounding * abs(want) + noise, (n, incx, incy)
    return got


def vectors(dtype, n, incx, incy):
    """With one more element than a routine may touch."""
    return random(storage(n, incx) + 1, dtype, 2 * n), random(
        storage(n, incy) + 1, dtype, 2 * n + 1
    )


def test_every_vector_routine_has_a_model():
    assert MAPS.keys() | REDUCTIONS.keys() == VECTOR_ROUTINES.keys()


@pytest.mark.parametrize(("name", "dtype"), cases(MAPS), ids=str)
def test_elementwise_routines(blas, name, dtype):
    for isa in available_isas():
        blas.restart(ISA=isa)
        for shape in shapes(name):
            check_map(blas, name, *vectors(dtype, *shape), *shape)


def test_the_rotation_pipeline_can_end_anywhere(blas_each_isa):
    for n in range(1, 260, 3):
        check_map(blas_each_isa, "Srot", *vectors(F32, n, 1, 1), n, 1, 1)


@pytest.mark.parametrize(("name", "dtype"), cases(REDUCTIONS), ids=str)
def test_reductions_with_the_same_bits_on_each_instruction_set(blas, name, dtype):
    results = set()
    for isa in available_isas():
        blas.restart(ISA=isa)
        got = [check_reduction(blas, name, *vectors(dtype, *each), *each) for each in shapes(name)]
        results.add(np.array(got).tobytes())
    assert len(results) == 1


@pytest.mark.parametrize(("name", "dtype"), cases(VECTOR_ROUTINES), ids=str)
def test_large_vectors_have_the_same_bits_on_any_threads(blas, name, dtype):
    isas, n = available_isas(), 2_000_000 // dtype.itemsize + 13
    check = check_map if name in MAPS else check_reduction
    for shape in [(n, 1, 1), *((n // 2, *pair) for pair in increments(name)[-1:] if pair[0] < 0)]:
        x, y = vectors(dtype, *shape)
        check(blas, name, x, y, *shape)
        results = set()
        for isa, threads in [(isas[-1], 1), *zip(isas, itertools.count(2))]:
            blas.restart(ISA=isa, THREADS=threads)
            got = blas.run(name, x, y, n=shape[0], incx=shape[1], incy=shape[2])
            results.add(b"".join(each.tobytes() for each in got))
        assert len(results) == 1


@pytest.mark.parametrize("threads", [1, 2, 3, 20])
def test_consecutive_calls_each_take_every_element_once(blas, threads):
    """They go through memory in opposite directions."""
    blas.restart(THREADS=threads)
    x = np.arange(400_003, dtype=F32) % 7
    for _ in range(2):
        assert np.array_equal(blas.run("Sscal", x, alpha=2.0)[0], 2 * x)
    for _ in range(2):
        assert blas.run("Sasum", x)[2] == x.sum(dtype=float)


@pytest.mark.parametrize(("name", "size", "offset"), [("Scopy", 4, 0), ("Ccopy", 8, 13)])
def test_a_copy_too_large_for_the_cache(blas_each_isa, name, size, offset):
    device, n = blas_each_isa.device, (16 << 20) // size + 3
    data, edge = np.arange(n * size // 4, dtype=np.uint32).view(np.uint8), np.full(64, 7, np.uint8)
    want = np.concatenate([edge[:offset], data, edge])
    y = device.upload(np.full_like(want, 7))
    ok(blas_each_isa.call(name, n=n, x=device.upload(data), y=y + offset))
    device.synchronize()
    assert np.array_equal(device.download(y, want.size, np.uint8), want)


SPECIAL = [0.0, -0.0, 1.0, -2.5, INF, -INF, NAN, 1e-40, -6e-8, 3e38, 65504.0]


@pytest.mark.parametrize(("name", "dtype"), cases(MAPS), ids=str)
def test_special_values_pass_through_the_plain_arithmetic(blas, name, dtype):
    x, y = (np.array(each, F32) for each in zip(*itertools.product(SPECIAL, repeat=2), strict=True))
    if dtype == C64:
        x, y = np.stack([x, y], 1).view(C64).ravel(), np.stack([y, x[::-1]], 1).view(C64).ravel()
    for isa in available_isas():
        blas.restart(ISA=isa)
        check_map(blas, name, x.astype(dtype), y.astype(dtype), x.size, 1, 1)


@pytest.mark.parametrize("name", ["Scopy", "Sswap", "Ccopy", "Cswap"])
def test_copies_and_swaps_keep_nan_payloads(blas_each_isa, name):
    x = (0x7F800001 + np.arange(74, dtype=np.uint32)).view(VECTOR_ROUTINES[name].dtypes[0])
    assert blas_each_isa.run(name, x, np.zeros_like(x))[1].tobytes() == x.tobytes()


@pytest.mark.parametrize(
    ("name", "scalars"),
    [
        ("Sscal", {"alpha": 0}),
        ("Scalex", {"alpha": 0}),
        ("Saxpy", {"alpha": 0}),
        ("AxpyEx", {"alpha": 0}),
        ("Srot", {"c": 1, "s": 0}),
        ("RotEx", {"c": 1, "s": 0}),
    ],
)
def test_no_scalar_is_a_shortcut(blas, name, scalars):
    x, y, _ = blas.run(name, np.full(70, INF, F32), **scalars)
    assert np.isnan(y if "xpy" in name else x).all()


@pytest.mark.parametrize(
    ("alpha", "x", "want"),
    [
        ((2, 3), (4, -5), (23, 2)),
        ((1 + 2**-12, 1), (1 + 2**-12, 1), (2**-11, 2 + 2**-11)),
        ((1e30, 1e30), (1e30, 1e30), (NAN, INF)),
        ((0, 0), (-1, 2), (-0.0, 0)),
        ((0, 0), (INF, 1), (NAN, NAN)),
        ((1, 0), (INF, 1), (INF, NAN)),
        ((1, 0), (-0.0, -1), (0, -1)),
        ((0, 1), (NAN, 0), (NAN, NAN)),
        ((0, 1), (INF, 0), (NAN, INF)),
        ((0, 1), (0, INF), (-INF, NAN)),
        ((0.5, 0), (2**-148, 2**-126), (2**-149, 2**-127)),
    ],
)
def test_cscal_worked_examples(blas_each_isa, alpha, x, want):
    x, want = (np.array(pair * 43, F32).view(C64) for pair in (x, want))
    assert_same_bits(blas_each_isa.run("Cscal", x, alpha=complex(*alpha))[0], want)


def test_cscal_by_zero_keeps_gaps_and_nan(blas):
    x = np.array([1 + 2j, 3 + 4j, complex(NAN, 1), 5 + 6j, 7 + 8j], C64)
    want = np.array([0, 3 + 4j, complex(NAN, NAN), 5 + 6j, 0], C64)
    assert_same_bits(blas.run("Cscal", x, n=3, alpha=0, incx=2)[0], want)


@pytest.mark.parametrize("line", range(6))
def test_cscal_agrees_with_cublas(blas, line):
    """The results were recorded from cublasCscal on an NVIDIA H100, which may fuse."""
    case = json.loads(Path(__file__).with_name("cublas_cscal.jsonl").read_text().splitlines()[line])
    x, want = (np.frombuffer(base64.b64decode(case[key]), C64) for key in ("x", "result"))
    got = blas.run("Cscal", x, n=case["n"], incx=case["incx"], alpha=complex(*case["alpha"]))[0]
    np.testing.assert_allclose(got, want, rtol=0, atol=1e-5)


@pytest.mark.parametrize(("incx", "incy"), [(1, -1), (-2, 3), (-3, -2)])
def test_increments_mean_what_they_do_in_scipy(blas, incx, incy):
    x, y = vectors(F32, 37, incx, incy)
    shape = {"n": 37, "incx": incx, "incy": incy}
    for got, want in [
        (blas.run("Saxpy", x, y, **shape)[1], scipy_blas.saxpy(x, y.copy(), a=ALPHA, **shape)),
        (blas.run("Scopy", x, y, **shape)[1], scipy_blas.scopy(x, y.copy(), **shape)),
        (blas.run("Sdot", x, y, **shape)[2], scipy_blas.sdot(x, y, **shape)),
        (blas.run("Srot", x, y, **shape)[0], scipy_blas.srot(x, y, COSINE, SINE, **shape)[0]),
        (blas.run("Srotm", x, y, **shape)[1], scipy_blas.srotm(x, y, PARAM, **shape)[1]),
    ]:
        np.testing.assert_allclose(got, want, rtol=1e-5, atol=1e-5)


@pytest.mark.parametrize(
    "name", ["Csscal", "Caxpy", "Scopy_legacy", "Ccopy", "Cswap", "Iamax", "Csrot", "Scnrm2"]
)
def test_increments_that_are_taken_as_one(blas, name):
    x, y = vectors(VECTOR_ROUTINES[name].dtypes[0], 20, 1, 1)
    for increment in (0, 2, -1) if name in ("Csrot", "Scnrm2") else (0,):
        got = blas.run(name, x, y, incx=increment, incy=increment)
        assert all(map(np.array_equal, got, blas.run(name, x, y)))


@pytest.mark.parametrize(("incx", "incy"), [(0, 1), (-2, 0), (0, 0)])
def test_srot_with_a_zero_increment_rotates_one_slot_again_and_again(blas_each_isa, incx, incy):
    x, y = vectors(F32, 50, incx, incy)
    got_x, got_y, _ = blas_each_isa.run("Srot", x, y, n=50, incx=incx, incy=incy)
    for i, j in zip(slots(50, incx), slots(50, incy), strict=True):
        x[i], y[j] = rotated(x[i], y[j])
    assert_same_bits(got_x, x)
    assert_same_bits(got_y, y)


@pytest.mark.parametrize(
    ("x_at", "y_at", "incx", "incy"),
    [
        (0, 0, 1, 1),
        (0, 1, 1, 1),
        (3, 0, 1, 1),
        (0, 1, -1, -1),
        (0, 0, 1, -1),
        (0, 1, 2, 2),
        (0, 2, 2, 2),
    ],
)
def test_overlapping_vectors_are_taken_in_order(blas_each_isa, x_at, y_at, incx, incy):
    device, data = blas_each_isa.device, random(210, F32)
    base = device.upload(data)
    places = {"x": base + 4 * x_at, "y": base + 4 * y_at}
    ok(blas_each_isa.call("AxpyEx", n=100, incx=incx, incy=incy, **places))
    device.synchronize()
    for i, j in zip(x_at + slots(100, incx), y_at + slots(100, incy), strict=True):
        data[j] += f32(ALPHA) * data[i]
    assert_same_bits(device.download(base, 210, F32), data)


def test_rotating_a_vector_with_itself_leaves_the_new_x(blas_each_isa):
    """The reference BLAS stores y first, and x last."""
    blas, x = blas_each_isa, random(300, F32)
    both = blas.device.upload(x)
    ok(blas.call("Srot", n=x.size, x=both, y=both))
    blas.device.synchronize()
    assert_same_bits(blas.device.download(both, x.size, F32), MAPS["Srot"](x, x)[0])


@pytest.mark.parametrize("name", ["Cscal", "Srot", "Sdot", "Snrm2", "Isamax"])
def test_no_alignment_is_needed(blas_each_isa, name):
    blas, x = blas_each_isa, random(99, VECTOR_ROUTINES[name].dtypes[0])
    odd = blas.device.upload(np.frombuffer(b"\0" + x.tobytes(), np.uint8)) + 1
    want, got = blas.run(name, x), blas.run(name, x, x=odd)
    assert_same_bits(blas.device.download(odd, 99, x.dtype), want[0])
    assert got[2] == want[2]


@pytest.mark.parametrize(
    ("name", "n", "value"),
    [("Sasum", 128, 1.1), ("Sasum", 10**6, 0.1), ("Snrm2", 16384, 1.1), ("Sdot", 10**6, 0.7)],
)
def test_long_sums_of_equal_values_do_not_drift(blas, name, n, value):
    x = np.full(n, value, F32)
    want = REDUCTIONS[name](x.astype(float), x.astype(float))
    assert blas.run(name, x)[2] == pytest.approx(want, rel=3e-6 if n > 128 else 1e-7)


@pytest.mark.parametrize(
    ("name", "x", "want"),
    [
        ("Sasum", [3e38, -3e38], INF),
        ("Sasum", [1, NAN, -INF], NAN),
        ("Sdot", [INF, 1], INF),
        *((name, [3 * 2.0**100, 4 * 2.0**100], 5 * 2.0**100) for name in ("Snrm2", "Snrm2Ex")),
        *((name, [3 * 2.0**-140, 4 * 2.0**-140], 5 * 2.0**-140) for name in ("Snrm2", "Snrm2Ex")),
        ("Snrm2", [3e38, 3e38], INF),
        ("Snrm2", [1, NAN], NAN),
        ("Snrm2Ex", [0, -0.0], 0),
        ("Snrm2Ex", [1, -INF], INF),
    ],
)
def test_sums_at_the_ends_of_the_range(blas_each_isa, name, x, want):
    assert_same_bits(blas_each_isa.run(name, np.array(x + [0] * 70, F32))[2], f32(want))


@pytest.mark.parametrize(("dtype", "big"), [(F16, 2048), (BF16, 256)], ids=str)
@pytest.mark.parametrize("sign", [1, -1])
def test_dotex_narrows_ties_away_from_zero(blas, dtype, big, sign):
    for small, step in [(1, 2), (0.75, 0), (0, 0)]:
        x = np.array([sign * big, sign * small], dtype)
        assert blas.run("DotEx", x, np.ones(2, dtype))[2] == sign * (big + step)
    assert blas.run("DotEx", np.array([sign * INF], dtype), np.ones(1, dtype))[2] == sign * INF


@pytest.mark.parametrize(
    ("fill", "marks", "largest", "smallest"),
    [
        (0, {}, 1, 1),
        (INF, {}, 1, 1),
        (NAN, {}, 1, 1),
        (2, {5: -3, 6: 3, 40_000: 3, 7: 1, 40_001: -1}, 6, 8),
        (2, {69_999: -3, 69_998: 1}, 70_000, 69_999),
        (2, {0: NAN, 4095: NAN, 4096: 3, 4097: NAN, 4104: 1}, 4097, 4105),
        (NAN, {50_000: 0}, 50_001, 50_001),
        (NAN, {50_000: -INF}, 50_001, 50_001),
    ],
)
def test_searches_take_the_first_and_pass_over_nan(blas_each_isa, fill, marks, largest, smallest):
    x = np.full(70_000, fill, F32)
    x[list(marks)] = list(marks.values())
    assert blas_each_isa.run("Isamax", x)[2] == blas_each_isa.run("Iamax", x)[2] == largest
    assert blas_each_isa.run("Isamin", x)[2] == smallest
    assert blas_each_isa.run("Isamax", x.repeat(2), n=x.size, incx=2)[2] == largest


@pytest.mark.parametrize(("name", "want"), [("Scnrm2", 0), ("Iamax", 1)])
def test_empty_blocking_reductions(blas, name, want):
    assert blas.run(name, np.ones(1, F32), n=0, x=None)[2] == want
