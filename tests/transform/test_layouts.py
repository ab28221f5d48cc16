"""Every type, order, op, shape and ld against the model, on every instruction set."""

import base64
import ctypes
import functools
import itertools
import json
import mmap
from pathlib import Path

import ascendrt as rt
import numpy as np
import pytest
from support.device import available_isas, ok
from transform import model
from transform.calls import Example, assert_same, launch, noise, run
from transform.model import Layout, operand

SIDES = (1, 2, 3, 5, 7, 8, 9, 15, 16, 17, 31, 32, 33, 63, 64, 65, 96, 127, 128, 129, 161)
REAL_SCALES = (1, 1, 1, -1, 0.3, 2, 1e-3, 700.0, 1e-40)
INTEGER_SCALES = (1, 1, 1, -1, 3, -2, 1 << 30, -(1 << 31))


def pick(random, choices):
    return choices[random.integers(len(choices))]


def random_example(random, shape):
    family = pick(random, model.FAMILIES)
    types = [pick(random, family) for _ in range(pick(random, (2, 2, 3)))]
    if random.random() < 0.3:
        types = [family[-1]] * len(types)
    orders, gaps = model.orders_for(*types), (0, 0, 1, 5, 64)
    scales = INTEGER_SCALES if family is model.INTEGERS else REAL_SCALES
    c, *inputs = (
        operand(type, pick(random, orders), shape, pick(random, ops), pick(random, gaps))
        for type, ops in zip(types, ("N", "NNTC", "NNTC"), strict=False)
    )
    return Example(random, c, *((pick(random, scales), layout) for layout in inputs))


@functools.cache
def random_examples():
    random = np.random.default_rng(1)
    shapes = [(pick(random, SIDES), pick(random, SIDES)) for _ in range(500)]
    shapes += [(1, 5000), (5000, 1), (3, 2100), (2100, 3), (1100, 70), (70, 1100), (530, 270)] * 6
    return [random_example(random, shape) for shape in shapes]


@functools.cache
def every_pair_of_orders():
    random, shape = np.random.default_rng(2), (70, 133)
    return [
        Example(random, operand(type, to, shape), (1, operand(type, order, shape, op)))
        for type in model.BITS
        for order, to in itertools.product(model.orders_for(type), repeat=2)
        for op in "NT"
    ]


def test_random_transforms_match_the_model(each_isa):
    for index, example in enumerate(random_examples()):
        example.check(each_isa, shift=(0, 0, 1, 20)[index % 4])


def test_every_pair_of_orders_matches_the_model(each_isa):
    for example in every_pair_of_orders():
        example.check(each_isa)


# Large enough for threads and, but for the last two, for prefetching or writing past the cache.
LARGE = {
    "aligned transpose": ((2048, 768), "F32 COL", "F32 COL T"),
    "aligned with edges": ((1696, 1741), "F16 COL", "F16 COL32 N"),
    "aligned bytes": ((2368, 2501), "I8 COL", "I8 ROW N"),
    "ragged sum": ((1001, 999), "F32 ROW", "F32 COL N", "F32 ROW N"),
    "one long line": ((1701, 1601), "F32 COL", "F32 COL N", "F32 ROW T"),
    "padded copy": ((901, 1801), "I32 COL", "I32 COL N"),
    "into tiles": ((1201, 1199), "I8 COL32", "I32 COL N", "I32 COL32_2R_4R4 T"),
    "into permuted tiles": ((1203, 1295), "I32 COL4_4R2_8C", "I32 ROW N"),
    "few lines": ((5, 300_001), "F32 ROW", "F32 COL N"),
    "few aligned lines": ((3, 500_000), "F32 ROW", "F32 COL N"),
    "short lines": ((5, 300_001), "F32 COL", "F32 ROW N"),
    "nibbles": ((1001, 1101), "FP4 COL", "F32 COL32 N", "FP4 COL T"),
    "bytes": ((701, 601), "E4M3 COL32_2R_4R4", "E4M3 COL N"),
}


@pytest.mark.parametrize("name", LARGE)
def test_large_results_do_not_depend_on_instruction_set_or_threads(device, name):
    shape, output, *inputs = LARGE[name]
    c = operand(*output.split(), shape, gap=3 * (name == "padded copy"))
    terms = [(1, operand(type, order, shape, op)) for type, order, op in map(str.split, inputs)]
    example = Example(np.random.default_rng(3), c, *terms)
    isas = available_isas()
    for isa, threads in [*zip(isas, itertools.cycle((2, 3))), (isas[-1], 1)]:
        device.restart(ISA=isa, THREADS=threads)
        example.check(device, shift=4 * (name == "one long line"))


@pytest.mark.parametrize("type", ["I8", "I32", "F16", "FP4"])
def test_any_order_to_any_other_and_back_keeps_the_bits(device, type):
    random, shape = np.random.default_rng(4), (45, 71)
    for first, second in itertools.permutations(model.orders_for(type), 2):
        home, away = operand(type, first, shape), operand(type, second, shape)
        start = noise(random, home.size)
        middle = run(device, away, noise(random, away.size), (1, home, start))
        end = run(device, home, noise(random, home.size), (1, away, middle))
        assert np.array_equal(home.read(end), home.read(start))


OFFSETS_IN_40_BY_70 = {
    (0, 3): (120, 3, 3, 3, 3),
    (0, 6): (240, 6, 6, 10, 6),
    (1, 2): (81, 72, 34, 6, 34),
    (2, 5): (202, 145, 69, 73, 261),
    (3, 30): (1203, 240, 126, 126, 318),
    (6, 17): (686, 437, 209, 225, 785),
    (7, 28): (1127, 518, 252, 252, 828),
    (9, 1): (49, 631, 289, 261, 97),
    (13, 22): (893, 932, 438, 430, 630),
    (26, 11): (466, 1831, 843, 851, 459),
    (31, 29): (1191, 2199, 1021, 1021, 1021),
    (33, 4): (193, 2314, 1060, 1036, 1060),
    (5, 32): (1285, 382, 1440, 1412, 2592),
    (18, 45): (1818, 1305, 1869, 1881, 2445),
    (39, 69): (2799, 2799, 3813, 3789, 5925),
}


@pytest.mark.parametrize("order", model.ORDERS)
def test_elements_land_at_the_worked_offsets(device, order):
    numbers = np.arange(40 * 70, dtype=np.int32)
    a, c = Layout("I32", "ROW", 40, 70), Layout("I32", order, 40, 70)
    got = run(device, c, np.zeros(c.size, np.uint8), (1, a, numbers.view(np.uint8))).view(np.int32)
    for (row, col), offsets in OFFSETS_IN_40_BY_70.items():
        assert got[offsets[model.ORDERS.index(order)]] == 70 * row + col


def test_fp4_is_packed_low_nibble_first_and_keeps_the_spare_one(each_isa):
    values = np.float32([1, -0.5, 6, 0, 3, -1.5]).view(np.uint8)
    before = np.full(4, 0xA5, np.uint8)
    got = run(each_isa, Layout("FP4", "COL", 3, 2), before, (1, Layout("F32", "COL", 3, 2), values))
    assert got.tolist() == [0x92, 0xA7, 0x50, 0xAB]


def twin_operand(fields):
    type = {"FLOAT": "F32", "FLOAT16": "F16", "BF16": "BF16", "INT32": "I32"}[fields["dtype"]]
    stored = (type, fields["order"], fields["rows"], fields["cols"])
    layout = Layout(*stored, fields["ld"] - Layout(*stored).ld, fields.get("op", "N"))
    return layout, np.frombuffer(base64.b64decode(fields["data"]), np.uint8)


def test_results_equal_those_of_cublaslt(each_isa):
    """The file was recorded from cublasLtMatrixTransform on an NVIDIA H100, with CUDA 13.0."""
    lines = Path(__file__).with_name("cuda_twins.jsonl").read_text(encoding="utf-8").splitlines()
    assert len(lines) == 33
    for twin in map(json.loads, lines):
        c, want = twin_operand(twin["c"])
        inputs = ((twin["alpha"], twin["a"]), (twin["beta"], twin["b"]))
        terms = [(scale, *twin_operand(fields)) for scale, fields in inputs if fields]
        got = run(each_isa, c, np.zeros_like(want), *terms)
        assert np.array_equal(model.widen(c.type, c.read(got)), model.widen(c.type, c.read(want)))


class Fenced:
    """Host memory that the device may use, between two pages that nothing may touch."""

    SIZE = 1 << 20

    def __init__(self):
        page = mmap.PAGESIZE
        whole = np.frombuffer(mmap.mmap(-1, self.SIZE + 2 * page), np.uint8)
        for fence in (whole, whole[-page:]):
            assert ctypes.CDLL(None).mprotect(ctypes.c_void_p(fence.ctypes.data), page, 0) == 0
        self.bytes = whole[page:-page]
        host = self.bytes.ctypes.data
        self.base = ok(rt.aclrtHostRegister(host, self.SIZE, rt.ACL_HOST_REGISTER_MAPPED))

    def place(self, memory, at_end):
        start = self.SIZE - memory.size if at_end else 0
        self.placed = self.bytes[start : start + memory.size]
        self.placed[:] = memory
        return self.base + start


def test_buffers_may_end_or_begin_at_an_unmapped_page(each_isa):
    output, *inputs = Fenced(), Fenced(), Fenced()
    examples = random_examples()[:250] + every_pair_of_orders()
    for example, at_end in itertools.product(examples, (True, False)):
        terms = [
            (scale, layout, fenced.place(memory, at_end))
            for (scale, layout, memory), fenced in zip(example.terms, inputs, strict=False)
        ]
        ok(launch(example.c, output.place(example.before, at_end), *terms))
        each_isa.synchronize()
        assert_same(example.c, output.placed, example.after, example.note)
    for fenced in (output, *inputs):
        ok(rt.aclrtHostUnregister(fenced.bytes.ctypes.data))


def test_offsets_beyond_32_bits(each_isa):
    ld, values = (1 << 32) + 64, np.arange(80, dtype=np.uint8).reshape(2, 40)
    sparse = np.frombuffer(mmap.mmap(-1, ld + 40, flags=mmap.MAP_PRIVATE), np.uint8)
    sparse[:40], sparse[ld:] = values
    base = ok(rt.aclrtHostRegister(sparse.ctypes.data, sparse.size, rt.ACL_HOST_REGISTER_MAPPED))
    wide, dense = Layout("I8", "COL", 40, 2, ld - 40), Layout("I8", "ROW", 40, 2)
    between = each_isa.malloc(80)
    ok(launch(dense, between, (1, wide, base)))
    ok(launch(wide, base, (-1, dense, between)))
    each_isa.synchronize()
    assert np.array_equal(each_isa.download(between, (40, 2), np.uint8), values.T)
    assert np.array_equal([sparse[:40], sparse[ld:]], -values)
    ok(rt.aclrtHostUnregister(sparse.ctypes.data))
