"""Rewriting what C++ lacks: launches, asm("trap") and the printf of device code."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from .tokens import DEVICE_MARK, KERNEL_MARK, Source

MAX_LAUNCH_TOKENS = 4096  # between <<< and >>>

_FORM = "a launch is written kernel<<<numBlocks, nullptr, stream>>>(arguments)"
_BEFORE_EXPRESSION = {"return", "else", "do", "throw", "co_return", "co_yield", "and", "or", "not"}
_TRAP = re.compile(r'"\s*trap(?:[\s;]|\\[nt])*"')


class Edit(NamedTuple):
    """Replaces the characters from `start` to `end` with one line of text."""

    start: int
    end: int
    text: str


def rewrite(source: Source, more: Iterable[Edit] = ()) -> str:
    """The source as C++. Every line keeps its number."""
    pieces, done = [], 0
    for edit in sorted([*edits(source), *more], key=lambda edit: edit[:2]):
        if edit.start >= done:
            pieces += [source.text[done : edit.start], edit.text]
            done = edit.end
    return "".join([*pieces, source.text[done:]])


def edits(source: Source) -> Iterator[Edit]:
    device_code_end = launch_end = 0
    for index, token in enumerate(source.tokens):
        if token.text in (KERNEL_MARK, DEVICE_MARK):
            yield _replace(source, index, "")
            if index >= device_code_end:
                device_code_end = _declaration_end(source, index)
        elif token.text == "printf" and index < device_code_end and _is_free_call(source, index):
            yield _replace(source, index, " ::AscendC::printf")
        elif token.text in ("asm", "__asm", "__asm__"):
            yield from _trap(source, index)
        elif _opens_launch(source, index):
            name = _kernel_name(source, index)
            if name.start < launch_end:
                raise source.error(index, f"one launch is part of another; {_FORM}")
            closing = _closing_chevrons(source, index)
            launch_end = closing + 3
            yield from _launch(source, name, closing)


def _replace(source: Source, index: int, text: str) -> Edit:
    """Edits are of single tokens, so the line breaks and line markers between tokens stay."""
    token = source.tokens[index]
    return Edit(token.start, token.end, text + "\n" * token.text.count("\n"))


def _replace_all(source: Source, indices: range, text: str) -> Iterator[Edit]:
    for index in indices:
        yield _replace(source, index, text if index == indices.start else "")


def _declaration_end(source: Source, index: int) -> int:
    """The index after the function that is being declared or defined at `index`."""
    while source.at(index) not in ("", ";", "}"):
        following = source.after(index)
        # A member initializer in braces is followed by another, or by the body.
        if source.at(index) == "{" and source.at(following) not in (",", "{"):
            return following
        index = following
    return index


def _is_free_call(source: Source, index: int) -> bool:
    return source.at(index + 1) == "(" and source.at(index - 1) not in ("::", ".", "->")


def _trap(source: Source, keyword: int) -> Iterator[Edit]:
    opening = keyword + 1 + (source.at(keyword + 1) in ("volatile", "__volatile", "__volatile__"))
    if source.at(opening) == "(" and _TRAP.fullmatch(source.at(opening + 1)):
        statement = range(keyword, source.after(opening))
        yield from _replace_all(source, statement, ' ::AscendC::ascendrt::trap("asm(\\"trap\\")")')


def _opens_launch(source: Source, index: int) -> bool:
    return (
        source.at(index) == "<<"
        and source.at(index + 1) == "<"
        and source.at(index - 1) != "operator"
    )


def _is_name(source: Source, index: int) -> bool:
    return source.is_word(index) and source.at(index) not in _BEFORE_EXPRESSION


def _name_start(source: Source, last: int) -> int | None:
    """Where the identifier that ends at `last`, with any template arguments, starts."""
    if source.at(last) == ">":
        angle = source.opening_angle(last)
        if angle is None:
            return None
        last = angle - 1
    return last if _is_name(source, last) else None


def _kernel_name(source: Source, chevrons: int) -> range:
    last = chevrons - 1
    if source.at(last) == ")" and last in source.partners:
        start: int | None = source.partners[last]
    else:
        start = _name_start(source, last)
    while start is not None and source.at(start - 1) == "::":
        scope = _name_start(source, start - 2)
        if scope is None:
            start -= 1
            break
        start = scope
    if start is None or source.at(start - 1) in (".", "->") or _is_name(source, start - 1):
        raise source.error(chevrons, f"expected the name of a kernel before <<<; {_FORM}")
    return range(start, chevrons)


def _closing_chevrons(source: Source, opening: int) -> int:
    """The first ">" of the ">>>" that ends the launch values.

    Those may hold template arguments that end in ">>>(" too, or a "<" that is a comparison. So the
    first ">>>(" that no "<" accounts for is the end, and failing that the first of all.
    """
    first = None
    angles, index = 0, opening + 2
    while source.at(index) not in ("", ";", ")", "]", "}") and not _opens_launch(source, index):
        is_unclosed = source.at(index) in ("(", "[", "{") and index not in source.partners
        if is_unclosed or index - opening > MAX_LAUNCH_TOKENS:
            break
        if [source.at(index + i) for i in range(4)] == [">", ">", ">", "("]:
            if angles == 0:
                return index
            first = first or index
        if source.at(index) == "<" and source.is_word(index - 1):
            angles += 1
        elif source.at(index) == ">":
            angles = max(0, angles - 1)
        index = source.after(index)
    if first is None:
        raise source.error(opening, f"expected >>> and the arguments after <<<; {_FORM}")
    return first


def _launch(source: Source, name: range, closing: int) -> Iterator[Edit]:
    if closing == name.stop + 2:
        raise source.error(name.stop, f"expected the number of blocks after <<<; {_FORM}")
    kernel = source.spell(name)
    # GCC's preprocessor spells a letter beyond ASCII as \UXXXXXXXX, which a string understands too.
    quoted = re.sub(r'"|\\(?!U[0-9A-Fa-f]{8})', r"\\\g<0>", kernel)
    site = f'{{"{quoted}", __builtin_FILE(), __builtin_LINE()}}'
    # Only the compiler can tell whether the name is one function; see ascendc/launch.h.
    address = f"ascendrt_probe_.address({kernel})"
    call = f"{kernel}(ascendrt_arguments_...)"
    text = (
        f" ::AscendC::ascendrt::configure({site}, "
        f"[=](auto ascendrt_probe_) -> decltype({address}) {{ return {address}; }}, "
        f"[=](auto... ascendrt_arguments_) -> decltype({call}) {{ return {call}; }}, "
    )
    yield from _replace_all(source, range(name.start, name.stop + 2), text)
    yield from _replace_all(source, range(closing, closing + 3), ")")
