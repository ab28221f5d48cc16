"""The generator binds a new declaration with no help, and refuses one that it would get wrong."""

import os
import sys
from pathlib import Path

import pytest
from support.native import run


def generate(directory, declaration, status):
    (directory / "new.h").write_text(f"#include <stddef.h>\ntypedef int aclError;\n{declaration}\n")
    command = (
        sys.executable,
        "-B",
        "-m",
        "bindgen",
        os.environ.get("CC", "cc"),
        directory,
        directory,
    )
    return run(*command, cwd=Path(__file__).parents[2] / "python", status=status)


def test_a_marked_declaration_becomes_a_typed_function(tmp_path):
    generate(
        tmp_path, "aclError f(ASCENDRT_OUT float *sum, ASCENDRT_READS(4 * n) void *in, int n);", 0
    )
    module = (tmp_path / "_api.py").read_text()
    assert "def f(in_: Memory, n: SupportsIndex) -> tuple[float, Status]:" in module


@pytest.mark.parametrize(
    ("parameters", "complaint"),
    [
        ("float *x", "`float * x`: this pointer needs a mark"),
        ("ASCENDRT_OUTPUT float *x", "ASCENDRT_OUTPUT is not a mark"),
        ("ASCENDRT_OUT int n", "ASCENDRT_OUT does not fit this type"),
        ("ASCENDRT_READS(m) void *x, int n", "`m` is not arithmetic on the function's integer"),
    ],
)
def test_a_declaration_that_cannot_be_bound_stops_the_build(tmp_path, parameters, complaint):
    assert complaint in generate(tmp_path, f"aclError f({parameters});", 1).stderr
