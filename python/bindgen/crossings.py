"""How each parameter crosses from Python to C and back: one method for each mark of marks.h.

A generated Python function checks its arguments and calls a generated C shim, which takes
addresses as integers so that the common call builds no cffi object.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass

from .headers import NUMBER, Api, CType, Function, HeaderError, Parameter
from .structures import Structures, is_complex, is_integer, is_record, is_text, python_name


@dataclass
class Crossing:
    takes: str = ""  # the argument's annotation; empty for an output
    prepare: str = ""  # Python statements before the call
    passes: str = ""  # what Python gives the shim, if not the parameter itself
    shim: tuple[str, ...] = ("uintptr_t",)  # the shim's types for that
    forwards: str = "({type}){0}"  # what the shim gives the function
    explain: str = ""  # names the argument, if it is the one that cffi found out of range
    on_success: str = ""
    on_failure: str = ""
    returns: str = ""  # the output's annotation
    output: str = ""


def bounds(api: Api, ctype: CType) -> tuple[int, int]:
    if ctype.cname == "_Bool":
        return 0, 1
    bits = 8 * api.ffi.sizeof(ctype)
    if ctype.kind == "enum":  # whether an enum has a sign is the compiler's choice
        return -(1 << bits - 1), (1 << bits) - 1
    if int(api.ffi.cast(ctype, -1)) < 0:
        return -(1 << bits - 1), (1 << bits - 1) - 1
    return 0, (1 << bits) - 1


def plain_type(ctype: CType) -> str:
    """The type that carries a value through a shim or a callback."""
    if is_text(ctype):
        return "const char *"
    if ctype.kind in ("pointer", "function"):
        return "uintptr_t"
    return "int64_t" if ctype.kind == "enum" else str(ctype.cname)


class Crosser:
    """Works out the crossing of one parameter."""

    def __init__(self, structures: Structures, function: Function, parameter: Parameter) -> None:
        self.api = structures.api
        self.structures = structures
        self.function = function
        self.parameter = parameter
        self.ctype = parameter.ctype
        self.name = python_name(parameter.name)
        self.where = repr(f"{function.name}: {parameter.name}")

    def cross(self) -> Crossing:
        mark = self.parameter.mark
        try:
            if not mark:
                return self._unmarked()
            method: Callable[[], Crossing] | None = getattr(self, f"mark_{mark.lower()}", None)
            if method is None:
                raise HeaderError(f"ASCENDRT_{mark} is not a mark")
            if self.ctype.kind != ("function" if mark == "CALLED_ONCE" else "pointer"):
                raise HeaderError(f"ASCENDRT_{mark} does not fit this type")
            return method()
        except HeaderError as error:
            parameter = f"`{self.parameter.declared} {self.parameter.name}`"
            raise HeaderError(f"{self.function.name}: {parameter}: {error}") from None

    def _unmarked(self) -> Crossing:
        ctype, name = self.ctype, self.name
        if is_integer(ctype):
            return self._integer()
        if ctype.kind == "primitive":
            return Crossing("SupportsFloat", self._convert("_values.real"), shim=("double",))
        if is_complex(ctype):
            check = f"if _type({name}) is not complex:\n    "
            return Crossing(
                "complex | SupportsComplex | SupportsFloat",
                check + self._convert("_values.complex_number"),
                f"{name}.real, {name}.imag",
                ("double", "double"),
                "({type}){{{0}, {1}}}",
            )
        if is_record(ctype):
            convert = self._convert("_values.structure", repr(ctype.cname), "_keep")
            return Crossing(self.structures.annotation(ctype), convert, forwards="*({type} *){0}")
        if ctype.kind == "function":
            convert = self._convert("_lifetimes.callback", repr(self._callback_type(ctype)))
            return Crossing(f"{self._callable(ctype)} | Address", convert)
        if is_text(ctype):
            convert = self._convert("_values.text")
            return Crossing("Text", convert, shim=("const char *",))
        if self.parameter.declared == "FILE *":
            return Crossing("IO[Any] | Address", self._convert("_lifetimes.file"))
        created = any(f.result.ctype is ctype for f in self.api.functions)
        opaque = ctype.item.kind == "struct" and (created or not is_record(ctype.item))
        if opaque or "*" not in self.parameter.declared:
            return self.mark_address()
        raise HeaderError("this pointer needs a mark from ascendrt/marks.h")

    def mark_address(self) -> Crossing:
        if any(p.mark == "CALLED_ONCE" and p.argument == self.name for p in self._siblings):
            return Crossing("object")
        return self._unless_int("Address", self._convert("_values.address"))

    mark_device = mark_address

    def mark_in(self) -> Crossing:
        item = self.ctype.item
        if not is_record(item):
            raise HeaderError("ASCENDRT_IN is for structures")
        convert = self._convert("_values.structure_or_address", repr(item.cname), "_keep")
        return Crossing(f"{self.structures.annotation(item)} | Address", convert)

    def mark_out(self) -> Crossing:
        item, name = self.ctype.item, self.name
        returns, output = self.structures.annotation(item), f"{name}[0]"
        if is_record(item) or is_text(item):
            output = f"_values.load({output}, {self.structures.class_of(item)})"
        elif item.kind == "function":
            returns, output = f"{self._callable(item)} | int", f"_lifetimes.callable_at({output})"
        stored = plain_type(item) if item.kind in ("pointer", "function") else item.cname
        return self._output(f'_new("{stored} *")', returns, output)

    def mark_inout(self) -> Crossing:
        item = self.ctype.item
        if item.kind not in ("primitive", "enum"):
            raise HeaderError("ASCENDRT_INOUT is for numbers")
        crossing = self.mark_out()
        crossing.takes = "SupportsIndex" if is_integer(item) else "SupportsFloat"
        crossing.prepare = self._convert("_values.number", repr(item.cname))
        return crossing

    def mark_scalar(self) -> Crossing:
        source = self.parameter.argument
        declared = {p.name: p.declared.removeprefix("const ") for p in self._siblings}.get(source)
        if declared == "aclblasLtMatrixTransformDesc_t":
            where = repr(f"{self.function.name}: {source}")
            source = f"_scalars.scale_type(_values.address({where}, {source}))"
        elif declared != "aclDataType" and source not in self.api.enumerators:
            raise HeaderError(f"`{source}` is neither an aclDataType nor a transform descriptor")
        return Crossing("Scalar", self._convert("_scalars.scalar", source, "_keep"))

    def mark_reads(self) -> Crossing:
        return self._memory(written=False)

    def mark_writes(self) -> Crossing:
        return self._memory(written=True)

    def mark_keeps(self) -> Crossing:
        crossing = self.mark_reads()
        crossing.on_success = f"_lifetimes.pin({self.name}, _keep)"
        return crossing

    def mark_releases(self) -> Crossing:
        convert = self._convert("_values.memory", 0, False, "_keep")
        return Crossing("Memory", convert, on_success=f"_lifetimes.unpin({self.name})")

    def mark_called_once(self) -> Crossing:
        data = self.parameter.argument
        if self._callback_type(self.ctype) != "void(*)(uintptr_t)" or not any(
            p.name == data and p.mark == "ADDRESS" for p in self._siblings
        ):
            raise HeaderError("ASCENDRT_CALLED_ONCE needs a void (*)(void *) and its argument")
        names = f"{self.name}, {data}"
        data_where = repr(f"{self.function.name}: {data}")
        return Crossing(
            "Callable[[Any], object] | Address",
            f"{names} = _lifetimes.once({self.where}, {self.name}, {data_where}, {data})",
            on_failure=f"_lifetimes.cancel({names})",
        )

    def mark_array(self) -> Crossing:
        item = self.ctype.item
        element = "Address" if item.kind == "pointer" else self.structures.annotation(item)
        convert = self._convert("_values.array", repr(item.cname), self._length(), "_keep")
        return Crossing(f"Sequence[{element}] | Memory", convert)

    def mark_array_out(self) -> Crossing:
        count = self.parameter.argument
        if self.ctype.item.kind != "pointer" or count not in self._outputs():
            raise HeaderError("an array output needs a T ** and a count that is an ASCENDRT_OUT")
        item, owned = self.ctype.item.item, not self.parameter.declared.startswith("const ")
        output = f"_values.load_array({self.name}[0], {count}[0], {owned})"
        returns = f"list[{self.structures.annotation(item)}]"
        return self._output(f'_new("{item.cname} **")', returns, output)

    def mark_text_out(self) -> Crossing:
        new = f'_new("char[]", max({self._length()}, 0) + 1)'
        return self._output(new, "str", f"_values.load({self.name})")

    def mark_attribute(self) -> Crossing:
        convert = self._convert("_scalars.attribute", self._length(), "_keep")
        return Crossing("Memory", convert)

    def mark_attribute_out(self) -> Crossing:
        size = f"{self._outputs()[-1]}[0]" if self._outputs() else self._length()
        output = f"_scalars.load_attribute({self.name}, {size})"
        return self._output("_scalars.new_attribute()", "int", output)

    @property
    def _siblings(self) -> list[Parameter]:
        return self.function.parameters

    def _outputs(self) -> list[str]:
        return [p.name for p in self._siblings if p.mark == "OUT"]

    def _convert(self, converter: str, *arguments: object) -> str:
        listed = ", ".join(map(str, (self.where, self.name, *arguments)))
        return f"{self.name} = {converter}({listed})"

    def _unless_int(self, takes: str, convert: str) -> Crossing:
        """The common argument, an int, passes without a call: cffi checks its range for less."""
        return Crossing(takes, f"if _type({self.name}) is not int:\n    {convert}", explain=convert)

    def _integer(self) -> Crossing:
        convert = self._convert("_values.integer", *bounds(self.api, self.ctype))
        crossing = self._unless_int("SupportsIndex", convert)
        crossing.shim = (plain_type(self.ctype),)
        if self.ctype.kind == "enum":  # its shim is wider, so as to take either sign
            crossing.prepare = crossing.prepare.replace(":", f" or {self.name} >> 30:", 1)
        return crossing

    def _memory(self, written: bool) -> Crossing:
        convert = self._convert("_values.memory", self._length(), written, "_keep")
        crossing = self._unless_int("Memory", convert)
        crossing.explain = self._convert("_values.address")
        return crossing

    def _output(self, new: str, returns: str, output: str) -> Crossing:
        return Crossing(
            "", f"{self.name} = {new}", shim=("void *",), returns=returns, output=output
        )

    def _length(self) -> str:
        """The mark's argument as a Python expression."""
        text = re.sub(
            r"sizeof ?\(([^()]*)\)",
            lambda match: str(self.api.ffi.sizeof(match[1])),
            NUMBER.sub(lambda match: match[0].rstrip("uUlL"), self.parameter.argument),
        )
        known = [p.name for p in self._siblings if is_integer(p.ctype)] + self.api.constants
        words = re.findall(r"[^-+*/() ]+", NUMBER.sub("", text))
        if not text or any(word not in known for word in words):
            raise HeaderError(f"`{text}` is not arithmetic on the function's integer parameters")
        return re.sub(r"\w+", lambda match: python_name(match[0]), text).replace("/", "//")

    def _callable(self, ctype: CType) -> str:
        arguments = ("str" if is_text(a) else self.structures.annotation(a) for a in ctype.args)
        return f"Callable[[{', '.join(arguments)}], object]"

    @staticmethod
    def _callback_type(ctype: CType) -> str:
        result, *arguments = (
            "int" if c.kind == "enum" else plain_type(c) for c in (ctype.result, *ctype.args)
        )
        return f"{result}(*)({', '.join(arguments)})"
