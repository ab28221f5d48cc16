"""Hostile arguments for every exported function. See sweep.py."""

import re
import sys

import pytest
from hostile import sweep
from hostile.library import ROOT
from support import native

LIBRARY = native.LIBRARIES / "libascendrt.so"


def test_no_exported_function_is_missed():
    symbols = native.run("nm", "--dynamic", "--defined-only", LIBRARY).stdout
    for_the_extension = (ROOT / "native" / "runtime" / "binding.h").read_text()
    exported = set(re.findall(r" T (\w+)", symbols))
    exported -= set(re.findall(r"\b(ascendrt_\w+)\(", for_the_extension))
    assert exported == sweep.FUNCTIONS.keys() | sweep.LEFT_OUT


@pytest.mark.mistake
@pytest.mark.parametrize("check", [0, 1])
def test_every_hostile_call_returns(check):
    command = sys.executable, "-m", "hostile.sweep", LIBRARY
    done = native.run(*command, status=None, timeout=600, cwd=ROOT / "tests", ASCENDRT_CHECK=check)
    assert re.fullmatch(r"\d{4,} hostile calls of \d+ functions, 0 wrong\n", done.stdout)
    assert check or done.stderr == ""
