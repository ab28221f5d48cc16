import json
import os
import sys
import threading

import ascendrt as rt
from support.device import ok
from support.native import run
from support.scene import BYTES, Scene, order


def events_in(path, phase):
    events = json.loads(path.read_text("utf-8"))["traceEvents"]
    return [event for event in events if event["ph"] == phase]


def test_tracks_arrows_and_memory(device, tmp_path):
    path = tmp_path / "a trace é.json"
    device.restart(TRACE=path)
    s = Scene()
    ok(rt.aclrtMemsetAsync(s.x, BYTES, 0, BYTES, s.one))
    order(s.one, s.two)
    device.synchronize()
    ok(rt.aclrtFree(s.x))
    other = threading.Thread(target=rt.aclrtGetDeviceCount)
    other.start()
    other.join()
    one, two = (f"device 0 stream {ok(rt.aclrtStreamGetId(each))}" for each in (s.one, s.two))
    ok(rt.ascendrtReset())

    names = {event.get("tid"): event["args"]["name"] for event in events_in(path, "M")}
    slices = {(names[event["tid"]], event["name"]): event for event in events_in(path, "X")}
    assert (f"host thread {other.native_id}", "aclrtGetDeviceCount") in slices
    fill, record = slices[one, "aclrtMemsetAsync"], slices[one, "aclrtRecordEvent"]
    assert fill["args"]["file"] == __file__
    assert fill["ts"] + fill["dur"] <= record["ts"]

    (start,), (finish,) = events_in(path, "s"), events_in(path, "f")
    assert start["id"] == finish["id"]
    for end, within in ((start, record), (finish, slices[two, "aclrtStreamWaitEvent"])):
        assert end["tid"] == within["tid"]
        assert within["ts"] <= end["ts"] <= within["ts"] + within["dur"] + 0.001

    used = [event["args"]["device 0"] for event in events_in(path, "C")]
    assert used[-2] - used[-1] == BYTES + 32


def test_a_reset_goes_on_with_the_same_file(device, tmp_path):
    for _ in range(3):
        device.restart(TRACE=tmp_path / "%p.json")
    ok(rt.ascendrtReset())
    (path,) = tmp_path.iterdir()
    assert path.name == f"{os.getpid()}.json"
    assert [event["name"] for event in events_in(path, "X")].count("aclrtSetDevice") == 3


def test_processes_keep_their_own_files(tmp_path):
    program = """import os, ascendrt as rt
rt.aclrtGetDeviceCount()
if os.fork():
    os.wait()
rt.aclrtSetDevice(0)"""
    run(sys.executable, "-c", program, ASCENDRT_TRACE="trace.json", cwd=tmp_path)
    calls = [[event["name"] for event in events_in(path, "X")] for path in tmp_path.iterdir()]
    assert sorted(calls) == [["aclrtGetDeviceCount", "aclrtSetDevice"], ["aclrtSetDevice"]]


def test_a_path_that_cannot_be_written_is_refused(fresh, tmp_path):
    for path in (tmp_path / "missing" / "trace.json", tmp_path):
        assert fresh(TRACE=path) == rt.ACL_ERROR_INVALID_PARAM
        assert "ASCENDRT_TRACE" in rt.aclGetRecentErrMsg()


def test_a_killed_program_keeps_its_whole_trace(tmp_path):
    program = """import os, ascendrt as rt
rt.aclrtSetDevice(0)
rt.aclrtMemsetAsync(rt.aclrtMalloc(8, 0)[0], 8, 0, 8, None)
rt.aclrtSynchronizeDevice()
os.kill(os.getpid(), 9)"""
    run(sys.executable, "-c", program, status=-9, ASCENDRT_TRACE=tmp_path / "trace.json")
    names = [event["name"] for event in events_in(tmp_path / "trace.json", "X")]
    assert names.count("aclrtMemsetAsync") == 2
    assert names[-1] == "aclrtSynchronizeDevice"


def test_a_trace_that_runs_out_of_room_stays_whole(tmp_path):
    program = """import resource, ascendrt as rt
resource.setrlimit(resource.RLIMIT_FSIZE, (5000, 5000))
for _ in range(100):
    rt.aclrtGetDeviceCount()"""
    run(sys.executable, "-c", program, ASCENDRT_TRACE=tmp_path / "trace.json")
    assert 20 < len(events_in(tmp_path / "trace.json", "X")) < 100


def test_the_launcher_leaves_the_file_to_its_command(tmp_path):
    command = [sys.executable, "-c", "import ascendrt as rt; rt.aclrtSetDevice(0)"]
    run(sys.executable, "-m", "ascendrt", "run", *command, ASCENDRT_TRACE="t.json", cwd=tmp_path)
    (path,) = tmp_path.iterdir()
    assert [event["name"] for event in events_in(path, "X")] == ["aclrtSetDevice"]
