"""Launches, printing and the built-ins, with both compilers; and what does not compile."""

import re
import string
from pathlib import Path

import pytest
from support.ascendc import CC, COMPILERS, STRICT, compile_source
from support.native import run

SOURCE = Path(__file__).with_name("language.asc").read_text(encoding="utf-8")


@pytest.mark.parametrize("compiler", COMPILERS)
def test_every_form_of_launch_and_printf(compiler):
    program = compile_source(SOURCE, *STRICT, name="language.asc", CXX=compiler)
    assert_line = SOURCE[: SOURCE.index("assert(n > 1")].count("\n") + 1
    expected = re.findall("// prints: (.*)", SOURCE.replace("asc:@", f"asc:{assert_line}"))
    assert run(program).stdout.splitlines() == expected


@pytest.mark.parametrize("compiler", COMPILERS)
def test_the_headers_leave_a_users_names_alone(tmp_path, compiler):
    (tmp_path / "k.cpp").write_text("""
        #include <algorithm>
        #include <map>
        using namespace std;
        int block, message, fail, Count, Transfer, checking;
        #include "kernel_operator.h"
        template <class T> T maximum(T a, T b) { return a < b ? b : a; }
        __global__ __aicore__ void k(__gm__ half *x) {
            AscendC::LocalTensor<half> t;
            #pragma unroll
            for (int i = 0; i < 2; i++) AscendC::Adds(t, t, maximum(x[0], x[1]), N);
        }
        void launch() { k<<<B>>>(nullptr); }
    """)
    sizes = [f"-D{letter}=8" for letter in string.ascii_uppercase if letter not in "TU"]
    run(*CC, *STRICT, *sizes, "-fsyntax-only", "k.cpp", cwd=tmp_path, CXX=compiler)


REFUSED = {
    "Add(t<bfloat16_t>, t<bfloat16_t>, t<bfloat16_t>, 8);": "Add takes half_float_int16_or_int32",
    "Div(t<int32_t>, t<int32_t>, t<int32_t>, 8);": "Div takes half_or_float",
    "Cast(t<int8_t>, t<float>, RoundMode::CAST_RINT, 8);": "no conversion between these two types",
    "PipeBarrier<PIPE_S>();": "does not take PIPE_S",
    "TPipe pipe; TQue<TPosition::A1, 1> q; pipe.InitBuffer(q, 1, 32);": "has no cube memory",
    "block_idx = 1;": "block_idx",
}


def diagnose(tmp_path, text):
    (tmp_path / "k.cpp").write_text(text)
    return run(*CC, "-fsyntax-only", "k.cpp", cwd=tmp_path, status=1).stderr


def test_what_the_vendors_compiler_refuses_does_not_compile(tmp_path):
    errors = diagnose(
        tmp_path,
        '#include "kernel_operator.h"\nusing namespace AscendC;\n'
        "template <class T> LocalTensor<T> t;\n"
        "__global__ __aicore__ void k() {\n" + "\n".join(REFUSED) + "}",
    )
    for line, message in enumerate(REFUSED.values(), start=5):
        assert f"k.cpp:{line}:" in errors
        assert message in errors


@pytest.mark.parametrize("qualifier", ["__cube__", "__mix__(1, 2)"])
def test_cube_kernels_are_refused_by_name(tmp_path, qualifier):
    assert "vector kernels only" in diagnose(tmp_path, f"__global__ {qualifier} void k() {{}}")


def test_ndebug_turns_assert_off_and_the_host_keeps_its_own():
    source = """
        #include "kernel_operator.h"
        __global__ __aicore__ void k() { assert(false, "off"); }
        #undef NDEBUG
        #include <cassert>
        int main() { aclrtSetDevice(0); k<<<1>>>(); assert(aclrtSynchronizeDevice() != 0); }
    """
    done = run(compile_source(source, "-DNDEBUG"), status=-6)
    assert "source.cpp:6: main: Assertion `aclrtSynchronizeDevice() != 0' failed" in done.stderr
