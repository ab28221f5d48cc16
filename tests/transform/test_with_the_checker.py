"""What the checker makes of a transform: the vendor's defects, and the exact bytes it touches."""

import itertools

import numpy as np
import pytest
from support import findings
from support.device import ok
from transform import model
from transform.calls import launch
from transform.model import Layout, operand


@pytest.fixture
def checked(device):
    device.restart(CHECK=1)
    return device


def assert_warns(warning):
    found = findings.take()
    assert [finding.kind for finding in found] == ["hardware-differs"] * bool(warning)
    assert all(warning in finding.report for finding in found)


# C's shape; C, A and B; what the warning must say. Beside each defect, the nearest sound case.
DEFECTS = [
    ((3, 5), ["E5M2 COL", "F16 COL N"], "computes nothing between"),
    ((3, 5), ["F32 COL", "E5M2 COL N"], "computes nothing between"),
    ((3, 5), ["E5M2 COL", "E4M3 COL N"], None),
    ((3, 5), ["F32 COL", "E4M3 COL N"], None),
    ((3, 5), ["F32 COL", "F32 COL N", "F16 COL N"], "type of B differs"),
    ((3, 5), ["F32 COL", "BF16 COL N", "FP4 COL N"], "type of B differs"),
    ((3, 5), ["FP4 COL", "BF16 COL N", "FP4 COL N"], None),
    ((3, 5), ["F32 COL", "FP4 COL N", "BF16 COL N"], None),
    ((3, 5), ["I8 COL4_4R2_8C", "I8 COL32_2R_4R4 N"], "has both"),
    ((3, 5), ["I8 COL4_4R2_8C", "I8 COL32_2R_4R4 T"], None),
    ((3, 5), ["I8 COL", "I8 COL4_4R2_8C T", "I8 COL32_2R_4R4 N"], "has both"),
    ((3, 5), ["I8 COL", "I8 COL4_4R2_8C N", "I8 COL32_2R_4R4 T"], None),
    ((33, 5), ["I8 COL", "I8 COL N", "I8 COL32 T"], "from row 32 on"),
    ((32, 5), ["I8 COL", "I8 COL N", "I8 COL32 T"], None),
    ((33, 5), ["I8 COL4_4R2_8C", "I8 COL N", "I8 COL32 T"], None),
    ((4097, 2), ["I8 COL", "I8 COL32 T"], "from row 4096 on"),
    ((4096, 2), ["I8 COL", "I8 COL32 T"], None),
    ((1, 4097), ["I8 ROW", "I8 ROW N"], "more than 4096 columns"),
    ((1, 4096), ["I8 ROW", "I8 ROW N"], None),
    ((2, 4097), ["I8 ROW", "I8 ROW N"], None),
    ((1, 2), ["I8 ROW", "I8 COL32 T"], "one row and A is a transposed"),
    ((1, 1), ["I8 ROW", "I8 COL32 T"], None),
]


@pytest.mark.parametrize(("shape", "operands", "warning"), DEFECTS, ids=str)
def test_the_vendors_defects_get_a_warning(checked, shape, operands, warning):
    c, *inputs = (operand(*words[:2], shape, *words[2:]) for words in map(str.split, operands))
    terms = [(1, layout, checked.upload(np.zeros(layout.size, np.uint8))) for layout in inputs]
    ok(launch(c, checked.malloc(c.size), *terms))
    checked.synchronize()
    assert_warns(warning)


@pytest.mark.parametrize(
    ("cols", "gap", "warning"), [(33, 1, "more than the least LD"), (33, 0, None), (32, 1, None)]
)
def test_one_row_of_padded_col32_gets_a_warning(checked, cols, gap, warning):
    a, c = Layout("I8", "ROW", 1, cols), Layout("I8", "COL32", 1, cols, gap)
    ok(launch(c, checked.malloc(c.size), (1, a, checked.upload(np.zeros(cols, np.uint8)))))
    checked.synchronize()
    assert_warns(warning)


@pytest.mark.parametrize(
    ("type", "order", "op", "warning"),
    [
        ("I8", "COL", "T", "C overlaps A"),
        ("I8", "COL", "N", None),
        ("I8", "COL4_4R2_8C", "T", None),
        ("FP4", "COL", "T", None),
    ],
)
def test_an_overlap_that_the_device_gets_wrong_gets_a_warning(checked, type, order, op, warning):
    a, c = (operand(type, order, (8, 8), each) for each in (op, "N"))
    x = checked.upload(np.zeros(c.size, np.uint8))
    ok(launch(c, x, (1, a, x)))
    checked.synchronize()
    assert_warns(warning)


@pytest.mark.mistake
@pytest.mark.parametrize("order", model.ORDERS)
@pytest.mark.parametrize(("type", "shape"), [("I8", (35, 37)), ("FP4", (3, 35))])
def test_only_real_elements_count_as_read_or_written(checked, type, shape, order):
    dense, c = operand(type, "ROW", shape), operand(type, order, shape, gap=3)
    source, output = checked.upload(np.zeros(dense.size, np.uint8)), checked.malloc(c.size)
    ok(launch(c, output, (1, dense, source)))
    ok(launch(dense, source, (1, c, output)))
    assert not findings.take()

    real = c.written(np.zeros(c.size, np.uint8), np.ones(shape, np.uint8)) != 0
    edges = np.flatnonzero(np.diff(real))
    byte = Layout("I8", "COL", 1, 1)
    for at in itertools.chain(edges.tolist(), (edges + 1).tolist()):
        ok(launch(byte, source, (1, byte, output + at)))
        assert findings.kinds() == ["uninitialized-read"] * (not real[at]), at
    checked.synchronize()
