"""Fork, exit, signals and scale, each in a process of its own. See process.cpp."""

import signal

import pytest
from runtime.tools import program
from support import native


def run(scenario, *arguments, **keywords):
    return native.run(program("process.cpp"), scenario, *arguments, **keywords)


@pytest.mark.parametrize("when", ["after_queries", "after_reset", "with_open_device"])
def test_fork(when):
    assert run(f"fork_{when}", ASCENDRT_THREADS=3).stdout == ""


@pytest.mark.parametrize("check", [0, 1])
@pytest.mark.parametrize(
    "how", ["with_queued_work", "with_blocked_stream", "with_running_code", "from_a_host_function"]
)
def test_exit_never_hangs(how, check):
    done = run(f"exit_{how}", ASCENDRT_CHECK=check)
    assert check or done.stderr == ""


@pytest.mark.parametrize("check", [0, 1])
def test_calls_from_a_static_destructor(check):
    done = run("static_destructor", ASCENDRT_CHECK=check)
    assert (done.stdout, done.stderr) == ("destroyed\n", "")


@pytest.mark.parametrize(("handler", "status"), [(0, -signal.SIGSEGV), (1, 42)])
def test_a_fault_outside_a_kernel_is_the_programs_own(handler, status):
    assert run("fault_outside_a_kernel", handler, status=None).returncode == status


def test_waiting_streams_use_no_thread_and_no_processor():
    threads, wakeups, seconds = map(float, run("idle", ASCENDRT_CHECK=0).stdout.split())
    assert (threads <= 1, wakeups <= 3, seconds < 0.02) == (True, True, True)


def test_a_new_report_thread_gets_time_to_start_listening():
    """The time is bounded, so a loaded machine may lose some. Without it nearly all are lost."""
    assert int(run("short_lived_report_threads").stdout) >= 10


def test_a_chain_of_as_many_streams_as_a_device_has():
    assert run("chain_of_streams", ASCENDRT_THREADS=2).stdout == ""


@pytest.mark.parametrize(
    ("scenario", "count", "bytes_each"), [("tasks", 10**6, 600), ("allocations", 10**5, 2500)]
)
def test_cost_is_in_proportion(scenario, count, bytes_each):
    """Ten times the number would take a hundred times the processor time if it were quadratic."""
    (tenth, _), (seconds, memory) = (
        map(float, run(f"many_{scenario}", n, ASCENDRT_CHECK=0).stdout.split())
        for n in (count // 10, count)
    )
    assert seconds < 40 * tenth
    assert 0 < memory < count * bytes_each
