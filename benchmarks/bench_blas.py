"""BLAS level 1 beside OpenBLAS, both from compiled loops, and what a small call costs."""

import ctypes
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import ascendrt as rt
import numpy as np
from harness import (
    BEST_PEER,
    LIMIT,
    Case,
    Contender,
    Ratio,
    Traffic,
    avx2_against_avx512,
    best_times,
    compile_c,
    download,
    malloc,
    ok,
    on_huge_pages,
    upload,
)
from numpy.typing import NDArray

Array = NDArray[Any]
TURN = np.complex64(0.6 + 0.8j)


@dataclass(frozen=True)
class Routine:
    reads: int  # vectors
    writes: int
    output: str  # which argument is verified
    model: Callable[[Array, Array], Any]


ROUTINES = {
    "cscal": Routine(1, 1, "x", lambda x, y: TURN * x),
    "scal": Routine(1, 1, "x", lambda x, y: -x),
    "axpy": Routine(2, 1, "y", lambda x, y: np.float32(0.8) * x + y),
    "copy": Routine(1, 1, "y", lambda x, y: x),
    "swap": Routine(2, 2, "x", lambda x, y: y),
    "rot": Routine(2, 2, "x", lambda x, y: np.float32(0.6) * x + np.float32(0.8) * y),
    "dot": Routine(2, 0, "result", lambda x, y: (x * y).sum(dtype=float)),
    "asum": Routine(1, 0, "result", lambda x, y: x.sum(dtype=float)),
    "nrm2": Routine(1, 0, "result", lambda x, y: (x * x).sum(dtype=float) ** 0.5),
    "iamax": Routine(1, 0, "result", lambda x, y: x.argmax() + 1),
}


class Job(ctypes.Structure):
    _fields_ = (
        *((name, ctypes.c_void_p) for name in ("handle", "x", "y", "result")),
        *((name, ctypes.c_int) for name in ("n", "increment", "calls")),
    )


class Problem:
    """One routine on random data in [0, scale). Calls repeat on their own output."""

    def __init__(self, name: str, n: int, increment: int = 1, scale: float = 1) -> None:
        self.name, self.n, self.increment, self.routine = name, n, increment, ROUTINES[name]
        self.calls = max(1, 1_000_000 // n)
        generator, dtype = np.random.default_rng(0), np.dtype("c8" if name == "cscal" else "f4")
        floats = n * increment * dtype.itemsize // 4
        self.x = (generator.random(floats, np.float32) * np.float32(scale)).view(dtype)
        self.y = self.x[:1] if name == "cscal" else generator.random(floats, np.float32)
        self.result = np.zeros(1, np.int32 if name == "iamax" else np.float32)
        self.tolerance = max(1e-6 * scale, 1e-44)

    def _contender(self, library: str, job: Job, output: Callable[[], Array]) -> Contender:
        loop = getattr(compile_c("blas_loops.c", openblas=True), f"{library}_{self.name}")

        def run(calls: int = self.calls) -> None:
            job.calls = calls
            ok(loop(ctypes.byref(job)))

        run(1)
        every = slice(None, None, self.increment)
        want, got = self.routine.model(self.x[every], self.y[every]), output()[every]
        relative = {"ours": 1e-5, "openblas": 1e-2}[library] * (self.name != "iamax")
        right = bool(np.allclose(got, want, rtol=relative, atol=self.tolerance))
        return Contender(run, verify=lambda: right, calls=self.calls)

    def ours(self) -> Contender:
        places = {"x": upload(self.x), "y": upload(self.y), "result": malloc(4)}
        job = Job(ok(rt.aclblasCreate()), *places.values(), self.n, self.increment)
        like = getattr(self, self.routine.output)
        return self._contender(
            "ours", job, lambda: download(places[self.routine.output], like.shape, like.dtype)
        )

    def openblas(self) -> Contender:
        arrays = {name: on_huge_pages(getattr(self, name)) for name in ("x", "y", "result")}
        self._kept = arrays
        job = Job(None, *(each.ctypes.data for each in arrays.values()), self.n, self.increment)
        return self._contender("openblas", job, lambda: arrays[self.routine.output])

    def numpy(self) -> Contender:
        x = on_huge_pages(self.x)
        return Contender(lambda: np.multiply(x, TURN, out=x))

    def torch(self) -> Contender:
        import torch

        x = torch.from_numpy(on_huge_pages(self.x))
        return Contender(lambda: x.mul_(complex(TURN)))

    def traffic(self) -> Traffic:
        size, routine = self.x.nbytes, self.routine
        in_place = bool(routine.writes) and self.name != "copy"
        return Traffic(routine.reads * size, routine.writes * size, in_place)


def cscal(n: int, over_best_peer: float) -> Case:
    problem = Problem("cscal", n)
    peers = {"OpenBLAS": problem.openblas, "NumPy": problem.numpy, "PyTorch": problem.torch}
    return Case(problem.ours(), peers, problem.traffic(), {BEST_PEER: over_best_peer, LIMIT: 0.85})


def level1(name: str, n: int) -> Case:
    problem = Problem(name, n)
    return Case(
        problem.ours(), {"OpenBLAS": problem.openblas}, problem.traffic(), {"OpenBLAS": 0.95}
    )


def strided(name: str) -> Case:
    problem = Problem(name, 10**6, increment=2)
    return Case(problem.ours(), {"OpenBLAS": problem.openblas})


def sustained(name: str) -> Case:
    """The fastest single call would hide data that keeps moving between the cores' caches."""
    problem = Problem(name, 10**6)
    problem.calls = 200
    return Case(problem.ours(), {"OpenBLAS": problem.openblas})


def small_call() -> Ratio:
    problem = Problem("cscal", 1000)
    times = best_times({"ours": problem.ours(), "OpenBLAS": problem.openblas()})
    ratio = times["ours"] / times["OpenBLAS"]
    return Ratio(ratio, "the time of OpenBLAS", at_most=2.5, seconds=times["ours"])


def ten_times_the_size() -> Ratio:
    small, large = 2 * 10**7, 2 * 10**8
    handle, x = ok(rt.aclblasCreate()), malloc(8 * large)
    ok(rt.aclrtMemset(x, 8 * large, 0x3F, 8 * large))

    def scale(n: int) -> Contender:
        return Contender(lambda: ok(rt.aclblasCscal(handle, n, complex(TURN), x, 1)), calls=n)

    times = best_times({"small": scale(small), "large": scale(large)})
    return Ratio(times["large"] / times["small"], "the time per element at n = 2e7", at_most=1.5)


def subnormals() -> Ratio:
    problems = {"normal": Problem("cscal", 30_000), "tiny": Problem("cscal", 30_000, scale=1e-39)}
    times = best_times({name: problem.ours() for name, problem in problems.items()})
    return Ratio(
        times["tiny"] / times["normal"], "the time on normal numbers", 2, None, times["tiny"]
    )


BENCHMARKS = {
    "cscal, n = 3e4": partial(cscal, 30_000, 0.95),
    "cscal, n = 1e6": partial(cscal, 10**6, 1.4),
    "cscal, n = 3e7": partial(cscal, 3 * 10**7, 0.95),
    "cscal, n = 1000": small_call,
    "cscal, n = 2e8": ten_times_the_size,
    "cscal, subnormal input": subnormals,
    "cscal with AVX2, n = 3e4": lambda: avx2_against_avx512(Problem("cscal", 30_000).ours),
    **{
        f"{name}, n = {label}": partial(level1, name, n)
        for name in list(ROUTINES)[1:]
        for label, n in (("1e6", 10**6), ("3e7", 3 * 10**7))
    },
    **{
        f"{name}, n = 1e6, increment 2": partial(strided, name) for name in ("cscal", "axpy", "dot")
    },
    **{
        f"{name}, n = 1e6, mean of 200 calls": partial(sustained, name)
        for name in ("axpy", "rot", "asum")
    },
}
