"""The handle, the version, and the attributes of layouts and transform descriptors."""

from ctypes import byref, c_size_t, c_void_p

import ascendrt as rt
import numpy as np
import pytest
from support import raw
from support.device import ok

SUCCESS = rt.ACLBLAS_STATUS_SUCCESS
INVALID = rt.ACLBLAS_STATUS_INVALID_VALUE
UNSUPPORTED = rt.ACLBLAS_STATUS_NOT_SUPPORTED
UNTOUCHED = 0x55

# Size and value after Create.
LAYOUT = {
    rt.ACLBLASLT_MATRIX_LAYOUT_TYPE: (4, 77),
    rt.ACLBLASLT_MATRIX_LAYOUT_ROWS: (8, 1 << 40),
    rt.ACLBLASLT_MATRIX_LAYOUT_COLS: (8, 0),
    rt.ACLBLASLT_MATRIX_LAYOUT_LD: (8, 2),
    rt.ACLBLASLT_MATRIX_LAYOUT_ORDER: (4, rt.ACLBLASLT_ORDER_COL),
    rt.ACLBLASLT_MATRIX_LAYOUT_BATCH_COUNT: (4, 1),
    rt.ACLBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET: (8, 0),
}
DESCRIPTOR = {
    rt.ACLBLASLT_MATRIX_TRANSFORM_DESC_SCALE_TYPE: (4, 77),
    rt.ACLBLASLT_MATRIX_TRANSFORM_DESC_POINTER_MODE: (4, 0),
    rt.ACLBLASLT_MATRIX_TRANSFORM_DESC_TRANSA: (4, rt.ACLBLAS_OP_N),
    rt.ACLBLASLT_MATRIX_TRANSFORM_DESC_TRANSB: (4, rt.ACLBLAS_OP_N),
}
KINDS = {"MatrixLayout": ((77, 1 << 40, 0, 2), LAYOUT), "MatrixTransformDesc": ((77,), DESCRIPTOR)}


def function(kind, name, library=raw):
    return getattr(library, f"aclblasLt{kind}{name}")


def create(kind):
    return ok(function(kind, "Create", rt)(*KINDS[kind][0]))


def test_create_needs_an_output_and_then_a_context(fresh):
    handle = c_void_p(UNTOUCHED)
    assert raw.aclblasLtCreate(None) == INVALID
    assert raw.aclblasLtCreate(byref(handle)) == rt.ACLBLAS_STATUS_NOT_INITIALIZED
    assert handle.value == UNTOUCHED
    ok(rt.aclrtSetDevice(0))
    assert raw.aclblasLtCreate(byref(handle)) == SUCCESS
    assert rt.aclblasLtDestroy(handle.value) == SUCCESS


def test_destroy_takes_only_a_live_object_of_its_kind(device):
    objects = {"": ok(rt.aclblasLtCreate()), **{kind: create(kind) for kind in KINDS}}
    for kind, own in objects.items():
        destroy = function(kind, "Destroy")
        for other in {None, 0x1000, *objects.values()} - {own}:
            assert destroy(other) == INVALID
        assert destroy(own) == SUCCESS
        assert destroy(own) == INVALID


def test_version(fresh):
    assert ok(rt.aclblasLtGetVersion()) == 16777216
    assert [ok(rt.aclblasLtGetProperty(part)) for part in range(3)] == [1, 0, 0]
    assert raw.aclblasLtGetVersion(None) == INVALID
    assert raw.aclblasLtGetProperty(0, None) == INVALID
    assert rt.aclblasLtGetProperty(3)[-1] == INVALID


def test_creating_descriptors(fresh):
    layout = c_void_p(UNTOUCHED)
    assert raw.aclblasLtMatrixTransformDescCreate(None, 0) == INVALID
    assert raw.aclblasLtMatrixLayoutCreate(None, 0, 3, 5, 3) == INVALID
    assert raw.aclblasLtMatrixLayoutCreate(byref(layout), 0, 3, 5, -1) == INVALID
    assert layout.value == UNTOUCHED
    assert raw.aclblasLtMatrixLayoutCreate(byref(layout), 0, 3, 5, 0) == SUCCESS
    get = rt.aclblasLtMatrixLayoutGetAttribute
    assert ok(get(layout.value, rt.ACLBLASLT_MATRIX_LAYOUT_LD, 8)) == (3, 8)


@pytest.mark.parametrize("kind", KINDS)
def test_an_attribute_stores_any_value_and_changes_no_other(fresh, kind):
    handle, want = create(kind), dict(KINDS[kind][1])
    for attribute, (size, _) in KINDS[kind][1].items():
        for other, (other_size, value) in want.items():
            buffer, written = np.full(16, UNTOUCHED, np.uint8), c_size_t()
            ok(function(kind, "GetAttribute")(handle, other, buffer, 16, byref(written)))
            assert written.value == other_size
            assert buffer[:other_size].view(f"i{other_size}") == value
            assert (buffer[other_size:] == UNTOUCHED).all()
        stored = -(1 << 7 * size) - attribute
        want[attribute] = size, stored
        ok(function(kind, "SetAttribute", rt)(handle, attribute, stored, size))
        assert ok(function(kind, "GetAttribute", rt)(handle, attribute, size)) == (stored, size)


# A change to a valid call on a 4-byte attribute; the statuses of Set and Get; Get's sizeWritten.
COMMON = [
    ({}, SUCCESS, SUCCESS, 4),
    ({"handle": None, "attr": 99}, INVALID, INVALID, UNTOUCHED),
    ({"buf": None, "attr": 99}, INVALID, INVALID, UNTOUCHED),
    ({"buf": None, "size": 0}, INVALID, INVALID, UNTOUCHED),
    ({"handle": "other kind", "attr": 99}, INVALID, INVALID, UNTOUCHED),
    ({"size": 8}, INVALID, SUCCESS, 4),
]
ATTRIBUTE_CHECKS = [
    *[(kind, *row) for kind in KINDS for row in COMMON],
    ("MatrixLayout", {"attr": 7}, INVALID, INVALID, UNTOUCHED),
    ("MatrixLayout", {"size": 3}, INVALID, INVALID, UNTOUCHED),
    ("MatrixLayout", {"attr": rt.ACLBLASLT_MATRIX_LAYOUT_LD}, INVALID, INVALID, UNTOUCHED),
    ("MatrixTransformDesc", {"attr": 4}, UNSUPPORTED, UNSUPPORTED, UNTOUCHED),
    ("MatrixTransformDesc", {"attr": 4, "size": 3}, INVALID, UNSUPPORTED, UNTOUCHED),
    ("MatrixTransformDesc", {"size": 3}, INVALID, INVALID, 4),
]


@pytest.mark.parametrize(("kind", "change", "of_set", "of_get", "size_written"), ATTRIBUTE_CHECKS)
def test_attribute_checks(fresh, kind, change, of_set, of_get, size_written):
    buffer, written = np.full(8, UNTOUCHED, np.uint8), c_size_t(UNTOUCHED)
    arguments = {"handle": create(kind), "attr": 0, "buf": buffer, "size": 4} | change
    if arguments["handle"] == "other kind":
        arguments["handle"] = create(next(other for other in KINDS if other != kind))
    assert function(kind, "GetAttribute")(*arguments.values(), None) == of_get
    assert function(kind, "GetAttribute")(*arguments.values(), byref(written)) == of_get
    assert written.value == size_written
    assert (buffer == UNTOUCHED).all() == (of_get != SUCCESS)
    assert function(kind, "SetAttribute")(*arguments.values()) == of_set
