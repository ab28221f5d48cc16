"""aclblasLtMatrixTransform beside OpenBLAS, NumPy and PyTorch, and a search for slow corners."""

import ctypes
import functools
import itertools
import os
import subprocess
import sys
import time
from dataclasses import dataclass, replace
from functools import partial

import ascendrt as rt
import numpy as np
from harness import (
    BEST_PEER,
    LIMIT,
    Case,
    Contender,
    Ratio,
    Traffic,
    avx2_against_avx512,
    best_times,
    download,
    malloc,
    ok,
    on_huge_pages,
    streaming_limit,
    upload,
)

# The vendor's type, its bits, and its name in NumPy, ml_dtypes and PyTorch.
TYPES = {
    "FP32": (rt.ACL_FLOAT, 32, "float32"),
    "F16": (rt.ACL_FLOAT16, 16, "float16"),
    "BF16": (rt.ACL_BF16, 16, "bfloat16"),
    "E4M3": (rt.ACL_FLOAT8_E4M3FN, 8, "float8_e4m3fn"),
    "E5M2": (rt.ACL_FLOAT8_E5M2, 8, "float8_e5m2"),
    "FP4": (rt.ACL_FLOAT4_E2M1, 4, "float4_e2m1fn"),
    "INT8": (rt.ACL_INT8, 8, "int8"),
    "INT32": (rt.ACL_INT32, 32, "int32"),
}
PLAIN = ("FP32", "F16", "BF16")
FAMILIES = ((*PLAIN, "E4M3", "E5M2"), (*PLAIN, "FP4"), ("INT8", "INT32"))
ORDERS = ("COL", "ROW", "COL32", "COL4_4R2_8C", "COL32_2R_4R4")
LARGE, ODD, SMALL = (4096, 4096), (4001, 3999), (512, 512)


def dtype(type):
    name = TYPES[type][2]
    if hasattr(np, name):
        return np.dtype(name)
    import ml_dtypes

    return np.dtype(getattr(ml_dtypes, name))


def converted(values, type):
    """FP4 is rounded through bfloat16, as on the device."""
    return (values.astype(dtype("BF16")) if type == "FP4" else values).astype(dtype(type))


def random(type, shape, scale=2.0):
    values = np.random.default_rng(0).standard_normal(1_000_003, np.float32)
    values *= np.float32(20 if "INT" in type else scale)
    return np.resize(values.astype(dtype(type)), shape)


def packed(values):
    """The bytes that the device stores: ml_dtypes gives FP4 a byte for each value."""
    codes = values.reshape(-1).view(np.uint8)
    return codes[::2] | codes[1::2] << 4 if "float4" in values.dtype.name else codes


@dataclass(frozen=True)
class Matrix:
    """A matrix with no padding; a tiled one has whole tiles."""

    type: str
    shape: tuple[int, int]
    order: str = "ROW"
    address: int = 0

    @property
    def nbytes(self):
        return self.shape[0] * self.shape[1] * TYPES[self.type][1] // 8

    def holding(self, values=None):
        address = malloc(self.nbytes) if values is None else upload(packed(values))
        return replace(self, address=address)

    def describe(self):
        rows, cols = self.shape
        stride = {"COL": rows, "ROW": cols}.get(self.order, 32 * rows)
        ld = stride // 2 if self.type == "FP4" else stride
        layout = ok(rt.aclblasLtMatrixLayoutCreate(TYPES[self.type][0], rows, cols, ld))
        order = getattr(rt, f"ACLBLASLT_ORDER_{self.order}")
        ok(rt.aclblasLtMatrixLayoutSetAttribute(layout, rt.ACLBLASLT_MATRIX_LAYOUT_ORDER, order, 4))
        return layout

    def equals(self, values):
        return np.array_equal(download(self.address, self.nbytes, np.uint8), packed(values))

    def element(self, r, c):
        rows, cols = self.shape
        block, j = c // 32 * 32 * rows, c % 32
        shuffled = 32 * (r // 32) + 8 * (r // 2 % 4) + 2 * (r // 8 % 4) + r % 2
        index = {
            "COL": c * rows + r,
            "ROW": r * cols + c,
            "COL32": block + 32 * r + j,
            "COL4_4R2_8C": block + 64 * (r // 2) + 8 * (j // 4) + 4 * (r % 2) + j % 4,
            "COL32_2R_4R4": block + 32 * shuffled + j,
        }[self.order]
        value = download(self.address + index * TYPES[self.type][1] // 8, 1, dtype(self.type))
        if self.type == "FP4":
            value = (value.view(np.uint8) >> 4 * (index % 2) & 15).view(value.dtype)
        return value.astype(np.float32)


@functools.cache
def library():
    command = [sys.executable, "-m", "ascendrt", "home"]
    home = subprocess.run(command, check=True, capture_output=True).stdout.rstrip(b"\n")
    return ctypes.CDLL(os.fsdecode(home + b"/lib64/libascendrt.so"))


def transform(a, c, *, transposed=False, alpha=1, b=None, from_python=False):
    """A function that computes C = alpha * op(A) + B and waits for it. Like OpenBLAS, it is called
    through ctypes, unless the cost of the Python binding is to be included."""
    handle, integer = ok(rt.aclblasLtCreate()), "INT" in c.type
    descriptor = ok(
        rt.aclblasLtMatrixTransformDescCreate(rt.ACL_INT32 if integer else rt.ACL_FLOAT)
    )
    if transposed:
        attribute = rt.ACLBLASLT_MATRIX_TRANSFORM_DESC_TRANSA
        ok(rt.aclblasLtMatrixTransformDescSetAttribute(descriptor, attribute, rt.ACLBLAS_OP_T, 4))
    scales = np.array([alpha, 1], np.int32 if integer else np.float32)
    alpha, beta = scales.tolist() if from_python else (scales[i:].ctypes.data for i in (0, 1))
    second = (beta, b.address, b.describe()) if b else (None, None, None)
    first = (alpha, a.address, a.describe())
    arguments = (handle, descriptor, *first, *second, c.address, c.describe(), None)
    if not from_python:
        arguments = tuple(map(ctypes.c_void_p, arguments))
    api = rt if from_python else library()
    queue, wait = api.aclblasLtMatrixTransform, api.aclrtSynchronizeStream

    def run(_kept_alive=scales):
        if queue(*arguments) or wait(None):
            raise RuntimeError(rt.aclGetRecentErrMsg())

    return run


def spot_check(a, c, *, transposed=False, alpha=1):
    """Compares a corner and some random elements, where there are too many for comparing all."""
    rows, cols = c.shape
    spots = np.random.default_rng(1).integers(c.shape, size=(15, 2)).tolist()
    spots.append([rows - 1, cols - 1])
    inputs = np.concatenate([a.element(*(spot[::-1] if transposed else spot)) for spot in spots])
    want = converted(inputs * np.float32(alpha), c.type).astype(np.float32)
    return np.array_equal(np.concatenate([c.element(*spot) for spot in spots]), want)


def tensor(array):
    import torch

    bits = torch.from_numpy(array.view(f"i{array.itemsize}"))
    return bits.view(getattr(torch, array.dtype.name))


def array_peers(want, inputs, numpy, pytorch):
    """Both functions get an output like `want`, and then the inputs."""

    def peer(function, wrap):
        arrays = [on_huge_pages(array) for array in (np.zeros_like(want), *inputs)]
        run = partial(function, *map(wrap, arrays))
        return Contender(run, verify=lambda: np.array_equal(packed(arrays[0]), packed(want)))

    peers = {"NumPy": partial(peer, numpy, np.asarray), "PyTorch": partial(peer, pytorch, tensor)}
    return {name: prepare for name, prepare in peers.items() if name == "NumPy" or pytorch}


@functools.cache
def openblas_somatcopy():
    import scipy_openblas32

    somatcopy = scipy_openblas32.dll.scipy_cblas_somatcopy
    integer, pointer = ctypes.c_int, ctypes.c_void_p
    somatcopy.argtypes = [*[integer] * 4, ctypes.c_float, pointer, integer, pointer, integer]
    return somatcopy


def case(run, c, want, inputs, peers, targets):
    ours = Contender(run, verify=lambda: c.equals(want))
    return Case(ours, peers, Traffic(sum(matrix.nbytes for matrix in inputs), c.nbytes), targets)


def transpose(shape, targets):
    x = random("FP32", shape)
    want = np.ascontiguousarray(x.T)
    a, c = Matrix("FP32", shape).holding(x), Matrix("FP32", want.shape).holding()

    def openblas():
        somatcopy, row_major, transposed = openblas_somatcopy(), 101, 112
        source, out = on_huge_pages(x), on_huge_pages(np.zeros_like(want))
        places = (source.ctypes.data_as(ctypes.c_void_p), shape[1], out.ctypes.data, shape[0])
        run = partial(somatcopy, row_major, transposed, *shape, 1, *places)
        return Contender(run, verify=lambda: np.array_equal(out, want))

    peers = array_peers(
        want, [x], lambda out, x: np.copyto(out, x.T), lambda out, x: out.copy_(x.T)
    )
    run = transform(a, c, transposed=True)
    return case(run, c, want, [a], peers | {"OpenBLAS": openblas}, targets)


def transpose_and_add(shape, targets):
    x, y = random("FP32", shape), random("FP32", shape[::-1], scale=3)
    want = np.ascontiguousarray(x.T + y)
    a, b = Matrix("FP32", x.shape).holding(x), Matrix("FP32", y.shape).holding(y)
    c = b.holding()

    def pytorch(out, x, y):
        import torch

        torch.add(x.T, y, out=out)

    peers = array_peers(want, [x, y], lambda out, x, y: np.add(x.T, y, out=out), pytorch)
    return case(transform(a, c, transposed=True, b=b), c, want, [a, b], peers, targets)


def convert(source, target, shape, targets, **options):
    x = random(source, shape)
    a, c = Matrix(source, shape).holding(x), Matrix(target, shape).holding()
    # PyTorch does not convert FP4, and ml_dtypes is spared our first rounding and the packing.
    pytorch = None if "FP4" in (source, target) else lambda out, x: out.copy_(x)
    peers = array_peers(x.astype(dtype(target)), [x], partial(np.copyto, casting="unsafe"), pytorch)
    return case(transform(a, c, **options), c, converted(x, target), [a], peers, targets)


def to_col32(shape, targets):
    rows, cols = shape
    blocks = random("INT8", (cols // 32, 32, rows))
    want = np.ascontiguousarray(blocks.swapaxes(1, 2))
    a, c = Matrix("INT8", shape, "COL").holding(blocks), Matrix("INT8", shape, "COL32").holding()
    peers = array_peers(
        want,
        [blocks],
        lambda out, x: np.copyto(out, x.swapaxes(1, 2)),
        lambda out, x: out.copy_(x.swapaxes(1, 2)),
    )
    return case(transform(a, c), c, want, [a], peers, targets)


def fastest(run, repeats):
    best = float("inf")
    for _ in range(repeats):
        start = time.perf_counter()
        run()
        best = min(best, time.perf_counter() - start)
    return best


def sweep():
    """Every pair of types and orders, with and without transpose. The slowest get more runs, so
    that the verdict is not that of one disturbed measurement."""
    output = Matrix("FP32", LARGE).holding().address
    inputs = {type: Matrix(type, LARGE).holding(random(type, LARGE)) for type in TYPES}
    limit = functools.cache(lambda read, written: streaming_limit(Traffic(read, written)))
    pairs = {pair for family in FAMILIES for pair in itertools.product(family, repeat=2)}
    results = []
    for source, target in sorted(pairs):
        orders = ORDERS[:3] if source in PLAIN and target in PLAIN else ORDERS
        for order, to, transposed in itertools.product(orders, orders, (False, True)):
            a, c = replace(inputs[source], order=order), Matrix(target, LARGE, to, output)
            name = f"{source} {order}{' transposed' * transposed} to {target} {to}"
            run, least = transform(a, c, transposed=transposed), limit(a.nbytes, c.nbytes)
            results.append((least / fastest(run, 2), name, run, least))
            if not spot_check(a, c, transposed=transposed):
                raise RuntimeError(f"{name} gave a wrong result")
    results.sort(key=lambda result: result[0])
    tries = 0
    while tries < 3:
        share, name, run, least = results[0]
        again = least / fastest(run, 10)
        tries = 0 if again > share else tries + 1
        results[0] = (max(share, again), name, run, least)
        results.sort(key=lambda result: result[0])
    share, name, _, least = results[0]
    return [
        Ratio(
            share,
            f"the limit for the slowest of {len(results)}, {name}",
            at_least=0.1,
            seconds=least / share,
        ),
        Ratio(results[len(results) // 2][0], "the limit for the median"),
    ]


def contender(source, target, shape, *, scale=2.0, **options):
    a = Matrix(source, shape).holding(random(source, shape, scale))
    c = Matrix(target, shape).holding()
    return Contender(transform(a, c, **options), verify=partial(spot_check, a, c, **options))


def ten_times(source, target, **options):
    sides = (4096, 12960)
    times = best_times({side: contender(source, target, (side, side), **options) for side in sides})
    small, large = (times[side] / side**2 for side in sides)
    return Ratio(
        large / small, "the time per element at 4096²", at_most=1.5, seconds=times[sides[1]]
    )


def denormals(source, target, tiny, **options):
    """In the cache, where slow arithmetic cannot hide behind memory."""
    times = best_times(
        {scale: contender(source, target, SMALL, scale=scale, **options) for scale in (1, tiny)}
    )
    return Ratio(
        times[tiny] / times[1], "the time for normal numbers", at_most=2, seconds=times[tiny]
    )


def with_avx2(source, target, **options):
    return avx2_against_avx512(partial(contender, source, target, LARGE, **options))


def _benchmarks():
    # For each shape but the small one: the least speed over the best peer, and share of the limit.
    jobs = {
        "FP32 transpose": (transpose, {LARGE: (2.5, 0.65), ODD: (2.5, 0.45)}),
        "FP32 Aᵀ + B": (transpose_and_add, {LARGE: (1.8, 0.45), ODD: (1.8, 0.45)}),
        "FP32 to F16": (partial(convert, "FP32", "F16"), {LARGE: (1.2, 0.75)}),
        "FP32 to BF16": (partial(convert, "FP32", "BF16"), {LARGE: (1.2, 0.75)}),
        "FP32 to E4M3": (partial(convert, "FP32", "E4M3"), {LARGE: (2.5, 0.55)}),
        "FP32 to FP4": (partial(convert, "FP32", "FP4"), {LARGE: (30, 0.35)}),
        "E4M3 to FP32": (partial(convert, "E4M3", "FP32"), {LARGE: (10, 0.7)}),
        "FP4 to FP32": (partial(convert, "FP4", "FP32"), {LARGE: (10, 0.7)}),
        "INT8 COL to COL32": (to_col32, {LARGE: (12, 0.3)}),
    }
    for name, (job, shapes) in jobs.items():
        for (rows, cols), (speed, share) in shapes.items():
            size = f"{rows}²" if rows == cols else f"{rows} by {cols}"
            yield f"{name}, {size}", partial(job, (rows, cols), {BEST_PEER: speed, LIMIT: share})
        yield f"{name}, 512²", partial(job, SMALL, {BEST_PEER: 1})
    through_python = partial(convert, "FP32", "F16", SMALL, {}, from_python=True)
    yield "FP32 to F16, 512², through the Python binding", through_python

    yield "sweep of transform types and orders, 4096²", sweep
    yield "FP32 transpose, ten times the size", partial(ten_times, "FP32", "FP32", transposed=True)
    yield "FP32 to E4M3, ten times the size", partial(ten_times, "FP32", "E4M3")
    yield "FP32 times 0.75, denormals", partial(denormals, "FP32", "FP32", 1e-40, alpha=0.75)
    yield "FP32 to E4M3, denormals", partial(denormals, "FP32", "E4M3", 1e-40)
    yield "F16 to FP32, denormals", partial(denormals, "F16", "FP32", 1e-5)
    for type in ("FP32", "INT8"):
        yield f"{type} transpose, AVX2", partial(with_avx2, type, type, transposed=True)
    for pair in (("FP32", "E4M3"), ("FP32", "FP4"), ("E4M3", "E5M2")):
        yield f"{pair[0]} to {pair[1]}, AVX2", partial(with_avx2, *pair)


BENCHMARKS = dict(_benchmarks())
