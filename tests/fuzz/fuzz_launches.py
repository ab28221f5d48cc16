"""Fuzzes the compiler driver's rewriter. Needs atheris.

    python tests/fuzz/fuzz_launches.py -max_total_time=600 -max_len=256 -len_control=0

It checks that any text is either refused with a file and line, or rewritten line for line, and
that text without Ascend C is left alone. No compiler runs, so it cannot tell whether the result
means the same; tests/ascendc/language.asc does that for each form of launch.
"""

import sys
from pathlib import Path

import atheris

sys.path.insert(0, str(Path(__file__).parents[1]))

with atheris.instrument_imports(include=["ascendrt_cc"]):
    from support.rewriter import WORDS, check_rewriting

# The bytes from 0x80 up stand for whole words, which random bytes would take long to spell.
SPELLING = {0x80 + number: word for number, word in enumerate(WORDS)}


def rewrite(data):
    check_rewriting(data.decode("latin-1").translate(SPELLING))


if __name__ == "__main__":
    atheris.Setup(sys.argv, rewrite)
    atheris.Fuzz()
