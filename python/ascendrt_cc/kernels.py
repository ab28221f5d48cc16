"""Finding the kernels that a source defines, and reading their parameters."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from .tokens import KERNEL_MARK, Source

_FUNDAMENTAL = {"bool", "char", "short", "int", "long", "signed", "unsigned", "float", "double"}
_SCALARS = {
    *_FUNDAMENTAL,
    *(f"{sign}int{bits}_t" for sign in ("", "u") for bits in (8, 16, 32, 64, "ptr")),
    *("size_t", "ptrdiff_t"),
}
_QUALIFIERS = {"const", "volatile", "__restrict", "__restrict__", "struct", "enum", "typename"}
_NOT_NAMES = {*_FUNDAMENTAL, *_QUALIFIERS, "class", "auto"}


class Parameter(NamedTuple):
    declaration: str  # as written, less any default
    name: str  # empty if it has none
    host_type: str  # what its aclrtlaunch_ function takes


class Template(NamedTuple):
    head: str  # the parameter list as written
    parameters: list[Parameter]
    position: int  # of the keyword `template` in the text


class Kernel(NamedTuple):
    name: str
    namespaces: tuple[str, ...]  # how each enclosing one was opened, such as "inline namespace v1"
    template: Template | None
    parameters: list[Parameter]
    body: range  # the positions after its opening and its closing brace


def find_kernels(source: Source) -> list[Kernel]:
    """The definitions that a bare name identifies. Overloads can only be launched with <<<>>>."""
    types = {"half": "uint16_t", "bfloat16_t": "uint16_t"}  # host files know only their bits
    kernels = []
    for namespaces, declaration in _declarations(source):
        _learn_type(source, declaration, types)
        kernel = _kernel(source, namespaces, declaration, types)
        if kernel:
            kernels.append(kernel)
    definitions = Counter(kernel.name for kernel in kernels)
    return [kernel for kernel in kernels if definitions[kernel.name] == 1]


def _declarations(source: Source) -> Iterator[tuple[tuple[str, ...], list[int]]]:
    """Each declaration at namespace scope, as its outermost tokens up to its ";" or "{"."""
    scopes: list[str] = []
    declaration: list[int] = []
    index = 0
    while index < len(source.tokens):
        text = source.at(index)
        words = [source.at(i) for i in declaration[:3]]
        if text == "{" and (
            "namespace" in words[:2] or (words[:1] == ["extern"] and len(words) == 2)
        ):
            opener = source.spell(range(declaration[0], index))
            scopes.append("" if words[0] == "extern" else opener)
            declaration = []
            index += 1
            continue
        if text == "}":
            del scopes[-1:]
            declaration = []
        elif text in (";", "{"):
            yield tuple(filter(None, scopes)), [*declaration, index]
            declaration = []
        else:
            declaration.append(index)
        index = source.after(index)


def _learn_type(source: Source, declaration: list[int], types: dict[str, str]) -> None:
    """Note an enumeration, or another name for a scalar or a pointer."""
    words = [source.at(index) for index in declaration[:-1]]
    if words[:1] == ["enum"]:
        names = [word for word in words[1:] if word not in ("class", "struct")]
        if names:
            types[names[0]] = ""
    elif words[:1] == ["using"] and words[2:3] == ["="]:
        types[words[1]] = _host_type(words[3:], types)
    elif words[:1] == ["typedef"]:
        types[words[-1]] = _host_type(words[1:-1], types)


def _host_type(words: list[str], types: dict[str, str]) -> str:
    """Pointers become void *, scalars stay, and anything else is passed by address.

    `types` gives the host type for a name, or "" for a name that stays as it is.
    """
    if "*" in words or "[" in words:
        pointee = words[: words.index("*" if "*" in words else "[")]
        return "const void *" if "const" in pointee else "void *"
    plain = [word for word in words if word not in _QUALIFIERS]
    unscoped = plain[-1:] if "::" in plain and "<" not in plain else plain
    if unscoped and all(word in _SCALARS for word in unscoped):
        return " ".join(unscoped)
    if len(unscoped) == 1 and unscoped[0] in types:
        return types[unscoped[0]] or "".join(plain)
    return "const void *"


def _kernel(
    source: Source, namespaces: tuple[str, ...], declaration: list[int], types: dict[str, str]
) -> Kernel | None:
    words = [source.at(index) for index in declaration]
    if KERNEL_MARK not in words or words[-1] != "{":
        return None
    mark = words.index(KERNEL_MARK)
    lists = [
        index
        for index in declaration[mark:]
        if source.at(index) == "(" and source.at(index - 1) not in ("__attribute__", "noexcept")
    ]
    # A specialization, or a definition outside its namespace, has no plain name.
    if not lists or not source.is_word(lists[0] - 1) or source.at(lists[0] - 2) == "::":
        return None

    template = None
    if words[0] == "template":
        closers = [index for index in declaration[:mark] if source.at(index) == ">"]
        head = range(declaration[0] + 2, closers[-1] if closers else 0)
        parameters = _parameters(source, head, types)
        if not parameters or not all(p.name and "..." not in p.declaration for p in parameters):
            return None
        template = Template(source.spell(head), parameters, source.tokens[declaration[0]].start)
        types = {**types, **{parameter.name: "" for parameter in parameters}}

    inside = range(lists[0] + 1, source.after(lists[0]) - 1)
    parameters = [] if source.spell(inside) == "void" else _parameters(source, inside, types)
    braces = declaration[-1], source.after(declaration[-1]) - 1
    body = range(*(source.tokens[brace].end for brace in braces))
    return Kernel(source.at(lists[0] - 1), namespaces, template, parameters, body)


def _parameters(source: Source, indices: range, types: dict[str, str]) -> list[Parameter]:
    return [_parameter(source, item, types) for item in source.split(indices)]


def _parameter(source: Source, item: range, types: dict[str, str]) -> Parameter:
    outermost = []
    index = item.start
    while index < item.stop and source.at(index) != "=":
        is_attribute = "__attribute__" in (source.at(index), source.at(index - 1))
        if not is_attribute and source.at(index) + source.at(index + 1) != "[[":
            outermost.append(index)
        index = source.after(index)
    words = [source.at(i) for i in outermost]
    has_name = (
        any(word not in _QUALIFIERS or word == "typename" for word in words[:-1])
        and source.is_word(outermost[-1])
        and words[-1] not in _NOT_NAMES
        and words[-2] != "::"
    )
    name = words.pop() if has_name else ""
    declaration = source.spell(range(item.start, min(index, item.stop)))
    return Parameter(declaration, name, _host_type(words, types))
