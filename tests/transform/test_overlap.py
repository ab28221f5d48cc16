"""Operands that share memory give the result that separate ones would."""

import itertools

import numpy as np
import pytest
from support.device import ok
from transform import model
from transform.calls import assert_same, launch, noise
from transform.model import operand

SHAPE = (70, 101)


def check_in_one_buffer(device, c, start, *terms):
    """Each term is a scale, a layout and where it starts."""
    places = [(c, start), *((layout, at) for _, layout, at in terms)]
    before = noise(np.random.default_rng(5), max(layout.size + at for layout, at in places) + 8)
    base = device.upload(before)
    ok(launch(c, base + start, *((scale, layout, base + at) for scale, layout, at in terms)))
    device.synchronize()
    after = device.download(base, before.size, np.uint8)

    own = slice(start, start + c.size)
    codes = model.transform(
        c, *((s, layout, before[at:][: layout.size]) for s, layout, at in terms)
    )
    assert_same(c, after[own], c.written(before[own], codes), terms)
    assert np.array_equal(np.delete(after, own), np.delete(before, own))


@pytest.mark.parametrize(
    ("source", "target"),
    [
        ("F32", "F32"),
        ("F16", "BF16"),
        ("E4M3", "E5M2"),
        ("FP4", "FP4"),
        ("I8", "I8"),
        ("I32", "I32"),
    ],
)
def test_in_place(each_isa, source, target):
    for order, alpha in itertools.product(model.orders_for(source), (1, 3)):
        x, c = (operand(type, order, SHAPE, gap=3) for type in (source, target))
        other = operand(source, "ROW", SHAPE, "T")
        check_in_one_buffer(each_isa, c, 0, (alpha, x, 0))
        check_in_one_buffer(each_isa, c, 0, (alpha, x, 0), (-2, x, 0))
        check_in_one_buffer(each_isa, c, 0, (alpha, other, c.size), (2, x, 0))


@pytest.mark.parametrize(
    ("source", "target"),
    [("FP4", "F32"), ("F16", "FP4"), ("FP4", "FP4"), ("I8", "I32"), ("F32", "F32")],
)
def test_any_other_overlap(each_isa, source, target):
    orders = model.orders_for(source, target)
    for index, (order, to, op) in enumerate(itertools.product(orders, orders, "NT")):
        start, at = [(0, 0), (4, 0), (0, 100)][index % 3]
        a, c = operand(source, order, SHAPE, op), operand(target, to, SHAPE)
        b = [(2, operand(target, to, SHAPE, "T"), 40)] * (index % 4 == 0)
        check_in_one_buffer(each_isa, c, start, (1, a, at), *b)


def test_symmetrising_in_place_on_threads(device):
    device.restart(THREADS=3)
    x, transposed = (operand("F32", "COL", (700, 700), op) for op in "NT")
    check_in_one_buffer(device, x, 0, (0.5, x, 0), (0.5, transposed, 0))


@pytest.mark.parametrize("rows_apart", [0, 1, 39, 40, 41, 60, 61, 99, 100, 140])
def test_blocks_of_one_matrix(device, rows_apart):
    a, c = (operand("I32", "COL", (40, 40), op, gap=60) for op in "TN")
    check_in_one_buffer(device, c, 4 * rows_apart, (1, a, 0))
    check_in_one_buffer(device, c, 0, (1, a, 4 * rows_apart))
