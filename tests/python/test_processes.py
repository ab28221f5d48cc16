"""What only a whole process shows: imports, Ctrl-C, fork and exit."""

import sys
from pathlib import Path

import ascendrt as rt
import pytest
from support.native import run

ASCENDRT_RUN = (sys.executable, "-m", "ascendrt", "run")


def python(code, **keywords):
    return run(sys.executable, "-c", code, PYTHONPATH=None, **keywords)


def under_run(code, *options, **keywords):
    return run(*ASCENDRT_RUN, *options, "--", "python3", "-c", code, **keywords)


def test_acl_is_not_importable_unless_asked_for():
    done = python("from ascendrt import acl as ours; import acl", status=1)
    assert "No module named 'acl'" in done.stderr


def test_importing_starts_no_thread_and_needs_no_numpy():
    code = """
import os, sys, ascendrt, ascendrt.acl
print(len(os.listdir("/proc/self/task")), "numpy" in sys.modules, "to_device" in dir(ascendrt))
"""
    assert python(code).stdout == "1 False True\n"


def test_settings_may_follow_the_import():
    code = """
import os, ascendrt.acl
os.environ["ASCENDRT_DEVICES"] = "5"
print(ascendrt.acl.rt.get_device_count())
"""
    assert python(code).stdout == "(5, 0)\n"


def test_the_version_is_that_of_the_library():
    printed = run(sys.executable, "-m", "ascendrt", "--version").stdout
    assert printed.split() == ["ascendrt", rt.__version__]


def test_a_pyacl_script_runs_unmodified_and_clean():
    script = Path(__file__).with_name("report_thread.py")
    done = run(*ASCENDRT_RUN, "--check", "--", "python3", script)
    assert (done.stdout, done.stderr) == ("first\nsecond\n", "")


def test_the_ways_in_which_programs_import_acl():
    code = """
from acl.rt import set_device
import acl.util as u, acl, ctypes, sys
assert u is acl.util is sys.modules["acl.util"] and acl.__file__
for statement in ("import acl.mdl", "from acl import mdl", "from acl.mdl import execute"):
    try:
        exec(statement)
    except ImportError as error:
        print(str(error).split(":")[0])
mapping = next(line for line in open("/proc/self/maps") if "libascendcl.so" in line)
path = mapping.split(None, 5)[5].strip()
print(ctypes.CDLL(path).aclrtSetDevice(1), acl.rt.get_device())
"""
    assert under_run(code).stdout == "ascendrt leaves out acl.mdl\n" * 3 + "0 (1, 0)\n"


BLOCKED = """
import os, signal, threading
import ascendrt as rt
from ascendrt import acl
signal.signal(signal.SIGINT, signal.default_int_handler)
acl.rt.set_device(0)
stream, notify = acl.rt.create_stream()[0], acl.rt.create_notify(0)[0]
acl.rt.wait_and_reset_notify(notify, stream, 0)
"""
INTERRUPT = "threading.Timer(0.1, os.kill, (os.getpid(), signal.SIGINT)).start()\n"


@pytest.mark.parametrize(
    "wait",
    [
        "acl.rt.synchronize_stream(stream)",
        "rt.aclrtSynchronizeDevice()",
        "acl.rt.subscribe_report(threading.get_ident(), 0); acl.rt.process_report(-1)",
    ],
)
def test_ctrl_c_ends_a_blocked_script(wait):
    done = under_run(BLOCKED + INTERRUPT + wait + "\nprint('went on')", status=-2)
    assert done.stdout == ""
    assert "KeyboardInterrupt" in done.stderr


def test_the_runtime_works_on_after_an_interrupted_wait():
    code = """
try:
    acl.rt.synchronize_stream(stream)
except KeyboardInterrupt:
    print(acl.rt.record_notify(notify, 0), acl.rt.synchronize_stream(stream))
"""
    assert python(BLOCKED + INTERRUPT + code).stdout == "0 0\n"


def test_a_signal_handler_that_does_not_raise_does_not_end_the_wait():
    handler = "signal.signal(signal.SIGINT, lambda *_: acl.rt.record_notify(notify, 0))\n"
    wait = "print(acl.rt.synchronize_stream(stream))"
    assert python(BLOCKED + handler + INTERRUPT + wait).stdout == "0\n"


def test_exit_with_python_callbacks_still_queued():
    code = """
import ascendrt as rt
rt.aclrtSetDevice(0)
for _ in range(2000):
    rt.aclrtLaunchHostFunc(None, sum, range(100))
"""
    assert python(code, ASCENDRT_CHECK=None).stderr == ""


def test_arrays_that_are_alive_at_exit_are_no_leak():
    code = """
import ascendrt as rt
x, stream, event = rt.to_device([1, 2], "float32"), rt.Stream(), rt.Event()
rt.blas.scal(2, x, stream=stream)
"""
    assert python(code, ASCENDRT_CHECK="1,leak=error").stderr == ""


def test_a_forked_child_is_told_to_use_spawn():
    code = """
import os, ascendrt as rt
x = rt.to_device([1.0])
if not os.fork():
    try:
        rt.to_device([2.0])
    except rt.AclError as error:
        print(int(error.status), "spawn" in error.message)
else:
    print(os.wait()[1], x.numpy())
"""
    assert python(code).stdout == "507899 True\n0 [1.]\n"
