"""The tiled add of examples/samples, built as a user builds it, against NumPy."""

import ctypes
import subprocess
import sys
import tempfile
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path

import numpy as np
from harness import Case, Contender, Traffic, download, malloc, ok, on_huge_pages, upload

LENGTH = 16 << 20


@cache
def kernels() -> ctypes.CDLL:
    """Unlike harness.compile_c, this gives the compiler no -march=native."""
    with tempfile.TemporaryDirectory() as build:
        source, library = Path(__file__).with_name("kernels.asc"), Path(build, "kernels.so")
        options = ["-shared", "-fPIC", str(source), "-o", str(library)]
        subprocess.run([sys.executable, "-m", "ascendrt", "cc", *options], check=True)
        return ctypes.CDLL(str(library))


def tiled_add(dtype: str, tile: int) -> Case:
    x, y = np.random.default_rng(0).random((2, LENGTH), np.float32).astype(dtype)
    result = malloc(x.nbytes)
    pointers = map(ctypes.c_void_p, (upload(x), upload(y), result))
    add = partial(kernels()[f"add_{dtype}"], *pointers, LENGTH, tile)
    return Case(
        ours=Contender(
            lambda: ok(add()), verify=lambda: np.array_equal(download(result, LENGTH, dtype), x + y)
        ),
        peers={"NumPy": lambda: Contender(partial(np.add, *map(on_huge_pages, (x, y, x))))},
        traffic=Traffic(read=2 * x.nbytes, written=x.nbytes),
        targets={"NumPy": 0.5},
    )


BENCHMARKS: dict[str, Callable[[], Case]] = {
    "Ascend C add FP32, n = 16M, tiles of 2048": partial(tiled_add, "float32", 2048),
    "Ascend C add FP32, n = 16M, tiles of 128": partial(tiled_add, "float32", 128),
    "Ascend C add FP16, n = 16M, tiles of 2048": partial(tiled_add, "float16", 2048),
}
