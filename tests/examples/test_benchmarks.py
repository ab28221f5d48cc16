"""The benchmark runner verifies results and reports targets. Nothing here depends on a speed."""

import json
import shutil
import sys
from pathlib import Path

import pytest
from support.native import run

BENCHMARKS = Path(__file__).parents[2] / "benchmarks"
CASES = """
from harness import Case, Contender, Ratio

def absent():
    import no_such_peer

def case(right):
    idle = Contender(lambda: None, verify=lambda: right)
    return Case(idle, {"idler": lambda: idle, "ghost": absent}, targets={"idler": 1000})

BENCHMARKS = {
    "wrong": lambda: case(False),
    "right": lambda: case(True),
    "ratio": lambda: Ratio(1.25, "the time before", at_most=1.5, seconds=2e-6),
}
"""


@pytest.fixture
def runner(tmp_path):
    for name in ("run.py", "harness.py", "report.py"):
        shutil.copy(BENCHMARKS / name, tmp_path)
    (tmp_path / "bench_cases.py").write_text(CASES, encoding="utf-8")
    return [sys.executable, tmp_path / "run.py", "--plot", tmp_path / "new" / "plot.svg"]


def test_a_wrong_result_fails_the_run_but_not_the_other_cases(runner, tmp_path):
    done = run(*runner, "--json", tmp_path / "figures.json", status=1)
    assert "ascendrt gave a wrong result" in done.stderr
    assert "| wrong | **FAILED** |" in done.stdout
    assert "idler (≥ 1000) MISS**" in done.stdout
    assert "| ratio | 2.00 µs | 1.25x the time before (≤ 1.5) |" in done.stdout
    assert "1 of 2 targets met.\nSkipped: ghost (no no_such_peer)." in done.stdout
    assert (tmp_path / "new" / "plot.svg").exists() != ("No plot" in done.stderr)
    rows = json.loads((tmp_path / "figures.json").read_text(encoding="utf-8"))["rows"]
    assert [row["failed"] for row in rows] == [True, False, False]


@pytest.mark.parametrize(("pattern", "message"), [("(", "not a regular"), ("x", "no benchmark")])
def test_a_bad_filter(runner, pattern, message):
    assert message in run(*runner, pattern, status=2).stderr


def test_every_benchmark_file_loads():
    done = run(sys.executable, BENCHMARKS / "run.py", "^$", "--plot", "unused.svg", status=2)
    assert "no benchmark matches" in done.stderr
