"""The two CMake routes: ascendc.cmake and the ASC language."""

import shutil
from pathlib import Path

import ascendrt as rt
import pytest
from support.device import ok

PROJECTS = Path(__file__).with_name("projects")


def tools(compiler, generator, program):
    missing = not (shutil.which(compiler) and shutil.which(program))
    skip = pytest.mark.skipif(missing, reason=f"needs {compiler} and {program}")
    return pytest.param({"CXX": compiler, "CMAKE_GENERATOR": generator}, marks=skip, id=program)


each_toolchain = pytest.mark.parametrize(
    "toolchain", [tools("g++", "Unix Makefiles", "make"), tools("clang++", "Ninja", "ninja")]
)


@each_toolchain
def test_ascendc_cmake(shell, work, toolchain):
    shutil.copytree(PROJECTS / "kernels", work, dirs_exist_ok=True)
    script = """
        source "$ROOT/bin/setenv.bash"
        export CMAKE_INSTALL_ALWAYS=1  # or it skips a file rebuilt within the same second
        cd app
        (cmake -B build -DASCEND_CANN_PACKAGE_PATH="$ROOT"
         cmake --build build -j
         cmake --install build) >&2
        LD_LIBRARY_PATH+=:build/lib out/bin/main
    """
    rest = ["scaled 15", "report 0x10 7 -8", "scaled 18", "shared", "fat binary"]
    done = shell(script, SOC_VERSION="ascend950pr_9599", **toolchain)
    assert done.stdout.splitlines() == ["settings 1 2 3 4 3510", *rest]
    for product in ("build/lib/libops.a", "out/lib*/libops.a", "out/include/ops/aclrtlaunch_*.h"):
        assert list(work.glob(f"app/{product}"))

    (work / "kernel_func/inc/fourth.h").write_text("#define FOURTH 5\n")
    done = shell(script, SOC_VERSION="ascend950pr_9599", **toolchain)
    assert done.stdout.splitlines() == ["settings 1 2 3 5 3510", *rest]


@each_toolchain
def test_the_asc_language(fresh, shell, work, toolchain):
    shutil.copytree(PROJECTS / "language", work, dirs_exist_ok=True)
    script = """
        (source "$ROOT/set_env.sh"
         cmake -B build -DSCENARIO_NUM=2 -DCMAKE_ASC_ARCHITECTURES=dav-2002 \\
             -DCMAKE_INSTALL_PREFIX=out
         cmake --build build -j) >&2
        build/demo
    """
    done = shell(script, ASCFLAGS="-DFROM_ASCFLAGS=1", **toolchain)
    assert done.stdout.splitlines() == ["settings 1 2 4 2002", "shared", "archive 1"]
    binary = ok(rt.aclrtBinaryLoadFromFile(str(work / "out/fatbin/binary/binary.o"), None))
    ok(rt.aclrtBinaryGetFunction(binary, "from_archive"))

    (work / "fourth.h").write_text("#define FOURTH 5\n")
    assert shell(script, **toolchain).stdout.splitlines()[0] == "settings 1 2 5 2002"


@pytest.mark.parametrize(
    ("before", "after", "cause"),
    [
        ("unset(SOC_VERSION)", "", "SOC_VERSION is not set"),
        ("set(SOC_VERSION Ascend910B9)", "", "SOC_VERSION=Ascend910B9"),
        ("set(ASCEND_CANN_PACKAGE_PATH /absent)", "", "ASCEND_CANN_PACKAGE_PATH=/absent"),
        ("set(RUN_MODE cpu)", "", "RUN_MODE=cpu"),
        ("", "ascendc_library(k MODULE k.cpp)", "need STATIC, SHARED or OBJECT"),
        ("", "ascendc_library(k STATIC)", "k: no kernel source"),
        ("", "ascendc_fatbin_library(k k.cpp)", "add CXX to project()"),
        ("", "ascendc_compile_options(k PRIVATE -g)", "k is not a target"),
    ],
)
def test_a_bad_project_is_explained(shell, work, before, after, cause):
    (work / "CMakeLists.txt").write_text(f"""
        cmake_minimum_required(VERSION 3.16)
        project(bad NONE)
        set(CMAKE_INSTALL_LIBDIR lib)
        set(SOC_VERSION Ascend910B1)
        set(ASCEND_CANN_PACKAGE_PATH $ENV{{ROOT}})
        {before}
        include($ENV{{ROOT}}/tikcpp/ascendc_kernel_cmake/ascendc.cmake)
        {after}
    """)
    assert cause in " ".join(shell("cmake -B build", status=1).stderr.split())
