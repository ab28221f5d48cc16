"""Element-wise operators and random numbers, against NumPy and PyTorch."""

from collections.abc import Callable
from functools import partial
from typing import Any

import ascendrt as rt
import numpy as np
from harness import BEST_PEER, Case, Contender, Traffic, download, malloc, ok, on_huge_pages, upload
from numpy.typing import NDArray

TYPES = {"float32": rt.ACL_FLOAT, "float16": rt.ACL_FLOAT16, "int8": rt.ACL_INT8}
Array = NDArray[Any]


def tensor(pointer: int, view: Array) -> int:
    shape, rank, strides = view.shape, view.ndim, [s // view.itemsize for s in view.strides]
    data_type, layout = TYPES[view.dtype.name], rt.ACL_FORMAT_ND
    return rt.aclCreateTensor(shape, rank, data_type, strides, 0, layout, shape, rank, pointer)


def add(side: int, dtype: str, other_dtype: str, view: Callable[[Array], Array]) -> Case:
    """A square matrix plus a view of another."""
    rng = np.random.default_rng(0)
    a, b = (rng.uniform(-60, 60, (side, side)).astype(each) for each in (dtype, other_dtype))
    result = malloc(a.nbytes)
    operands = tensor(upload(a), a), tensor(upload(b), view(b))
    one, out = rt.aclCreateScalar(1, rt.ACL_INT32), tensor(result, a)

    def run() -> None:
        _, executor = ok(rt.aclnnAddGetWorkspaceSize(*operands, one, out))
        ok(rt.aclnnAdd(None, 0, executor, None))
        ok(rt.aclrtSynchronizeStream(None))

    def peer_arrays() -> list[Array]:
        return [on_huge_pages(a), view(on_huge_pages(b)), on_huge_pages(a)]

    def torch_peer() -> Contender:
        import torch

        x, y, z = map(torch.from_numpy, peer_arrays())
        return Contender(lambda: torch.add(x, y, out=z))

    return Case(
        ours=Contender(
            run, verify=lambda: np.array_equal(download(result, a.shape, dtype), a + view(b))
        ),
        peers={"NumPy": lambda: Contender(partial(np.add, *peer_arrays())), "PyTorch": torch_peer},
        traffic=Traffic(read=a.nbytes + view(b).nbytes, written=a.nbytes),
        targets={BEST_PEER: 1},
    )


def inline(value: np.generic) -> rt.aclrtRandomParaInfo:
    return rt.aclrtRandomParaInfo(0, list(value.tobytes()), value.nbytes)


def random(count: int, normal: bool) -> Case:
    """Uniform in [0, 1), or standard normal."""
    result = malloc(4 * count)
    task = rt.aclrtRandomNumTaskInfo(
        dataType=rt.ACL_FLOAT,
        randomResultAddr=result,
        randomCounterAddr=upload(np.zeros(2, np.uint64)),
        randomSeed=inline(np.uint64(1)),
        randomNum=inline(np.uint64(count)),
    )
    function = task.randomNumFuncParaInfo
    function.funcType = 1 + normal
    limits = rt.aclrtUniformDisInfo(inline(np.float32(0)), inline(np.float32(1)))
    function.paramInfo.uniformDisInfo = limits  # mean and deviation lie in the same bytes

    def run() -> None:
        ok(rt.aclrtRandomNumAsync(task, None, None))
        ok(rt.aclrtSynchronizeStream(None))

    def verify() -> bool:
        values = download(result, count, np.float32)
        wanted = (0, 1) if normal else (1 / 2, 1 / 12)
        return np.allclose([values.mean(), values.var()], wanted, atol=0.01)

    def numpy_peer() -> Contender:
        rng, out = np.random.default_rng(1), on_huge_pages(np.zeros(count, np.float32))
        return Contender(partial(rng.standard_normal if normal else rng.random, None, "f4", out))

    def torch_peer() -> Contender:
        import torch

        out = torch.from_numpy(on_huge_pages(np.zeros(count, np.float32)))
        return Contender(out.normal_ if normal else out.uniform_)

    peers = {"NumPy": numpy_peer, "PyTorch": torch_peer}
    return Case(Contender(run, verify=verify), peers, targets={BEST_PEER: 1})


BENCHMARKS: dict[str, Callable[[], Case]] = {
    "aclnnAdd FP32, 512 x 512": partial(add, 512, "f4", "f4", lambda b: b),
    "aclnnAdd FP32, 4096 x 4096": partial(add, 4096, "f4", "f4", lambda b: b),
    "aclnnAdd FP16, 4096 x 4096": partial(add, 4096, "f2", "f2", lambda b: b),
    "aclnnAdd FP32 + INT8, 4096 x 4096": partial(add, 4096, "f4", "i1", lambda b: b),
    "aclnnAdd FP32 + a row, 4096 x 4096": partial(add, 4096, "f4", "f4", lambda b: b[0]),
    "aclnnAdd FP32 + a column, 4096 x 4096": partial(add, 4096, "f4", "f4", lambda b: b[:, :1]),
    "aclnnAdd FP32 + transposed, 4096 x 4096": partial(add, 4096, "f4", "f4", lambda b: b.T),
    "aclrtRandomNumAsync uniform FP32, n = 4M": partial(random, 4 << 20, False),
    "aclrtRandomNumAsync normal FP32, n = 4M": partial(random, 4 << 20, True),
}
