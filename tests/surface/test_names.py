"""What users can depend on. A name may be added to the lists on purpose, but never be taken out."""

import dataclasses
import inspect
from pathlib import Path

import ascendrt as rt
import pytest
import pytest_ascendrt
from ascendrt import _api, acl, testing
from ascendrt._extension import lib
from support.native import LIBRARIES, run


def c_symbols():
    """All exports but the hooks of the Python extension, which ships with its own library."""
    listing = run("nm", "-D", "--defined-only", LIBRARIES / "libascendrt.so").stdout
    return {line.split()[-1] for line in listing.splitlines()} - set(dir(lib))


def library_names():
    return {path.name for path in LIBRARIES.glob("*.so")}


def public(owner):
    return [name for name in getattr(owner, "__all__", dir(owner)) if name[0].isalpha()]


def members(cls):
    fields = [f.name for f in dataclasses.fields(cls)] if dataclasses.is_dataclass(cls) else []
    inherited = {*dir(int), *dir(RuntimeError)}
    return {*fields, *getattr(cls, "__annotations__", ()), *public(cls)} - inherited


def spelled(name, value):
    """With its parameters, if a caller may name them and no header fixes them."""
    if inspect.isfunction(value) and not value.__module__.startswith((_api.__name__, acl.__name__)):
        parameters = [each for each in inspect.signature(value).parameters if each != "self"]
        return f"{name}({', '.join(parameters)})"
    return name


def python_names():
    for module in (rt, rt.blas, rt.sparse, testing, acl, acl.rt, acl.util):
        for name in public(module):
            path, value = f"{module.__name__}.{name}", getattr(module, name)
            yield spelled(path, value)
            for member in members(value) if inspect.isclass(value) else ():
                yield spelled(f"{path}.{member}", getattr(value, member, None))
    yield from (
        f"fixture {name}" for name in public(pytest_ascendrt) if name.startswith("ascendrt")
    )


@pytest.mark.parametrize("names", [c_symbols, library_names, python_names])
def test_the_list_holds_every_public_name(names):
    path = Path(__file__).with_name(f"{names.__name__}.txt")
    listed, present = set(path.read_text(encoding="utf-8").splitlines()), set(names())
    assert sorted(listed - present) == [], "users depend on these"
    assert sorted(present - listed) == [], f"make these private, or add them to {path.name}"


def test_the_package_has_no_public_name_outside_its_all():
    assert {name for name in dir(rt) if name[0].isalpha()} - {"acl", "testing"} == set(rt.__all__)
