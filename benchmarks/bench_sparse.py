"""The banded solvers beside LAPACK in compiled loops, and gpsv beside an LU in numba."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache, partial
from itertools import pairwise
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
    threads,
    upload,
)
from numpy.typing import NDArray

Array = NDArray[Any]


class Systems:
    """Diagonally dominant systems, which a peer may solve without pivoting.

    `bands[j, i, k]` is in row i of system k. With `shared`, all systems have one matrix."""

    def __init__(self, width: int, m: int, batch: int, shared: bool = False) -> None:
        self.m, self.batch, self.reach = m, batch, width // 2
        generator = np.random.default_rng(0)
        self.bands = generator.random((width, m, 1 if shared else batch), np.float32) * 4 - 2
        self.bands[self.reach] += 11
        for distance in range(1, self.reach + 1):
            self.bands[self.reach - distance, :distance] = 0
            self.bands[self.reach + distance, -distance:] = 0
        self.rhs = generator.random((m, batch), np.float32)

    def solved_by(self, x: Array) -> bool:
        padded = np.pad(x, ((self.reach, self.reach), (0, 0)))
        product = sum(band * padded[j : j + self.m] for j, band in enumerate(self.bands))
        return bool(np.abs(product - self.rhs).max() < 1e-3 * np.abs(self.rhs).max())

    def traffic(self) -> Traffic:
        return Traffic(self.bands.nbytes + self.rhs.nbytes, self.rhs.nbytes, in_place=True)


def ascendrt(systems: Systems, solver: str, arguments: Callable[..., tuple[int, ...]]) -> Contender:
    """`arguments` takes the device arrays, and gives what lies between handle and buffer."""
    arrange = np.asarray if "Interleaved" in solver else np.transpose
    rhs = np.ascontiguousarray(arrange(systems.rhs))
    handle, stream, x = ok(rt.aclsparseCreate()), ok(rt.aclrtCreateStream()), upload(rhs)
    ok(rt.aclsparseSetStream(handle, stream))
    call = (handle, *arguments(*(upload(arrange(band)) for band in systems.bands), x))
    buffer = malloc(max(ok(getattr(rt, f"{solver}_bufferSizeExt")(*call)), 1))
    solve = getattr(rt, solver)
    return Contender(
        run=lambda: (ok(solve(*call, buffer)), ok(rt.aclrtSynchronizeStream(stream))),
        restore=lambda: upload(rhs, x),
        verify=lambda: systems.solved_by(arrange(download(x, rhs.shape, np.float32))),
    )


def interleaved(systems: Systems) -> Contender:
    solver = f"aclsparseSg{'p' if systems.reach == 2 else 't'}svInterleavedBatch"
    return ascendrt(systems, solver, lambda *arrays: (0, systems.m, *arrays, systems.batch))


@cache
def pool() -> ThreadPoolExecutor:
    return ThreadPoolExecutor(threads())


def lapack(systems: Systems, routine: str, matrices: Array) -> Contender:
    """Shares the systems among the threads."""
    solve = getattr(compile_c("lapack_loops.c", ascendrt=False, openblas=True), f"{routine}_loop")
    a, x = on_huge_pages(matrices), on_huge_pages(systems.rhs.T)
    original_a, original_x = a.copy(), x.copy()
    edges = np.linspace(0, systems.batch, min(threads(), systems.batch) + 1, dtype=int).tolist()
    own, *others = ((systems.m, first, end, a.ctypes, x.ctypes) for first, end in pairwise(edges))

    def run() -> None:
        started = [pool().submit(solve, *share) for share in others]
        solve(*own)
        for share in started:
            share.result()

    return Contender(
        run=run,
        restore=lambda: (np.copyto(a, original_a), np.copyto(x, original_x)),
        verify=lambda: systems.solved_by(x.T),
    )


def sgbsv(systems: Systems) -> Contender:
    matrices = np.zeros((systems.batch, systems.m, 7), np.float32)
    for j, band in enumerate(systems.bands):
        matrices[:, :, 6 - j] = np.roll(band, j - 2, axis=0).T
    return lapack(systems, "sgbsv", matrices)


def tridiagonal_peer(systems: Systems, routine: str) -> dict[str, Callable[[], Contender]]:
    return {routine: partial(lapack, systems, routine, systems.bands.transpose(2, 0, 1))}


def numba_lu(systems: Systems) -> Contender:
    from numba_lu import solve

    bands, x = [on_huge_pages(band) for band in systems.bands], on_huge_pages(systems.rhs)
    lanes = min(512, -(-systems.batch // threads()))  # the fastest of the widths from 64 to 1024
    factors = on_huge_pages(np.zeros((threads(), 3, systems.m + 4, lanes), np.float32))
    return Contender(
        run=lambda: solve(*bands, x, factors),
        restore=lambda: np.copyto(x, systems.rhs),
        verify=lambda: systems.solved_by(x),
    )


def gpsv(m: int, batch: int) -> Case:
    systems = Systems(5, m, batch)
    if batch == 1:
        peers = {"sgbsv": partial(sgbsv, systems)}
        return Case(interleaved(systems), peers, targets={"sgbsv": 2})
    peers = {"numba LU": partial(numba_lu, systems), "sgbsv": partial(sgbsv, systems)}
    targets = {"numba LU": 2, "sgbsv": 25, LIMIT: 0.2}
    return Case(interleaved(systems), peers, systems.traffic(), targets)


def gtsv_interleaved(m: int, batch: int) -> Case:
    systems = Systems(3, m, batch)
    peers = tridiagonal_peer(systems, "sgtsv")
    return Case(interleaved(systems), peers, systems.traffic(), {"sgtsv": 5})


def gtsv_contiguous(solver: str, m: int, batch: int) -> Case:
    strided = "Strided" in solver
    systems = Systems(3, m, batch, shared=not strided)

    def arguments(*arrays: int) -> tuple[int, ...]:
        return (m, *arrays, batch, m) if strided else (m, batch, *arrays, m)

    ours = ascendrt(systems, f"aclsparseS{solver}", arguments)
    peers = tridiagonal_peer(systems, "sgtsv" if strided else "sgttrs")
    return Case(ours, peers, targets={BEST_PEER: 1})


def seconds_per_row(*batches: Systems) -> list[float]:
    times = best_times({str(i): interleaved(systems) for i, systems in enumerate(batches)})
    return [time / each.rhs.size for time, each in zip(times.values(), batches, strict=True)]


def ten_times(small: tuple[int, int], large: tuple[int, int]) -> Ratio:
    before, after = seconds_per_row(Systems(5, *small), Systems(5, *large))
    return Ratio(
        after / before, f"the time per row at m = {small[0]}, batch {small[1]}", at_most=1.5
    )


def subnormal_inputs() -> Ratio:
    normal, tiny = Systems(5, 256, 1024), Systems(5, 256, 1024)
    tiny.bands *= np.float32(1e-39)
    tiny.rhs *= np.float32(1e-39)
    fast, slow = seconds_per_row(normal, tiny)
    return Ratio(slow / fast, "the time on normal inputs", at_most=2)


def divider_floor() -> list[Ratio]:
    """No solver with these rotations can beat a peer by more than the peer is above this floor."""
    systems = Systems(5, 256, 4096)
    divide = compile_c("divider.c", ascendrt=False).roots_and_quotients
    floor = Contender(lambda: divide(systems.rhs.size // threads()))
    times = best_times({"ours": interleaved(systems), "peer": numba_lu(systems), "floor": floor})
    of = "the time of gpsv's roots and quotients alone"
    return [
        Ratio(times[name] / times["floor"], f"{of}, for {label}", seconds=times[name])
        for name, label in (("ours", "ascendrt"), ("peer", "numba LU"))
    ]


BENCHMARKS = {
    **{
        f"gpsv, m = {m}, batch {batch}": partial(gpsv, m, batch)
        for m, batch in ((32, 65536), (256, 4096), (1024, 1024), (100000, 1))
    },
    "gpsv, ten times the batch": partial(ten_times, (256, 6000), (256, 60000)),
    "gpsv, ten times the rows": partial(ten_times, (256, 6000), (2560, 6000)),
    "gpsv on subnormal inputs": subnormal_inputs,
    "gpsv with AVX2": lambda: avx2_against_avx512(partial(interleaved, Systems(5, 256, 4096))),
    "gpsv against the divider, m = 256, batch 4096": divider_floor,
    "gtsv interleaved, m = 256, batch 4096": partial(gtsv_interleaved, 256, 4096),
    **{
        f"{solver}, m = 1024, batch 1024": partial(gtsv_contiguous, solver, 1024, 1024)
        for solver in ("gtsv2", "gtsv2Nopivot", "gtsv2StridedBatch")
    },
}
