"""Users' kernels, failed tasks in both modes, and what a failure leaves behind."""

import os
import re
import threading

import ascendrt as rt
import numpy as np
import pytest
from runtime.tools import (
    D2H,
    KERNEL_FAILED,
    Gate,
    blocked_call,
    drop_context,
    in_thread,
    is_idle,
    kernel,
    launch,
    message,
    new_stream,
    pinned,
    shared_words,
    stop_context,
    wait_until,
    zeroed,
)
from support import raw
from support.device import ok

LEVEL = rt.ACL_RT_THREAD_LEVEL


def span(pointer, size):
    return [rt.ascendrtSpan("counter", pointer, size, rt.ASCENDRT_ACCESS_READ_WRITE)]


@pytest.mark.parametrize("threads", [1, 3])
@pytest.mark.parametrize("blocks", [1, 7, 65535])
def test_a_kernel_runs_once_for_each_block(device, threads, blocks):
    device.restart(THREADS=threads)
    pointer, words = shared_words(blocks + 1)
    ok(launch("store_block_count", None, pointer, blocks))
    ok(launch("increment", None, pointer, blocks, span(pointer, 4 * blocks)))
    device.synchronize()
    assert words.tolist() == [blocks + 1] * blocks + [0]


def test_arguments_are_copied_at_the_launch(device):
    pointer, words = shared_words()
    gate, arguments = Gate(None), np.array([pointer], np.uint64)
    ok(rt.ascendrtLaunchKernel(None, kernel("increment"), 1, None, arguments, 8, None, 0))
    arguments += 4
    gate.open()
    device.synchronize()
    assert words.tolist() == [1, 0, 0, 0]


def test_a_waiting_thread_never_runs_a_kernel_itself(device):
    pointer, words = shared_words()
    for _ in range(50):
        ok(launch("store_thread", None, pointer))
        ok(rt.aclrtSynchronizeStream(None))
        assert words.view(np.uint64)[0] not in (0, threading.get_ident())


@pytest.mark.parametrize(("streams", "blocks"), [(5, 1), (1, 5)])
def test_kernels_get_the_threads_that_progress_needs(device, streams, blocks):
    device.restart(THREADS=1)
    pointer, words = shared_words()
    words[1] = 5
    for _ in range(streams):
        ok(launch("meet", new_stream(), pointer, blocks))
    device.synchronize()
    assert words[0] == 5


def test_each_task_starts_in_the_default_floating_point_environment(device):
    pointer, words = shared_words()
    for _ in range(10):
        ok(launch("check_rounding", None, pointer))
    device.synchronize()
    assert words[0] == 10


@pytest.mark.mistake
class TestContinueMode:
    @pytest.mark.parametrize(
        "name", ["trap", "fail_assert", "write_wild_pointer", "overflow_stack"]
    )
    def test_the_failure_is_reported_once_and_later_work_runs(self, device, name):
        stream, event, (pointer, words) = new_stream(), ok(rt.aclrtCreateEvent()), shared_words()
        for each in ("increment", name, "increment"):
            ok(launch(each, stream, pointer, blocks=3))
        ok(rt.aclrtRecordEvent(event, stream))
        ok(rt.aclrtSynchronizeEvent(event))
        ok(rt.aclrtSynchronizeStream(None))
        assert (is_idle(stream), rt.aclrtPeekAtLastError(LEVEL)) == (True, 0)
        assert [rt.aclrtSynchronizeStream(stream) for _ in range(2)] == [KERNEL_FAILED, 0]
        assert (words[0], rt.aclrtGetLastError(LEVEL)) == (2, KERNEL_FAILED)
        text = message()
        assert name in text
        assert ("block 2" if name == "fail_assert" else "block ") in text
        assert ok(rt.aclrtGetErrorVerbose(0)).errorType == rt.ACL_RT_NO_ERROR

    def test_the_device_drains_every_stream_despite_a_failure(self, device):
        pointer, words = shared_words()
        for stream in (new_stream(), new_stream(), None):
            ok(launch("trap", stream))
            ok(launch("increment", stream, pointer))
        assert [rt.aclrtSynchronizeDevice() for _ in range(2)] == [KERNEL_FAILED, 0]
        assert words[0] == 3

    def test_calls_that_wait_report_it_and_do_nothing(self, device):
        pointer, host, stream = zeroed(), bytearray(b"1234"), new_stream()
        ok(launch("trap", stream))
        assert rt.aclrtMemcpyAsync(host, 4, pointer, 4, D2H, stream) == KERNEL_FAILED
        ok(launch("trap", stream))
        assert rt.aclrtFreeWithDevSync(pointer) == KERNEL_FAILED
        assert (host, rt.aclrtFree(pointer)) == (b"1234", 0)
        ok(launch("trap", stream))
        ok(rt.aclrtDestroyStream(stream))
        device.synchronize()

    def test_a_bad_span_fails_the_task_before_it_touches_anything(self, device):
        (pointer, words), freed, pageable = shared_words(), zeroed(), np.zeros(1)
        ok(rt.aclrtFree(freed))
        bad = [(0, 4), (freed, 4), (pinned([0] * 4)[0], 4), (pageable.ctypes.data, 4)]
        for address, size in [*bad, (zeroed(), 2**64 - 1), (zeroed(100), 400)]:
            ok(launch("increment", None, pointer, spans=span(address, size)))
            assert rt.aclrtSynchronizeStream(None) == KERNEL_FAILED
            text = message()
            assert "counter" in text
        assert re.search("400.*100|100.*400", text.partition("counter")[2])
        assert words[0] == 0

    def test_a_kernel_that_runs_too_long(self, device):
        pointer, words = shared_words()
        ok(rt.aclrtSetOpExecuteTimeOut(1))
        ok(launch("wait_for_host", None, pointer))
        statuses = [rt.aclrtSynchronizeStream(None) for _ in range(2)]
        words[1] = 1
        assert statuses == [507034, 0]


@pytest.mark.mistake
class TestStopMode:
    @pytest.mark.parametrize("by_attribute", [False, True])
    def test_later_work_is_accepted_until_the_failure_is_collected(self, device, by_attribute):
        chosen, stream, (pointer, words) = new_stream(), new_stream(), shared_words()
        if by_attribute:
            ok(rt.aclrtSetStreamAttribute(chosen, 1, rt.aclrtStreamAttrValue(failureMode=1)))
        else:
            ok(rt.aclrtSetStreamFailureMode(chosen, rt.ACL_STOP_ON_FAILURE))
        for name in ("increment", "trap"):
            ok(launch(name, stream, pointer))
        wait_until(lambda: words[0])
        for _ in range(100):
            ok(launch("increment", stream, pointer))
        for each in (stream, stream, chosen, None, new_stream()):
            assert rt.aclrtSynchronizeStream(each) == KERNEL_FAILED
        assert (words[0], launch("increment", None, pointer)) == (1, KERNEL_FAILED)

    def test_a_wait_for_a_dropped_record_reports_the_failure(self, device):
        stream, event = new_stream(), ok(rt.aclrtCreateEvent())
        ok(rt.aclrtSetStreamFailureMode(stream, rt.ACL_STOP_ON_FAILURE))
        ok(launch("trap", stream))
        ok(rt.aclrtRecordEvent(event, stream))
        ok(rt.aclrtStreamWaitEvent(None, event))
        assert rt.aclrtSynchronizeStream(None) == KERNEL_FAILED
        assert rt.aclrtSynchronizeEvent(event) == KERNEL_FAILED

    @pytest.mark.parametrize("waits_for", ["stream", "event", "device", "destroy"])
    def test_a_wait_for_a_blocked_stream_ends_with_the_failure(self, device, waits_for):
        failing, blocked, event = new_stream(), new_stream(), ok(rt.aclrtCreateEvent())
        ok(rt.aclrtSetStreamFailureMode(failing, rt.ACL_STOP_ON_FAILURE))
        Gate(blocked)
        ok(rt.aclrtRecordEvent(event, blocked))
        calls = {
            "stream": (rt.aclrtSynchronizeStream, blocked),
            "event": (rt.aclrtSynchronizeEvent, event),
            "device": (rt.aclrtSynchronizeDevice,),
            "destroy": (rt.aclrtDestroyStream, blocked),
        }
        waiting = blocked_call(*calls[waits_for])
        ok(launch("trap", failing))
        assert waiting.result(30) == (0 if waits_for == "destroy" else KERNEL_FAILED)

    def test_an_abort_is_reported_once_and_stops_nothing(self, device):
        stream, (pointer, words) = new_stream(), shared_words()
        ok(rt.aclrtSetStreamFailureMode(stream, rt.ACL_STOP_ON_FAILURE))
        ok(launch("wait_for_host", stream, pointer))
        wait_until(lambda: words[0])
        ok(rt.aclrtStreamAbort(stream))
        words[1] = 1
        assert rt.aclrtSynchronizeStream(stream) == KERNEL_FAILED
        ok(launch("increment", stream, pointer + 12))
        assert (rt.aclrtSynchronizeStream(stream), words[3]) == (0, 1)

    def test_only_a_new_context_recovers(self, device):
        stream = stop_context()
        assert rt.aclrtSetStreamFailureMode(stream, rt.ACL_CONTINUE_ON_FAILURE) == 207000
        ok(rt.aclrtStreamAbort(stream))
        assert rt.aclrtSynchronizeDevice() == KERNEL_FAILED
        other = ok(rt.aclrtCreateContext(0))
        device.synchronize()
        assert rt.aclrtSynchronizeStream(stream) == KERNEL_FAILED
        ok(rt.aclrtDestroyContext(other))
        ok(rt.aclrtResetDevice(0))
        ok(rt.aclrtSetDevice(0))
        ok(launch("trap"))
        assert [rt.aclrtSynchronizeDevice() for _ in range(2)] == [KERNEL_FAILED, 0]


FIELDS = ["TaskId", "StreamId", "DeviceId", "ErrorCode", "ThreadId"]


def fields_of(info):
    return [getattr(rt, f"aclrtGet{field}FromExceptionInfo")(info) for field in FIELDS]


@pytest.mark.mistake
class TestExceptionCallbacks:
    @pytest.mark.parametrize("mode", [0, 1])
    def test_each_failed_task_is_described_once(self, device, mode):
        ok(rt.aclrtSetDevice(1))
        stream, seen, tasks = new_stream(), [], []
        ok(rt.aclrtSetStreamFailureMode(stream, mode))
        ok(rt.aclrtSetExceptionInfoCallback(lambda info: seen.append(fields_of(info)[:4])))
        for _ in range(2):
            ok(launch("trap", stream, blocks=4))
            tasks.append(ok(rt.aclrtGetThreadLastTaskId()))
        for _ in range(2):
            rt.aclrtSynchronizeStream(stream)
        rest = [ok(rt.aclrtStreamGetId(stream)), 1, KERNEL_FAILED]
        assert tasks[0] != tasks[1]
        assert seen == [[task, *rest] for task in tasks[: 2 - mode]]

    @pytest.mark.parametrize("mode", [0, 1])
    def test_destroying_a_stream_describes_what_failed_on_it(self, device, mode):
        stream, seen = new_stream(), []
        ok(rt.aclrtSetStreamFailureMode(stream, mode))
        ok(rt.aclrtSetExceptionInfoCallback(lambda info: seen.append(fields_of(info)[3])))
        ok(launch("trap", stream))
        ok(rt.aclrtDestroyStream(stream))
        assert seen == [KERNEL_FAILED]

    def test_the_slot_and_the_set_are_independent(self, device):
        seen = []
        a, b, c = (lambda _, name=name: seen.append(name) for name in "abc")

        def fired():
            seen.clear()
            ok(launch("trap"))
            assert rt.aclrtSynchronizeDevice() == KERNEL_FAILED
            return sorted(seen)

        for callback in (c, a):
            ok(rt.aclrtSetExceptionInfoCallback(callback))
        for callback in (a, b, b):
            ok(rt.aclrtExceptionInfoCallbackRegister(callback))
        assert fired() == ["a", "a", "b"]
        ok(rt.aclrtSetExceptionInfoCallback(None))
        ok(rt.aclrtExceptionInfoCallbackUnregister(b))
        assert fired() == ["a"]

    def test_the_arguments_of_a_kernel_can_be_copied_back(self, device):
        seen = []

        def inspect(info):
            address, size = ok(rt.aclrtGetArgsFromExceptionInfo(info))
            seen.append((info, device.download(address, size // 8, np.uint64).tolist()))
            seen.append(rt.aclrtGetFuncHandleFromExceptionInfo(info)[-1])
            seen.append(raw.aclrtGetArgsFromExceptionInfo(info, None, None))

        ok(rt.aclrtSetExceptionInfoCallback(inspect))
        ok(launch("trap", None, 0x1234))
        assert rt.aclrtSynchronizeDevice() == KERNEL_FAILED
        (stale, arguments), *statuses = seen
        assert (arguments, statuses) == ([0x1234], [107000, 100000])
        for info in (None, stale):
            assert fields_of(info) == [0xFFFFFFFF] * 5
            assert rt.aclrtGetArgsFromExceptionInfo(info)[-1] == -1
            assert rt.aclrtGetFuncHandleFromExceptionInfo(info)[-1] == -1


@pytest.mark.mistake
class TestMessages:
    def test_the_slot_belongs_to_a_thread_and_success_leaves_it(self, device):
        assert rt.aclrtSetDevice(9) == 107001
        zeroed()
        assert rt.aclrtFree(None) == 100000
        assert in_thread(rt.aclrtPeekAtLastError, LEVEL).result() == 0
        assert rt.aclrtPeekAtLastError(LEVEL) == rt.aclrtGetLastError(LEVEL) == 107001
        assert rt.aclrtGetLastError(LEVEL) == 0

    def test_text_accumulates_until_it_is_read(self, device):
        assert rt.aclGetRecentErrMsg() is None
        rt.aclrtFree(None)
        rt.aclrtSetDevice(9)
        first, later = rt.aclGetRecentErrMsg().split("\n", 1)
        assert re.fullmatch(rf"\[PID: {os.getpid()}\] \S+ \w+\(EH0008\): .*devPtr.*", first)
        assert "aclrtSetDevice" in later
        assert rt.aclGetRecentErrMsg() is None

    def test_codes(self, device):
        stream = new_stream()
        ok(rt.aclrtSetDevice(1))
        calls = {
            "EH0007": lambda: rt.aclrtMalloc(0, 0),
            "EE1003": lambda: rt.aclrtCreateNotify(2),
            "EE1010": lambda: rt.aclrtDestroyStream(stream),
        }
        for code, call in calls.items():
            call()
            assert f"({code})" in message()

    def test_unread_text_is_bounded_and_keeps_the_latest(self, device):
        for _ in range(20_000):
            rt.aclrtFree(None)
        rt.aclrtSetDevice(9)
        text = message()
        assert (len(text) < 200_000, "aclrtSetDevice" in text) == (True, True)

    def test_reading_without_a_context_is_itself_a_failure(self, device):
        drop_context()
        assert rt.aclGetRecentErrMsg()
        assert rt.aclrtGetLastError(LEVEL) == 107002
        rt.aclrtFree(None)
        assert all("devPtr" in message() for _ in range(2))
