"""The guide to adding a routine quotes code that exists."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[2]
QUOTED = ("include/cann_ops_blas.h", "blas/*.c", "kernels/level1_*.c")


def without_spaces(path):
    return re.sub(r"\s", "", path.read_text(encoding="utf-8"))


def test_each_excerpt_is_in_the_sources():
    sources = [without_spaces(path) for each in QUOTED for path in ROOT.glob(f"native/{each}")]
    excerpts = re.findall("```c(.*?)```", without_spaces(ROOT / "docs/architecture.md"))
    assert len(excerpts) == 5
    for excerpt in excerpts:
        assert any(excerpt in source for source in sources), excerpt
