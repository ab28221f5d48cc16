"""The arguments that the table of checks names, each made when it is first asked for."""

import ctypes
import functools
import struct
import threading

import ascendrt as rt
import numpy as np
from runtime.tools import Gate, kernel, new_stream, pinned, zeroed
from support.device import ok

NOTHING = ctypes.CFUNCTYPE(None, ctypes.c_void_p)(lambda _: None)
HOST, DEVICE = 0, 1


def destroyed(handle, destroy):
    ok(destroy(handle))
    return handle


def recorded(event):
    ok(rt.aclrtRecordEvent(event, None))
    ok(rt.aclrtSynchronizeStream(None))
    return event


def pending(event):
    stream = new_stream()
    Gate(stream)
    ok(rt.aclrtRecordEvent(event, stream))
    return event


def in_another_context(create):
    current = ok(rt.aclrtGetCurrentContext())
    ok(rt.aclrtCreateContext(0))
    created = create()
    ok(rt.aclrtSetCurrentContext(current))
    return created


def stream_after(step):
    stream = new_stream()
    ok(step(stream))
    ok(rt.aclrtSynchronizeStream(stream))
    return stream


def registered(flag):
    array = np.zeros(4096, np.uint8)
    ok(rt.aclrtHostRegisterV2(array, array.size, flag))
    return array


def words(*values):
    return np.array(values, np.uint64)


def malloc_config(_, attribute, value=0):
    """An aclrtMallocConfig, followed by its one attribute."""
    config = words(0, 1, attribute | value << 32, 0)
    config[0] = config.ctypes.data + 16
    return config


def batch_attribute(dst=(0, DEVICE), src=(0, HOST), rsv=b""):
    return np.frombuffer(struct.pack("4I16s", *dst, *src, rsv) * 2, np.uint8)


def random_task(world, data_type=rt.ACL_FLOAT, function=1):
    one = struct.pack("<BQB6x", 0, 1, 4)
    addresses = struct.pack("3Q", 0, world["device"], world["device2"])
    task = struct.pack("2i", data_type, function) + 2 * one + addresses + 2 * one + bytes(8)
    return np.frombuffer(bytearray(task), np.uint8)


def allocator(*parts):
    description = rt.aclrtAllocatorCreateDesc()
    for part in parts:
        ok(getattr(rt, f"aclrtAllocatorSet{part}ToDesc")(description, 8))
    return description


def stream_with_allocator(world):
    stream = new_stream()
    ok(rt.aclrtAllocatorRegister(stream, world["allocator"]))
    return stream


def flagged(flag):
    return ok(rt.aclrtCreateEventWithFlag(flag))


def plain_event():
    return ok(rt.aclrtCreateEvent())


ALLOCATOR_PARTS = ("Obj", "AllocFunc", "FreeFunc", "GetAddrFromBlockFunc")

RECIPES = {
    "out": lambda w: np.zeros(4096, np.uint8),
    "thread": lambda w: threading.get_ident(),
    "function": lambda w: NOTHING,
    "kernel": lambda w: kernel("increment"),
    # Contexts
    "context": lambda w: in_another_context(lambda: ok(rt.aclrtGetCurrentContext())),
    "default context": lambda w: ok(rt.aclrtGetCurrentContext()),
    "dead context": lambda w: destroyed(RECIPES["context"](w), rt.aclrtDestroyContext),
    # Streams
    "stream": lambda w: new_stream(),
    "dead stream": lambda w: destroyed(new_stream(), rt.aclrtDestroyStream),
    "foreign stream": lambda w: in_another_context(new_stream),
    "persistent stream": lambda w: new_stream(rt.ACL_STREAM_PERSISTENT),
    "device-only stream": lambda w: new_stream(rt.ACL_STREAM_DEVICE_USE_ONLY),
    "stop-mode stream": lambda w: stream_after(lambda s: rt.aclrtSetStreamFailureMode(s, 1)),
    "subscribed stream": lambda w: stream_after(lambda s: rt.aclrtSubscribeReport(w["thread"], s)),
    "host-func stream": lambda w: stream_after(lambda s: rt.aclrtLaunchHostFunc(s, NOTHING, 0)),
    "stream with allocator": stream_with_allocator,
    "stream config": lambda w: rt.aclrtCreateStreamConfigHandle(),
    # Events and notifies
    "event": lambda w: recorded(plain_event()),
    "dead event": lambda w: destroyed(plain_event(), rt.aclrtDestroyEvent),
    "unrecorded event": lambda w: plain_event(),
    "pending event": lambda w: pending(plain_event()),
    "sync event": lambda w: recorded(flagged(rt.ACL_EVENT_SYNC)),
    "timeline event": lambda w: recorded(flagged(rt.ACL_EVENT_TIME_LINE)),
    "device-only event": lambda w: flagged(rt.ACL_EVENT_DEVICE_USE_ONLY),
    "external event": lambda w: flagged(rt.ACL_EVENT_EXTERNAL),
    "ex event": lambda w: recorded(ok(rt.aclrtCreateEventExWithFlag(rt.ACL_EVENT_SYNC))),
    "notify": lambda w: ok(rt.aclrtCreateNotify(0)),
    "dead notify": lambda w: destroyed(ok(rt.aclrtCreateNotify(0)), rt.aclrtDestroyNotify),
    # Memory
    "device": lambda w: zeroed(),
    "device2": lambda w: zeroed(),
    "device + 1": lambda w: w["device"] + 1,
    "freed device": lambda w: destroyed(zeroed(), rt.aclrtFree),
    "pinned": lambda w: pinned([0] * 64)[0],
    "pinned2": lambda w: pinned([0] * 64)[0],
    "pinned + 1": lambda w: w["pinned"] + 1,
    "freed pinned": lambda w: destroyed(pinned([0])[0], rt.aclrtFreeHost),
    "pageable": lambda w: np.zeros(4096, np.uint8),
    "registered": lambda w: registered(rt.ACL_HOST_REG_PINNED),
    "registered + 1": lambda w: w["registered"][1:],
    "mapped": lambda w: registered(rt.ACL_HOST_REG_MAPPED),
    "config: a count, no attributes": lambda w: words(0, 1),
    "config: no attributes": lambda w: words(0, 0),
    "config: module": functools.partial(malloc_config, attribute=1),
    "config: device 0": functools.partial(malloc_config, attribute=2),
    "config: device 1": functools.partial(malloc_config, attribute=2, value=1),
    "config: va flag": functools.partial(malloc_config, attribute=3),
    # Batches of two
    "devices": lambda w: words(w["device"], w["device2"]),
    "hosts": lambda w: words(w["pinned"], w["pageable"].ctypes.data),
    "upload": lambda w: batch_attribute(),
    "upload, rsv set": lambda w: batch_attribute(rsv=bytes(15) + b"\1"),
    "upload to device 1": lambda w: batch_attribute(dst=(1, DEVICE)),
    "download": lambda w: batch_attribute(dst=(0, HOST), src=(0, DEVICE)),
    "device to device": lambda w: batch_attribute(src=(0, DEVICE)),
    # The rest
    "random task": random_task,
    "random task of doubles": functools.partial(random_task, data_type=rt.ACL_DOUBLE),
    "random task, bad function": functools.partial(random_task, function=9),
    "utilization with extension": lambda w: words(0, 0, 8),
    "data buffer": lambda w: rt.aclCreateDataBuffer(None, 0),
    "allocator": lambda w: allocator(*ALLOCATOR_PARTS),
    **{
        f"allocator without {part}": lambda w, part=part: allocator(*set(ALLOCATOR_PARTS) - {part})
        for part in ALLOCATOR_PARTS
    },
}


class World(dict):
    def __missing__(self, name):
        self[name] = RECIPES[name](self)
        return self[name]

    def resolve(self, value):
        """A string names a recipe and a list is an array of size_t; the rest is as it stands."""
        if isinstance(value, list):
            return words(*value)
        return self[value] if isinstance(value, str) else value
