"""Building Ascend C with the compiler driver, and running kernel bodies on NumPy arrays.

    KERNELS = Kernels()
    add = KERNELS("Add(dst<float>(), a<float>(), b<float>(), p[0]);")

    def test_add(device):
        result = add(device, 8, a=np.ones(8, "f4"), b=np.ones(8, "f4")).dst("f4")

The bodies of one `Kernels` are compiled together, when the first is run. ascendc_harness.h says
what they can use.
"""

import ctypes
import functools
import shutil
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

import ascendrt as rt
import ml_dtypes
import numpy as np
import pytest
from ascendrt._home import HOME

from .device import ok
from .native import run

CC = (sys.executable, "-I", "-S", HOME / "bin" / "ascendrt-cc")
COMPILERS = [
    pytest.param(name, marks=pytest.mark.skipif(not shutil.which(name), reason=f"needs {name}"))
    for name in ("g++", "clang++")
]
STRICT = ("-Wall", "-Wextra", "-Werror")
REGION = 16384
REGIONS = ("dst", "a", "b", "c")
UNTOUCHED = 0x5A

DTYPES = {
    "half": np.dtype(np.float16),
    "bfloat16_t": np.dtype(ml_dtypes.bfloat16),
    "float": np.dtype(np.float32),
    **{f"{name}_t": np.dtype(name) for name in ("int8", "int16", "int32", "int64")},
    **{f"{name}_t": np.dtype(name) for name in ("uint8", "uint16", "uint32")},
}


@functools.cache
def _output_directory():
    return tempfile.TemporaryDirectory(prefix="ascendrt-tests-")


@functools.cache
def compile_source(text, *options, name="source.cpp", **environment):
    """Run `ascendrt cc` on the text, once per process, and return the result's path."""
    directory = Path(tempfile.mkdtemp(dir=_output_directory().name))
    (directory / name).write_text(text, encoding="utf-8")
    run(*CC, *options, name, "-o", "out", cwd=directory, timeout=600, **environment)
    return directory / "out"


def untouched(count, dtype):
    """What the Unified Buffer holds where a test has put nothing."""
    return np.full(count * np.dtype(dtype).itemsize, UNTOUCHED, np.uint8).view(dtype)


def assert_same(actual, expected):
    """The same bits, except that any NaN is as good as another."""
    assert actual.dtype == expected.dtype
    differs = actual.view(f"u{actual.itemsize}") != expected.view(f"u{actual.itemsize}")
    with np.errstate(invalid="ignore"):
        wrong = np.flatnonzero(differs & ((actual == actual) | (expected == expected)))[:8]
    assert not wrong.size, f"at {wrong}: {actual.flat[wrong]}, expected {expected.flat[wrong]}"


@dataclass
class Outcome:
    status: int
    message: str
    regions: np.ndarray  # as block 0 left them
    gm: np.ndarray

    def dst(self, dtype):
        return self.regions[0].view(dtype)


class Kernels:
    def __init__(self, prelude=""):
        self._prelude = prelude
        self._bodies = []

    def __call__(self, body):
        self._bodies.append(body)
        return functools.partial(self._run, len(self._bodies) - 1)

    @functools.cached_property
    def _library(self):
        lines = ['#include "ascendc_harness.h"', self._prelude]
        lines += [f"BODY({number}) {{\n{body}\n}}" for number, body in enumerate(self._bodies)]
        options = (*STRICT, "-shared", "-fPIC", f"-I{Path(__file__).parent}")
        return ctypes.CDLL(compile_source("\n".join(lines), *options))

    def _run(self, number, device, *numbers, blocks=1, gm=None, status=0, **inputs):
        regions = np.full((len(REGIONS), REGION), UNTOUCHED, np.uint8)
        for name, array in inputs.items():
            regions[REGIONS.index(name), : array.nbytes] = array.reshape(-1).view(np.uint8)
        gm = np.zeros(1024, np.uint8) if gm is None else gm
        signed = np.array([int(n) % 2**64 for n in (*numbers, 0)], np.uint64)
        pointers = [device.upload(array) for array in (regions, gm, signed)]
        launch = self._library[f"launch_{number}"]
        assert launch(blocks, *map(ctypes.c_void_p, pointers)) == 0
        waited = rt.aclrtSynchronizeDevice()
        message = rt.aclGetRecentErrMsg() or ""
        assert waited == status, message
        regions = device.download(pointers[0], regions.shape, np.uint8)
        outcome = Outcome(
            waited, message, regions, device.download(pointers[1], gm.shape, gm.dtype)
        )
        for pointer in pointers:
            ok(rt.aclrtFree(pointer))
        return outcome


def repeat_indices(dtype, lanes, repeats, block_stride, repeat_stride):
    """The elements of an operand that the repeat form visits, as [repeat, lane]."""
    per_block = 32 // np.dtype(dtype).itemsize
    block, within = np.divmod(np.asarray(lanes), per_block)
    return (np.arange(repeats)[:, None] * repeat_stride + block * block_stride) * per_block + within
