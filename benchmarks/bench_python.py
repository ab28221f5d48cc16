"""What Python adds: the time of an import, and of one small call at each of the three levels."""

import subprocess
import sys
import timeit
from collections.abc import Callable
from functools import partial

import ascendrt as rt
import numpy as np
from ascendrt import acl
from ascendrt._extension import lib
from bench_blas import Problem
from harness import Contender, Ratio, best_times, malloc, ok, upload

CALLS = 1000


def import_time() -> Ratio:
    """Each in a new interpreter, less the time of starting one."""
    programs = {"nothing": "pass", "NumPy": "import numpy", "ascendrt": "import ascendrt"}
    times = best_times(
        {
            name: Contender(partial(subprocess.run, [sys.executable, "-c", code], check=True))
            for name, code in programs.items()
        }
    )
    ours, numpy = (times[name] - times["nothing"] for name in ("ascendrt", "NumPy"))
    return Ratio(ours / numpy, "the time of `import numpy`", at_most=1.5, seconds=ours)


def repeated(function: Callable[..., object], *arguments: object) -> Contender:
    """The call is spelled out as in a program, since `function(*arguments)` takes a slower path."""
    names = {f"argument{i}": value for i, value in enumerate(arguments)}
    timer = timeit.Timer(f"function({', '.join(names)})", globals={"function": function, **names})
    return Contender(partial(timer.timeit, CALLS), calls=CALLS)


def over_a_bare_call(ours: Contender) -> Ratio:
    times = best_times({"ours": ours, "bare": repeated(lib.ascendrt_epoch)})
    return Ratio(times["ours"] / times["bare"], "a bare cffi call", seconds=times["ours"])


def scale_from_python() -> Ratio:
    """The time of the call from Python, less that of the same call in a compiled loop."""
    handle, x = ok(rt.aclblasCreate()), upload(np.ones(1000, np.complex64))
    ok(rt.aclblasCscal(handle, 1000, 1j, x, 1))
    times = best_times(
        {
            "Python": repeated(rt.aclblasCscal, handle, 1000, 1j, x, 1),
            "C": Problem("cscal", 1000).ours(),
            "bare": repeated(lib.ascendrt_epoch),
        }
    )
    added = times["Python"] - times["C"]
    return Ratio(added / times["bare"], "a bare cffi call", at_most=8, seconds=added)


def scalar_by_pointer() -> Ratio:
    arguments = ok(rt.aclblasCreate()), 0, 2.0, malloc(4), 1
    ok(rt.aclblasSscal(*arguments))
    return over_a_bare_call(repeated(rt.aclblasSscal, *arguments))


def fill(memset: Callable[..., int]) -> Ratio:
    arguments = malloc(64), 64, 0, 64
    ok(memset(*arguments))
    return over_a_bare_call(repeated(memset, *arguments))


def copy_from_numpy() -> Ratio:
    arguments = malloc(64), 64, np.zeros(16, np.float32), 64, rt.ACL_MEMCPY_HOST_TO_DEVICE
    ok(rt.aclrtMemcpy(*arguments))
    return over_a_bare_call(repeated(rt.aclrtMemcpy, *arguments))


def scale_an_array() -> Ratio:
    with rt.to_device(np.ones(1000, np.complex64)) as x:
        return over_a_bare_call(repeated(rt.blas.scal, 1j, x))


BENCHMARKS = {
    "import ascendrt": import_time,
    "what Python adds to cscal, n = 1000": scale_from_python,
    "aclblasSscal of nothing from Python": scalar_by_pointer,
    "aclrtMemset of 64 bytes from Python": partial(fill, rt.aclrtMemset),
    "aclrtMemcpy of 64 bytes from a NumPy array": copy_from_numpy,
    "acl.rt.memset of 64 bytes": partial(fill, acl.rt.memset),
    "blas.scal of 1000 complex numbers": scale_an_array,
}
