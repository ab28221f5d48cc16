"""Tensors, scalars and executors: their checks, in order, and their lifetimes."""

import ctypes
import itertools

import ascendrt as rt
import numpy as np
import pytest
from nn.tensors import (
    TYPES,
    Storage,
    acl_type,
    category,
    create_scalar,
    create_tensor,
    prepare,
    promote,
    run,
)
from runtime.tools import stop_context
from support import native, raw
from support.device import ok

NULLPTR, INVALID, RUNTIME_ERROR = 161001, 161002, 361001


def describe(data_type=rt.ACL_FLOAT, shape=(2, 3), strides=None):
    """The first call reads no data, so these tensors need none."""
    return create_tensor(shape, data_type, None, strides)


# In checking order: an operand that is wrong, the status, and what the message says.
FAULTS = [
    ("self", lambda: None, NULLPTR, "self is NULL"),
    ("other", lambda: None, NULLPTR, "other is NULL"),
    ("alpha", lambda: None, NULLPTR, "alpha is NULL"),
    ("out", lambda: None, NULLPTR, "out is NULL"),
    ("self", lambda: describe(rt.ACL_UINT32), INVALID, "self has data type ACL_UINT32"),
    ("other", lambda: describe(rt.ACL_STRING), INVALID, "other has data type 13"),
    ("alpha", lambda: create_scalar(np.complex64(1)), INVALID, "alpha has data type ACL_COMPLEX64"),
    ("out", lambda: describe(rt.ACL_INT64), INVALID, "ACL_FLOAT cannot be cast to ACL_INT64"),
    ("self", lambda: describe(shape=[1] * 9), INVALID, "self has rank 9"),
    ("other", lambda: describe(shape=(-2, 3)), INVALID, "other has shape [-2, 3], need sizes"),
    ("other", lambda: describe(shape=(2**40, 2**40)), INVALID, "fits in 64 bits"),
    ("other", lambda: describe(shape=(2,)), INVALID, "[2, 3] and other has shape [2]"),
    ("out", lambda: describe(shape=(1, 2, 3)), INVALID, "need the broadcast shape [2, 3]"),
    ("out", lambda: describe(strides=(0, 1)), INVALID, "need an address for each element"),
]


def test_the_first_of_two_faults_is_reported(device):
    for first, second in itertools.combinations_with_replacement(FAULTS, 2):
        operands = {"self": describe(), "other": describe(), "alpha": create_scalar(np.int8(1))}
        operands |= {"out": describe(), second[0]: second[1](), first[0]: first[1]()}
        assert prepare("Add", *operands.values())[-1] == first[2]
        assert first[3] in rt.aclGetRecentErrMsg()


def test_which_casts_are_allowed(device):
    tensors = {name: describe(acl_type(dtype)) for name, dtype in TYPES.items()}
    scalars = {name: create_scalar(dtype.type(1)) for name, dtype in TYPES.items()}
    for a, b, third in itertools.product(TYPES, repeat=3):
        promoted = promote(a, b)
        status = prepare("Mul", tensors[a], tensors[b], tensors[third])[-1]
        assert status == (0 if category(third) >= category(promoted) else INVALID)
        status = prepare("Add", tensors[a], tensors[b], scalars[third], tensors[promoted])[-1]
        assert status == (0 if category(third) <= max(category(promoted), 1) else INVALID)
        rt.aclGetRecentErrMsg()


def test_only_mul_has_a_list_of_output_types(device):
    a, out = describe(rt.ACL_INT32), describe(rt.ACL_UINT32)
    assert prepare("Mul", a, a, out)[-1] == INVALID
    assert prepare("Add", a, a, create_scalar(np.int8(1)), out)[-1] == 0


def test_chips_before_a2_have_no_bf16(device):
    device.restart(SOC="Ascend310P3")
    a, b = describe(), describe(rt.ACL_BF16)
    assert [prepare("Mul", a, other, a)[-1] for other in (a, b)] == [0, INVALID]
    assert "other has data type ACL_BF16, which Ascend310P3 lacks" in rt.aclGetRecentErrMsg()


def test_in_place_cannot_broadcast_its_target(device):
    assert prepare("InplaceMul", describe(shape=(3,)), describe())[-1] == INVALID
    assert "selfRef has shape [3], need the broadcast shape [2, 3]" in rt.aclGetRecentErrMsg()


def test_null_outputs(device):
    tensor, word = describe(), ctypes.byref(ctypes.c_uint64())
    assert raw.aclnnMulGetWorkspaceSize(tensor, tensor, tensor, None, word) == NULLPTR
    assert raw.aclnnMulGetWorkspaceSize(tensor, tensor, tensor, word, None) == NULLPTR
    getters = {"ViewShape": 3, "ViewStrides": 3, "StorageShape": 3}
    for name, count in (getters | {"ViewOffset": 2, "Format": 2, "DataType": 2}).items():
        for null in range(count):
            arguments = [tensor, word, word][:count]
            arguments[null] = None
            assert getattr(raw, f"aclGet{name}")(*arguments) == NULLPTR


def test_a_tensor_keeps_its_description(fresh):
    arguments = ([2, 3], 2, rt.ACL_INT16, [1, -2], 5, rt.ACL_FORMAT_NCHW, [4, 5, 6], 3, None)
    tensor = rt.aclCreateTensor(*arguments)
    assert rt.aclGetViewShape(tensor) == ([2, 3], 2, 0)
    assert rt.aclGetViewStrides(tensor) == ([1, -2], 2, 0)
    assert rt.aclGetStorageShape(tensor) == ([4, 5, 6], 3, 0)
    assert rt.aclGetViewOffset(tensor) == (5, 0)
    assert rt.aclGetFormat(tensor) == (rt.ACL_FORMAT_NCHW, 0)
    assert rt.aclGetDataType(tensor) == (rt.ACL_INT16, 0)
    assert rt.aclGetViewStrides(describe(shape=(2, 3, 4))) == ([12, 4, 1], 3, 0)


def test_creation_refuses_only_what_it_cannot_read(fresh):
    assert not rt.aclCreateTensor(None, 1, rt.ACL_FLOAT, None, 0, rt.ACL_FORMAT_ND, [1], 1, None)
    assert not rt.aclCreateTensor([1], 1, rt.ACL_FLOAT, None, 0, rt.ACL_FORMAT_ND, None, 1, None)
    assert not rt.aclCreateScalar(None, rt.ACL_FLOAT)
    assert rt.aclCreateTensor(None, 0, 999, None, -1, 999, None, 0, None)
    assert rt.aclDestroyTensor(None) == rt.aclDestroyScalar(None) == 0
    assert rt.aclnnInit(None) == rt.aclnnFinalize() == 0


@pytest.mark.mistake
def test_stale_and_foreign_handles(device):
    tensor, scalar = describe(), create_scalar(np.float32(1))
    assert prepare("Mul", tensor, scalar, tensor)[-1] == INVALID
    ok(rt.aclDestroyTensor(tensor))
    ok(rt.aclDestroyScalar(scalar))
    assert prepare("Mul", tensor, describe(), describe())[-1] == INVALID
    assert rt.aclDestroyTensor(tensor) == rt.aclDestroyScalar(scalar) == INVALID
    assert "destroyed" in rt.aclGetRecentErrMsg()


def doubling(storage):
    """An executor whose operands are already gone."""
    tensor, two = storage.tensor(), create_scalar(np.int32(2))
    _, executor = ok(prepare("InplaceMuls", tensor, two))
    ok(rt.aclDestroyTensor(tensor))
    ok(rt.aclDestroyScalar(two))
    return executor


@pytest.mark.mistake
def test_an_executor_runs_once_unless_it_is_repeatable(device):
    x = Storage(device, np.array([1, 3], np.int32))
    once, repeatable = doubling(x), doubling(x)
    ok(rt.aclSetAclOpExecutorRepeatable(repeatable))
    statuses = [rt.aclnnInplaceMuls(None, 0, e, None) for e in (once, repeatable) * 2]
    assert statuses == [0, 0, INVALID, 0]
    assert "aclSetAclOpExecutorRepeatable" in rt.aclGetRecentErrMsg()
    ok(rt.aclDestroyAclOpExecutor(repeatable))
    assert rt.aclnnInplaceMuls(None, 0, repeatable, None) == INVALID
    assert rt.aclnnInplaceMuls(None, 0, None, None) == NULLPTR
    device.synchronize()
    assert x.read().tolist() == [8, 24]


def test_data_is_read_when_the_task_runs(device):
    x = Storage(device, np.zeros(4, np.uint8))
    executor, stream = doubling(x), ok(rt.aclrtCreateStream())
    notify = ok(rt.aclrtCreateNotify(0))
    ok(rt.aclrtWaitAndResetNotify(notify, stream, 0))
    ok(rt.aclnnInplaceMuls(None, 0, executor, stream))
    assert rt.aclrtStreamQuery(stream) == (rt.ACL_STREAM_STATUS_NOT_READY, 0)
    ok(rt.aclrtMemsetAsync(x.pointer, 4, 21, 4, None))
    ok(rt.aclrtRecordNotify(notify, None))
    device.synchronize()
    assert x.read().tolist() == [42] * 4


def test_empty_tensors_need_no_memory(device):
    run("Mul", describe(shape=(0, 3)), describe(shape=(1, 3)), describe(shape=(0, 3)))


@pytest.mark.mistake
def test_a_context_that_has_stopped_refuses_a_launch(device):
    executor = doubling(Storage(device, np.zeros(4, np.int32)))
    stop_context()
    rt.aclGetRecentErrMsg()
    assert rt.aclnnInplaceMuls(None, 0, executor, None) == RUNTIME_ERROR
    assert "stopped on an earlier failure" in rt.aclGetRecentErrMsg()


@pytest.mark.mistake
def test_a_launch_needs_a_context(device):
    executor = doubling(Storage(device, np.zeros(4, np.int32)))
    ok(rt.aclrtDestroyContext(ok(rt.aclrtCreateContext(0))))
    assert rt.aclnnInplaceMuls(None, 0, executor, None) == RUNTIME_ERROR
    assert "aclrtSetDevice" in rt.aclGetRecentErrMsg()


@pytest.mark.mistake
@pytest.mark.parametrize(
    ("count", "stride", "offset"),
    [(4096, 1, 0), (2, 4096, 0), (2, -1, 0), (1, 1, 4096), (2, 2**62, 0), (1, 1, -(2**63))],
)
def test_a_view_that_leaves_its_allocation_fails_the_task(device, count, stride, offset):
    x = Storage(device, np.ones(64, np.float32))
    tensor = create_tensor([count], rt.ACL_FLOAT, x.pointer, [stride], offset)
    _, executor = ok(prepare("InplaceMuls", tensor, create_scalar(np.float32(2))))
    ok(rt.aclnnInplaceMuls(None, 0, executor, None))
    assert rt.aclrtSynchronizeStream(None) == rt.ACL_ERROR_RT_VECTOR_CORE_EXCEPTION
    assert "selfRef" in rt.aclGetRecentErrMsg()
    assert (x.read() == 1).all()


REPLACED_NEW = """
#include <new>
#include "aclnn/aclnn_base.h"

alignas(16) static char pool[64];
void *operator new[](std::size_t, const std::nothrow_t &) noexcept { return pool; }

int main()
{
    int64_t shape[] = {5, 7}, *dims;
    uint64_t rank;
    aclTensor *tensor = aclCreateTensor(shape, 2, aclDataType::ACL_FLOAT, nullptr, 0,
                                        aclFormat::ACL_FORMAT_ND, shape, 2, nullptr);
    if (aclGetViewShape(tensor, &dims, &rank) != OK) return 1;
    return (void *)dims == pool && rank == 2 && dims[1] == 7 ? aclDestroyTensor(tensor) : 2;
}
"""


def test_cpp_callers_get_shapes_from_new():
    native.run(native.build(REPLACED_NEW, language="cpp"), status=0)
