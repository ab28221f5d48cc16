"""Splitting C++ into tokens, and moving over its brackets.

Time and memory are linear in the size of the text, and nothing recurses, so neither size nor
nesting has a limit. Text is Latin-1, one character for each byte, whatever its real encoding.
"""

from __future__ import annotations

import re
from typing import NamedTuple

# What the qualifiers __global__ and __aicore__ leave behind; see ascendc/language.h.
KERNEL_MARK = "__ascendrt_kernel__"
DEVICE_MARK = "__ascendrt_device__"

_TOKEN = re.compile(
    r"""
      (?P<directive> ^[ \t]*\#[^\n]* )
    | (?P<comment>   //[^\n]* | /\*(?s:.*?)(?:\*/|\Z) )
    | (?P<string>    (?:u8|[uUL])?R"(?P<fence>[^\s()\\"]{0,16})\((?s:.*?)(?:\)(?P=fence)"|\Z)
                   | (?:u8|[uUL])?(?: "(?:[^"\\\n]|\\.)*"? | '(?:[^'\\\n]|\\.)*'? ) )
    | (?P<number>    \.?[0-9](?:[eEpP][+-]|'?[0-9A-Za-z_]|\.)* )
    | (?P<word>      (?:[A-Za-z_$\x80-\xff]|\\[uU])(?:[0-9A-Za-z_$\x80-\xff]|\\[uU])* )
    | (?P<symbol>    :: | -> | \.\.\. | <=> | <<=? | [<>=!]= | \S )
    """,
    re.VERBOSE | re.MULTILINE | re.ASCII,
)
_LINE_MARKER = re.compile(r'^# ([0-9]{1,10}) "((?:[^"\\\n]|\\.)*)"((?: [1-4])*)$', re.MULTILINE)
_ESCAPE = re.compile(r"\\([0-3][0-7]{2}|.)")
_ASCEND_C = re.compile(rf'<<\s*<|{KERNEL_MARK}|{DEVICE_MARK}|\(\s*"\s*trap')
_OPENERS = {")": "(", "]": "[", "}": "{"}


class Token(NamedTuple):
    kind: str  # "string", "number", "word" or "symbol"; each ">" is a symbol of its own
    text: str
    start: int

    @property
    def end(self) -> int:
        return self.start + len(self.text)


class SourceError(Exception):
    """Its text is "file:line: error: ...", as editors expect."""


class Source:
    """A translation unit. System headers that hold no Ascend C are left out of its tokens."""

    def __init__(self, text: str, name: str) -> None:
        self.text = text
        self.name = name
        self.tokens = _tokenize(text)
        self.partners = _pair_brackets(self.tokens)

    def at(self, index: int) -> str:
        """The text of a token; empty beyond either end."""
        return self.tokens[index].text if 0 <= index < len(self.tokens) else ""

    def is_word(self, index: int) -> bool:
        return 0 <= index < len(self.tokens) and self.tokens[index].kind == "word"

    def after(self, index: int) -> int:
        """The index after this token, or after the whole group if it opens one."""
        return max(index, self.partners.get(index, index)) + 1

    def before(self, index: int) -> int:
        """The index before this token, or before the whole group if it closes one."""
        return min(index, self.partners.get(index, index)) - 1

    def spell(self, indices: range) -> str:
        """These tokens on one line."""
        return "".join(
            (" " if i != indices.start and self.tokens[i - 1].end < self.tokens[i].start else "")
            + self.at(i).replace("\n", " ")
            for i in indices
        )

    def opening_angle(self, closing: int) -> int | None:
        """The "<" that matches this ">", if both can be the brackets of template arguments."""
        depth, index = 0, closing
        while self.at(index) not in ("", ";", "(", "[", "{", "}"):
            depth += {">": 1, "<": -1}.get(self.at(index), 0)
            if depth == 0:
                return index
            index = self.before(index)
        return None

    def split(self, indices: range) -> list[range]:
        """The items of a list of declarations, parted by commas outside any bracket."""
        items, start, depth, index = [], indices.start, 0, indices.start
        while index < indices.stop:
            depth = max(0, depth + {"<": 1, ">": -1}.get(self.at(index), 0))
            if self.at(index) == "," and depth == 0:
                items.append(range(start, index))
                start = index + 1
            index = self.after(index)
        return [*items, range(start, indices.stop)] if indices else []

    def error(self, index: int, message: str) -> SourceError:
        position = self.tokens[index].start
        file, line, since = self.name, 1, 0
        for token in _TOKEN.finditer(self.text, 0, position):
            marker = _LINE_MARKER.fullmatch(token[0])
            if marker:
                file, line, since = (
                    _ESCAPE.sub(_unescape, marker[2]),
                    int(marker[1]),
                    token.end() + 1,
                )
        line += self.text.count("\n", since, position)
        return SourceError(f"{file}:{line}: error: {message}")


def _unescape(escape: re.Match[str]) -> str:
    return chr(int(escape[1], 8)) if len(escape[1]) == 3 else escape[1]


def _tokenize(text: str) -> list[Token]:
    skips = _plain_system_headers(text)
    tokens = []
    match = _TOKEN.search(text)
    while match:
        kind = str(match.lastgroup)
        if kind not in ("directive", "comment"):
            tokens.append(Token(kind, match[0], match.start()))
        match = _TOKEN.search(text, skips.get(match.start(), match.end()))
    return tokens


def _plain_system_headers(text: str) -> dict[int, int]:
    """Where each one starts and ends. They are most of the text, and tokenizing them is slow."""
    spans = {}
    open_headers: list[tuple[int, bool]] = []
    hints = (hint.start() for hint in _ASCEND_C.finditer(text))
    last_hint, next_hint = -1, next(hints, len(text))
    for marker in _LINE_MARKER.finditer(text):
        while next_hint < marker.start():
            last_hint, next_hint = next_hint, next(hints, len(text))
        if "1" in marker[3]:
            open_headers.append((marker.start(), "3" in marker[3]))
        elif "2" in marker[3] and open_headers:
            start, is_system = open_headers.pop()
            if is_system and last_hint < start:
                spans[start] = marker.start()
    return spans


def _pair_brackets(tokens: list[Token]) -> dict[int, int]:
    """Each matched bracket's partner. Unmatched ones are the compiler's to report."""
    partners = {}
    unclosed: list[int] = []
    for index, token in enumerate(tokens):
        if token.text in ("(", "[", "{"):
            unclosed.append(index)
        elif unclosed and tokens[unclosed[-1]].text == _OPENERS.get(token.text):
            opener = unclosed.pop()
            partners[opener], partners[index] = index, opener
    return partners
