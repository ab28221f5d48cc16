"""DeviceArray, Stream and Event: what they take, and when they let go."""

import copy
import gc
import pickle
import threading
from concurrent.futures import ThreadPoolExecutor

import ascendrt as rt
import ml_dtypes
import numpy as np
import pytest
from support.device import ok

pytestmark = pytest.mark.usefixtures("arrays")

MATRIX = np.arange(24, dtype=np.float32).reshape(4, 6)


class OnlyDlpack:
    def __dlpack__(self, **options):
        return MATRIX.__dlpack__(**options)

    def __dlpack_device__(self):
        return MATRIX.__dlpack_device__()


FORMS = {
    "plain": (MATRIX, MATRIX),
    "strided": (MATRIX[::-2, 1::2], np.float32([[19, 21, 23], [7, 9, 11]])),
    "Fortran": (np.asfortranarray(MATRIX), MATRIX),
    "read-only": (np.broadcast_to(np.float32(3), (2, 2)), np.full((2, 2), 3, np.float32)),
    "byte-swapped": (MATRIX.astype(MATRIX.dtype.newbyteorder()), MATRIX),
    "unaligned": (np.frombuffer(b"\0" + MATRIX.tobytes(), np.float32, offset=1), MATRIX.ravel()),
    "list": ([[0.1, 2], [3, 4]], np.float64([[0.1, 2], [3, 4]])),
    "number": (2 + 1j, np.array(2 + 1j)),
    "empty": (np.empty((0, 3), np.int16), np.empty((0, 3), np.int16)),
    "DLPack": (OnlyDlpack(), MATRIX),
}


def free_bytes():
    return ok(rt.aclrtGetMemInfo(rt.ACL_HBM_MEM))[0]


def is_allocated(pointer):
    location = ok(rt.aclrtPointerGetAttributes(pointer)).location
    return location.type == rt.ACL_MEM_LOCATION_TYPE_DEVICE


@pytest.mark.parametrize(("given", "expected"), FORMS.values(), ids=list(FORMS))
def test_arrays_are_taken_as_users_have_them(given, expected):
    array = rt.to_device(given)
    assert (array.shape, array.dtype, array.order) == (expected.shape, expected.dtype, "ROW")
    np.testing.assert_array_equal(array.numpy(), expected, strict=True)
    np.testing.assert_array_equal(np.asarray(array), expected, strict=True)


def test_device_memory_holds_c_order(device):
    array = rt.to_device(np.asfortranarray(MATRIX))
    assert device.download(array.ptr, 24, np.float32).tolist() == list(range(24))


def test_fp4_is_packed_low_nibble_first_in_whole_bytes_per_row(device):
    array = rt.to_device([[0.5, 1, -6], [1.5, 2, 3]], dtype="float4_e2m1fn")
    assert (array.ld, array.dtype) == (2, ml_dtypes.float4_e2m1fn)
    assert device.download(array.ptr, 4, np.uint8).tolist() == [0x21, 0x0F, 0x43, 0x05]
    assert array.numpy().tolist() == [[0.5, 1, -6], [1.5, 2, 3]]


def test_cpu_tensors():
    torch = pytest.importorskip("torch")
    tensor = torch.tensor(MATRIX, requires_grad=True)
    np.testing.assert_array_equal(rt.to_device(tensor.T).numpy(), MATRIX.T, strict=True)
    narrow = rt.to_device(tensor.T.bfloat16()).numpy()
    np.testing.assert_array_equal(narrow, MATRIX.T.astype(ml_dtypes.bfloat16), strict=True)
    assert rt.to_device(torch.tensor([1j]).conj()).numpy().tolist() == [-1j]
    with pytest.raises(ValueError, match="array is a tensor on meta"):
        rt.to_device(tensor.to("meta"))


@pytest.mark.parametrize(
    ("given", "dtype", "error", "text"),
    [
        (["1"], None, TypeError, "array has dtype <U1"),
        ([None], None, TypeError, "array has dtype object"),
        ([[1], [1, 2]], None, ValueError, "array is not an array"),
        (np.ma.masked_equal([1, 2], 2), None, ValueError, "array has masked elements"),
        ([1j], np.float32, TypeError, "would drop its imaginary part"),
        ([1], "fp32", TypeError, "dtype='fp32' is not a dtype"),
        ([1, 300], np.int8, ValueError, "array holds 300, which dtype=int8 cannot"),
        ([1.5], np.int32, ValueError, "array holds 1.5, which dtype=int32 cannot"),
        ([np.nan], np.int32, ValueError, "array holds nan"),
        (1e300, np.float32, ValueError, r"array holds 1e\+300, which dtype=float32 cannot"),
        ([448, 1000], "float8_e4m3fn", ValueError, "array holds 1000"),
        ([np.inf], "float8_e4m3fn", ValueError, "array holds inf"),
        ([np.nan], "float4_e2m1fn", ValueError, "array holds nan"),
    ],
)
def test_what_is_refused(given, dtype, error, text):
    with pytest.raises(error, match=text):
        rt.to_device(given, dtype)


def test_a_float_dtype_rounds_and_keeps_what_is_not_finite():
    array = rt.to_device([2049, 1e-30, -np.inf, np.nan], np.float16)
    np.testing.assert_array_equal(array.numpy(), [2048, 0, -np.inf, np.nan])


def test_a_failure_carries_its_status_and_message(fresh):
    fresh(MEMORY="1M")
    rt.aclrtSetDevice(99)  # an earlier message, which is not this failure's
    with pytest.raises(rt.AclError, match=r"ACL_ERROR_RT_MEMORY_ALLOCATION \(207001\)") as raised:
        rt.to_device(np.zeros(2 << 20, np.uint8))
    error = pickle.loads(pickle.dumps(raised.value))
    assert error.status == 207001
    assert error.message.startswith("aclrtMalloc: out of memory on device 0")


def test_close_with_and_collection_all_free_the_memory():
    closed, left, dropped = (rt.to_device(MATRIX) for _ in range(3))
    pointers = [closed.ptr, left.ptr, dropped.ptr]
    assert all(map(is_allocated, pointers))
    closed.close()
    closed.close()
    with left:
        del dropped
    assert not any(map(is_allocated, pointers))
    with pytest.raises(ValueError, match="the array is closed"):
        closed.numpy()
    with pytest.raises(ValueError, match="x is closed"):
        rt.blas.scal(2, left)


def test_memory_outlives_the_work_queued_on_it(hold):
    stream, x, y = rt.Stream(), rt.to_device(MATRIX), rt.to_device(MATRIX)
    gate, pointer = hold(stream.handle), x.ptr
    rt.blas.axpy(2, x, y, stream=stream)
    x.close()
    assert is_allocated(pointer)
    gate.set()
    stream.synchronize()
    assert not is_allocated(pointer)
    np.testing.assert_array_equal(y.numpy(), 3 * MATRIX)


def test_a_stream_outlives_its_work(hold):
    stream, x = rt.Stream(), rt.to_device(MATRIX)
    gate, handle = hold(stream.handle), stream.handle
    rt.blas.scal(2, x, stream=stream)
    stream.close()
    assert rt.aclrtStreamQuery(handle) == (rt.ACL_STREAM_STATUS_NOT_READY, 0)
    gate.set()
    np.testing.assert_array_equal(x.numpy(), 2 * MATRIX)
    assert rt.aclrtStreamQuery(handle)[1] != 0


def test_temporaries_do_not_exhaust_the_device(fresh):
    fresh(MEMORY="33M")  # of which the aclblas handle takes 32
    ones = np.ones(50_000, np.float32)
    total = rt.to_device(0 * ones)
    for _ in range(50):
        rt.blas.axpy(1, ones, total)
    np.testing.assert_array_equal(total.numpy(), 50 * ones)


def test_garbage_makes_room_for_arrays_and_handles(fresh):
    def discard(owner):
        cycle = [owner]
        cycle.append(cycle)

    def scale_on_a_new_stream():
        stream = rt.Stream()
        rt.blas.scal(2, x, stream=stream).numpy()
        return stream

    fresh(MEMORY="48M")  # for one aclblas handle or one large array
    x = rt.to_device(MATRIX)
    gc.disable()
    try:
        discard(scale_on_a_new_stream())
        discard(rt.to_device(np.zeros(32 << 20, np.uint8)))
        discard(scale_on_a_new_stream())
    finally:
        gc.enable()
    np.testing.assert_array_equal(x.numpy(), 4 * MATRIX)


def test_events_order_two_streams(hold):
    x = rt.to_device(MATRIX)
    with rt.Stream() as first, rt.Stream() as second:
        start, gate = rt.Event().record(first), hold(first.handle)
        rt.blas.scal(2, x, stream=first)
        scaled = rt.Event().record(first)
        second.wait(scaled)
        y = rt.blas.transform(x, transpose_a=True, stream=second)
        assert (scaled.query(), second.query()) == (False, False)
        gate.set()
        scaled.synchronize()
        assert scaled.query()
        assert start.elapsed_time(scaled) > 0
    np.testing.assert_array_equal(y.numpy(), 2 * MATRIX.T)


@pytest.mark.mistake
@pytest.mark.parametrize("reset", [rt.ascendrtReset, lambda: rt.aclrtResetDeviceForce(0)])
def test_an_array_from_before_a_reset_harms_no_later_one(reset):
    old, stream = rt.to_device(MATRIX), rt.Stream()
    ok(reset())
    new = rt.to_device(2 * MATRIX)
    with pytest.raises(ValueError, match="went with a reset"):
        old.numpy()
    with pytest.raises(ValueError, match="stream went with a reset"):
        rt.blas.scal(2, new, stream=stream)
    del old, stream
    gc.collect()
    np.testing.assert_array_equal(rt.blas.scal(2, new).numpy(), 4 * MATRIX)


def test_arrays_use_the_current_device():
    ok(rt.aclrtSetDevice(1))
    x = rt.to_device(MATRIX)
    assert ok(rt.aclrtPointerGetAttributes(x.ptr)).location.id == 1
    rt.blas.scal(2, x)
    ok(rt.aclrtSetDevice(0))
    np.testing.assert_array_equal(x.numpy(), 2 * MATRIX)
    assert rt.aclrtGetDevice() == (0, 0)


def test_threads_need_no_set_up(fresh):
    fresh(MEMORY="256M")
    results = {}

    def work(k):
        with rt.Stream() as stream:
            results[k] = [rt.blas.dot(k * MATRIX, MATRIX, stream=s) for s in [stream, None] * 10]

    threads = [threading.Thread(target=work, args=(k,)) for k in range(4)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert results == {k: [k * np.sum(MATRIX**2)] * 20 for k in range(4)}
    rt.Stream().synchronize()
    assert free_bytes() == 256 << 20


def test_threads_that_drop_busy_streams_do_not_exhaust_the_device(fresh):
    def work(k):
        return rt.blas.scal(k, rt.to_device(MATRIX), stream=rt.Stream())

    fresh(MEMORY="129M")  # for one aclblas handle in each thread
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(work, range(200)))
    assert [x.numpy()[0, 1] for x in results] == list(range(200))


def test_an_owner_cannot_be_copied():
    with pytest.raises(TypeError, match="cannot be copied"):
        copy.copy(rt.to_device(MATRIX))
