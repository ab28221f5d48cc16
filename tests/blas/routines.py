"""The level-1 routines as data, so that one test can call each with one thing changed."""

import contextlib
import ctypes
import functools
import inspect
import threading
from dataclasses import dataclass

import ascendrt as rt
import numpy as np
from ml_dtypes import bfloat16
from support.device import ok

F32, F16, BF16, C64 = map(np.dtype, (np.float32, np.float16, bfloat16, np.complex64))
ACL_TYPES = {F32: rt.ACL_FLOAT, F16: rt.ACL_FLOAT16, BF16: rt.ACL_BF16}

OK = rt.ACLBLAS_STATUS_SUCCESS
INVALID = rt.ACLBLAS_STATUS_INVALID_VALUE
NO_HANDLE = rt.ACLBLAS_STATUS_HANDLE_IS_NULLPTR
UNINITIALIZED = rt.ACLBLAS_STATUS_NOT_INITIALIZED
UNSUPPORTED = rt.ACLBLAS_STATUS_NOT_SUPPORTED
FAILED = rt.ACLBLAS_STATUS_EXECUTION_FAILED
INTERNAL = rt.ACLBLAS_STATUS_INTERNAL_ERROR
NO_MEMORY = rt.ACLBLAS_STATUS_ALLOC_FAILED
TASK_FAULT = rt.ACL_ERROR_RT_VECTOR_CORE_EXCEPTION


@dataclass(frozen=True)
class Routine:
    dtypes: tuple = (F32,)  # of x and y
    blocks: bool = False
    chips: str = "950"


EX = (F32, F16, BF16)
VECTOR_ROUTINES = {
    "Sscal": Routine(chips="both"),
    "Scalex": Routine(EX),
    "Cscal": Routine((C64,), blocks=True, chips="A2"),
    "Csscal": Routine((C64,), blocks=True, chips="A2"),
    "Saxpy": Routine(),
    "AxpyEx": Routine(EX),
    "Caxpy": Routine((C64,), blocks=True, chips="A2"),
    "Scopy": Routine(),
    "Scopy_legacy": Routine(chips="A2"),
    "Ccopy": Routine((C64,), chips="A2"),
    "Sswap": Routine(chips="both"),
    "Cswap": Routine((C64,), blocks=True, chips="A2"),
    "Sdot": Routine(chips="both"),
    "DotEx": Routine(EX),
    "Cdotu": Routine((C64,), chips="A2"),
    "Cdotc": Routine((C64,), chips="A2"),
    "Sasum": Routine(chips="both"),
    "Snrm2": Routine(chips="both"),
    "Snrm2Ex": Routine((F32, F16)),
    "Scnrm2": Routine((C64,), blocks=True, chips="A2"),
    "Isamax": Routine(),
    "Isamin": Routine(),
    "Iamax": Routine(blocks=True, chips="A2"),
    "Srot": Routine(),
    "RotEx": Routine(EX),
    "Csrot": Routine(blocks=True, chips="A2"),
    "Srotm": Routine(chips="both"),
}
ROUTINES = VECTOR_ROUTINES | {"Srotg": Routine(chips="both"), "Srotmg": Routine()}

ALPHA, COMPLEX_ALPHA = -1.3, 0.7 - 1.9j
COSINE, SINE = 0.6015625, -0.796875  # exact in every type
PARAM = np.array([-1, 0.3, -1.7, 2.1, 0.9], F32)


@functools.cache
def parameters(name):
    return list(inspect.signature(getattr(rt, f"aclblas{name}")).parameters)


def random(count, dtype, seed=0):
    values = np.random.default_rng(seed).standard_normal(2 * count, F32)
    return values.view(C64) if dtype == C64 else values[:count].astype(dtype)


def slots(n, increment):
    """Where the n elements of a BLAS vector are, in their order."""
    forwards = np.arange(n) * abs(increment)
    return forwards if increment >= 0 else forwards[::-1]


def storage(n, increment):
    return 1 + (n - 1) * abs(increment)


def on_device(pointer):
    """An address where a plain int would be taken for the scalar's value."""
    return ctypes.c_void_p(pointer)


def assert_same_bits(got, want):
    """NaN payloads aside."""
    got, want = (np.atleast_1d(each) for each in (got, want))
    assert got.dtype == want.dtype
    if got.dtype == C64:
        got, want = got.view(F32), want.view(F32)
    bits = f"u{got.itemsize}"
    both_nan = np.isnan(got.astype(F32)) & np.isnan(want.astype(F32))
    np.testing.assert_array_equal(got.view(bits)[~both_nan], want.view(bits)[~both_nan])


class Blas:
    """A handle on the default stream of a test's device."""

    def __init__(self, device):
        self.device = device
        self.handle = ok(rt.aclblasCreate())

    def restart(self, **settings):
        self.device.restart(**settings)
        self.handle = ok(rt.aclblasCreate())

    def call(self, name, dtype=None, **given):
        """The status of a call. What is not given is valid; what it does not take is dropped."""
        vector_type = ACL_TYPES.get(dtype, rt.ACL_FLOAT)
        arguments = {
            "handle": self.handle,
            "alpha": COMPLEX_ALPHA if name in ("Cscal", "Caxpy") else ALPHA,
            "c": COSINE,
            "s": SINE,
            "param": PARAM,
            **dict.fromkeys(["incx", "incy"], 1),
            **dict.fromkeys(["alphaType", "executionType"], rt.ACL_FLOAT),
            **dict.fromkeys(["xtype", "xType", "yType", "csType", "resultType"], vector_type),
            **given,
        }
        return getattr(rt, f"aclblas{name}")(*(arguments[each] for each in parameters(name)))

    def run(self, name, x, y=None, /, **given):
        """Upload, call, wait, and return the new x, y and result."""
        device = self.device
        y = x if y is None else y
        places = {"x": device.upload(x), "y": device.upload(y), "result": device.upload(CANARY)}
        ok(self.call(name, x.dtype, **{"n": x.size, **places, **given}))
        device.synchronize()
        x, y, result = (
            device.download(places[key], like.shape, like.dtype)
            for key, like in (("x", x), ("y", y), ("result", CANARY))
        )
        for pointer in places.values():
            ok(rt.aclrtFree(pointer))
        dtype = result_type(name, x.dtype)
        assert (result[dtype.itemsize :] == CANARY[0]).all()
        return x, y, result[: dtype.itemsize].view(dtype)[0]

    def valid_arguments(self, name, n=100):
        """Device memory for a call, as {parameter: address}, and each address's contents."""
        if name in VECTOR_ROUTINES:
            vector = random(n, ROUTINES[name].dtypes[0])
            data = {"x": vector, "y": vector[::-1].copy(), "result": CANARY}
        else:
            data = {each: np.full(5, 2 + i, F32) for i, each in enumerate(parameters(name)[1:])}
        places = {key: self.device.upload(data[key]) for key in data if key in parameters(name)}
        return {"n": n, **places}, {places[key]: data[key] for key in places}

    def unchanged(self, contents):
        return all(
            self.device.download(pointer, data.shape, data.dtype).tobytes() == data.tobytes()
            for pointer, data in contents.items()
        )


CANARY = np.full(16, 0xA5, np.uint8)


def result_type(name, dtype):
    if name.startswith("I"):
        return np.dtype(np.int32)
    return dtype if name in ("DotEx", "Cdotu", "Cdotc") else F32


@contextlib.contextmanager
def held(stream=None):
    """Nothing that is queued on the stream runs until the block ends."""
    gate = threading.Event()
    ok(rt.aclrtLaunchHostFunc(stream, lambda _: gate.wait(30), None))
    try:
        yield
    finally:
        gate.set()


def slow_task(stream=None):
    """Queue a task that outlasts any call that does not wait for it; returns its `done` event."""
    done = threading.Event()
    ok(rt.aclrtLaunchHostFunc(stream, lambda _: (done.wait(0.02), done.set()), None))
    return done


def findings():
    return [ok(rt.ascendrtGetFinding(i)) for i in range(ok(rt.ascendrtGetFindingCount()))]
