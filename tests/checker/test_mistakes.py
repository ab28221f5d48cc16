"""Each common mistake gets one finding that names its lines, and its correction gets none."""

import ctypes
import os
import re
from pathlib import Path

import ascendrt as rt
import pytest
from support import findings
from support.device import ok
from support.native import build, run
from support.scene import BYTES, DOWN, UP, N, Scene, malloc, order, zeros

pytestmark = pytest.mark.mistake

SOURCE = Path(__file__).with_name("mistakes.c")
C_RUNS = int(os.environ.get("CHECKER_RUNS", "2"))
KINDS = {
    "rewritten_source": "pending-host-buffer",
    "early_read": "pending-host-buffer",
    "missing_event": "stream-race",
    "early_copy": "stream-race",
    "early_free": "use-after-free",
    "freed_argument": "use-after-free",
    "never_written": "uninitialized-read",
    "sized_in_elements": "out-of-bounds",
    "host_memcpy": "host-access",
    "read_after_launch": "host-access",
    "own_handler": "host-access",
    "double_free": "bad-free",
    "forgotten": "leak",
    "forgotten_event": "leak",
}


def marked_lines(path, name):
    lines = enumerate(path.read_text("utf-8").splitlines(), 1)
    marks = ((re.search(rf"[*#] {name}: (site|other)", text), number) for number, text in lines)
    return {mark[1]: (str(path), number) for mark, number in marks if mark}


@pytest.mark.parametrize("name", KINDS)
def test_c_mistake_is_reported_at_its_lines(name, tmp_path):
    for _ in range(C_RUNS):
        done = run(build(SOURCE), name, ASCENDRT_CHECK=1, ASCENDRT_FINDINGS_DIR=tmp_path)
    found = findings.left_in(tmp_path)
    assert [finding["kind"] for finding in found] == [KINDS[name]] * C_RUNS
    assert done.stderr in [finding["report"] for finding in found]
    for finding in found:
        for role, place in marked_lines(SOURCE, name).items():
            assert (finding[role]["file"], finding[role]["line"]) == place


@pytest.mark.parametrize("name", KINDS)
def test_corrected_c_program_is_silent(name):
    done = run(build(SOURCE), name, "fixed", ASCENDRT_CHECK=1, ASCENDRT_FINDINGS_DIR=None)
    assert (done.stdout, done.stderr) == ("ran\n", "")


def test_without_debug_information_a_report_gives_symbol_and_offset():
    done = run(build(SOURCE, "-g0"), "double_free", ASCENDRT_CHECK=1, ASCENDRT_FINDINGS_DIR=None)
    assert re.search(r"aclrtFree at double_free \(mistakes\+0x[0-9a-f]+\)", done.stderr)


@pytest.mark.parametrize("level", ["-O0", "-O2"])
def test_an_access_inside_the_standard_library_is_reported_at_the_programs_line(level):
    program = """#include <numeric>
    #include <vector>
    #include "acl/acl.h"
    int main(int count, char **) {
        int *x;
        aclrtSetDevice(0);
        aclrtMalloc((void **)&x, 1024, ACL_MEM_MALLOC_HUGE_FIRST);
        const std::vector<int> host(x, x + 200 * count);
        aclrtSynchronizeDevice();
        const int sum = std::accumulate(x, x + 200 * count, 0);
        return aclrtFree(x) + (sum == host[9]);
    }"""
    done = run(build(program, level, language="cpp"), ASCENDRT_CHECK=1, ASCENDRT_FINDINGS_DIR=None)
    assert re.findall(r"host code at .*/(.*)", done.stderr) == ["program.cpp:8", "program.cpp:10"]


def test_nothing_is_printed_without_the_checker():
    assert run(build(SOURCE), "double_free", ASCENDRT_CHECK=None).stderr == ""


def rewritten_source(s, fixed):
    rt.aclrtMemcpyAsync(s.x, BYTES, s.pinned, BYTES, UP, s.one)  # rewritten_source: site
    if fixed:
        rt.aclrtSynchronizeStream(s.one)
    ctypes.c_uint8.from_address(s.pinned).value += 1


def early_read(s, fixed):
    rt.aclrtMemcpyAsync(s.pinned, BYTES, s.x, BYTES, DOWN, s.one)  # early_read: other
    if fixed:
        rt.aclrtSynchronizeStream(s.one)
    return ctypes.c_float.from_address(s.pinned).value  # early_read: site


def missing_event(s, fixed):
    rt.aclrtMemcpyAsync(s.x, BYTES, s.pinned, BYTES, UP, s.one)  # missing_event: other
    if fixed:
        order(s.one, s.two)
    rt.aclblasSaxpy(s.blas_two, N, 2.0, s.x, 1, s.y, 1)  # missing_event: site


def early_copy(s, fixed):
    rt.aclblasSaxpy(s.blas_two, N, 2.0, s.x, 1, s.y, 1)  # early_copy: other
    if fixed:
        rt.aclrtSynchronizeStream(s.two)
    rt.aclrtMemcpy(bytearray(BYTES), BYTES, s.y, BYTES, DOWN)  # early_copy: site


def early_free(s, fixed):
    z = zeros()
    rt.aclblasSaxpy(s.blas_two, N, 2.0, z, 1, s.y, 1)  # early_free: other
    if fixed:
        rt.aclrtSynchronizeStream(s.two)
    rt.aclrtFree(z)  # early_free: site


def never_written(s, fixed):
    z = zeros() if fixed else malloc()
    rt.aclblasSaxpy(s.blas_two, N, 2.0, z, 1, s.y, 1)  # never_written: site


def sized_in_elements(s, fixed):
    z = zeros(BYTES if fixed else N)
    rt.aclblasSaxpy(s.blas_two, N, 2.0, z, 1, s.y, 1)  # sized_in_elements: site
    status = rt.aclrtSynchronizeStream(s.two)
    assert status == (0 if fixed else 507035)


def host_memcpy(s, fixed):
    ctypes.memmove(s.pinned, s.pinned + 8 if fixed else s.x, 8)  # host_memcpy: site


def double_free(s, fixed):
    z = malloc()
    rt.aclrtFree(z)  # double_free: other
    if not fixed:
        rt.aclrtFree(z)  # double_free: site


@pytest.mark.parametrize("name", [name for name in KINDS if name in globals()])
def test_python_mistake_is_reported_on_every_run(checked, name):
    scene, places = Scene(), marked_lines(Path(__file__), name)
    for fixed in (False, True) * 100:
        globals()[name](scene, fixed)
        ok(rt.aclrtSynchronizeDevice())
        found = findings.take()
        assert [finding.kind for finding in found] == ([] if fixed else [KINDS[name]])
        for role, place in {} if fixed else places.items():
            assert (getattr(found[0], role).file, getattr(found[0], role).line) == place
