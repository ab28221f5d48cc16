"""Report threads and host functions."""

import threading

import ascendrt as rt
import pytest
from runtime.tools import (
    Gate,
    in_thread,
    is_held,
    is_idle,
    message,
    new_stream,
    stop_context,
    wait_until,
    zeroed,
)
from support.device import ok

BLOCK, NO_BLOCK = rt.ACL_CALLBACK_BLOCK, rt.ACL_CALLBACK_NO_BLOCK
NOT_SUBSCRIBED, NO_REPORT = 107012, 507012


def subscribed_stream():
    stream = new_stream()
    ok(rt.aclrtSubscribeReport(threading.get_ident(), stream))
    return stream


def test_a_blocking_callback_holds_its_stream_until_it_has_run(device):
    stream, seen = subscribed_stream(), []
    gate = Gate(stream)
    ok(rt.aclrtLaunchCallback(lambda x: seen.append((x, is_idle(stream))), 5, BLOCK, stream))
    assert rt.aclrtProcessReport(1) == NO_REPORT
    assert rt.aclrtGetLastError(rt.ACL_RT_THREAD_LEVEL) == NO_REPORT
    gate.open()
    assert (is_held(stream), seen) == (True, [])
    ok(rt.aclrtProcessReport(-1))
    ok(rt.aclrtSynchronizeStream(stream))
    assert seen == [(5, False)]


@pytest.mark.mistake
def test_waiting_for_a_stream_from_its_own_callback_is_refused(device):
    stream, seen = subscribed_stream(), []
    ok(
        rt.aclrtLaunchCallback(
            lambda s: seen.append(rt.aclrtSynchronizeStream(s)), stream, 1, stream
        )
    )
    ok(rt.aclrtProcessReport(-1))
    assert seen == [507000]


@pytest.mark.parametrize("waits_for", ["stream", "event", "device", "destroy"])
def test_a_thread_cannot_wait_for_a_callback_that_only_it_can_run(device, waits_for):
    stream, event, seen = subscribed_stream(), ok(rt.aclrtCreateEvent()), []
    ok(rt.aclrtMemsetAsync(zeroed(), 64, 0, 64, stream))
    ok(rt.aclrtLaunchCallback(seen.append, 1, BLOCK, stream))
    ok(rt.aclrtRecordEvent(event, stream))
    wait = {
        "stream": lambda: rt.aclrtSynchronizeStream(stream),
        "event": lambda: rt.aclrtSynchronizeEvent(event),
        "device": rt.aclrtSynchronizeDevice,
        "destroy": lambda: rt.aclrtDestroyStream(stream),
    }[waits_for]
    assert wait() == 507000
    assert "aclrtLaunchCallback whose function only this thread can run" in message()
    assert is_held(stream)
    assert "not been picked up" in message()
    ok(rt.aclrtProcessReport(-1))
    assert (wait(), seen) == (0, [1])


def test_a_host_function_cannot_wait_for_another_of_its_context(device):
    first, second, seen = new_stream(), new_stream(), []

    def queue_and_wait(_):
        seen.append(rt.aclrtLaunchHostFunc(second, seen.append, 1))
        seen.append(rt.aclrtSynchronizeStream(second))

    ok(rt.aclrtLaunchHostFunc(first, queue_and_wait, 0))
    for stream in (first, second):
        ok(rt.aclrtSynchronizeStream(stream))
    assert seen == [0, 507000, 1]


def test_one_call_runs_every_ready_callback_in_order(device):
    streams, seen = [subscribed_stream(), subscribed_stream()], []
    for number in range(6):
        ok(rt.aclrtLaunchCallback(seen.append, number, NO_BLOCK, streams[number // 3]))
        ok(rt.aclrtSynchronizeStream(streams[number // 3]))
    assert seen == []
    ok(rt.aclrtProcessReport(1))
    assert seen == list(range(6))


def test_a_thread_may_poll_before_it_is_subscribed(device):
    stream, statuses, threads = new_stream(), [], []

    def poll():
        while not threads:
            statuses.append(rt.aclrtProcessReport(-1))

    poller = threading.Thread(target=poll, daemon=True)
    poller.start()
    wait_until(lambda: statuses)
    ok(rt.aclrtSubscribeReport(poller.ident, stream))
    ok(rt.aclrtLaunchCallback(lambda _: threads.append(threading.get_ident()), 0, BLOCK, stream))
    ok(rt.aclrtSynchronizeStream(stream))
    poller.join()
    assert (set(statuses[:-1]), statuses[-1], threads) == ({NOT_SUBSCRIBED}, 0, [poller.ident])
    ok(rt.aclrtUnSubscribeReport(poller.ident, stream))


def test_a_thread_that_never_listens_does_not_hold_a_stream(device):
    stream, seen = new_stream(), []
    ok(rt.aclrtSubscribeReport(1, stream))
    ok(rt.aclrtLaunchCallback(seen.append, 1, NO_BLOCK, stream))
    assert (rt.aclrtSynchronizeStream(stream), seen) == (0, [])


def test_a_subscription_ends_with_its_stream_or_on_request(device):
    first, second = subscribed_stream(), subscribed_stream()
    ok(rt.aclrtDestroyStream(first))
    assert rt.aclrtProcessReport(1) == NO_REPORT
    ok(rt.aclrtUnSubscribeReport(threading.get_ident(), second))
    assert rt.aclrtProcessReport(-1) == NOT_SUBSCRIBED
    assert f"{threading.get_ident()}, to aclrtSubscribeReport" in message()
    assert rt.aclrtLaunchCallback(print, 0, BLOCK, second) == 107015


def test_a_thread_serves_one_device_and_at_most_1024_serve(device):
    streams = [new_stream() for _ in range(1026)]
    statuses = [rt.aclrtSubscribeReport(thread, streams[thread]) for thread in range(1, 1026)]
    assert statuses == [0] * 1024 + [507000]
    ok(rt.aclrtSubscribeReport(1, streams[0]))
    ok(rt.aclrtSetDevice(1))
    assert rt.aclrtSubscribeReport(1, new_stream()) == NOT_SUBSCRIBED


def test_processing_needs_the_default_context_or_a_current_one(fresh):
    ok(rt.aclrtCreateContext(0))
    subscribed_stream()
    assert rt.aclrtProcessReport(1) == NO_REPORT
    ok(rt.aclrtDestroyContext(ok(rt.aclrtCreateContext(0))))
    assert rt.aclrtProcessReport(1) == 107002
    ok(in_thread(rt.aclrtSetDevice, 0).result())
    assert rt.aclrtProcessReport(1) == NO_REPORT


def test_host_functions_hold_their_stream_and_share_one_thread(device):
    streams, threads, go_on = [new_stream(), new_stream()], [], threading.Event()

    def function(_):
        threads.append(threading.get_ident())
        go_on.wait()

    for stream in streams:
        ok(rt.aclrtLaunchHostFunc(stream, function, 0))
    wait_until(lambda: threads)
    held, started = all(map(is_held, streams)), len(threads)
    go_on.set()
    device.synchronize()
    assert (held, started) == (True, 1)
    assert threads[0] == threads[1] != threading.get_ident()


def test_host_functions_run_in_stream_order_and_may_call_the_runtime(device):
    stream, pointer, seen = new_stream(), zeroed(), []

    def read(context):
        ok(rt.aclrtSetCurrentContext(context))
        seen.append(device.download(pointer, 1, "u1")[0])

    for value in range(20):
        ok(rt.aclrtMemsetAsync(pointer, 64, value, 64, stream))
        ok(rt.aclrtLaunchHostFunc(stream, read, ok(rt.aclrtGetCurrentContext())))
    ok(rt.aclrtSynchronizeStream(stream))
    assert seen == list(range(20))


def test_the_two_kinds_mix_on_a_stream_passed_as_null(device):
    seen = []
    ok(rt.aclrtLaunchHostFunc(None, seen.append, 1))
    ok(rt.aclrtSubscribeReport(threading.get_ident(), None))
    ok(rt.aclrtLaunchCallback(seen.append, 2, BLOCK, None))
    ok(rt.aclrtLaunchHostFunc(None, seen.append, 3))
    ok(rt.aclrtProcessReport(-1))
    device.synchronize()
    assert seen == [1, 2, 3]


def test_the_two_kinds_mix_once_host_functions_have_a_subscriber(device):
    stream, me, seen = subscribed_stream(), threading.get_ident(), []
    assert rt.aclrtSubscribeHostFunc(me, None) != 0
    ok(rt.aclrtSubscribeHostFunc(me, stream))
    assert rt.aclrtSubscribeHostFunc(1, stream) != 0
    ok(rt.aclrtLaunchHostFunc(stream, lambda _: seen.append(threading.get_ident()), 0))
    ok(rt.aclrtLaunchCallback(seen.append, 2, BLOCK, stream))
    assert rt.aclrtProcessReport(1) == NO_REPORT
    ok(rt.aclrtProcessHostFunc(-1))
    ok(rt.aclrtProcessReport(-1))
    assert seen == [me, 2]
    ok(rt.aclrtUnSubscribeHostFunc(me, stream))
    ok(rt.aclrtUnSubscribeReport(me, stream))


@pytest.mark.mistake
def test_callbacks_do_not_run_in_a_stopped_context(device):
    stream, other, seen = subscribed_stream(), new_stream(), []
    for each in (stream, other):
        Gate(each)
    ok(rt.aclrtLaunchCallback(seen.append, 1, BLOCK, stream))
    ok(rt.aclrtLaunchHostFunc(other, seen.append, 2))
    stop_context()
    assert rt.aclrtProcessReport(5) == NO_REPORT
    ok(rt.aclrtUnSubscribeReport(threading.get_ident(), stream))
    assert [rt.aclrtDestroyStream(each) for each in (stream, other)] == [0, 0]
    assert seen == []
