"""The C calls under their own names: how arguments and results cross, and what is kept alive."""

import array
import ctypes
import mmap
import pickle
import threading
import weakref

import ascendrt as rt
import ml_dtypes
import numpy as np
import pytest
from ascendrt import _scalars
from ascendrt._extension import ffi
from ascendrt._signatures import SIGNATURES
from support import raw
from support.device import ok

UP, DOWN = rt.ACL_MEMCPY_HOST_TO_DEVICE, rt.ACL_MEMCPY_DEVICE_TO_HOST


def test_every_declared_function_is_exported_and_bound():
    assert [name for name in SIGNATURES if not hasattr(raw.library, name)] == []
    assert [name for name in SIGNATURES if not callable(getattr(rt, name))] == []


def test_outputs_come_first_and_the_status_last(device):
    assert rt.aclrtGetDevice() == (0, 0)
    assert rt.aclrtDeviceCanAccessPeer(0, 1) == (1, 0)
    assert rt.aclrtDeviceGetStreamPriorityRange() == (7, 0, 0)
    assert rt.aclrtMalloc(size=0, policy=0) == (0, 100000)
    assert rt.aclDataTypeSize(rt.ACL_INT16) == 2
    assert rt.aclrtGetSocName() == "Ascend910B1"
    assert rt.aclGetCannAttributeList() == ([0, 1], 2, 0)
    assert rt.aclsysGetVersionStr("runtime") == ("9.1.0", 0)


def test_a_status_is_an_int_that_prints_its_name(fresh):
    status = rt.aclrtSynchronizeDevice()
    assert status == 107002
    assert {107002: "found"}[status] == "found"
    assert (repr(status), f"{status}", f"{status:d}") == (
        *["ACL_ERROR_RT_CONTEXT_NULL"] * 2,
        "107002",
    )
    assert repr(pickle.loads(pickle.dumps(status))) == "ACL_ERROR_RT_CONTEXT_NULL"
    assert repr(rt.aclInit(None)) == "ACL_SUCCESS"
    assert repr(rt.aclblasDestroy(None)) == "ACLBLAS_STATUS_HANDLE_IS_NULLPTR"


def _mapped(data):
    memory = mmap.mmap(-1, len(data))
    memory.write(data)
    return memory


BUFFERS = {
    "bytes": bytes,
    "bytearray": bytearray,
    "memoryview": memoryview,
    "array": lambda data: array.array("f", data),
    "ctypes": lambda data: (ctypes.c_char * len(data)).from_buffer_copy(data),
    "mmap": _mapped,
    "read-only": lambda data: np.frombuffer(data, np.float32),
    "Fortran": lambda data: np.frombuffer(data, np.uint8).reshape(4, 6).T,
    "bfloat16": lambda data: np.frombuffer(data, ml_dtypes.bfloat16),
}


@pytest.mark.parametrize("make", BUFFERS.values(), ids=list(BUFFERS))
def test_a_host_buffer_is_any_contiguous_buffer(device, make):
    data, pointer, back = bytes(range(24)), device.malloc(24), bytearray(24)
    ok(rt.aclrtMemcpy(pointer, 24, make(data), 24, UP))
    ok(rt.aclrtMemcpy(back, 24, pointer, 24, DOWN))
    assert back == data


BAD_ARGUMENTS = [
    ({"dst": bytes(8)}, ValueError, "dst is read-only"),
    ({"dst": bytearray(7)}, ValueError, "dst has 7 bytes, need 8"),
    ({"src": bytes(7)}, ValueError, "src has 7 bytes, need 8"),
    ({"src": np.zeros(16, np.uint8)[::2]}, ValueError, "src is not contiguous"),
    ({"src": np.array([None] * 8)}, TypeError, "src is an array of Python objects"),
    ({"src": "12345678"}, TypeError, "src must be an address .* not str"),
    ({"src": [1] * 8}, TypeError, "src must be an address .* not list"),
    ({"src": True}, TypeError, "src must be an address .* not bool"),
    ({"src": -1}, OverflowError, "src=-1, need 0 to"),
    ({"count": 8.0}, TypeError, "count must be an integer, not float"),
    ({"count": None}, TypeError, "count must be an integer, not None$"),
    ({"count": -1}, OverflowError, "count=-1, need 0 to"),
    ({"destMax": 2**64}, OverflowError, f"destMax={2**64}, need 0 to"),
    ({"kind": 2**32}, OverflowError, f"kind={2**32}, need"),
]


@pytest.mark.parametrize(("change", "error", "text"), BAD_ARGUMENTS)
def test_a_bad_argument_raises_before_c_is_reached(device, change, error, text):
    target = bytearray(8)
    arguments = {"dst": target, "destMax": 8, "src": b"12345678", "count": 8, "kind": 0}
    with pytest.raises(error, match=f"aclrtMemcpy: {text}"):
        rt.aclrtMemcpy(**arguments | change)
    assert target == bytes(8)


@pytest.mark.parametrize("dims", [{2}, {0: 2}, np.array(2), 2.0])
def test_an_array_argument_is_a_sequence(dims):
    with pytest.raises(TypeError, match="aclCreateTensorDesc: dims must be a sequence"):
        rt.aclCreateTensorDesc(rt.ACL_FLOAT, 1, dims, rt.ACL_FORMAT_ND)


def test_a_pitched_buffer_needs_no_padding_after_its_last_row(device):
    pointer = device.malloc(12)
    ok(rt.aclrtMemcpy2d(pointer, 4, bytes(range(20)), 8, 4, 3, UP))
    assert device.download(pointer, (3, 4), np.uint8).tolist() == [
        list(range(start, start + 4)) for start in (0, 8, 16)
    ]
    with pytest.raises(ValueError, match="src has 19 bytes, need 20"):
        rt.aclrtMemcpy2d(pointer, 4, bytes(19), 8, 4, 3, UP)


def test_numpy_integers_and_ctypes_pointers_are_numbers_and_addresses(device):
    pointer = ok(rt.aclrtMalloc(np.int64(4), np.int32(0)))
    ok(rt.aclrtMemset(np.uint64(pointer), 4, np.uint8(7), 4))
    assert device.download(ctypes.c_void_p(pointer), 4, np.uint8).tolist() == [7] * 4


def test_text_may_be_a_path(fresh, tmp_path):
    config = tmp_path / "réglages 1.json"
    config.write_text("{}")
    assert rt.aclInit(config) == 0
    with pytest.raises(ValueError, match=r"configPath=.* contains a NUL"):
        rt.aclInit("a\0b")


def test_structures_are_dataclasses(device):
    found = ok(rt.aclrtPointerGetAttributes(device.malloc(8)))
    assert found.location == rt.aclrtMemLocation(id=0, type=rt.ACL_MEM_LOCATION_TYPE_DEVICE)

    def on_device(number):
        value = rt.aclrtMallocAttrValue(deviceId=number)
        config = rt.aclrtMallocConfig(
            [rt.aclrtMallocAttribute(rt.ACL_RT_MEM_ATTR_DEVICE_ID, value)], 1
        )
        return rt.aclrtMallocWithCfg(8, 0, config)[1]

    assert (on_device(0), on_device(1)) == (0, 107000)
    with pytest.raises(OverflowError, match=r"cfg.attrs\[0\].value.deviceId=-1"):
        on_device(-1)
    with pytest.raises(ValueError, match=r"cfg.attrs has 0 items, need 1"):
        rt.aclrtMallocWithCfg(8, 0, rt.aclrtMallocConfig([], 1))
    with pytest.raises(TypeError, match="cfg must be an aclrtMallocConfig"):
        rt.aclrtMallocWithCfg(8, 0, found)


def test_the_last_member_set_in_a_union_counts(device):
    stream, value = ok(rt.aclrtCreateStream()), rt.aclrtStreamAttrValue(failureMode=1)
    value.userCustomTag = 77
    ok(rt.aclrtSetStreamAttribute(stream, rt.ACL_STREAM_ATTR_USER_CUSTOM_TAG, value))
    assert (
        ok(rt.aclrtGetStreamAttribute(stream, rt.ACL_STREAM_ATTR_USER_CUSTOM_TAG)).userCustomTag
        == 77
    )


@pytest.mark.parametrize(
    ("data_type", "value", "stored"),
    [
        (rt.ACL_FLOAT, 0.1, np.float32(0.1)),
        (rt.ACL_FLOAT, 3, np.float32(3)),
        (rt.ACL_FLOAT, -1e300, np.float32("-inf")),
        (rt.ACL_FLOAT, np.array(2.5), np.float32(2.5)),
        (rt.ACL_FLOAT, np.float32([2.5]), np.float32(2.5)),
        (rt.ACL_FLOAT16, 65519, np.float16(65504)),
        (rt.ACL_BF16, 128.5, np.uint16(0x4300)),
        (rt.ACL_BF16, 128.5 + 1e-9, np.uint16(0x4301)),
        (rt.ACL_COMPLEX64, 1 - 2j, np.complex64(1 - 2j)),
        (rt.ACL_INT32, -3.0, np.int32(-3)),
        (rt.ACL_UINT64, 2**64 - 1, np.uint64(2**64 - 1)),
        (rt.ACL_BOOL, np.True_, np.True_),
    ],
)
def test_a_scalar_is_stored_in_its_c_type(data_type, value, stored):
    keep = []
    address = _scalars.scalar("alpha", value, data_type, keep)
    assert ffi.unpack(ffi.cast("char *", address), stored.nbytes) == stored.tobytes()


@pytest.mark.parametrize(
    ("data_type", "value", "error"),
    [
        (rt.ACL_FLOAT, 1j, TypeError),
        (rt.ACL_FLOAT, "1", TypeError),
        (rt.ACL_FLOAT, bytes(3), ValueError),
        (rt.ACL_FLOAT, np.float64([2.5]), TypeError),
        (rt.ACL_INT32, 0.5, TypeError),
        (rt.ACL_INT8, 128, OverflowError),
    ],
)
def test_a_scalar_is_never_cut_to_fit(data_type, value, error):
    with pytest.raises(error, match="alpha"):
        _scalars.scalar("alpha", value, data_type, [])


def test_a_buffer_lives_until_its_queued_work_has_ended(device, hold):
    host, pointer = np.arange(8, dtype=np.uint8), device.malloc(8)
    ok(rt.aclrtHostRegister(host, 8, rt.ACL_HOST_REGISTER_MAPPED))
    gate, alive = hold(None), weakref.ref(host)
    ok(rt.aclrtMemcpyAsync(pointer, 8, host, 8, UP, None))
    ok(rt.aclrtHostUnregister(host))
    del host
    assert alive() is not None
    gate.set()
    device.synchronize()
    assert alive() is None
    assert device.download(pointer, 8, np.uint8).tolist() == list(range(8))


def test_a_registered_buffer_lives_until_it_is_unregistered(device):
    host = np.zeros(8, np.uint8)
    alive, address = weakref.ref(host), host.ctypes.data
    ok(rt.aclrtHostRegister(host, 8, rt.ACL_HOST_REGISTER_MAPPED))
    del host
    assert alive() is not None
    ok(rt.aclrtHostUnregister(address))
    assert alive() is None


def test_a_host_function_gets_the_very_object_and_then_lets_it_go(device):
    data, seen = np.zeros(1), []
    alive = weakref.ref(data)
    ok(rt.aclrtLaunchHostFunc(None, lambda given: seen.append(given is alive()), data))
    del data
    device.synchronize()
    assert seen == [True]
    assert alive() is None


def test_a_refused_callback_is_let_go(device):
    data = np.zeros(1)
    alive = weakref.ref(data)
    assert rt.aclrtLaunchCallback(print, data, 0, None) == rt.ACL_ERROR_RT_STREAM_NO_CB_REG
    del data
    assert alive() is None


def test_an_exception_in_a_callback_is_reported_as_a_threads_is(device, monkeypatch):
    reported = []
    monkeypatch.setattr(threading, "excepthook", lambda report: reported.append(report.exc_type))
    ok(rt.aclrtLaunchHostFunc(None, lambda _: 1 / 0, None))
    device.synchronize()
    assert reported == [ZeroDivisionError]


def test_a_kernel_may_be_a_python_function(device):
    blocks = []
    ok(
        rt.ascendrtLaunchKernel(
            "k", lambda _, i, n: blocks.append((i, n)), 3, None, None, 0, None, 0
        )
    )
    device.synchronize()
    assert sorted(blocks) == [(0, 3), (1, 3), (2, 3)]


def test_a_wait_lets_other_python_threads_run(device, hold):
    threading.Timer(0.02, hold(None).set).start()
    assert rt.aclrtSynchronizeStreamWithTimeout(None, 30_000) == 0


def test_ctypes_shares_the_state(device):
    pointer = ctypes.c_void_p()
    assert raw.aclrtMalloc(ctypes.byref(pointer), 8, 0) == 0
    assert rt.aclrtFree(pointer) == 0
