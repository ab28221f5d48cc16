import os
import shutil
import stat
import sys
from pathlib import Path

import pytest
from ascendrt._home import HOME
from support.native import run


def contents(root):
    files = (path for path in root.rglob("*") if "__pycache__" not in path.parts)
    return {path: path.stat().st_mtime_ns for path in files if path.is_file()}


@pytest.fixture(scope="session")
def toolkit(tmp_path_factory):
    """A read-only copy of the installed toolkit, under an awkward name."""
    root = shutil.copytree(HOME, tmp_path_factory.mktemp("installed").resolve() / "tool kït")
    for path in (root, *root.rglob("*")):
        path.chmod(path.stat().st_mode & ~0o222)
    before = contents(root)
    yield root
    assert contents(root) == before  # the permissions do not bind the superuser
    for path in (root, *root.rglob("*")):
        path.chmod(path.stat().st_mode | stat.S_IWUSR)


@pytest.fixture
def work(tmp_path):
    """An empty folder under an awkward name."""
    folder = tmp_path / "my sämples"
    folder.mkdir()
    return folder


@pytest.fixture
def shell(toolkit, work):
    """Runs strict bash in `work`, with $ROOT at the toolkit but none of its variables set."""
    inherited = [name for name in os.environ if name.startswith(("ASCEND_", "ASCENDC_", "CMAKE_"))]
    clean = dict.fromkeys([*inherited, "SOC_VERSION", "LD_LIBRARY_PATH", "PYTHONPATH"])
    clean |= {"ROOT": toolkit, "PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}

    def run_script(script, **keywords):
        return run(
            "bash", "-euo", "pipefail", "-c", script, cwd=work, timeout=600, **clean | keywords
        )

    return run_script
