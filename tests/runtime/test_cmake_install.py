"""The C library alone: built by plain CMake without vector kernels, installed, moved and used."""

import shlex
import shutil
from pathlib import Path

import pytest
from support import native

PROGRAM = r"""
#include <stdio.h>
#include "acl/acl.h"

int main(void)
{
    float values[] = {1, 2, 3};
    void *x;
    if (aclrtSetDevice(0) || aclrtMalloc(&x, 12, ACL_MEM_MALLOC_HUGE_FIRST) ||
        aclrtMemcpy(x, 12, values, 12, ACL_MEMCPY_HOST_TO_DEVICE) ||
        aclrtReduceAsync(x, x, 12, ACL_RT_MEMCPY_SDMA_AUTOMATIC_SUM, ACL_FLOAT, NULL, NULL) ||
        aclrtMemcpyAsync(values, 12, x, 12, ACL_MEMCPY_DEVICE_TO_HOST, NULL) || aclrtFree(x)) {
        return 1;
    }
    char version[ACL_PKG_VERSION_MAX_SIZE];
    if (aclsysGetVersionStr("runtime", version)) return 2;
    printf("%g %s", values[2], version);
}
"""

PROJECT = """
cmake_minimum_required(VERSION 3.16)
project(user C)
find_package(ascendrt 0.1 REQUIRED)
add_executable(main main.c)
target_link_libraries(main ascendrt::ascendrt)
"""


def build(source, directory, *options):
    native.run("cmake", "-S", source, "-B", directory, *options)
    native.run("cmake", "--build", directory, "--parallel", 2, timeout=600)


def output_of(executable):
    unset = dict.fromkeys(["LD_LIBRARY_PATH", "ASCEND_HOME_PATH", "ASCENDRT_ISA"])
    return native.run(executable, **unset).stdout


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    work = tmp_path_factory.mktemp("cmake")
    options = ["-DCMAKE_BUILD_TYPE=None", "-DASCENDRT_VECTOR_KERNELS=OFF"]
    build(Path(__file__).parents[2], work / "build", *options)
    assert "Python_EXECUTABLE" not in (work / "build/CMakeCache.txt").read_text(encoding="utf-8")
    native.run("cmake", "--install", work / "build", "--prefix", work / "installed")
    shutil.rmtree(work / "build")
    return (work / "installed").rename(work / "moved here")


def test_the_cmake_package(prefix, tmp_path):
    (tmp_path / "main.c").write_text(PROGRAM)
    (tmp_path / "CMakeLists.txt").write_text(PROJECT)
    build(tmp_path, tmp_path / "build", f"-DCMAKE_PREFIX_PATH={prefix}")
    assert output_of(tmp_path / "build/main") == "6 9.1.0"


@pytest.mark.skipif(not shutil.which("pkg-config"), reason="needs pkg-config")
def test_the_pkg_config_file(prefix, tmp_path):
    (tmp_path / "main.c").write_text(PROGRAM)
    command = ["pkg-config", "--cflags", "--libs", "ascendrt"]
    flags = native.run(*command, PKG_CONFIG_PATH=prefix / "lib64/pkgconfig").stdout
    native.run("cc", "main.c", "-o", "main", *shlex.split(flags), cwd=tmp_path)
    assert output_of(tmp_path / "main") == "6 9.1.0"
