"""The compiler driver's modules, which are installed in the toolkit and not in the package."""

import re
import sys

from ascendrt._home import HOME

sys.path.append(str(HOME / "compiler"))

from ascendrt_cc import entries, kernels, launches, options, tokens

__all__ = ["WORDS", "check_rewriting", "entries", "kernels", "launches", "options", "tokens"]

# What generated texts are made of, beside single characters.
WORDS = (
    *(f" {tokens.KERNEL_MARK} ", f" {tokens.DEVICE_MARK} ", f" {tokens.KERNEL_MARK} void k("),
    *(" template ", " namespace ", " extern ", " using ", " typedef ", " enum ", " class "),
    *(" const ", " void ", " int ", " operator ", " return ", " asm ", " volatile "),
    *(" __attribute__ ", " printf(", '("trap")', "<<<", ">>>(", "k<<<1>>>()", "::", "...", "){}"),
    *('R"(', ')"', '\n# 7 "x.h" 1 3\n', '\n# 9 "k.cpp" 2\n'),
)


def check_rewriting(text):
    """Assert what holds of every text, however far from C++ it is."""
    source = tokens.Source(text, "k.cpp")
    insertions = []
    for kernel in kernels.find_kernels(source):
        assert f"aclrtlaunch_{kernel.name}(" in entries.launch_header(kernel)
        insertions += [*entries.launch_function(kernel), *entries.binary_entry(kernel)]
    try:
        rewritten = launches.rewrite(source, insertions)
    except tokens.SourceError as error:
        rewritten = None
        refusal = str(error)
    if rewritten is None:
        assert "<<" in text
        assert re.search(r":\d+: error: ", refusal)
    elif re.search("<<|trap|__ascendrt_", text):
        assert rewritten.count("\n") == text.count("\n")
    else:
        assert rewritten == text
