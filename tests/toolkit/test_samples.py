"""The samples under examples/, built and run as a user would."""

import shutil
import sys
from pathlib import Path

import pytest
from support.native import run

SAMPLES = Path(__file__).parents[2] / "examples" / "samples"
ENDINGS = {
    "aclnn_add": ["6 of 6 results are right."],
    "asc_project": [
        f"The last of 8 rows adds up to {sum(range(7 * 128, 8 * 128))}.000000.",
        "8 of 8 results are right.",
    ],
    "fat_binary": ["256 of 256 results are right."],
    "scalar_add": ["A launch of no blocks gives 107000.", "1000 of 1000 results are right."],
    "tiled_add": ["16384 of 16384 results are right."],
    "trap": [
        "Continuing: the wait gives 507035 and the count is 2.",
        "Stopping: the wait gives 507035 and the count is 1.",
    ],
}


@pytest.mark.parametrize("name", sorted(path.parent.name for path in SAMPLES.glob("*/run.sh")))
def test_sample(work, name):
    shutil.copytree(
        SAMPLES, work, ignore=shutil.ignore_patterns("build", "out"), dirs_exist_ok=True
    )
    command = (sys.executable, "-m", "ascendrt", "run", "--check", "--", "bash", "run.sh")
    done = run(*command, cwd=work / name, timeout=600)
    assert done.stdout.splitlines()[-len(ENDINGS[name]) :] == ENDINGS[name]
    assert "ascendrt: " not in done.stderr
