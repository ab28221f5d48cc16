"""Device tensors that mirror NumPy views, and what the operators should make of them."""

import ascendrt as rt
import ml_dtypes
import numpy as np
from support.device import ok

# By category, and within one by width.
BOOLEAN = {"BOOL": np.bool_}
INTEGRAL = {"UINT8": "u1", "INT8": "i1", "INT16": "i2", "INT32": "i4", "INT64": "i8"}
FLOATING = {"FLOAT16": "f2", "BF16": ml_dtypes.bfloat16, "FLOAT": "f4", "DOUBLE": "f8"}
COMPLEX = {"COMPLEX64": "c8", "COMPLEX128": "c16"}
CATEGORIES = (BOOLEAN, INTEGRAL, FLOATING, COMPLEX)
TYPES = {name: np.dtype(dtype) for category in CATEGORIES for name, dtype in category.items()}
DTYPES = TYPES | {f"UINT{bits}": np.dtype(f"uint{bits}") for bits in (16, 32, 64)}
NAMES = {dtype: name for name, dtype in DTYPES.items()}


def acl_type(dtype):
    return getattr(rt, f"ACL_{NAMES[np.dtype(dtype)]}")


def category(name):
    return next((i for i, members in enumerate(CATEGORIES) if name in members), 1)


def promote(a, b):
    exceptions = {
        ("UINT8", "INT8"): "INT16",
        ("FLOAT16", "BF16"): "FLOAT",
        ("DOUBLE", "COMPLEX64"): "COMPLEX128",
    }
    pair = tuple(sorted((a, b), key=list(TYPES).index))
    return exceptions.get(pair, pair[1])


def random(name, shape, seed=0):
    """Integers over their whole range; other numbers around 1."""
    rng, dtype = np.random.default_rng(seed), DTYPES[name]
    if name == "BOOL":
        return np.asarray(rng.random(shape) < 0.5)
    if dtype.kind in "iu":
        limits = np.iinfo(dtype)
        return rng.integers(limits.min, limits.max, shape, dtype, endpoint=True)
    values = rng.standard_normal(shape)
    if name in COMPLEX:
        values = values + 1j * rng.standard_normal(shape)
    return np.asarray(values).astype(dtype)


def cast(values, name):
    """The 16-bit floats are reached, and left, through binary32."""
    values = np.asarray(values)
    with np.errstate(all="ignore"):
        if {name, NAMES[values.dtype]} & {"FLOAT16", "BF16"}:
            values = values.astype(np.float32)
        return values.astype(DTYPES[name])


def _times(a, b):
    """NumPy's own complex product uses fused multiply-add where it can."""
    if a.dtype.kind != "c":
        return a * b
    product = np.empty(np.broadcast(a, b).shape, a.dtype)
    product.real = a.real * b.real - a.imag * b.imag
    product.imag = a.real * b.imag + a.imag * b.real
    return product


def expected(a, b, alpha, promoted, out, *, scalar=False):
    """a + alpha * b, or a * b if alpha is None. Scalars keep the precision of the arithmetic."""
    working = "FLOAT" if promoted in ("FLOAT16", "BF16") else promoted
    a = cast(cast(a, promoted), working)
    b = cast(b if scalar else cast(b, promoted), working)
    with np.errstate(all="ignore"):
        if alpha is None:
            result = _times(a, b)
        else:
            result = a + (b if alpha == 1 else _times(cast(alpha, working), b))
    return cast(cast(result, promoted), out)


def assert_same(actual, wanted):
    """The same bits, except that any NaN will do for another."""
    assert (actual.dtype, actual.shape) == (wanted.dtype, wanted.shape)
    if actual.tobytes() == wanted.tobytes():
        return
    assert actual.dtype.kind not in "biu", f"{actual} != {wanted}"
    for part in (np.real, np.imag):
        ours, theirs = (part(x.astype(np.complex128)) for x in (actual, wanted))
        np.testing.assert_array_equal(ours, theirs)
        assert (np.isnan(ours) | (np.signbit(ours) == np.signbit(theirs))).all()


class Storage:
    """A contiguous array on the device. Any view of `host` can become a tensor."""

    def __init__(self, device, host):
        self.device, self.host, self.pointer = device, host, device.upload(host)

    def tensor(self, view=None):
        view = self.host if view is None else view
        size = view.itemsize
        offset = (view.ctypes.data - self.host.ctypes.data) // size if view.size else 0
        strides = [stride // size for stride in view.strides]
        return create_tensor(view.shape, acl_type(view.dtype), self.pointer, strides, offset)

    def read(self):
        return self.device.download(self.pointer, self.host.shape, self.host.dtype)


def create_tensor(shape, data_type, pointer, strides=None, offset=0):
    rank = len(shape)
    tensor = rt.aclCreateTensor(
        shape, rank, data_type, strides, offset, rt.ACL_FORMAT_ND, shape, rank, pointer
    )
    assert tensor
    return tensor


def create_scalar(value):
    """From a NumPy scalar, whose type it takes."""
    scalar = rt.aclCreateScalar(value.tobytes(), acl_type(value.dtype))
    assert scalar
    return scalar


def prepare(operator, *operands):
    return getattr(rt, f"aclnn{operator}GetWorkspaceSize")(*operands)


def run(operator, *operands):
    size, executor = ok(prepare(operator, *operands))
    assert size == 0
    ok(getattr(rt, f"aclnn{operator}")(None, 0, executor, None))
    ok(rt.aclrtSynchronizeStream(None))
