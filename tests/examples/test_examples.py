"""The examples give the right answers, satisfy the checker, and clean up after any failure."""

import importlib.util
import inspect
import itertools
import re
import sys
from pathlib import Path

import ascendrt as rt
import numpy as np
import pytest
from support.device import ok
from support.native import build, run

EXAMPLES = Path(__file__).parents[2] / "examples"
STRICT = "1,leak=error"
OUTPUTS = {
    "quickstart.py": "The noise fell from 0.28 to 0.07.",
    "vector_add.c": "100000 of 100000 sums are right.",
    "device_buffer.cpp": "6400 of 6400 equations hold.",
}
NATIVE = {"vector_add.c": "-std=c11", "device_buffer.cpp": "-std=c++11"}


def command(example):
    if example in NATIVE:
        return [build(EXAMPLES / example, NATIVE[example], "-Wextra", "-pedantic")]
    return [sys.executable, EXAMPLES / example]


def calls_in(example):
    source = (EXAMPLES / example).read_text(encoding="utf-8")
    names = set(re.findall(r"\b(?:acl|ascendrt)[A-Za-z_]+", source)) - {"aclGetRecentErrMsg"}
    return sorted(name for name in names if inspect.isfunction(getattr(rt, name, None)))


def releases(call):
    """If such a call fails, the program has no way left to release that resource."""
    return re.search("Free|Destroy", call)


@pytest.mark.parametrize("check", ["0", STRICT])
@pytest.mark.parametrize("example", OUTPUTS)
def test_an_example_runs(example, check):
    done = run(*command(example), ASCENDRT_CHECK=check)
    assert OUTPUTS[example] in done.stdout
    assert done.stderr == ""


def test_the_quickstart_reports_a_failure_in_one_line():
    done = run(*command("quickstart.py"), status=1, ASCENDRT_FAIL="aclrtMalloc:3")
    assert re.fullmatch("aclrtMalloc gave ACL_ERROR_RT_MEMORY_ALLOCATION: .*\n", done.stderr)


@pytest.mark.mistake
@pytest.mark.parametrize("example", NATIVE)
def test_failing_each_call_of_a_native_example(example):
    for call in calls_in(example):
        for n in itertools.count(1):
            done = run(
                *command(example), status=None, ASCENDRT_CHECK=STRICT, ASCENDRT_FAIL=f"{call}:{n}"
            )
            if done.returncode == 0:
                break
            assert f"{call} gave " in done.stderr
            assert "right" not in done.stdout
            kinds = re.findall(r"^ascendrt: ([a-z-]+):", done.stderr, re.MULTILINE)
            assert kinds == (["leak"] if releases(call) else []), done.stderr
        assert n > 1, f"{call} never failed"


@pytest.fixture(scope="module")
def quickstart():
    spec = importlib.util.spec_from_file_location("quickstart", EXAMPLES / "quickstart.py")
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


NATURAL_STATUSES = {
    "aclrtMalloc": "ACL_ERROR_RT_MEMORY_ALLOCATION",
    "aclblasCreate": "ACLBLAS_STATUS_ALLOC_FAILED",
    "aclblasCscal": "ACLBLAS_STATUS_ALLOC_FAILED",
    "aclblasLtCreate": "ACLBLAS_STATUS_ALLOC_FAILED",
    "aclblasLtMatrixTransform": "ACLBLAS_STATUS_INTERNAL_ERROR",
    "aclsparseCreate": "ACL_SPARSE_STATUS_ALLOC_FAILED",
    "aclsparseSgpsvInterleavedBatch": "ACL_SPARSE_STATUS_INTERNAL_ERROR",
}


@pytest.mark.mistake
@pytest.mark.parametrize("call", calls_in("quickstart.py"))
def test_failing_each_call_of_the_quickstart(fresh, quickstart, call):
    signals, matrix = np.ones((3, 8), np.complex64), np.eye(8, dtype=np.float32)
    for n in itertools.count(1):
        ok(fresh(CHECK=STRICT, FAIL=f"{call}:{n}"))
        try:
            smoothed = quickstart.smooth(signals, matrix)
            break
        except quickstart.CallError as error:
            message = str(error)
        assert message.startswith(f"{call} gave {NATURAL_STATUSES.get(call, 'ACL')}")
        ok(rt.ascendrtCheckLeaks())
        found = [ok(rt.ascendrtGetFinding(i)) for i in range(ok(rt.ascendrtGetFindingCount()))]
        assert [(f.kind, f.count) for f in found] == ([("leak", 1)] if releases(call) else [])
    assert n > 1
    assert ok(rt.ascendrtGetInjectedFaultCount()) == 0
    np.testing.assert_allclose(smoothed, signals / quickstart.GAIN, 1e-6)
