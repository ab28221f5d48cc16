"""What benchmarks are written with. `python benchmarks/run.py` runs them.

Each `bench_<area>.py` maps names to functions of no arguments. A function is called only if its
name passes the filter, on a fresh runtime with device 0 set, so it need not free anything:

    def scale(n):
        x = random(n)
        pointer, handle = upload(x), ok(rt.aclblasCreate())

        def numpy_peer():  # an ImportError here means "not installed": skipped, and said so
            y = on_huge_pages(x)
            return Contender(lambda: np.multiply(y, 2, out=y), restore=lambda: np.copyto(y, x))

        return Case(
            ours=Contender(
                run=lambda: ...,  # public calls, the wait included
                restore=lambda: upload(x, pointer),
                verify=lambda: np.array_equal(download(pointer, n, x.dtype), 2 * x),
            ),
            peers={"NumPy": numpy_peer},
            traffic=Traffic(read=x.nbytes, written=x.nbytes, in_place=True),
            targets={BEST_PEER: 1.4, "NumPy": 3, LIMIT: 0.85},
        )

    BENCHMARKS = {f"scale, n = {n}": partial(scale, n) for n in (1000, 10**6)}

A function may instead measure for itself, usually with `best_times`, and return a `Ratio` or a
list of them. `compile_c` builds loops that Python would be too slow to drive.

Method: contenders take turns for several rounds, and each one's fastest repetition counts. A turn
starts only once the process is idle, because the threads of OpenBLAS and PyTorch spin for a while
after a call and would take a core from the next contender.
"""

import contextlib
import ctypes
import functools
import itertools
import mmap
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import ascendrt as rt
import numpy as np
from numpy.typing import DTypeLike, NDArray

BEST_PEER = "best peer"
LIMIT = "limit"

_ROUNDS = 10
_HUGE_PAGE = 2 << 20
_staggers = itertools.count()


@dataclass(frozen=True)
class Contender:
    """One way of doing the job."""

    run: Callable[[], object]
    restore: Callable[[], object] | None = None  # before each run, untimed
    verify: Callable[[], bool] | None = None  # after one restore and one run; required of ours
    calls: int = 1  # how often one run does the job, if it is a compiled loop


@dataclass(frozen=True)
class Traffic:
    """The bytes that any solution must move, from which the streaming limit is measured."""

    read: int
    written: int
    in_place: bool = False  # what is written is among what is read


@dataclass(frozen=True)
class Case:
    """ascendrt against its peers. A target is the least speed over a named peer, over BEST_PEER,
    or as a share of the LIMIT."""

    ours: Contender
    peers: Mapping[str, Callable[[], Contender]] = field(default_factory=dict)
    traffic: Traffic | None = None
    targets: Mapping[str, float] = field(default_factory=dict)


@dataclass(frozen=True)
class Ratio:
    """A measured ratio and its bound. `of` completes "1.7x ...", as in "the time of OpenBLAS"."""

    value: float
    of: str
    at_most: float | None = None
    at_least: float | None = None
    seconds: float | None = None  # ascendrt's own time, if there is one to show


def threads() -> int:
    """The thread count of this run. OpenBLAS, PyTorch and numba have been given it too."""
    return int(os.environ["ASCENDRT_THREADS"])


def ok(result: Any) -> Any:
    """The outputs of a call, which must have succeeded."""
    *outputs, status = result if isinstance(result, tuple) else (result,)
    if status != 0:
        raise RuntimeError(f"{status!r}: {rt.aclGetRecentErrMsg()}")
    return outputs[0] if len(outputs) == 1 else tuple(outputs)


def restart(**settings: object) -> None:
    """A fresh runtime with device 0 set, and these ASCENDRT_* settings: restart(ISA="avx2")."""
    saved = dict(os.environ)
    os.environ.update({f"ASCENDRT_{name}": str(value) for name, value in settings.items()})
    try:
        ok(rt.ascendrtReset())
        ok(rt.aclrtSetDevice(0))
    finally:
        os.environ.clear()
        os.environ.update(saved)


def malloc(size: int) -> int:
    return int(ok(rt.aclrtMalloc(size, rt.ACL_MEM_MALLOC_HUGE_FIRST)))


def upload(array: NDArray[Any], pointer: int | None = None) -> int:
    """Copy an array to `pointer`, or to new device memory."""
    data = np.ascontiguousarray(array).reshape(-1).view(np.uint8)
    pointer = pointer or malloc(data.size)
    ok(rt.aclrtMemcpy(pointer, data.size, data, data.size, rt.ACL_MEMCPY_HOST_TO_DEVICE))
    return pointer


def download(pointer: int, shape: int | Sequence[int], dtype: DTypeLike) -> NDArray[Any]:
    array = np.empty(shape, dtype)
    data = array.reshape(-1).view(np.uint8)
    ok(rt.aclrtMemcpy(data, data.size, pointer, data.size, rt.ACL_MEMCPY_DEVICE_TO_HOST))
    return array


def on_huge_pages(array: NDArray[Any]) -> NDArray[Any]:
    """A C-ordered copy in aligned memory on huge pages, so that a peer is placed as well as we."""
    pages = mmap.mmap(-1, array.nbytes + 3 * _HUGE_PAGE, flags=mmap.MAP_PRIVATE)
    pages.madvise(mmap.MADV_HUGEPAGE)
    memory = np.frombuffer(pages, np.uint8)
    # Arrays that all start on a huge page would compete for cache sets. The step is heap.c's.
    start = -memory.ctypes.data % _HUGE_PAGE + next(_staggers) % 64 * 5632
    copy = memory[start : start + array.nbytes].view(array.dtype).reshape(array.shape)
    copy[...] = array
    return copy


@functools.cache
def compile_c(source: str, *, ascendrt: bool = True, openblas: bool = False) -> ctypes.CDLL:
    """Build and load a C file of this directory. It shares Python's ascendrt state.

    With `openblas` it may include <cblas.h> and <lapack.h>, whose names carry a prefix
    (scipy_cblas_cscal, scipy_sgbsv_); that raises ImportError without scipy-openblas32.
    """
    compiler = [sys.executable, "-m", "ascendrt", "cc"] if ascendrt else ["cc"]
    options = ["-O3", "-march=native", "-fno-math-errno", "-D_GNU_SOURCE"]
    options += ["-shared", "-fPIC", "-pthread", "-lm"]
    if openblas:
        import scipy_openblas32 as package

        directory = package.get_lib_dir()
        options += [f"-I{package.get_include_dir()}", f"-L{directory}", f"-Wl,-rpath,{directory}"]
        options += [f"-l{package.get_library()}"]
    with tempfile.TemporaryDirectory() as build:
        library = str(Path(build, "benchmark.so"))
        path = str(Path(__file__).parent / source)
        subprocess.run([*compiler, path, "-o", library, *options], check=True)
        return ctypes.CDLL(library)


def best_times(contenders: Mapping[str, Contender], turn: float = 0.05) -> dict[str, float]:
    """Verify the contenders, then interleave them in turns of about `turn` seconds. Gives the
    seconds that each needs for the job."""
    for name, contender in contenders.items():
        if contender.verify:
            _time_once(contender)
            if not contender.verify():
                raise RuntimeError(f"{name} gave a wrong result")
    best = dict.fromkeys(contenders, float("inf"))
    for _ in range(_ROUNDS):
        for name, contender in contenders.items():
            _wait_until_idle()
            end, runs = time.perf_counter() + turn, 0
            # The first run of a turn finds cold caches, which only a very slow one can ignore.
            while time.perf_counter() < end + (4 * turn if runs < 3 else 0):
                best[name] = min(best[name], _time_once(contender))
                runs += 1
    return best


def avx2_against_avx512(prepare: Callable[[], Contender]) -> Ratio:
    """Each needs a runtime of its own, so they cannot take turns."""
    times: dict[str, float] = {}
    for isa in ("avx512", "avx2"):
        try:
            restart(ISA=isa)
        except RuntimeError:
            raise ImportError(name="AVX-512") from None
        times |= best_times({isa: prepare()})
    ratio = times["avx2"] / times["avx512"]
    return Ratio(ratio, "the time with AVX-512", at_most=2, seconds=times["avx2"])


def streaming_limit(traffic: Traffic, turn: float = 0.02) -> float:
    """The seconds that the fastest plain pass over this traffic takes; see streaming.c."""
    limit = compile_c("streaming.c", ascendrt=False).streaming_limit
    limit.restype = ctypes.c_double
    limit.argtypes = [ctypes.c_size_t, ctypes.c_size_t, ctypes.c_bool, ctypes.c_uint, limit.restype]
    _wait_until_idle()
    seconds = float(limit(traffic.read, traffic.written, traffic.in_place, threads(), turn))
    if seconds < 0:
        raise MemoryError(f"no memory to stream {traffic}")
    return seconds


def _time_once(contender: Contender) -> float:
    if contender.restore:
        contender.restore()
    run, clock = contender.run, time.perf_counter
    start = clock()
    run()
    return (clock() - start) / contender.calls


def _wait_until_idle() -> None:
    give_up = time.perf_counter() + 1
    while _running_threads() > 1 and time.perf_counter() < give_up:
        time.sleep(0.002)


def _running_threads() -> int:
    running = 0
    for task in Path("/proc/self/task").iterdir():
        with contextlib.suppress(OSError):  # the thread has just ended
            running += (task / "stat").read_bytes().rpartition(b") ")[2].startswith(b"R")
    return running
