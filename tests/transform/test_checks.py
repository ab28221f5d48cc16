"""Each check of aclblasLtMatrixTransform, alone and against every later one."""

import itertools

import ascendrt as rt
import numpy as np
import pytest
from support.device import ok
from transform import model
from transform.calls import TYPES, describe, set_descriptor, set_layout
from transform.model import Layout

SUCCESS = rt.ACLBLAS_STATUS_SUCCESS
INVALID = rt.ACLBLAS_STATUS_INVALID_VALUE
UNSUPPORTED = rt.ACLBLAS_STATUS_NOT_SUPPORTED
NOT_INITIALIZED = rt.ACLBLAS_STATUS_NOT_INITIALIZED
SIZE, FILL = 1 << 15, 0x5A
PARAMETERS = ("handle", "desc", "alpha", "A", "Adesc", "beta", "B", "Bdesc", "C", "Cdesc", "stream")


class Call:
    """A valid sum of 3 x 5 floats. A change is {argument: value} or {argument.ATTRIBUTE: value};
    a value may be the name of another argument."""

    def __init__(self, device):
        self.device = device
        self.handle = ok(rt.aclblasLtCreate())
        self.memory = {name: device.upload(np.full(SIZE, FILL, np.uint8)) for name in "ABC"}

    def __call__(self, changes):
        layouts = {f"{name}desc": describe(Layout("F32", "COL", 3, 5, 1021)) for name in "ABC"}
        descriptor = ok(rt.aclblasLtMatrixTransformDescCreate(rt.ACL_FLOAT))
        valid = {"handle": self.handle, "desc": descriptor, "alpha": 2, "beta": 3, "stream": None}
        valid |= layouts | self.memory
        arguments = dict(valid)
        for key, value in changes.items():
            name, _, attribute = key.partition(".")
            if attribute:
                (set_descriptor if name == "desc" else set_layout)(valid[name], attribute, value)
            else:
                arguments[name] = valid[value] if isinstance(value, str) else value
        rt.aclGetRecentErrMsg()
        status = rt.aclblasLtMatrixTransform(*(arguments[name] for name in PARAMETERS))
        self.message = rt.aclGetRecentErrMsg() or ""
        return status

    def wrote(self):
        self.device.synchronize()
        return (self.device.download(self.memory["C"], SIZE, np.uint8) != FILL).any()


@pytest.fixture
def call(device):
    return Call(device)


def types(a, b, c, scale="F32"):
    names = ("Adesc.TYPE", "Bdesc.TYPE", "Cdesc.TYPE", "desc.SCALE_TYPE")
    return {name: TYPES[type] for name, type in zip(names, (a, b, c, scale), strict=True)}


# In order: a fault, its status, and what the message must say.
FAULTS = [
    ({"handle": None}, NOT_INITIALIZED, "lightHandle is NULL"),
    ({"desc": None}, INVALID, "transformDesc is NULL"),
    ({"Adesc": None}, INVALID, "Adesc is NULL"),
    ({"Cdesc": None}, INVALID, "Cdesc is NULL"),
    ({"alpha": None}, INVALID, "alpha is NULL"),
    ({"desc": "Bdesc"}, INVALID, "need a live transform descriptor"),
    ({"Adesc": "desc"}, INVALID, "Adesc=0x"),
    ({"Cdesc": "handle"}, INVALID, "Cdesc=0x"),
    ({"Cdesc.ROWS": 0}, SUCCESS, ""),
    ({"Cdesc.COLS": 0}, SUCCESS, ""),
    ({"Adesc.TYPE": rt.ACL_DOUBLE}, UNSUPPORTED, "Adesc has TYPE=11"),
    ({"desc.SCALE_TYPE": rt.ACL_FLOAT16}, UNSUPPORTED, "SCALE_TYPE=1"),
    ({"B": None}, INVALID, "B is NULL"),
    ({"Bdesc": None}, INVALID, "Bdesc is NULL"),
    ({"A": None, "alpha": 0}, INVALID, "A is NULL"),
    ({"C": None}, INVALID, "C is NULL"),
    ({"Bdesc": "desc"}, INVALID, "Bdesc=0x"),
    ({"Adesc.ROWS": 4, "desc.TRANSA": rt.ACLBLAS_OP_N}, INVALID, "Adesc is 4 x 5"),
    ({"desc.TRANSA": 0}, INVALID, "Adesc is 5 x 3 once transposed"),
    ({"Bdesc.COLS": 4}, INVALID, "Bdesc is 3 x 4"),
    ({"desc.TRANSA": 110, "Adesc.ROWS": 5, "Adesc.COLS": 3}, UNSUPPORTED, "TRANSA=110"),
    ({"desc.TRANSB": 114, "Bdesc.ROWS": 5, "Bdesc.COLS": 3}, UNSUPPORTED, "TRANSB=114"),
    *[({f"{x}desc.BATCH_COUNT": 2}, UNSUPPORTED, f"{x}desc has BATCH_COUNT=2") for x in "ACB"],
    *[({f"{x}desc.TYPE": -1}, UNSUPPORTED, f"{x}desc has TYPE=-1") for x in "CB"],
    *[({f"{x}desc.TYPE": rt.ACL_INT8}, UNSUPPORTED, f"{x}desc is ACL_INT8") for x in "CB"],
    ({"Bdesc.TYPE": TYPES["FP4"], "Cdesc.TYPE": TYPES["E5M2"]}, UNSUPPORTED, "FP8 and FP4"),
    *[({f"{x}desc.ORDER": 5}, UNSUPPORTED, f"{x}desc has ORDER=5") for x in "ACB"],
    ({"Adesc.ORDER": 3}, UNSUPPORTED, "ORDER=COL4_4R2_8C"),
    ({"Bdesc.ORDER": 4}, UNSUPPORTED, "ORDER=COL32_2R_4R4"),
    ({"Adesc.LD": 2}, INVALID, "Adesc has LD=2, need >= 3"),
    ({"Cdesc.LD": 0}, INVALID, "Cdesc has LD=0"),
    ({"Bdesc.LD": -5}, INVALID, "Bdesc has LD=-5"),
    ({"Adesc.LD": 1 << 62}, INVALID, "address space"),
    ({"stream": "handle"}, INVALID, "stream"),
]


@pytest.mark.parametrize("index", range(len(FAULTS)), ids=[str(fault[0]) for fault in FAULTS])
def test_a_fault_wins_over_every_later_one(call, index):
    fault, status, message = FAULTS[index]
    for later in [{}, *(other for other, _, _ in FAULTS[index + 1 :])]:
        if not fault.keys() & later.keys():
            assert call(fault | later) == status, later
            assert message in call.message, later
    assert not call.wrote()


@pytest.mark.parametrize(
    "change",
    [
        {},
        {"Adesc.BATCH_COUNT": 0, "Cdesc.BATCH_COUNT": -7},
        {"Adesc.STRIDED_BATCH_OFFSET": -1},
        {"desc.POINTER_MODE": 1},
        {"Bdesc.TYPE": TYPES["FP4"], "Adesc.ORDER": 3, "Cdesc.ORDER": 3},
        {"beta": None, "B": None, "Bdesc": None},
        {"beta": 0, "Bdesc": "desc", "B": 64},
        {"beta": -0.0, "desc.TRANSB": 0, "Bdesc.TYPE": -1, "Bdesc.LD": -1, "Bdesc.BATCH_COUNT": 9},
    ],
    ids=str,
)
def test_what_is_not_checked(call, change):
    assert call(change) == SUCCESS
    assert call.wrote()


def test_an_inactive_b_does_not_make_a_permuted_order_legal(call):
    assert call({"beta": 0, "Bdesc.TYPE": TYPES["FP4"], "Adesc.ORDER": 3}) == UNSUPPORTED


def test_every_mix_of_types_and_scale_type(call):
    for a, b, c in itertools.product(TYPES, repeat=3):
        legal = any({a, b, c} <= set(family) for family in model.FAMILIES)
        fits = ("F32", "BF16") if "FP4" in (a, c) else ("I32",) if a in model.INTEGERS else ("F32",)
        for scale in ("F32", "F16", "BF16", "I32"):
            want = SUCCESS if legal and scale in fits else UNSUPPORTED
            assert call(types(a, b, c, scale) | {f"{x}desc.LD": 3 for x in "ABC"}) == want


@pytest.mark.parametrize(
    ("c", "scale", "status"),
    [
        ("E4M3", "F32", INVALID),
        ("E4M3", "I32", UNSUPPORTED),
        ("FP4", "BF16", INVALID),
        ("F32", "I32", INVALID),
    ],
)
def test_the_scale_type_of_an_illegal_mix_decides_which_check_fails(call, c, scale, status):
    assert call(types("I8", "I8", c, scale) | {"A": None}) == status


@pytest.mark.parametrize(
    ("order", "least"), list(zip(range(5), (9, 5, 288, 512, 1024), strict=True)), ids=model.ORDERS
)
@pytest.mark.parametrize("type", ["E4M3", "FP4"])
def test_the_least_ld(call, type, order, least):
    least = -(-least // 2) if type == "FP4" else least
    change = types(type, type, type) | {f"{x}desc.ROWS": 9 for x in "ABC"}
    for x in "ABC":
        assert call(change | {f"{x}desc.ORDER": order, f"{x}desc.LD": least - 1}) == INVALID
        assert call(change | {f"{x}desc.ORDER": order, f"{x}desc.LD": least}) == SUCCESS


@pytest.mark.parametrize("order", range(5), ids=model.ORDERS)
@pytest.mark.parametrize(
    ("rows", "cols"), [(2**64 - 1, 1), (1, 2**64 - 1), (2**40, 2**40), (2**59, 64)]
)
def test_sizes_that_overflow_are_refused(call, order, rows, cols):
    shape = {"ROWS": rows, "COLS": cols, "LD": 2**63 - 1, "ORDER": order}
    change = {f"{x}desc.{name}": value for x in "ABC" for name, value in shape.items()}
    assert call(types("I8", "I8", "I8", "I32") | change) == INVALID
    assert not call.wrote()


def test_stale_handles_are_refused(call):
    layout, stream = describe(Layout("F32", "COL", 3, 5)), ok(rt.aclrtCreateStream())
    ok(rt.aclblasLtMatrixLayoutDestroy(layout))
    ok(rt.aclrtDestroyStream(stream))
    for change in ({"Adesc": layout}, {"Bdesc": layout}, {"Cdesc": layout}, {"stream": stream}):
        assert call(change) == INVALID
        assert "destroyed" in call.message
    ok(rt.aclblasLtDestroy(call.handle))
    assert call({}) == NOT_INITIALIZED
    assert not call.wrote()


def test_a_transform_needs_a_context(call):
    ok(rt.aclrtResetDevice(0))
    assert call({}) == NOT_INITIALIZED


@pytest.mark.mistake
@pytest.mark.parametrize("name", "ABC")
@pytest.mark.parametrize("kind", ["host", "freed", "short"])
def test_bad_memory_fails_at_the_wait(call, name, kind):
    host = np.zeros(2 * SIZE, np.uint8)
    address = {
        "host": host.ctypes.data,
        "freed": call.device.malloc(2 * SIZE),
        "short": call.device.malloc(8),
    }[kind]
    if kind == "freed":
        ok(rt.aclrtFree(address))
    assert call({f"{x}desc.LD": 512 for x in "ABC"} | {name: address}) == SUCCESS
    assert rt.aclrtSynchronizeStream(None) == rt.ACL_ERROR_RT_VECTOR_CORE_EXCEPTION
    assert not host.any()


@pytest.mark.parametrize("type", ["F32", "FP4"], ids=["queued", "awaited"])
def test_no_room_for_a_temporary_copy_is_an_internal_error(call, type):
    petabytes = {f"{x}desc.{name}": 1 << 27 for x in "AC" for name in ("ROWS", "COLS", "LD")}
    in_place = {"A": "C", "beta": None, "desc.TRANSA": rt.ACLBLAS_OP_T}
    assert call(types(type, type, type) | petabytes | in_place) == rt.ACLBLAS_STATUS_INTERNAL_ERROR
    assert "memory" in call.message
    assert not call.wrote()
