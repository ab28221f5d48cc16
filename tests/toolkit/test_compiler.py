"""ascendrt cc, used as a compiler is."""

import re
import sys

import pytest
from ascendrt._home import info
from support.ascendc import CC, COMPILERS
from support.native import run
from support.rewriter import options

KERNEL = """\
#include "beside.h"
__global__ __aicore__ void k() { printf("%s %d %d\\n", WORD, __NPU_ARCH__, __LINE__); }
extern "C" void launch() { k<<<1, nullptr,
    nullptr>>>(); }
extern "C" int line() { return __builtin_LINE(); }
"""
MAIN = """\
#include <stdio.h>
#include "acl/acl.h"
void launch(void);
int line(void);
int main(void) { aclrtSetDevice(0); launch(); aclrtSynchronizeDevice(); printf("%d\\n", line()); }
"""


@pytest.fixture
def project(work):
    (work / "kérnels").mkdir()
    (work / "kérnels/k.cpp").write_text(KERNEL)
    (work / "kérnels/beside.h").write_text('#define WORD "né"\n', encoding="utf-8")
    (work / "main.c").write_text(MAIN)
    return work


def output_of(program):
    return run(program, LD_LIBRARY_PATH=None).stdout


@pytest.mark.parametrize("compiler", COMPILERS)
def test_one_command_builds_a_program_from_awkward_files(project, compiler):
    comment = " // 核函数 k<<<1>>>()".encode("gbk")
    for path in project.glob("kérnels/*"):
        path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", comment + b"\r\n"))
    before = set(project.rglob("*"))
    command = (sys.executable, "-m", "ascendrt", "cc", "main.c", "kérnels/k.cpp", "-o", "my app")
    assert run(*command, "-Wall", "-Werror", cwd=project, CXX=compiler).stderr == ""
    assert set(project.rglob("*")) - before == {project / "my app"}
    assert output_of(project / "my app") == "né 2201 2\n5\n"


def test_separate_steps_as_make_takes_them(project):
    (project / "objects").write_text("main.o 'k.o'\n")
    run(*CC, "-c", "-MMD", "--npu-arch=dav-3510", "main.c", "kérnels/k.cpp", cwd=project)
    run(*CC, "@objects", cwd=project, CXX="ascendrt cc")
    assert output_of(project / "a.out") == "né 3510 2\n5\n"
    target, prerequisites = (project / "k.d").read_text("utf-8").split(":")
    assert target == "k.o"
    assert {"kérnels/k.cpp", "kérnels/beside.h"} <= set(prerequisites.split())


@pytest.mark.parametrize("compiler", COMPILERS)
@pytest.mark.parametrize(
    ("last_line", "cause"), [("undeclared();", "undeclared"), ("k<<<1>>();", "expected >>>")]
)
def test_an_error_has_the_users_file_and_line(project, compiler, last_line, cause):
    (project / "kérnels/k.cpp").write_text(f"{KERNEL}void f() {{ {last_line} }}\n")
    done = run(*CC, "-c", "kérnels/k.cpp", cwd=project, status=1, CXX=compiler)
    (error,) = (line for line in done.stderr.splitlines() if "error:" in line)
    assert error.startswith("kérnels/k.cpp:6:")
    assert cause in error
    assert not (project / "k.o").exists()


def test_kernels_are_optimized_and_never_contracted_but_other_files_keep_their_options(work):
    (work / "record").write_text('#!/bin/sh\necho "$@" >> calls\nexec c++ "$@"\n')
    (work / "record").chmod(0o755)
    (work / "k.cpp").write_text("__global__ __aicore__ void k() {}\n")
    (work / "host.cpp").write_text('int half; const char *text = "k<<<1>>>()";\n')
    given = ("-std=c++11", "-O0", "-ffp-contract=fast")
    run(*CC, *given, "-c", "k.cpp", "host.cpp", cwd=work, CXX="./record")
    calls = [line.split() for line in (work / "calls").read_text("utf-8").splitlines()]
    kernel, host = (
        [[word for word in call if word.startswith(kind)][-1] for kind in ("-std", "-O", "-ffp")]
        for call in calls
        if "-c" in call
    )
    assert kernel == ["-std=gnu++17", "-O3", "-ffp-contract=off"]
    assert host == list(given)


CHIPS = {
    2201: "910B1 910B2 910B2C 910B3 910B4 910B4-1 910_9362 910_9372 910_9381 910_9382 910_9391 "
    "910_9392",
    3510: "950PR_9579 950PR_9589 950PR_9599 950DT_9596",
    1001: "910A 910B 910ProA 910ProB 910PremiumA",
    2002: "310P1 310P3 310P5 310P7",
    3002: "310B1 310B2 310B3 310B4",
}


def test_the_driver_knows_each_chip_of_the_runtime(fresh):
    fresh(SOC="unknown")
    names = re.findall(r"\bAscend([\w-]+)", info()["error"])
    found = {name: int(options.Options([f"--npu-soc=Ascend{name}"]).architecture) for name in names}
    assert found == {name: number for number in CHIPS for name in CHIPS[number].split()}


@pytest.mark.parametrize(
    ("arguments", "environment", "cause"),
    [
        ("absent.cpp", {}, "absent.cpp"),
        ("absent.asc", {}, "absent.asc"),
        ("@absent", {}, "absent"),
        ("main.c -o", {}, "-o needs a value"),
        ("main.c -o ./main.c", {}, "is also a source"),
        ("-c main.c kérnels/k.cpp -o both.o", {}, "a single source"),
        ("-c", {}, "no input"),
        ("--npu-arch=dav-1 main.c", {}, "dav-2201"),
        ("main.c", {"ASCENDRT_SOC": "Ascend1"}, "ASCENDRT_SOC=Ascend1"),
        ("kérnels/k.cpp", {"CXX": "absent++"}, "CXX"),
    ],
)
def test_a_bad_command_is_explained(project, arguments, environment, cause):
    done = run(*CC, *arguments.split(), cwd=project, status=1, **environment)
    assert cause in done.stderr
    assert "Traceback" not in done.stderr
    assert (project / "main.c").read_text() == MAIN
