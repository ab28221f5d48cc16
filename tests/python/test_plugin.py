"""The pytest plugin, as a user's suite meets it."""

import json
import re
import sys

import pytest

# pytester forgets the modules that a run imports, and a second copy would have classes of its own.
from ascendrt import _resources, blas, sparse, testing  # noqa: F401

HEAD = """
import os
import pytest
import ascendrt as rt

def malloc(size=64):
    pointer, status = rt.aclrtMalloc(size, 0)
    if status:
        raise MemoryError(status)
    return pointer

def race(stream):
    x = malloc()
    rt.aclrtMemsetAsync(x, 64, 1, 64, stream)
    rt.aclrtMemsetAsync(x, 64, 2, 64, None)
    rt.aclrtSynchronizeDevice()
    rt.aclrtFree(x)
"""


@pytest.fixture
def suite(pytester, fresh, monkeypatch):
    """Runs tests in this process, and returns the failure text of each, or its outcome."""
    monkeypatch.delenv("ASCENDRT_CHECK", raising=False)
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")

    def run(tests, *options):
        pytester.makepyfile(test_user=HEAD + tests)
        recorder = pytester.inline_run("-p", "ascendrt", "--strict-markers", *options)
        outcomes = {}
        for report in recorder.getreports("pytest_runtest_logreport"):
            if report.when == "call" or not report.passed:
                name = report.nodeid.split("::")[-1].removeprefix("test_")
                name += "" if report.when == "call" else f" {report.when}"
                outcomes[name] = report.longreprtext if report.failed else report.outcome
        return outcomes

    return run


FAULTY = """
def test_racy(ascendrt_stream):
    race(ascendrt_stream)

def test_after_race(ascendrt_stream):
    assert rt.aclrtSynchronizeStream(ascendrt_stream) == 0

def test_leaking(ascendrt_device):
    malloc(1234)

def test_after_leak(ascendrt_device):
    pass

def test_blocked(ascendrt_stream):
    notify, _ = rt.aclrtCreateNotify(0)
    rt.aclrtWaitAndResetNotify(notify, ascendrt_stream, 0)

def test_after_block(ascendrt_stream):
    assert rt.aclrtSynchronizeDevice() == 0
"""


def test_a_race_a_leak_and_a_blocked_stream_each_fail_alone(suite):
    outcomes = suite(FAULTY)
    racy, leaking, blocked = (outcomes.pop(name) for name in ("racy", "leaking", "blocked"))
    assert outcomes == dict.fromkeys(["after_race", "after_leak", "after_block"], "passed")
    assert racy.startswith("the checker found: stream-race\n")
    assert {"13", "14"} <= set(re.findall(r"test_user.py:(\d+)", racy))
    assert re.search(r"leak.*1234 bytes.*test_user.py:6", leaking, re.S)
    assert re.search(r"aclrtWaitAndResetNotify at \S*test_user.py:32", blocked)


def test_work_that_never_ends_fails_its_test(suite, monkeypatch):
    monkeypatch.setattr(_resources, "PATIENCE_MS", 50)
    outcomes = suite("""
import threading
gate = threading.Event()

def test_held(ascendrt_stream):
    rt.aclrtLaunchHostFunc(ascendrt_stream, gate.wait, None)

def test_next(ascendrt_stream):
    gate.set()
    assert rt.aclrtSynchronizeDevice() == 0
""")
    assert re.search(
        "blocked by work that does not end.*aclrtLaunchHostFunc", outcomes["held"], re.S
    )
    assert outcomes["next"] == "passed"


def test_under_xdist_with_both_options(pytester, monkeypatch):
    monkeypatch.delenv("ASCENDRT_CHECK", raising=False)
    for variable in ("CI", "BUILD_NUMBER"):  # with which the summary would repeat each report
        monkeypatch.delenv(variable, raising=False)
    pytester.makeconftest("import acl")
    pytester.makepyfile(test_user=HEAD + FAULTY)
    result = pytester.runpytest_subprocess("-n2", "--ascendrt-acl", "--ascendrt-trace=traces é")
    result.assert_outcomes(failed=3, passed=3)
    result.stdout.fnmatch_lines(["FAILED*test_racy - Failed: the checker found: stream-race"])
    assert result.stdout.str().count("1234 bytes of device memory were never freed") == 1
    result.stdout.no_fnmatch_line("*this stream was never destroyed*")  # the fixture's
    traces = {p.name: json.loads(p.read_bytes()) for p in (pytester.path / "traces é").iterdir()}
    assert len(traces) == 6
    assert [name.split("-")[1] for name in traces if "aclrtMemsetAsync" in str(traces[name])] == [
        "test_racy"
    ]


def test_it_is_inert_until_it_is_used(pytester):
    pytester.makepyfile("""
        import importlib.util, sys
        def test_nothing():
            assert "ascendrt" not in sys.modules
            assert importlib.util.find_spec("acl") is None
    """)
    pytester.runpytest_subprocess().assert_outcomes(passed=1)


def test_the_ini_option_reaches_child_processes_and_is_undone(suite, pytester):
    pytester.makeini("[pytest]\nascendrt_acl = true")
    before = sys.path[:]
    assert suite("""
def test_child():
    import subprocess, sys
    subprocess.run([sys.executable, "-c", "from acl.rt import memcpy"], check=True)
""") == {"child": "passed"}
    assert sys.path == before


def test_the_code_under_test_owns_init_and_the_device(suite):
    assert suite("""
@pytest.mark.parametrize("run", [1, 2])
def test_init(ascendrt_runtime, run):
    assert rt.aclrtGetDevice()[1] == rt.ACL_ERROR_RT_CONTEXT_NULL
    assert rt.aclInit(None) == 0

def test_everything(ascendrt_device):
    assert (rt.aclInit(None), rt.aclrtResetDevice(0), rt.aclFinalize()) == (0, 0, 0)

def test_reset_under_a_stream(ascendrt_stream):
    assert rt.aclrtResetDeviceForce(0) == 0

def test_own_the_stream(ascendrt_stream):
    assert rt.aclrtDestroyStream(ascendrt_stream) == 0
""") == dict.fromkeys(
        ["init[1]", "init[2]", "everything", "reset_under_a_stream", "own_the_stream"], "passed"
    )


def test_the_users_fixtures_run_inside_the_runtime(suite):
    assert suite("""
@pytest.fixture
def device():
    rt.aclrtSetDevice(1)
    pointer = malloc()
    yield pointer
    assert rt.aclrtFree(pointer) == 0

def test_fixture_first(device, ascendrt_runtime):
    assert rt.aclrtMemset(device, 64, 0, 64) == 0

kept = []

def test_arrays(ascendrt_runtime):
    kept.append(rt.blas.scal(2, rt.to_device([1], "float32"), stream=rt.Stream()))

def test_garbage(ascendrt_device):
    class Owner:
        def __del__(self):
            rt.aclrtFree(self.pointer)
    owner = Owner()
    owner.pointer, owner.cycle = malloc(), owner
""") == dict.fromkeys(["fixture_first", "arrays", "garbage"], "passed")


def test_other_outcomes_are_kept(suite):
    outcomes = suite(
        """
def test_own_failure(ascendrt_device):
    assert malloc() == 0

def test_skip(ascendrt_device):
    malloc()
    pytest.skip()

@pytest.mark.xfail(strict=True)
def test_known_leak(ascendrt_device):
    malloc()

@pytest.mark.flaky
def test_left_to_a_rerun_plugin(ascendrt_device):
    malloc()

def test_late(request):
    request.getfixturevalue("ascendrt_device")
    malloc()
""",
        "-omarkers=flaky",
    )
    assert "leak" not in outcomes.pop("own_failure")
    for name in ("late", "left_to_a_rerun_plugin"):
        assert outcomes.pop(name) == "passed"
        assert "the checker found: leak" in outcomes.pop(f"{name} teardown")
    assert outcomes == {"skip": "skipped", "known_leak": "skipped"}


def test_the_marker(suite):
    outcomes = suite("""
pytestmark = pytest.mark.ascendrt(devices=3, soc="Ascend910B1")

@pytest.mark.ascendrt(soc="Ascend310P3", memory="1M")
def test_settings(ascendrt_device):
    assert (rt.aclrtGetSocName(), rt.aclrtGetDeviceCount()[0]) == ("Ascend310P3", 3)
    assert rt.aclrtMalloc(2 << 20, 0)[1] == 207001

def test_settings_end():
    assert rt.aclrtGetSocName() == "Ascend910B1" and "ASCENDRT_MEMORY" not in os.environ

@pytest.mark.ascendrt(check=False)
def test_unchecked(ascendrt_stream):
    race(ascendrt_stream), malloc()

@pytest.mark.ascendrt(check="leak=off")
def test_may_leak(ascendrt_device):
    malloc()

@pytest.mark.ascendrt(memory="lots")
def test_bad_value(): pass

@pytest.mark.ascendrt(device=1)
def test_bad_keyword(): pass
""")
    assert re.match("ascendrt: ASCENDRT_MEMORY.*lots", outcomes.pop("bad_value setup"))
    assert "soc, devices, memory, check, not device" in outcomes.pop("bad_keyword setup")
    assert outcomes == dict.fromkeys(
        ["settings", "settings_end", "unchecked", "may_leak"], "passed"
    )


def test_a_warning_finding_is_a_warning_of_the_test(suite):
    tests = """
@pytest.mark.ascendrt(check="leak=warning")
def test_leaking(ascendrt_device):
    malloc(1234)
"""
    assert suite(tests) == {"leaking": "passed"}
    strict = suite(tests, "-Werror:ascendrt")
    assert "PytestWarning: ascendrt: leak: warning: 1234" in strict["leaking teardown"]


def test_expect(suite):
    outcomes = suite("""
def test_met(ascendrt_runtime, ascendrt_stream):
    for _ in range(2):
        with ascendrt_runtime.expect("stream-race", match="aclrtMemsetAsync") as found:
            race(ascendrt_stream)
        assert [(f.other.line, f.site.line) for f in found] == [(13, 14)]
    assert ascendrt_runtime.findings == []

def test_leak(ascendrt_runtime, ascendrt_stream):
    mine = malloc()
    with ascendrt_runtime.expect("leak") as found:
        rt.aclrtMalloc(77, 0)
    assert [f.size for f in found] == [77]
    rt.aclrtFree(mine)

def test_another_leak(ascendrt_runtime, ascendrt_device):
    with ascendrt_runtime.expect("leak"):
        malloc()
    malloc()

def test_not_met(ascendrt_runtime, ascendrt_stream):
    with ascendrt_runtime.expect("bad-free"):
        race(ascendrt_stream)

def test_too_early(ascendrt_runtime, ascendrt_stream):
    race(ascendrt_stream)
    with ascendrt_runtime.expect("stream-race"):
        pass

def test_one_more(ascendrt_runtime, ascendrt_stream):
    with ascendrt_runtime.expect("stream-race"):
        race(ascendrt_stream)
        rt.aclrtFree(64)
""")
    assert (outcomes["met"], outcomes["leak"]) == ("passed", "passed")
    assert re.search("expected a bad-free finding.*stream-race", outcomes["not_met"], re.S)
    assert outcomes["another_leak"].startswith("the checker found: leak\n")
    assert "none at all" in outcomes["too_early"]
    assert outcomes["one_more"].startswith("the checker found: bad-free\n")


def test_inject(suite):
    outcomes = suite("""
def test_second(ascendrt_runtime, ascendrt_device):
    with ascendrt_runtime.inject("aclrtMalloc:2+"):
        rt.aclrtFree(malloc())
        assert rt.aclrtMalloc(8, 0) == (0, 207001)
    rt.aclrtFree(malloc())

def test_unreached(ascendrt_runtime):
    with ascendrt_runtime.inject("aclrtMalloc:1"):
        pass

def test_bad_rule(ascendrt_runtime):
    with pytest.raises(ValueError, match="aclrtMalloc:x"), ascendrt_runtime.inject("aclrtMalloc:x"):
        pass
""")
    assert "made no call that 'aclrtMalloc:1' names" in outcomes.pop("unreached")
    assert outcomes == {"second": "passed", "bad_rule": "passed"}


def test_sweep(suite):
    outcomes = suite("""
def careless():
    first, second = malloc(), malloc()
    rt.aclrtFree(first), rt.aclrtFree(second)

def test_careless(ascendrt_runtime, ascendrt_device):
    outcomes = ascendrt_runtime.sweep(careless, raises=MemoryError)
    assert list(outcomes) == ["aclrtMalloc:1", "aclrtMalloc:2"]

def test_unexpected_exception(ascendrt_runtime, ascendrt_device):
    ascendrt_runtime.sweep(careless)

def test_nothing_to_fail(ascendrt_runtime):
    ascendrt_runtime.sweep(list)

def test_arrays(ascendrt_runtime):
    def solve():
        with rt.Stream() as stream:
            band = rt.to_device([1, 1], "float32")
            x = rt.blas.scal(2, rt.to_device(band), stream=stream)
            return rt.sparse.gtsv(band, band, band, x, stream=stream)
    outcomes = ascendrt_runtime.sweep(solve, raises=rt.AclError)
    assert {"aclrtCreateStream:1", "aclrtMalloc:2", "aclsparseCreate:1"} <= set(outcomes)
    assert all(isinstance(error, rt.AclError) for error in outcomes.values())
""")
    assert re.search(
        "found: leak.*in which aclrtMalloc:2 failed left 1", outcomes["careless"], re.S
    )
    assert "with aclrtMalloc:1 set to fail: MemoryError" in outcomes["unexpected_exception"]
    assert "made none of the calls" in outcomes["nothing_to_fail"]
    assert outcomes["arrays"] == "passed"


PROGRAM = """\
#include <stdio.h>
#include <string.h>
#include <unistd.h>
#include "acl/acl.h"
int main(int argc, char **argv) {
    void *x;
    aclrtSetDevice(0);
    aclrtMalloc(&x, 8, ACL_MEM_MALLOC_HUGE_FIRST);
    aclrtFree(x);
    if (!strcmp(argv[1], "twice")) aclrtFree(x);
    printf("%s %s %d\\n", aclrtGetSocName(), argv[1], ANSWER);
    fflush(stdout);
    if (!strcmp(argv[1], "hang")) pause();
    return argc;
}
"""


def test_programs(suite, pytester):
    (pytester.path / "mon café.c").write_bytes(PROGRAM.replace("\n", "\r\n").encode("utf-8-sig"))
    outcomes = suite("""
@pytest.fixture
def run(ascendrt_program):
    def run(word, **more):
        return ascendrt_program("mon café.c", options=["-DANSWER=42"], args=[word], **more)
    return run

@pytest.mark.ascendrt(soc="Ascend310P3")
def test_clean(run):
    result = run("$HOME é")
    assert (result.returncode, result.findings) == (2, [])
    assert result.stdout == "Ascend310P3 $HOME é 42\\n"

def test_expected(run, ascendrt_runtime):
    with ascendrt_runtime.expect("bad-free"):
        (finding,) = run("twice").findings
    assert (os.path.basename(finding.site.file), finding.site.line) == ("mon café.c", 10)

def test_unexpected(run):
    run("twice")

def test_hang(run):
    run("hang", timeout=1)

def test_broken(ascendrt_program):
    ascendrt_program("mon café.c")
""")
    assert (outcomes["clean"], outcomes["expected"]) == ("passed", "passed")
    assert outcomes["unexpected"].startswith("the checker found: bad-free\n")
    assert "did not end within 1 s" in outcomes["hang"]
    assert re.search("does not build.*ANSWER", outcomes["broken"], re.S)
