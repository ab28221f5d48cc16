"""A user's program under memory tools: they find nothing of ours, and still find its own bugs."""

import shutil
from pathlib import Path

import pytest
from support import native

SOURCE = Path(__file__).with_name("program.cpp")
VALGRIND = ["valgrind", "--quiet", "--error-exitcode=1", "--leak-check=full"]

needs_valgrind = pytest.mark.skipif(not shutil.which("valgrind"), reason="valgrind is missing")
TOOLS = ["address", "thread", pytest.param("valgrind", marks=needs_valgrind)]


def run(tool, *arguments, **keywords):
    if tool == "valgrind":
        command = [*VALGRIND, native.build(SOURCE, "-O1")]
    else:
        command = [native.build(SOURCE, "-O1", f"-fsanitize={tool}")]
    return native.run(*command, *arguments, timeout=300, ASCENDRT_THREADS=2, **keywords)


@pytest.mark.parametrize("check", [0, 1])
@pytest.mark.parametrize("tool", TOOLS)
def test_a_correct_program_runs_in_silence(tool, check):
    done = run(tool, ASCENDRT_CHECK=check)
    assert (done.stdout, done.stderr) == ("49\n", "")


@pytest.mark.parametrize(
    ("tool", "report"),
    [
        ("address", "heap-buffer-overflow"),
        pytest.param("valgrind", "Invalid read", marks=needs_valgrind),
    ],
)
def test_an_overrun_of_host_memory_in_a_copy_is_seen(tool, report):
    assert report in run(tool, "overrun", status=1).stderr
