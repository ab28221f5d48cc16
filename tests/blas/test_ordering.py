"""Which routines block, and when scalars are read and results written."""

import ascendrt as rt
import numpy as np
import pytest
from blas.routines import (
    ACL_TYPES,
    CANARY,
    F32,
    ROUTINES,
    assert_same_bits,
    held,
    on_device,
    random,
    slow_task,
)
from support.device import ok

BLOCKING = [name for name, routine in ROUTINES.items() if routine.blocks]


@pytest.fixture
def stream(blas):
    stream = ok(rt.aclrtCreateStream())
    ok(rt.aclblasSetStream(blas.handle, stream))
    return stream


@pytest.mark.parametrize("name", BLOCKING)
def test_blocking_routines_drain_their_stream(blas, stream, name):
    arguments, contents = blas.valid_arguments(name)
    done = slow_task(stream)
    ok(blas.call(name, **arguments))
    assert done.is_set()
    assert not blas.unchanged(contents)


@pytest.mark.mistake  # it looks at memory that queued work will write
@pytest.mark.parametrize("name", [name for name in ROUTINES if name not in BLOCKING])
def test_other_routines_are_queued_on_it(blas, stream, name):
    arguments, contents = blas.valid_arguments(name)
    with held(stream):
        ok(blas.call(name, **arguments))
        assert blas.unchanged(contents)
    ok(rt.aclrtSynchronizeStream(stream))
    assert not blas.unchanged(contents)


@pytest.mark.parametrize("name", ["Scopy_legacy", "Ccopy"])
def test_a_null_handle_is_the_default_stream(blas, name):
    x = random(9, ROUTINES[name].dtypes[0])
    assert_same_bits(blas.run(name, x, np.zeros_like(x), handle=None)[1], x)


SCALARS = [
    ("Sscal", "alpha"),
    ("Scalex", "alpha"),
    ("Saxpy", "alpha"),
    ("AxpyEx", "alpha"),
    ("Srot", "c"),
    ("Srot", "s"),
    ("RotEx", "c"),
    ("RotEx", "s"),
]


def run_with_changing_scalar(blas, name, argument, scalar, change):
    """x and y after a call whose scalar is changed between the call and its task."""
    x, y = random(40, F32, 1), random(40, F32, 2)
    places = {"x": blas.device.upload(x), "y": blas.device.upload(y)}
    with held():
        change(lambda: ok(blas.call(name, n=40, **places, **{argument: scalar})))
    blas.device.synchronize()
    return np.stack([blas.device.download(places[each], 40, F32) for each in "xy"])


def with_value(blas, name, argument, value):
    return np.stack(blas.run(name, random(40, F32, 1), random(40, F32, 2), **{argument: value})[:2])


@pytest.mark.parametrize(("name", "argument"), SCALARS)
def test_a_host_scalar_is_read_during_the_call(blas, name, argument):
    scalar = np.array([2], F32)
    got = run_with_changing_scalar(
        blas, name, argument, scalar, lambda call: (call(), scalar.fill(3))
    )
    assert_same_bits(got, with_value(blas, name, argument, 2))


@pytest.mark.mistake  # RotEx races with the queued write
@pytest.mark.parametrize(
    ("name", "argument"), [row for row in SCALARS if row[0] not in ("Sscal", "Saxpy")]
)
def test_a_device_scalar_is_read_in_stream_order_except_by_rotex(blas, name, argument):
    scalar = blas.device.upload(np.array([2], F32))

    def triple_first(call):
        ok(blas.call("Sscal", n=1, alpha=3, x=scalar))
        call()

    got = run_with_changing_scalar(blas, name, argument, on_device(scalar), triple_first)
    assert_same_bits(got, with_value(blas, name, argument, 2 if name == "RotEx" else 6))


@pytest.mark.parametrize("dtype", ACL_TYPES)
def test_rotex_fetches_scalars_of_its_own_type(blas, dtype):
    x, y = random(9, dtype, 1), random(9, dtype, 2)
    scalars = blas.device.upload(np.array([0.5, -0.75], dtype))
    got = blas.run("RotEx", x, y, c=on_device(scalars), s=on_device(scalars + dtype.itemsize))
    assert_same_bits(np.stack(got[:2]), np.stack(blas.run("RotEx", x, y, c=0.5, s=-0.75)[:2]))


@pytest.mark.parametrize("allocate", ["pinned", "managed"])
def test_pinned_and_managed_scalars_are_the_hosts(blas, allocate):
    if allocate == "pinned":
        scalar = ok(rt.aclrtMallocHost(4))
    else:
        scalar = ok(rt.aclrtMemAllocManaged(4, rt.ACL_RT_MEM_ATTACH_GLOBAL))
    ok(rt.aclrtMemcpy(scalar, 4, np.array([2], F32), 4, rt.ACL_MEMCPY_DEFAULT))
    for name in ("Sscal", "Scalex"):
        assert (blas.run(name, np.ones(3, F32), alpha=on_device(scalar))[0] == 2).all()


@pytest.mark.parametrize(
    ("name", "changes", "size"),
    [
        *((name, {}, 4) for name in ("Sdot", "Sasum", "Snrm2", "Snrm2Ex", "Isamax", "Isamin")),
        ("Cdotu", {}, 8),
        ("DotEx", {"resultType": rt.ACL_FLOAT16}, 2),
        ("DotEx", {"resultType": rt.ACL_BF16}, 2),
        ("DotEx", {"resultType": rt.ACL_DOUBLE}, 4),
    ],
)
def test_an_empty_reduction_zeroes_a_device_result_at_once(blas, name, changes, size):
    result = blas.device.upload(CANARY)
    with held():
        ok(blas.call(name, n=0, x=None, y=None, result=result, **changes))
        got = blas.device.download(result, CANARY.size, np.uint8)
    assert got.tolist() == [0] * size + CANARY[size:].tolist()


def test_srotg_on_the_host_does_not_involve_the_stream(blas):
    a, b, c, s = values = np.array([[3], [4], [0], [0]], F32)
    with held():
        ok(rt.aclblasSrotg(blas.handle, a, b, c, s))
        assert values[0] == 5
