"""Random sequences of calls against a model of their statuses and of memory.

Every stream is held by a notify except while it is synchronized, so the model knows exactly when
queued work runs.
"""

from dataclasses import dataclass, field

import ascendrt as rt
import numpy as np
import pytest
from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule
from runtime.tools import D2D, D2H, H2D, KERNEL_FAILED, launch
from support.device import ok

pytestmark = pytest.mark.mistake

BAD, BAD_DEVICE, NO_CONTEXT, FOREIGN, STALE = 107000, 107001, 107002, 107003, 107017

picks, device_ids = st.integers(0, 5), st.sampled_from([0, 1, 0, 1, 2])
offsets, counts = st.integers(0, 16), st.sampled_from([1, 7, 48, 48, 64, 200])


@dataclass(eq=False)
class Context:
    handle: int
    device: int
    sets: int | None  # None for an explicit context
    alive: bool = True


@dataclass(eq=False)
class Stream:
    handle: int
    context: Context
    alive: bool = True
    gate: int = 0
    queue: list = field(default_factory=list)  # of functions that return a status or None


@dataclass(eq=False)
class Block:
    pointer: int
    device: int
    values: np.ndarray  # 64 bytes and 32 of padding
    free_status: int = 0

    def cannot_hold(self, offset, count):
        return self.free_status != 0 or offset + count > self.values.size


def first(*checks):
    return next((status for condition, status in checks if condition), 0)


def pick(items, number):
    return items[-1 - number % len(items)]


class Runtime(RuleBasedStateMachine):
    @initialize()
    def start(self):
        ok(rt.ascendrtReset())
        self.contexts, self.streams, self.blocks, self.context = [], [], [], None
        self.set_device(0)
        self.start_work()

    def start_work(self):
        for seed in (1, 100):
            self.create_stream()
            self.allocate(seed)

    def teardown(self):
        ok(rt.ascendrtReset())

    @property
    def lost(self):
        return not self.context.alive, NO_CONTEXT

    def queueing(self, stream):
        return self.lost, (stream.context is not self.context, FOREIGN)

    def default_context(self, device):
        return next((c for c in self.contexts if c.device == device and c.sets is not None), None)

    def end_context(self, context):
        context.alive = False
        for stream in self.streams:
            stream.alive &= stream.context is not context
        if not any(c.alive and c.device == context.device for c in self.contexts):
            for block in self.blocks:
                if block.device == context.device and not block.free_status:
                    block.free_status = 507899

    def hold(self, stream):
        if stream.alive and not stream.gate and not first(*self.queueing(stream)):
            stream.gate = ok(rt.aclrtCreateNotify(0))
            ok(rt.aclrtWaitAndResetNotify(stream.gate, stream.handle, 0))
        return stream

    @rule(device=device_ids)
    def set_device(self, device):
        assert rt.aclrtSetDevice(device) == first((device > 1, BAD_DEVICE))
        if device > 1:
            return
        handle = ok(rt.aclrtGetCurrentContext())
        if not self.default_context(device):
            self.contexts.append(Context(handle, device, 0))
        self.context = self.default_context(device)
        self.context.alive, self.context.sets = True, self.context.sets + 1

    @rule(device=device_ids, force=st.booleans())
    def reset_device(self, device, force):
        context = self.default_context(device)
        status = first((device > 1, BAD_DEVICE), (not context or not context.sets, 507007))
        assert (rt.aclrtResetDeviceForce if force else rt.aclrtResetDevice)(device) == status
        if not status:
            context.sets = 0 if force else context.sets - 1
            if not context.sets:
                self.end_context(context)

    @rule(device=st.integers(0, 1))
    def create_context(self, device):
        self.context = Context(ok(rt.aclrtCreateContext(device)), device, None)
        self.contexts.append(self.context)

    @rule(number=picks)
    def destroy_context(self, number):
        context = pick(self.contexts, number)
        status = first((not context.alive or context.sets is not None, NO_CONTEXT))
        assert rt.aclrtDestroyContext(context.handle) == status
        if not status:
            self.end_context(context)

    @rule(number=picks)
    def switch_to_the_context_of_a_stream(self, number):
        context = pick(self.streams, number).context
        assert rt.aclrtSetCurrentContext(context.handle) == first((not context.alive, BAD))
        if context.alive:
            self.context = context

    @rule()
    def create_stream(self):
        handle, status = rt.aclrtCreateStream()
        assert status == first(self.lost)
        if not status:
            self.streams.append(Stream(handle, self.context))

    @rule(number=picks, destroy=st.booleans())
    def drop_work(self, number, destroy):
        stream = pick(self.streams, number)
        status = first((not stream.alive, STALE), *self.queueing(stream))
        call = rt.aclrtDestroyStreamForce if destroy else rt.aclrtStreamAbort
        assert call(stream.handle) == status
        if not status:
            stream.alive, stream.gate, stream.queue = not destroy, 0, []

    @rule(seed=st.integers(0, 255))
    def allocate(self, seed):
        pointer, status = rt.aclrtMalloc(64, 0)
        assert status == first(self.lost)
        if not status:
            values = np.arange(96, dtype=np.uint8) + np.uint8(seed)
            ok(rt.aclrtMemcpy(pointer, 96, values, 96, H2D))
            self.blocks.append(Block(pointer, self.context.device, values))

    @rule(number=picks)
    def free(self, number):
        block = pick(self.blocks, number)
        assert rt.aclrtFree(block.pointer) == block.free_status
        block.free_status = block.free_status or BAD

    @rule(number=picks, offset=offsets, count=counts, value=st.integers(0, 511))
    def fill(self, number, offset, count, value):
        block = pick(self.blocks, number)
        status = first(self.lost, (block.cannot_hold(offset, count), BAD))
        assert rt.aclrtMemset(block.pointer + offset, 1000, value, count) == status
        if not status:
            block.values[offset : offset + count] = value % 256

    @rule(number=picks, to=picks, source=picks, offset=st.integers(1, 16), count=counts)
    def queue_copy(self, number, to, source, offset, count):
        stream = self.hold(pick(self.streams, number))
        dst, src = pick(self.blocks, to), pick(self.blocks, source)
        overrun = dst.cannot_hold(offset, count) or src.cannot_hold(0, count)
        status = first((not stream.alive, STALE), *self.queueing(stream), (overrun, BAD))
        arguments = (dst.pointer + offset, count, src.pointer, count, D2D, stream.handle)
        assert rt.aclrtMemcpyAsync(*arguments) == status
        if not status:
            part = dst.values[offset : offset + count]
            stream.queue.append(lambda: np.copyto(part, src.values[:count].copy()))

    @rule(number=picks, to=picks, count=counts)
    def queue_kernel(self, number, to, count):
        stream, block = self.hold(pick(self.streams, number)), pick(self.blocks, to)
        status = first((not stream.alive, STALE), *self.queueing(stream))
        spans = [rt.ascendrtSpan("words", block.pointer, count + 3, 3)]
        assert launch("increment", stream.handle, block.pointer, 1, spans) == status
        fails = block.cannot_hold(0, count + 3)

        def increment():
            block.values.view(np.uint32)[:1] += not fails
            return KERNEL_FAILED if fails else None

        if not status:
            stream.queue.append(increment)

    @rule(number=picks)
    def synchronize(self, number):
        stream = pick(self.streams, number)
        status = first((not stream.alive, STALE), self.lost)
        if not status:
            assert rt.aclrtStreamQuery(stream.handle) == (bool(stream.gate), 0)
            if stream.gate:
                ok(rt.aclrtRecordNotify(stream.gate, None))
            status = max((task() or 0 for task in stream.queue), default=0)
            stream.gate, stream.queue = 0, []
        assert rt.aclrtSynchronizeStream(stream.handle) == status

    @rule(steps=st.lists(st.tuples(st.booleans(), *[st.integers(0, 1)] * 3, counts), min_size=4))
    def work(self, steps):
        """Most of what the other rules pick is dead, so this makes sure of work that runs."""
        if not self.context.alive:
            self.set_device(0)
        self.start_work()
        for index, (is_copy, stream, to, source, count) in enumerate(steps):
            if is_copy:
                self.queue_copy(stream, to, source, 1 + index % 16, count)
            else:
                self.queue_kernel(stream, to, count)
        self.synchronize(0)

    @invariant()
    def the_runtime_agrees(self):
        handle, status = rt.aclrtGetCurrentContext()
        assert status == first(self.lost)
        if status:
            return
        assert (handle, rt.aclrtGetDevice()) == (self.context.handle, (self.context.device, 0))
        for block in self.blocks:
            values = np.zeros(96, np.uint8)
            status = rt.aclrtMemcpy(values, 96, block.pointer, 96, D2H)
            assert status == first((block.free_status, BAD))
            assert status or np.array_equal(values, block.values)


TestRuntime = Runtime.TestCase
TestRuntime.settings = settings(
    max_examples=50,
    stateful_step_count=40,
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
