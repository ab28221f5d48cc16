"""Streams are asynchronous and in order. Gates show it, so nothing depends on timing."""

import ctypes

import ascendrt as rt
import numpy as np
import pytest
from runtime.tools import (
    D2D,
    D2H,
    H2D,
    KERNEL_FAILED,
    Gate,
    blocked_call,
    is_complete,
    is_held,
    is_idle,
    launch,
    message,
    new_stream,
    pinned,
    shared_words,
    view,
    wait_until,
    zeroed,
)
from support import raw
from support.device import ok

TIMEOUT = 507046


def fill(pointer, value, stream, count=64):
    ok(rt.aclrtMemsetAsync(pointer, count, value, count, stream))


def first_byte(device, pointer):
    return device.download(pointer, 1, np.uint8)[0]


def test_a_gate_holds_one_stream_and_work_resumes_in_order(device):
    held, other, event = new_stream(), new_stream(), ok(rt.aclrtCreateEvent())
    a, b, (result, values) = zeroed(), zeroed(), pinned([9] * 4)
    gate = Gate(held)
    for count in (4, 3, 2, 1):
        fill(a, count, held, count)
    ok(rt.aclrtMemcpyAsync(result, 4, a, 4, D2H, held))
    ok(rt.aclrtRecordEvent(event, held))

    for stream in (other, None):
        fill(b, 5, stream)
        ok(rt.aclrtSynchronizeStream(stream))
    assert (is_held(held), is_complete(event), first_byte(device, b)) == (True, False, 5)
    assert rt.aclrtSynchronizeEventWithTimeout(event, 1) == 507047
    assert rt.aclrtSynchronizeDeviceWithTimeout(1) == TIMEOUT

    gate.open()
    ok(rt.aclrtSynchronizeStreamWithTimeout(held, 30_000))
    assert (is_idle(held), is_complete(event), values.tolist()) == (True, True, [1, 2, 3, 4])


def test_a_timeout_names_the_task_that_the_stream_has_come_to(device):
    stream, event, (pointer, words) = new_stream(), ok(rt.aclrtCreateEvent()), shared_words()
    gate, place = Gate(stream), f"on stream {ok(rt.aclrtStreamGetId(stream))}"
    ok(launch("wait_for_host", stream, pointer))
    ok(rt.aclrtRecordEvent(event, stream))
    assert rt.aclrtSynchronizeDeviceWithTimeout(1) == TIMEOUT
    assert f"aclrtValueWait {place} was still waiting" in message()
    gate.open()
    status = rt.aclrtSynchronizeEventWithTimeout(event, 1)
    words[1] = 1
    assert (status, f"kernel wait_for_host {place} had not finished" in message()) == (507047, True)
    device.synchronize()


def test_work_runs_though_nobody_waits(device):
    stream, pointer = new_stream(), zeroed()
    fill(pointer, 1, stream)
    wait_until(lambda: is_idle(stream))
    assert first_byte(device, pointer) == 1


def test_the_default_stream_holds_no_other_and_has_a_handle(device):
    default, other = ok(rt.aclrtCtxGetCurrentDefaultStream()), new_stream()
    Gate(None)
    fill(zeroed(), 1, other)
    ok(rt.aclrtSynchronizeStream(other))
    assert is_held(default)
    assert rt.aclrtStreamGetId(default) == rt.aclrtStreamGetId(None)
    ok(rt.aclrtCreateContext(0))
    assert ok(rt.aclrtCtxGetCurrentDefaultStream()) != default
    assert is_idle(None)


def test_synchronizing_the_device_waits_only_for_the_current_context(device):
    held = new_stream()
    gate = Gate(held)
    waiting = blocked_call(rt.aclrtSynchronizeDevice)
    first = ok(rt.aclrtGetCurrentContext())
    ok(rt.aclrtCreateContext(0))
    ok(rt.aclrtSynchronizeDevice())
    assert is_held(held)
    ok(rt.aclrtSetCurrentContext(first))
    gate.open()
    ok(waiting.result())


@pytest.mark.mistake
def test_synchronous_calls_do_not_wait(device):
    pointer, (host, values) = zeroed(), pinned([0] * 4)
    gate = Gate(None)
    fill(pointer, 1, None)
    ok(rt.aclrtMemset(pointer, 64, 2, 64))
    assert first_byte(device, pointer) == 2
    fill(host, 3, None, 4)
    assert values.tolist() == [3] * 4
    gate.open()
    device.synchronize()
    assert first_byte(device, pointer) == 1


@pytest.mark.mistake
def test_a_synchronous_copy_lets_ready_work_end_first(device):
    stream, pointer = new_stream(), zeroed()
    for value in range(1, 50):
        fill(pointer, value, stream)
        ok(launch("increment", stream, pointer))
        assert first_byte(device, pointer) == value + 1


@pytest.mark.mistake
def test_freed_memory_outlives_the_work_queued_before(device):
    size, stream, (host, values) = 8 << 20, new_stream(), pinned([0] * 4)
    pointer, gate = zeroed(size), Gate(stream)
    fill(pointer, 1, stream, size)
    ok(rt.aclrtMemcpyAsync(host, 4, pointer + size - 4, 4, D2H, stream))
    ok(rt.aclrtFree(pointer))
    successor = zeroed(size)
    gate.open()
    ok(rt.aclrtSynchronizeStream(stream))
    assert values.tolist() == [1] * 4
    assert not device.download(successor, size, np.uint8).any()


BLOCKING = {
    "destroy": lambda stream, _: rt.aclrtDestroyStream(stream),
    "upload": lambda stream, p: rt.aclrtMemcpyAsync(p + 8, 8, bytes(8), 8, H2D, stream),
    "download": lambda stream, p: rt.aclrtMemcpyAsync(bytearray(8), 8, p, 8, D2H, stream),
    "2-D": lambda stream, p: rt.aclrtMemcpy2dAsync(bytearray(8), 4, p, 4, 4, 2, D2H, stream),
    "free": lambda stream, p: rt.aclrtFreeWithDevSync(zeroed()),
    "free host": lambda stream, p: rt.aclrtFreeHostWithDevSync(pinned([0])[0]),
}


@pytest.mark.parametrize("call", BLOCKING.values(), ids=list(BLOCKING))
def test_calls_that_drain_the_stream(device, call):
    stream, pointer = new_stream(), zeroed()
    gate = Gate(stream)
    fill(pointer, 1, stream)
    waiting = blocked_call(call, stream, pointer)
    gate.open()
    ok(waiting.result())
    assert first_byte(device, pointer) == 1


ENDINGS = {
    "force": lambda stream, context: rt.aclrtDestroyStreamForce(stream),
    "abort": lambda stream, context: rt.aclrtStreamAbort(stream),
    "context": lambda stream, context: rt.aclrtDestroyContext(context),
    "reset": lambda stream, context: rt.aclrtResetDevice(1),
    "ascendrtReset": lambda stream, context: rt.ascendrtReset(),
}


def doomed_stream(ending):
    """A stream of device 1 and its context, which `ending` can end."""
    ok(rt.aclrtCreateContext(1) if ending == "context" else rt.aclrtSetDevice(1))
    return new_stream(), ok(rt.aclrtGetCurrentContext())


@pytest.mark.mistake
@pytest.mark.parametrize("ending", ENDINGS)
def test_ending_a_stream_drops_its_work_and_releases_waiters(device, ending):
    notify, pointer = ok(rt.aclrtCreateNotify(0)), zeroed()
    stream, context = doomed_stream(ending)
    ok(rt.aclrtWaitAndResetNotify(notify, stream, 0))
    fill(pointer, 1, stream)
    waiting = blocked_call(rt.aclrtSynchronizeStream, stream)
    ok(ENDINGS[ending](stream, context))
    assert waiting.result() == 107023 if ending == "abort" else waiting.result() != 0
    if ending != "ascendrtReset":
        ok(rt.aclrtSetDevice(0))
        ok(rt.aclrtRecordNotify(notify, None))
        device.synchronize()
        assert first_byte(device, pointer) == 0


@pytest.mark.mistake
@pytest.mark.parametrize("ending", ENDINGS)
def test_ending_a_stream_abandons_a_running_kernel(device, ending):
    stream, context = doomed_stream(ending)
    pointer, words = shared_words()
    ok(launch("wait_for_host", stream, pointer))
    wait_until(lambda: words[0])
    ok(ENDINGS[ending](stream, context))
    if ending == "abort":
        assert [rt.aclrtSynchronizeStream(stream) for _ in range(2)] == [KERNEL_FAILED, 0]
    ok(rt.aclrtSetDevice(1))
    other, counter = shared_words()
    ok(launch("increment", None, other))
    ok(rt.aclrtSynchronizeStream(None))
    assert (counter.tolist(), other == pointer) == ([1, 0, 0, 0], False)
    words[1] = 1  # the kernel may end at once, and its memory go with it


def test_an_aborted_stream_is_usable_again(device):
    stream, pointer = new_stream(), zeroed()
    Gate(stream)
    ok(rt.aclrtStreamAbort(stream))
    fill(pointer, 2, stream)
    ok(rt.aclrtSynchronizeStream(stream))
    assert first_byte(device, pointer) == 2


@pytest.mark.mistake
def test_a_forced_destroy_lets_ready_work_start(device):
    pointer, words = shared_words()
    for count in range(1, 20):
        stream = new_stream()
        ok(launch("increment", stream, pointer))
        ok(rt.aclrtDestroyStreamForce(stream))
        assert words[0] == count


@pytest.mark.mistake
def test_a_stopped_stream_keeps_its_queue(device):
    stream, pointer = new_stream(rt.ACL_STREAM_DEVICE_USE_ONLY), zeroed()
    gate = Gate(stream)
    fill(pointer, 1, stream)
    ok(rt.aclrtStreamStop(stream))
    gate.open()
    assert rt.aclrtSynchronizeStream(stream) == 507000
    assert first_byte(device, pointer) == 0
    ok(rt.aclrtDestroyStreamForce(stream))


@pytest.mark.mistake
@pytest.mark.parametrize("flag", ["PERSISTENT", "CPU_SCHEDULE", "DEVICE_USE_ONLY"])
def test_nobody_waits_for_an_inert_stream(device, flag):
    stream, pointer = new_stream(getattr(rt, f"ACL_STREAM_{flag}")), zeroed()
    gate = Gate(stream)
    fill(pointer, 1, stream)
    assert is_idle(stream)
    assert rt.aclrtSynchronizeStream(stream) == rt.aclrtSynchronizeDevice() == 0
    gate.open()
    device.synchronize()
    if flag == "PERSISTENT":
        assert first_byte(device, pointer) == 0
    else:
        wait_until(lambda: first_byte(device, pointer) == 1)
    ok(rt.aclrtDestroyStream(stream))


@pytest.mark.parametrize(("given", "clamped"), [(0, 0), (5, 5), (8, 7), (2**32 - 1, 0)])
def test_priority_is_clamped_and_unknown_flags_are_dropped(device, given, clamped):
    stream = ok(rt.aclrtCreateStreamWithConfig(given, 0xF000000B))
    assert rt.aclrtStreamGetPriority(stream) == (clamped, 0)
    assert rt.aclrtStreamGetFlags(stream) == (0xB, 0)


@pytest.mark.parametrize("flag", [ctypes.c_uint32(2), ctypes.c_size_t(2)], ids=["4", "8"])
def test_a_stream_from_a_record(device, flag):
    record = rt.aclrtCreateStreamConfigHandle()
    options = [ctypes.c_void_p(8), ctypes.c_size_t(8), flag, ctypes.c_uint32(3)]
    for attribute, value in enumerate(options):
        size = ctypes.sizeof(value)
        ok(raw.aclrtSetStreamConfigOpt(record, attribute, ctypes.byref(value), size))
    assert view(record, 4, np.uint64).tolist() == [8, 8, 2, 3]
    stream = ok(rt.aclrtCreateStreamV2(record))
    assert [rt.aclrtDestroyStreamConfigHandle(record) for _ in range(2)] == [0, 100000]
    assert [ok(rt.aclrtStreamGetFlags(stream)), ok(rt.aclrtStreamGetPriority(stream))] == [2, 3]


ATTRIBUTES = {1: "failureMode", 2: "overflowSwitch", 3: "userCustomTag", 4: "cacheOpInfoSwitch"}


@pytest.mark.parametrize(("attribute", "field"), [*ATTRIBUTES.items(), (5, "streamPriority")])
def test_attributes_start_at_zero_and_keep_their_value(device, attribute, field):
    stream = new_stream()
    assert getattr(ok(rt.aclrtGetStreamAttribute(stream, attribute)), field) == 0
    ok(rt.aclrtSetStreamAttribute(stream, attribute, rt.aclrtStreamAttrValue(**{field: 1})))
    assert getattr(ok(rt.aclrtGetStreamAttribute(stream, attribute)), field) == 1


def test_ids_are_unique_among_the_live_streams_of_a_device(device):
    streams = [ok(rt.aclrtCtxGetCurrentDefaultStream()), *(new_stream() for _ in range(4))]
    ok(rt.aclrtDestroyStream(streams.pop(2)))
    ok(rt.aclrtCreateContext(0))
    ids = {ok(rt.aclrtStreamGetId(s)) for s in [*streams, None, new_stream(), new_stream()]}
    assert (len(ids), min(ids) >= 0) == (7, True)


def test_state_callbacks_see_every_stream_come_and_go(fresh):
    seen = []

    def watch(stream, state, args):
        seen.append((stream, state, args, rt.aclrtStreamGetId(stream)[-1]))

    ok(rt.aclrtRegStreamStateCallback("watch", watch, 7))
    assert rt.aclrtRegStreamStateCallback("watch", watch, 7) == 107000
    ok(rt.aclrtSetDevice(0))
    default, first, second = ok(rt.aclrtCtxGetCurrentDefaultStream()), new_stream(), new_stream()
    ok(rt.aclrtDestroyStream(first))
    ok(rt.aclrtResetDevice(0))
    created = [(stream, 1, 7, 0) for stream in (default, first, second)]
    assert seen[:4] == [*created, (first, 2, 7, 0)]
    assert sorted(seen[4:]) == sorted((stream, 2, 7, 0) for stream in (default, second))

    for name in ("watch", "unknown"):
        ok(rt.aclrtRegStreamStateCallback(name, None, None))
    ok(rt.aclrtSetDevice(0))
    assert len(seen) == 6


TOP = 2**64 - 1
# The condition, its operand, a word that fails it and one that meets it.
VALUE_WAITS = [("GEQ", 5, 4, 5), ("GEQ", 5, TOP, 6), ("GEQ", TOP, TOP - 1, 0), ("EQ", 5, 6, 5)]
VALUE_WAITS += [("AND", 6 << 40, 9 << 40, 2 << 40), ("NOR", TOP - 2, 2, 1)]


@pytest.mark.parametrize(("condition", "operand", "before", "after"), VALUE_WAITS)
def test_value_wait(device, condition, operand, before, after):
    word, stream = device.upload(np.uint64(before)), new_stream()
    flag = getattr(rt, f"ACL_STREAM_WAIT_VALUE_{condition}")
    ok(rt.aclrtValueWait(word, operand, flag, stream))
    assert is_held(stream)
    ok(rt.aclrtValueWrite(word, after, 0, None))
    ok(rt.aclrtSynchronizeStream(stream))
    assert device.download(word, 1, np.uint64) == after


WRITERS = {
    "copy": lambda word, one: rt.aclrtMemcpy(word, 8, one, 8, D2D),
    "queued copy": lambda word, one: rt.aclrtMemcpyAsync(word, 8, one, 8, D2D, None),
    "fill": lambda word, one: rt.aclrtMemset(word, 8, 1, 1),
    "kernel": lambda word, one: launch("increment", None, word),
}


@pytest.mark.parametrize("write", WRITERS.values(), ids=list(WRITERS))
def test_any_write_ends_a_value_wait(device, write):
    word, one, stream = zeroed(8), device.upload(np.uint64(1)), new_stream()
    ok(rt.aclrtValueWait(word, 1, rt.ACL_STREAM_WAIT_VALUE_EQ, stream))
    assert is_held(stream)
    ok(write(word, one))
    ok(rt.aclrtSynchronizeStream(stream))
