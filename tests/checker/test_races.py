"""Race verdicts, against a model that follows every edge of the happens-before graph."""

import random
import threading

import ascendrt as rt
import pytest
from support import findings
from support.device import ok
from support.scene import ACROSS, BYTES, DOWN, N, Scene, order, stream_with_blas, zeros

pytestmark = pytest.mark.mistake

HOST = "host"
WORDS = 48


class Graph:
    """Every step is a node that knows the full set of nodes before it."""

    def __init__(self):
        self.before, self.last, self.accesses = [], {}, []

    def step(self, actor, *after, reads=(), writes=()):
        parents = [self.last.get(actor), self.last.get(HOST), *after]
        parents = [node for node in parents if node is not None]
        self.before.append(set(parents).union(*(self.before[node] for node in parents)))
        self.last[actor] = node = len(self.before) - 1
        self.accesses.append((set(reads), set(writes)))
        return node

    def has_race(self):
        return any(
            earlier not in self.before[later] and (writes & (others | changes) or reads & changes)
            for later, (others, changes) in enumerate(self.accesses)
            for earlier, (reads, writes) in enumerate(self.accesses[:later])
        )


class Program:
    """Makes each random call, and adds it to the graph."""

    def __init__(self, rng, streams):
        self.rng, self.graph, self.streams = rng, Graph(), streams
        self.memory, self.events = zeros(4 * WORDS), []

    def words(self, step=1):
        count = self.rng.randint(1, 5)
        first = self.rng.randrange(WORDS - step * (count - 1))
        return self.memory + 4 * first, count, range(first, first + step * count, step)

    def fill(self, stream, handle):
        address, count, words = self.words()
        ok(rt.aclrtMemsetAsync(address, 4 * count, 0, 4 * count, stream))
        self.graph.step(stream, writes=words)

    def strided_read(self, stream, handle):
        step = self.rng.randint(1, 4)
        address, count, words = self.words(step)
        ok(rt.aclblasScopy(handle, count, address, step, zeros(4 * count), 1))
        self.graph.step(stream, reads=words)

    def strided_write(self, stream, handle):
        step = self.rng.randint(1, 4)
        address, count, words = self.words(step)
        ok(rt.aclrtMemcpy2dAsync(address, 4 * step, zeros(4 * count), 4, 4, count, ACROSS, stream))
        self.graph.step(stream, writes=words)

    def host_read(self, stream, handle):
        address, count, words = self.words()
        ok(rt.aclrtMemcpy(bytearray(4 * count), 4 * count, address, 4 * count, DOWN))
        self.graph.step(HOST, reads=words)

    def record(self, stream, handle):
        event = ok(rt.aclrtCreateEvent())
        ok(rt.aclrtRecordEvent(event, stream))
        self.events.append((event, self.graph.step(stream)))

    def wait_event(self, stream, handle):
        if self.events:
            event, record = self.rng.choice(self.events)
            ok(rt.aclrtStreamWaitEvent(stream, event))
            self.graph.step(stream, record)

    def notify(self, stream, handle):
        """The wait is queued before the record that ends it."""
        setter = self.rng.choice([other for other, _ in self.streams if other != stream])
        notify = ok(rt.aclrtCreateNotify(0))
        ok(rt.aclrtWaitAndResetNotify(notify, stream, 0))
        ok(rt.aclrtRecordNotify(notify, setter))
        self.graph.step(stream, self.graph.step(setter))

    def signal_by_value(self, stream, handle):
        setter = self.rng.choice([other for other, _ in self.streams if other != stream])
        word = zeros(8)
        ok(rt.aclrtValueWait(word, 1, rt.ACL_STREAM_WAIT_VALUE_EQ, stream))
        ok(rt.aclrtValueWrite(word, 1, 0, setter))
        self.graph.step(stream, self.graph.step(setter))

    def synchronize_stream(self, stream, handle):
        ok(rt.aclrtSynchronizeStream(stream))
        self.graph.step(HOST, self.graph.last.get(stream))

    def synchronize_event(self, stream, handle):
        if self.events:
            event, record = self.rng.choice(self.events)
            ok(rt.aclrtSynchronizeEvent(event))
            self.graph.step(HOST, record)

    ACCESSES = (fill, strided_read, strided_write, host_read)
    ORDERINGS = (record, wait_event, notify, signal_by_value, synchronize_stream, synchronize_event)


def test_random_programs_get_the_verdict_of_the_model(checked):
    streams = [stream_with_blas() for _ in range(3)]
    verdicts = []
    for seed in range(600):
        rng = random.Random(seed)
        program = Program(rng, streams)
        for _ in range(rng.randint(4, 40)):
            action = rng.choice(Program.ACCESSES if rng.random() < 0.5 else Program.ORDERINGS)
            action(program, *rng.choice(streams))
        checked.synchronize()
        verdicts.append(program.graph.has_race())
        assert set(findings.kinds()) == ({"stream-race"} if verdicts[-1] else set()), seed
    assert 150 < sum(verdicts) < 450


def fill(pointer, stream, size=BYTES):
    ok(rt.aclrtMemsetAsync(pointer, size, 0, size, stream))


def test_a_report_gives_the_common_bytes_and_both_streams(checked):
    s = Scene()
    fill(s.x + 100, s.one, 200)
    fill(s.x + 250, s.two, 200)
    (finding,) = findings.take()
    assert (finding.offset, finding.size) == (250, 50)
    one, two = (ok(rt.aclrtStreamGetId(stream)) for stream in (s.one, s.two))
    assert f"stream {two} may write bytes before stream {one} has written them" in finding.report


def test_work_that_happens_to_be_over_still_races(checked):
    s = Scene()
    fill(s.x, s.one)
    for _ in range(1000):  # gives stream one all the time that it needs
        fill(s.y, s.two)
        ok(rt.aclrtSynchronizeStream(s.two))
    fill(s.x, s.two)
    assert findings.kinds() == ["stream-race"]


def test_the_default_stream_orders_nothing(checked):
    s = Scene()
    fill(s.x, None)
    fill(s.x, s.one)
    assert findings.kinds() == ["stream-race"]


def test_a_query_that_says_complete_orders(checked):
    s = Scene()
    fill(s.x, s.one)
    while ok(rt.aclrtStreamQuery(s.one)) != rt.ACL_STREAM_STATUS_COMPLETE:
        pass
    fill(s.x, s.two)
    assert findings.kinds() == []


def test_an_event_that_is_waited_for_before_its_record_orders(checked):
    s = Scene()
    event = ok(rt.aclrtCreateEventWithFlag(rt.ACL_EVENT_SYNC))
    ok(rt.aclrtStreamWaitEvent(s.two, event))
    fill(s.x, s.two)
    fill(s.y, s.two)
    fill(s.x, s.one)
    ok(rt.aclrtRecordEvent(event, s.one))
    fill(s.y, s.one, 8)
    checked.synchronize()
    assert [finding.size for finding in findings.take()] == [8]


def test_readers_and_interleaved_writers_do_not_race(checked):
    s = Scene()
    ok(rt.aclblasScopy(s.blas_one, N // 2, s.x, 1, s.y, 2))
    ok(rt.aclblasScopy(s.blas_two, N // 2, s.x, 1, s.y + 4, 2))
    checked.synchronize()
    assert findings.kinds() == []


def test_a_free_behind_a_closed_gate_is_too_early(checked):
    s = Scene()
    ok(rt.aclrtWaitAndResetNotify(ok(rt.aclrtCreateNotify(0)), s.one, 0))
    fill(s.x, s.one)
    ok(rt.aclrtFree(s.x))
    assert findings.kinds() == ["use-after-free"]


def test_waiting_for_a_later_stream_permits_a_free(checked):
    s = Scene()
    fill(s.x, s.one)
    order(s.one, s.two)
    ok(rt.aclrtSynchronizeStream(s.two))
    ok(rt.aclrtFree(s.x))
    assert findings.kinds() == []


def test_streams_of_several_devices_are_told_apart(checked):
    s = Scene()
    ok(rt.aclrtMemsetAsync(s.x, BYTES, 0, BYTES, s.one))
    ok(rt.aclrtSetDevice(1))
    ok(rt.aclrtMemsetAsync(s.x, BYTES, 0, BYTES, ok(rt.aclrtCreateStream())))
    (finding,) = findings.take()
    assert "stream 1 of device 1 may write bytes before stream 1 of device 0" in finding.report


def test_a_callback_that_does_not_block_orders_nothing(checked):
    s = Scene()
    ok(rt.aclrtSubscribeReport(threading.get_ident(), s.two))
    ok(rt.aclrtMemsetAsync(s.y, BYTES, 0, BYTES, s.two))  # keeps the callback waiting
    ok(rt.aclrtLaunchCallback(lambda _: None, None, rt.ACL_CALLBACK_NO_BLOCK, s.two))
    ok(rt.aclrtMemsetAsync(s.x, BYTES, 0, BYTES, s.one))
    ok(rt.aclrtMemsetAsync(s.x, BYTES, 0, BYTES, s.two))
    ok(rt.aclrtSynchronizeStream(s.one))
    checked.synchronize()
    assert findings.kinds() == ["stream-race"]
