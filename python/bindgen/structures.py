"""The Python types of C values, and a dataclass for each structure that a function uses."""

import keyword

from .headers import Api, CType, HeaderError

REALS = ("float", "double")


def python_name(name: str) -> str:
    return name + "_" * keyword.iskeyword(name)


def is_text(ctype: CType) -> bool:
    return bool(ctype.kind in ("pointer", "array") and ctype.item.cname == "char")


def is_record(ctype: CType) -> bool:
    """Whether this is a structure or union whose fields are known."""
    return ctype.kind in ("struct", "union") and ctype.fields is not None


def is_integer(ctype: CType) -> bool:
    return bool(ctype.kind == "enum" or (ctype.kind == "primitive" and ctype.cname not in REALS))


def is_complex(ctype: CType) -> bool:
    return is_record(ctype) and ctype.cname.endswith("Complex")


class Structures:
    """Collects class definitions, each after those that it needs."""

    def __init__(self, api: Api) -> None:
        self.api = api
        self.classes: dict[str, str] = {}

    def annotation(self, ctype: CType, name_if_anonymous: str = "") -> str:
        if is_record(ctype):
            name = name_if_anonymous if "$" in ctype.cname else str(ctype.cname).split()[-1]
            if name not in self.classes:
                self.classes[name] = self._define(name, ctype)
            return name
        if is_text(ctype):
            return "str" if ctype.kind == "array" else "str | None"
        if ctype.kind == "array":
            return f"Sequence[{self.annotation(ctype.item, name_if_anonymous)}]"
        if ctype.kind in ("struct", "union", "void"):
            raise HeaderError(f"`{ctype.cname}` has no Python form")
        return {"float": "float", "double": "float", "_Bool": "bool"}.get(ctype.cname, "int")

    def class_of(self, ctype: CType, name_if_anonymous: str = "") -> str:
        """The class of a structure or of an array's elements, or else None."""
        item = ctype.item if ctype.kind == "array" else ctype
        return self.annotation(item, name_if_anonymous) if is_record(item) else "None"

    def _define(self, name: str, ctype: CType) -> str:
        union = ctype.kind == "union"
        lines = [
            "@dataclass",
            f"class {name}{'(_values.Union)' * union}:",
            f'    """The C {ctype.kind} of this name."""',
            "",
        ]
        for member, field in ctype.fields:
            annotation, default, options = self._member(name, member, field.type)
            if union:
                annotation, default = annotation.removesuffix(" | None") + " | None", "None"
            lines.append(
                f"    {python_name(member)}: {annotation} = _values.member({default}, {options})"
            )
        return "\n".join(lines)

    def _member(self, owner: str, member: str, ctype: CType) -> tuple[str, str, str]:
        """Its annotation, what makes its default, and the other arguments of `_values.member`."""
        if count := self.api.counts.get((owner, member)):
            annotation = f"Sequence[{self.annotation(ctype.item)}] | int"
            return annotation, "tuple", f"{self.class_of(ctype.item)}, {count!r}"
        annotation = self.annotation(ctype, f"{owner}_{member}")
        default = "tuple" if annotation.startswith("Sequence") else annotation
        default = "None" if annotation.endswith("None") else default
        return annotation, default, self.class_of(ctype, f"{owner}_{member}")
