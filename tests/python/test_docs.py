"""The snippets in the Python manuals run as they are printed."""

import re
import sys
from pathlib import Path

import pytest
from support.native import run

DOCS = Path(__file__).parents[2] / "docs"


def snippets(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", (DOCS / page).read_text("utf-8"), re.M | re.S)


@pytest.mark.parametrize("code", snippets("python.md", "python"), ids=lambda _: "")
def test_python_manual(code):
    assert run(sys.executable, "-c", code, ASCENDRT_CHECK="1,leak=error").stderr == ""


def test_the_readme_shows_the_real_report(tmp_path):
    script = tmp_path / "race.py"
    script.write_text(*snippets("../README.md", "python"))
    command = [sys.executable, "-m", "ascendrt", "run", "--check", "--", "python3", script]
    printed = run(*command, status=86).stderr.replace(str(tmp_path), "/tmp")
    assert printed.startswith(*snippets("../README.md", "text"))


def test_testing_manual(pytester):
    tests = "\n".join(snippets("testing.md", "python"))
    pytester.makepyfile(tests)
    pytester.makefile(".cpp", fill=snippets("testing.md", "c")[0])
    pytester.runpytest_subprocess().assert_outcomes(passed=tests.count("def test_"))
