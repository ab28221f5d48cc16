"""The installed headers and library against the tables of the vendor's interface in abi/."""

import csv
import os
import re
from pathlib import Path

import pytest
from ascendrt._signatures import SIGNATURES
from runtime.tools import exports
from support import native

ROOT = Path(__file__).parents[2]
HEADERS = sorted(
    str(path.relative_to(ROOT / "native/include")) for path in ROOT.glob("native/include/**/*.h")
)
DIALECTS = {
    "c11": ("CC", "cc", "c"),
    "c++11": ("CXX", "c++", "c++"),
    "c++20": ("CXX", "c++", "c++"),
}


def table(name):
    with Path(__file__).with_name("abi").joinpath(f"{name}.tsv").open(encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def compiles(tmp_path, dialect, *programs):
    variable, compiler, language = DIALECTS[dialect]
    paths = [tmp_path / str(number) for number in range(len(programs))]
    for path, lines in zip(paths, programs, strict=True):
        path.write_text("\n".join(lines) + "\n", encoding="utf-8")
    command = [*os.environ.get(variable, compiler).split(), f"-std={dialect}", "-fsyntax-only"]
    command += ["-Wall", "-Wextra", "-Werror", f"-I{native.INCLUDE}", "-x", language]
    return native.run(*command, *paths).stderr == ""


def include(*headers):
    return [f'#include "{header}"' for header in headers]


def holds(condition):
    return f'static_assert({condition}, "");'


def same(a, b):
    return holds(f"std::is_same<{a}, {b}>::value")


def check_by_header(tmp_path, rows, assertions):
    """Each name must come with the header that the vendor has it in."""
    programs = {}
    for row in rows:
        start = ["#include <type_traits>", *include(row["header"])]
        programs.setdefault(row["header"], start).extend(assertions(row))
    return compiles(tmp_path, "c++11", *programs.values())


@pytest.mark.parametrize("dialect", DIALECTS)
def test_each_header_compiles_alone_and_twice(tmp_path, dialect):
    programs = [include(header, header) for header in HEADERS]
    assert compiles(tmp_path, dialect, *programs, include(*HEADERS))


def test_constants(tmp_path):
    def assertions(row):
        name, value, kind = row["name"], row["value"], row["type"]
        if kind == "macro":
            yield from (f"#ifndef {name}", f"#error {name}", "#endif")
            kind = f"decltype({value})"
        yield holds(f"{name} == {value}")
        yield same(f"decltype({name})", kind)

    assert check_by_header(tmp_path, table("constants"), assertions)


def test_types(tmp_path):
    def assertions(row):
        name, kind = row["name"], row["is"]
        if kind == "enum":
            yield holds(f"std::is_enum<{name}>::value && std::is_convertible<{name}, int>::value")
        elif " " in kind or kind not in ("struct", "union"):
            yield same(name, kind)
        if row["bytes"].isdigit():
            yield holds(f"sizeof({name}) == {row['bytes']}")

    assert check_by_header(tmp_path, table("types"), assertions)


def test_fields(tmp_path):
    lines = ["#include <type_traits>", *include(*HEADERS)]
    for row in table("fields"):
        if row["field"] == "-":
            continue
        member = f"(({row['struct']} *)0)->{row['field']}"
        lines.append(holds(f"offsetof({row['struct']}, {row['field']}) == {row['offset']}"))
        lines.append(holds(f"sizeof({member}) == {row['bytes']}"))
        if "unnamed" not in row["type"]:
            lines.append(same(f"decltype({member})", row["type"]))
    assert compiles(tmp_path, "c++11", lines)


def test_signatures(tmp_path):
    def assertions(row):
        parameters = re.sub(r"\w+: ", "", row["parameters"]).replace(";", ",")
        yield f"{row['returns']} (*to_{row['name']})({parameters}) = {row['name']};"

    rows = [row for row in table("functions") if row["name"] in exports()]
    assert len(rows) > 160
    assert check_by_header(tmp_path, rows, assertions)


def test_the_library_exports_what_the_headers_declare_and_nothing_else():
    public = {name for name in exports() if not name.startswith("ascendrt_")}
    declared = {name for name in SIGNATURES if not name.startswith("ascendrt_")}
    assert public == declared | {"memcpy_s", "memset_s"}


def test_the_library_needs_only_the_c_library():
    dynamic = native.run("readelf", "-d", native.LIBRARIES / "libascendrt.so", LC_ALL="C").stdout
    needed = set(re.findall(r"NEEDED.*\[(?:lib)?([a-z]+)", dynamic))
    assert {"c"} <= needed <= {"c", "m", "pthread", "dl", "ld"}


def test_names_that_programs_define_are_left_free(tmp_path):
    names = "CHECK_ERROR CHECK_ERROR_WITHOUT_RETURN CHECK_ACL_RETURN CHECK_NOT_NULL INFO_LOG"
    names += " WARN_LOG ERROR_LOG UTILS_H Init GetShapeSize CreateAclTensor ReadFile WriteFile"
    names += " runtime memory kernel complex I"
    lines = [*include(*HEADERS), *(f"namespace {name} {{}}" for name in names.split())]
    lines += [f"void operator{sign}(aclblasComplex, aclblasComplex);" for sign in ("+", "*", "==")]
    assert compiles(tmp_path, "c++11", lines)


def test_what_programs_expect_beyond_the_tables(tmp_path):
    runtime = [*include("acl/acl.h"), "aclrtAllocatorDesc description;"]
    runtime += [holds("ACL_MODEL_STREAM_FLAG_HEAD == 0U && ACL_ERROR_GE_DATA_NOT_ALIGNED")]
    runtime += [holds("ACL_MODEL_STREAM_FLAG_DEFAULT == 0x7FFFFFFFU")]
    sparse = [*include("cann_ops_sparse.h"), "decltype(sleep) *from_unistd;"]
    objects = ["Csr", "Csc", "Coo", "SlicedEll", "DnVec", "SpVec", "DnMat"]
    calls = [f"Create{const}{name}" for const in ("", "Const") for name in objects]
    calls += [f"Destroy{name}" for name in ("SpMat", *objects[4:])]
    calls += ["SpMatSetAttribute", "SpSV_createDescr", "SpSV_destroyDescr"]
    known = {row["name"] for row in table("functions")}
    sparse += [f"decltype(aclsparse{c}) *{c};" for c in calls if f"aclsparse{c}" in known]
    blas = [*include("cann_ops_blas.h"), "FILE *from_stdio;"]
    assert compiles(tmp_path, "c++11", runtime, sparse, blas)


def test_the_page_of_functions_lists_each_export_once():
    page = (ROOT / "docs/functions.md").read_text(encoding="utf-8")
    listed = re.findall(r"`(\w+)`", page)
    assert sorted(listed) == sorted(name for name in exports() if not name.startswith("ascendrt_"))
