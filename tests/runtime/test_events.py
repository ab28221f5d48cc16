"""Events of the three kinds, and notifies."""

import time

import ascendrt as rt
import pytest
from runtime.tools import (
    Gate,
    blocked_call,
    drop_context,
    is_complete,
    is_held,
    is_idle,
    new_stream,
    wait_until,
)
from support.device import ok

FLAGS = rt.ACL_EVENT_SYNC | rt.ACL_EVENT_TIME_LINE
KINDS = {
    "plain": rt.aclrtCreateEvent,
    "flagged": lambda: rt.aclrtCreateEventWithFlag(FLAGS),
    "ex": lambda: rt.aclrtCreateEventExWithFlag(FLAGS),
}


def new_event(kind="plain"):
    return ok(KINDS[kind]())


def record_behind_a_gate(event):
    stream = new_stream()
    gate = Gate(stream)
    ok(rt.aclrtRecordEvent(event, stream))
    return gate


def waiting_stream(event):
    stream = new_stream()
    ok(rt.aclrtStreamWaitEvent(stream, event))
    return stream


@pytest.mark.parametrize("kind", KINDS)
def test_streams_and_threads_wait_for_a_record(device, kind):
    event = new_event(kind)
    gate = record_behind_a_gate(event)
    streams = [waiting_stream(event) for _ in range(3)]
    thread = blocked_call(rt.aclrtSynchronizeEvent, event)
    assert all(map(is_held, streams))
    assert not is_complete(event)
    gate.open()
    ok(thread.result())
    assert [rt.aclrtSynchronizeStream(stream) for stream in streams] == [0] * 3
    assert is_complete(event)


@pytest.mark.parametrize("kind", KINDS)
def test_before_any_record(device, kind):
    event, stream = new_event(kind), new_stream()
    ok(rt.aclrtSynchronizeEvent(event))
    assert is_complete(event) == (kind == "ex")
    if kind != "ex":
        assert rt.aclrtQueryEvent(event) == (rt.ACL_EVENT_STATUS_COMPLETE, 0)
    assert rt.aclrtStreamWaitEvent(stream, event) == (107000 if kind == "plain" else 0)
    assert is_held(stream) == (kind == "flagged")
    ok(rt.aclrtRecordEvent(event, None))
    ok(rt.aclrtSynchronizeStream(stream))


@pytest.mark.parametrize("kind", ["plain", "ex"])
def test_a_wait_binds_to_the_latest_record_before_it(device, kind):
    event = new_event(kind)
    first_gate, first = record_behind_a_gate(event), waiting_stream(event)
    second_gate, second = record_behind_a_gate(event), waiting_stream(event)
    ok(rt.aclrtRecordEvent(event, None))
    ok(rt.aclrtSynchronizeEvent(event))
    assert is_idle(waiting_stream(event))
    second_gate.open()
    ok(rt.aclrtSynchronizeStream(second))
    assert is_held(first)
    first_gate.open()
    ok(rt.aclrtSynchronizeStream(first))


@pytest.mark.parametrize("flag", [rt.ACL_EVENT_SYNC, 0x4, rt.ACL_EVENT_EXTERNAL])
def test_a_flagged_event_is_a_latch(device, flag):
    event = ok(rt.aclrtCreateEventWithFlag(flag))
    ok(rt.aclrtRecordEvent(event, None))
    ok(rt.aclrtSynchronizeStream(None))
    gate = record_behind_a_gate(event)
    ok(rt.aclrtSynchronizeStream(waiting_stream(event)))
    ok(rt.aclrtResetEvent(event, None))
    ok(rt.aclrtSynchronizeStream(None))
    stream = waiting_stream(event)
    assert is_held(stream)
    gate.open()
    ok(rt.aclrtSynchronizeStream(stream))


def test_resetting_a_plain_event_is_accepted_and_unrecords_nothing(device):
    event = new_event()
    ok(rt.aclrtRecordEvent(event, None))
    ok(rt.aclrtResetEvent(event, None))
    device.synchronize()
    assert is_complete(event)


@pytest.mark.parametrize("kind", ["plain", "flagged"])
def test_the_older_queries(device, kind):
    event = new_event(kind)
    gate = record_behind_a_gate(event)
    assert rt.aclrtQueryEvent(event) == (rt.ACL_EVENT_STATUS_NOT_READY, 0)
    assert rt.aclrtQueryEventWaitStatus(event) == (rt.ACL_EVENT_WAIT_STATUS_COMPLETE, 0)
    waiting_stream(event)
    assert rt.aclrtQueryEventWaitStatus(event) == (rt.ACL_EVENT_WAIT_STATUS_NOT_READY, 0)
    gate.open()
    device.synchronize()
    assert rt.aclrtQueryEvent(event) == (rt.ACL_EVENT_STATUS_COMPLETE, 0)
    assert rt.aclrtQueryEventWaitStatus(event) == (rt.ACL_EVENT_WAIT_STATUS_COMPLETE, 0)
    assert rt.aclrtPeekAtLastError(rt.ACL_RT_THREAD_LEVEL) == 0


@pytest.mark.parametrize("kind", KINDS)
def test_a_pending_record_and_wait_outlive_their_event(device, kind):
    event = new_event(kind)
    gate, stream = record_behind_a_gate(event), waiting_stream(event)
    ok(rt.aclrtDestroyEvent(event))
    assert is_held(stream)
    gate.open()
    ok(rt.aclrtSynchronizeStream(stream))


def test_an_event_joins_devices_and_is_awaited_without_a_context(device):
    event, notify = new_event(), ok(rt.aclrtCreateNotify(0))
    ok(rt.aclrtWaitAndResetNotify(notify, None, 0))
    ok(rt.aclrtRecordEvent(event, None))
    ok(rt.aclrtSetDevice(1))
    assert is_held(waiting_stream(event))
    ok(rt.aclrtRecordNotify(notify, None))
    device.synchronize()
    drop_context()
    ok(rt.aclrtSynchronizeEvent(event))
    assert is_complete(event)


@pytest.mark.parametrize("kind", KINDS)
def test_the_timestamp_is_taken_when_the_stream_gets_there(device, kind):
    start, end = new_event(kind), new_event(kind)
    outer = time.monotonic()
    gate = record_behind_a_gate(end)
    ok(rt.aclrtRecordEvent(start, None))
    ok(rt.aclrtSynchronizeEvent(start))
    time.sleep(0.01)
    gate.open()
    ok(rt.aclrtSynchronizeEvent(end))
    elapsed = ok(rt.aclrtEventElapsedTime(start, end))
    assert 10 <= elapsed <= (time.monotonic() - outer) * 1000
    assert ok(rt.aclrtEventElapsedTime(end, start)) == -elapsed
    first, last = (ok(rt.aclrtEventGetTimestamp(event)) for event in (start, end))
    assert (last - first) / 1000 == pytest.approx(elapsed, abs=0.01)


def test_a_notify_is_one_bit_that_a_wait_consumes(device):
    notify, stream = ok(rt.aclrtCreateNotify(0)), new_stream()
    for _ in range(2):
        ok(rt.aclrtRecordNotify(notify, None))
    ok(rt.aclrtSynchronizeStream(None))
    ok(rt.aclrtWaitAndResetNotify(notify, stream, 0))
    ok(rt.aclrtSynchronizeStream(stream))

    streams = [stream, new_stream()]
    for each in streams:
        ok(rt.aclrtWaitAndResetNotify(notify, each, 0))
    assert all(map(is_held, streams))
    ok(rt.aclrtRecordNotify(notify, None))
    wait_until(lambda: any(map(is_idle, streams)))
    assert sum(map(is_held, streams)) == 1
    ok(rt.aclrtRecordNotify(notify, None))
    device.synchronize()


@pytest.mark.mistake
def test_queued_waits_time_out_as_failed_tasks(device):
    event, notify = new_event("flagged"), ok(rt.aclrtCreateNotify(0))
    forever, first, second = waiting_stream(event), new_stream(), new_stream()
    ok(rt.aclrtStreamWaitEventWithTimeout(first, event, 1))
    ok(rt.aclrtWaitAndResetNotify(notify, second, 1))
    ok(rt.aclrtSetOpWaitTimeout(1))
    third = waiting_stream(event)
    wait_until(lambda: is_idle(first))  # with no thread waiting for it
    for stream in (first, second, third):
        assert [rt.aclrtSynchronizeStream(stream) for _ in range(2)] == [107020, 0]
    assert is_held(forever)


@pytest.mark.parametrize(("soc", "limit"), [("Ascend910B1", 8192), ("Ascend950PR_9599", 65535)])
def test_notifies_run_out(device, soc, limit):
    device.restart(SOC=soc)
    notifies = [ok(rt.aclrtCreateNotify(0)) for _ in range(limit)]
    assert rt.aclrtCreateNotify(0)[-1] == 207009
    ok(rt.aclrtDestroyNotify(notifies.pop(5)))
    notifies.append(ok(rt.aclrtCreateNotify(0)))
    assert len({ok(rt.aclrtGetNotifyId(notify)) for notify in notifies}) == limit


def test_flagged_events_run_out(device):
    events = [new_event("flagged") for _ in range(65536)]
    assert KINDS["flagged"]()[-1] == 207007
    ok(rt.aclrtDestroyEvent(events[0]))
    new_event("flagged")
    ok(rt.aclrtSetDevice(1))
    new_event("flagged")
