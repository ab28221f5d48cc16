"""Levels, repeats, caps, and who gets to see a finding."""

import sys

import ascendrt as rt
import pytest
from support import findings
from support.device import ok
from support.native import run
from support.scene import Scene, malloc

pytestmark = pytest.mark.mistake

BAD_FREE = "import ascendrt as rt\nrt.aclrtFree(8)\n"


@pytest.mark.parametrize(
    ("setting", "expected"),
    [
        ("0", []),
        ("1", [("bad-free", 1), ("leak", 0)]),
        ("1,leak=error,bad-free=warning", [("bad-free", 0), ("leak", 1)]),
        ("bad-free=off", [("leak", 0)]),
    ],
)
def test_levels(device, setting, expected):
    device.restart(CHECK=setting)
    assert rt.aclrtFree(malloc() + 8) == 107000
    ok(rt.ascendrtCheckLeaks())
    assert [(finding.kind, finding.isError) for finding in findings.take()] == expected


@pytest.mark.parametrize("setting", ["2", "yes", "1,leak", "leak=loud", "leaks=off", "1,"])
def test_a_bad_setting_says_what_it_takes(fresh, setting):
    assert fresh(CHECK=setting) == rt.ACL_ERROR_INVALID_PARAM
    message = rt.aclGetRecentErrMsg()
    assert f"ASCENDRT_CHECK='{setting}'" in message
    assert "stream-race" in message


def test_repeats_are_counted_and_printed_once(checked, capfd):
    for _ in range(5):
        rt.aclrtFree(8)
    ok(rt.ascendrtCheckLeaks())
    printed = capfd.readouterr().err
    assert [finding.count for finding in findings.take()] == [5]
    assert printed.count("did not come from aclrtMalloc") == 1
    assert "(4 more at the same line)" in printed


def test_output_and_records_are_capped(checked, capfd):
    exec("rt.aclrtFree(8)\n" * 300)
    found = findings.take()
    assert (len(found), sum(finding.count for finding in found)) == (200, 300)
    assert capfd.readouterr().err.count("bad-free") == 50


def test_a_stream_left_blocked_is_a_leak(checked):
    ok(rt.aclrtWaitAndResetNotify(ok(rt.aclrtCreateNotify(0)), Scene().one, 0))
    ok(rt.ascendrtCheckLeaks())
    assert "is blocked" in findings.take()[-1].report


@pytest.mark.parametrize(
    ("ending", "left"),
    [
        ("", 1),
        ("rt.ascendrtReset()", 1),
        ("import os; os._exit(0)", 1),
        ("rt.ascendrtClearFindings()", 0),
    ],
)
def test_only_consuming_a_finding_takes_it_from_the_launcher(tmp_path, ending, left):
    run(sys.executable, "-c", BAD_FREE + ending, ASCENDRT_CHECK=1, ASCENDRT_FINDINGS_DIR=tmp_path)
    assert len(findings.left_in(tmp_path)) == left


def test_an_odd_file_name_stays_text(tmp_path):
    script = tmp_path / 'café "100%s" \\n.py'
    script.write_text(BAD_FREE)
    run(sys.executable, script, ASCENDRT_CHECK=1, ASCENDRT_FINDINGS_DIR=tmp_path)
    (finding,) = findings.left_in(tmp_path)
    assert finding["site"] == {"call": "aclrtFree", "file": str(script), "line": 2}


def test_a_wild_pointer_on_the_host_still_crashes():
    program = "import ctypes, ascendrt as rt; rt.aclrtSetDevice(0); rt.aclrtMalloc(8, 0)\n"
    run(sys.executable, "-c", program + "ctypes.string_at(8, 1)", status=-11, ASCENDRT_CHECK=1)


def test_the_launchers_summary_is_capped():
    program = "import ascendrt as rt\n" + "rt.aclrtFree(8)\n" * 60
    command = [sys.executable, "-m", "ascendrt", "run", "--check", sys.executable, "-c", program]
    summary = run(*command, status=86).stderr.split("found 60 errors\n")[1].splitlines()
    assert summary[49:] == ["  bad-free: aclrtFree at <string>:51", "  and 10 more"]
