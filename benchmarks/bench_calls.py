"""What a trip through a stream costs, whatever the data."""

import ctypes
import os

import ascendrt as rt
import numpy as np
from harness import Contender, Ratio, best_times, compile_c, download, ok, upload


def tiny_task() -> list[Ratio]:
    cpus = sorted(os.sched_getaffinity(0))
    if len(cpus) < 2:
        return []  # there is no other core to wake
    loops, calls, trips = compile_c("call_loops.c"), 10_001, 200
    one = np.ones(1, np.float32)
    handle, stream, x = ok(rt.aclblasCreate()), ok(rt.aclrtCreateStream()), upload(one)
    ok(rt.aclblasSetStream(handle, stream))
    pointers = [ctypes.c_void_p(each) for each in (handle, stream, x)]
    ours = Contender(
        run=lambda: ok(loops.queue_and_wait(*pointers, calls)),
        restore=lambda: upload(one, x),
        verify=lambda: download(x, 1, one.dtype)[0] == (-1) ** calls,
        calls=calls,
    )
    trip = Contender(lambda: ok(loops.round_trips(cpus[0], cpus[-1], trips)), calls=trips)
    times = best_times({"ours": ours, "trip": trip})
    of = "a condition-variable round trip between two cores"
    return [Ratio(times["ours"] / times["trip"], of, at_most=0.25, seconds=times["ours"])]


BENCHMARKS = {"queue a tiny task and wait": tiny_task}
