"""The driver's reading of sources, without a compiler."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.rewriter import WORDS, check_rewriting, entries, kernels, launches, tokens


def source(text):
    return tokens.Source(text.replace("KERNEL", tokens.KERNEL_MARK), "k.cpp")


@pytest.mark.parametrize(
    "text",
    [
        'puts("k<<<1>>>()");',
        r'puts("\" k<<<1>>>()");',
        'puts(R"(" k<<<1>>>())");',
        'puts(u8R"x()"\nk<<<1>>>())x");',
        "// k<<<1>>>()",
        "/* \n k<<<1>>>() */",
        "char c = '\"'; int n = 1'000; puts(\"'k<<<\");",
        "friend ostream &operator<<<>(ostream &, const X &);",
        "vector<vector<vector<int>>>(3);",
        'asm("trapped"); puts("trap"); asm("nop");',
        'int main() { printf("host"); }',
        "#pragma message k<<<1>>>()",
    ],
)
def test_what_is_not_ascend_c_stays(text):
    assert launches.rewrite(source(text)) == text


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("k<<<1, nullptr, stream>>(x);", "expected >>>"),
        ("k<<<1>>>;", "expected >>>"),
        ("k<<<1", "expected >>>"),
        ("k<<<(1>>>(x);", "expected >>>"),
        ("k<<<>>>();", "expected the number of blocks"),
        ("x = <<<1>>>();", "expected the name of a kernel"),
        ("object.k<<<1>>>();", "expected the name of a kernel"),
        ("k<<<(j<<<1>>>())>>>();", "one launch is part of another"),
        ("k<<<" + "1+" * 2048 + "1>>>();", "expected >>>"),
    ],
    ids=lambda text: text[:30],
)
def test_a_bad_launch_is_placed_by_file_and_line(text, problem):
    with pytest.raises(tokens.SourceError, match=f'^a "b"/k.h:42: error: {problem}'):
        launches.rewrite(source(f'int x;\n# 40 "a \\"b\\"/k.h" 1\n\n\n{text}'))


def test_size_and_nesting_are_not_limited():
    text = "(" * 50000 + "k<<<1>>>()" + ")" * 50000 + ";" + "k<<<1>>>();" * 5000
    assert launches.rewrite(source(text)).count("::ascendrt::configure") == 5001


@pytest.mark.parametrize(
    ("parameters", "host"),
    [
        ("void", ""),
        ("uint8_t *x, const float *__restrict y", ", void *x, const void *y"),
        ("const unsigned long n = (1, 2), std::size_t", ", unsigned long n, size_t"),
        ("Pair<int, int> p, struct Tiling", ", const void *p, const void *"),
        ("half stream, Index i, Address a, Mode m", ", uint16_t, int64_t i, void *a, Mode m"),
    ],
)
def test_a_launch_header_gives_the_hosts_types(parameters, host):
    types = "using Index = int64_t; typedef float *Address; enum class Mode : int { a };"
    (kernel,) = kernels.find_kernels(
        source(f'{types} extern "C" {{ KERNEL void k({parameters}) {{}} }}')
    )
    declaration = f"uint32_t aclrtlaunch_k(uint32_t numBlocks, aclrtStream stream{host});"
    assert declaration in entries.launch_header(kernel)


def test_only_definitions_with_a_name_of_their_own_are_kernels():
    text = """
        KERNEL void declared(); KERNEL void twice(int) {} KERNEL void twice(float) {}
        namespace a { inline namespace b { template <class T, int N> KERNEL void k(T x) {} } }
        template <> KERNEL void a::k<int, 1>(int) {}
    """
    (kernel,) = kernels.find_kernels(source(text))
    assert (kernel.name, kernel.namespaces) == ("k", ("namespace a", "inline namespace b"))


PIECES = (*WORDS, *"k(){}[]<>,;=*.1\"'\\\n \xe9", "<<", "->", "/*", "*/", "//", "\r\n")


@settings(max_examples=400, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=30).map(" ".join))
def test_any_text_is_rewritten_line_for_line_or_refused(text):
    check_rewriting(text)
