"""The five solvers behind one interface, and the systems and references that tests give them.

Whatever a solver's layout, `bands[j, i, k]` is in row i of system k, and `rhs[i, k]` too.
"""

import ctypes
from dataclasses import dataclass

import ascendrt as rt
import numpy as np
import scipy.linalg
from support import raw
from support.device import ok

OK = rt.ACL_SPARSE_STATUS_SUCCESS
INVALID = rt.ACL_SPARSE_STATUS_INVALID_VALUE
NO_HANDLE = rt.ACL_SPARSE_STATUS_HANDLE_IS_NULLPTR
UNSUPPORTED = rt.ACL_SPARSE_STATUS_NOT_SUPPORTED
PADDING = np.float32(-777)


@dataclass(frozen=True)
class Solver:
    function: str
    parameters: str  # between the handle and the buffer

    @property
    def bands(self):
        return [name for name in self.parameters.split() if name.startswith("d")]

    @property
    def rhs(self):
        return "B" if self.one_matrix else "x"

    @property
    def interleaved(self):
        return "Interleaved" in self.function

    @property
    def one_matrix(self):
        return "ldb" in self.parameters


SOLVERS = {
    "gpsv": Solver("aclsparseSgpsvInterleavedBatch", "algo m ds dl d du dw x batchCount"),
    "interleaved": Solver("aclsparseSgtsvInterleavedBatch", "algo m dl d du x batchCount"),
    "gtsv2": Solver("aclsparseSgtsv2", "m n dl d du B ldb"),
    "nopivot": Solver("aclsparseSgtsv2Nopivot", "m n dl d du B ldb"),
    "strided": Solver("aclsparseSgtsv2StridedBatch", "m dl d du x batchCount batchStride"),
}


class Call:
    """A valid call on device data, with its own handle and stream. Keywords replace arguments."""

    def __init__(self, device, name, bands, rhs, padding=0):
        self.device, self.solver = device, SOLVERS[name]
        self.m, count = np.shape(rhs)
        smallest = max(8, 1 << (self.m - 1).bit_length()) if name == "strided" else self.m
        self.stride = smallest + padding
        self.host = dict(zip(self.solver.bands, map(self._arrange, bands), strict=True))
        self.host[self.solver.rhs] = self._arrange(rhs)

        handle, self.stream = ok(rt.aclsparseCreate()), ok(rt.aclrtCreateStream())
        ok(rt.aclsparseSetStream(handle, self.stream))
        self.arguments = {"handle": handle, "algo": 0, "m": self.m, "n": count, "batchCount": count}
        self.arguments |= {"ldb": self.stride, "batchStride": self.stride}
        self.arguments |= {name: device.upload(array) for name, array in self.host.items()}
        self.size = ok(self.query())
        self.arguments["pBuffer"] = device.malloc(self.size) if self.size else None

    def _arrange(self, array):
        array = np.asarray(array, np.float32)
        if self.solver.interleaved:
            return array
        return np.pad(array.T, ((0, 0), (0, self.stride - self.m)), constant_values=PADDING)

    def _call(self, suffix, last, arguments):
        names = ["handle", *self.solver.parameters.split(), last]
        return getattr(raw, self.solver.function + suffix)(*(arguments[name] for name in names))

    def query(self, **changes):
        """The size, which is 1 if the call left it alone, and the status."""
        size = ctypes.c_size_t(1)
        arguments = self.arguments | {"size": ctypes.byref(size)} | changes
        status = self._call("_bufferSizeExt", "size", arguments)
        return size.value, status

    def submit(self, **changes):
        return self._call("", "pBuffer", self.arguments | changes)

    def wait(self):
        return rt.aclrtSynchronizeStream(self.stream)

    def download(self, name):
        return self.device.download(self.arguments[name], self.host[name].shape, np.float32)

    def unchanged(self, name):
        return self.download(name).tobytes() == self.host[name].tobytes()

    def result(self):
        x = self.download(self.solver.rhs)
        if self.solver.interleaved:
            return x
        assert (x[:, self.m :] == PADDING).all()
        return x[:, : self.m].T

    def solve(self, **changes):
        ok(self.submit(**changes))
        ok(self.wait())
        assert all(map(self.unchanged, self.solver.bands))
        return self.result()


def solve(device, name, bands, rhs, padding=0):
    return Call(device, name, bands, rhs, padding).solve()


def random_systems(name, m, count, diagonal=(10, 12), others=(-2, 2)):
    random, solver = np.random.default_rng([m, count]), SOLVERS[name]
    shape = (m, 1 if solver.one_matrix else count)
    bands = [random.uniform(*(diagonal if band == "d" else others), shape) for band in solver.bands]
    rhs = random.uniform(-1, 1, (m, count))
    return fill_outside(np.float32(bands), 0), np.float32(rhs)


def from_dense(name, matrix, rhs):
    width = len(SOLVERS[name].bands)
    padded = np.pad(np.float32(matrix), ((0, 0), (width // 2, width // 2)))
    return np.array([padded.diagonal(j)[:, None] for j in range(width)]), np.float32(rhs)[:, None]


def fill_outside(bands, value):
    bands, reach = bands.copy(), len(bands) // 2
    for distance in range(1, reach + 1):
        bands[reach - distance, :distance] = bands[reach + distance, -distance:] = value
    return bands


def lapack(bands, rhs):
    """The solutions in binary64. Separate systems are stacked into one block-diagonal matrix."""
    reach, shared = len(bands) // 2, bands.shape[2] == 1
    diagonals = [np.roll(band.T.ravel(), j - reach) for j, band in enumerate(np.float64(bands))]
    b = np.float64(rhs if shared else rhs.T.ravel())
    x = scipy.linalg.solve_banded((reach, reach), diagonals[::-1], b)
    return x if shared else x.reshape(rhs.T.shape).T


def backward_error(bands, rhs, x):
    """The largest ‖Ax - b‖ / (‖A‖ ‖x‖ + ‖b‖) of any system, in the infinity norm."""
    bands, x, reach = np.float64(bands), np.float64(x), len(bands) // 2
    padded = np.pad(x, ((reach, reach), (0, 0)))
    residual = sum(band * padded[j : j + len(x)] for j, band in enumerate(bands)) - rhs
    size = abs(bands).sum(0).max(0) * abs(x).max(0) + abs(rhs).max(0)
    return (abs(residual).max(0) / size).max()


def relative_errors(x, reference):
    """The vendor's measure, whose mean and maximum its tests bound."""
    reference = np.float32(reference)
    return abs(np.float64(x) - reference) / (abs(reference) + 2.0**-14)


def findings():
    return [ok(rt.ascendrtGetFinding(i)) for i in range(ok(rt.ascendrtGetFindingCount()))]
