"""ascendrt home, info and run."""

import json
import signal
import subprocess
import sys
from importlib import metadata
from pathlib import Path

import pytest
from ascendrt._home import HOME
from support.native import build, run

ASCENDRT = (sys.executable, "-m", "ascendrt")
PROGRAM = r"""
#include <stdio.h>
#include <string.h>
#include "ascendrt.h"

int main(int argc, char **argv)
{
    void *x[3] = {0};
    aclrtSetDevice(0);
    for (int i = 0; i < 3; i++) printf("%d ", aclrtMalloc(&x[i], 8, ACL_MEM_MALLOC_HUGE_FIRST));
    if (argc > 1 && !strcmp(argv[1], "leak")) return 0;
    if (argc > 1) aclrtMemset(x[0], 9, 0, 9);
    if (argc > 1 && !strcmp(argv[1], "consume")) ascendrtClearFindings();
    for (int i = 0; i < 3; i++) if (x[i]) aclrtFree(x[i]);
}
"""


def ascendrt(*arguments, **keywords):
    return run(*ASCENDRT, *arguments, **{"ASCENDRT_CHECK": None} | keywords)


def test_home_holds_the_toolkit():
    home = Path(ascendrt("home").stdout.rstrip("\n"))
    assert home == HOME
    for name in ("set_env.sh", "include/acl/acl.h", "lib64/libascendcl.so"):
        assert (home / name).is_file()


def test_info_follows_the_settings():
    settings = {"SOC": "Ascend310P3", "DEVICES": 3, "THREADS": 5, "ISA": "scalar", "MEMORY": "64M"}
    done = ascendrt("info", **{f"ASCENDRT_{name}": value for name, value in settings.items()})
    assert dict(map(str.strip, line.split("  ", 1)) for line in done.stdout.splitlines()) == {
        "version": metadata.version("ascendrt"),
        "SoC": "Ascend310P3",
        "devices": "3",
        "memory": "64 MiB per device",
        "instruction set": "scalar",
        "threads": "5",
        "checker": "off",
        "home": str(HOME),
    }


@pytest.mark.parametrize(
    ("arguments", "settings", "cause"),
    [
        ([], {}, "COMMAND"),
        (["info"], {"ASCENDRT_DEVICES": "many"}, "ASCENDRT_DEVICES"),
        (["run", "--check", "--"], {}, "no command"),
        (["run", "--trace", "/absent/t.json", "true"], {}, "a folder that exists"),
        (["run", "--trace", "/", "true"], {}, "need a file"),
        (["run", "--fail", "aclrtMalloc", "true"], {}, "NAME:N"),
        (["run", "--fail", "aclrtMaloc:1", "true"], {}, "aclrtMaloc"),
        (["run", "true"], {"ASCENDRT_SOC": "Ascend1"}, "ASCENDRT_SOC"),
        (["cc"], {}, "usage: ascendrt cc"),
    ],
)
def test_a_bad_command_line_is_explained(arguments, settings, cause):
    assert cause in ascendrt(*arguments, status=2, **settings).stderr


@pytest.mark.parametrize("options", [[], ["--check"]])
def test_run_passes_on_words_and_status(options):
    words = ["a b", "", "$HOME", "*", "--check", "--", "é'\""]
    script = 'printf "%s\\n" "$@"; exit 7'
    done = ascendrt("run", *options, "--", "sh", "-c", script, "sh", *words, status=7)
    assert done.stdout.splitlines() == words
    assert "absent-program" in ascendrt("run", *options, "absent-program", status=127).stderr


def test_python3_is_our_interpreter_and_has_acl():
    script = "import acl, numpy, sys; print(sys.prefix, acl.get_soc_name())"
    done = ascendrt("run", "python3", "-c", script, PATH="/usr/bin:/bin")
    assert done.stdout == f"{sys.prefix} Ascend910B1\n"
    bare = run(sys.executable, "-c", "import acl", status=1, PYTHONPATH=None)
    assert "No module named 'acl'" in bare.stderr


@pytest.mark.parametrize(
    ("script", "status"),
    [
        ('"$0"', 0),
        ('"$0" leak', 0),
        ('"$0" consume', 0),
        ('"$0" overrun', 86),
        ('(cd /; "$0" overrun 2>&1 | cat); true', 86),
        ('"$0" overrun; exit 3', 3),
        ("kill -KILL $$", 137),
    ],
)
def test_check_fails_on_an_error_in_any_descendant(script, status):
    done = ascendrt("run", "--check", "sh", "-c", script, build(PROGRAM), status=status)
    assert ("found 1 error\n  out-of-bounds: aclrtMemset" in done.stderr) == ("overrun" in script)


def test_check_keeps_the_users_levels():
    ascendrt("run", "--check", build(PROGRAM), "leak", status=86, ASCENDRT_CHECK="1,leak=error")


def test_without_check_a_mistake_passes_in_silence():
    assert ascendrt("run", build(PROGRAM), "overrun").stderr == ""


def test_check_hands_a_termination_to_the_command():
    script = "trap 'exit 9' TERM; echo ready; while sleep 0.01; do :; done"
    command = [*ASCENDRT, "run", "--check", "sh", "-c", script]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        process.send_signal(signal.SIGTERM)
        assert process.wait(60) == 9


def test_fail_takes_several_rules():
    rules = ("--fail", "aclrtMalloc:1", "--fail", "aclrtMalloc:3=507899")
    assert ascendrt("run", *rules, build(PROGRAM)).stdout == "207001 0 507899 "


def test_trace_replaces_an_earlier_one_wherever_the_command_goes(work):
    (work / "t.json").write_text("earlier")
    ascendrt("run", "--trace", "t.json", "sh", "-c", 'cd /; "$0"', build(PROGRAM), cwd=work)
    assert [path.name for path in work.iterdir()] == ["t.json"]
    assert json.dumps(json.loads((work / "t.json").read_bytes())).count('"aclrtMalloc"') == 3
