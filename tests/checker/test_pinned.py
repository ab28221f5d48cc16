"""Pinned buffers that a queued copy uses: what the host may do with them, and when."""

import os
import threading

import ascendrt as rt
import numpy as np
import pytest
from support import findings
from support.device import ok
from support.scene import BYTES, DOWN, UP, N, Scene, floats, order, pinned, zeros

pytestmark = pytest.mark.mistake


def upload(s, stream):
    ok(rt.aclrtMemcpyAsync(s.x, BYTES, s.pinned, BYTES, UP, stream))


def download(s, stream):
    ok(rt.aclrtMemcpyAsync(s.pinned, BYTES, s.x, BYTES, DOWN, stream))


def change(pointer):
    floats(pointer)[0] += 1


def test_a_changed_source_is_reported_with_its_bytes(checked):
    s = Scene()
    ok(rt.aclrtMemcpyAsync(s.x, BYTES, s.pinned, BYTES, UP, s.one))
    floats(s.pinned)[10:12] = 1
    checked.synchronize()
    (finding,) = findings.take()
    assert (finding.kind, finding.offset, finding.size) == ("pending-host-buffer", 40, 8)


def test_refilling_a_source_for_each_copy_is_reported(checked):
    s = Scene()
    for value in range(2):
        floats(s.pinned)[:] = value
        ok(rt.aclrtMemcpyAsync(s.x, BYTES, s.pinned, BYTES, UP, s.one))
    checked.synchronize()
    assert findings.kinds() == ["pending-host-buffer"]


def test_a_registered_source_is_watched(checked):
    s, array = Scene(), np.zeros(N, np.float32)
    ok(rt.aclrtHostRegisterV2(array, BYTES, rt.ACL_HOST_REG_PINNED))
    ok(rt.aclrtMemcpyAsync(s.x, BYTES, array, BYTES, UP, s.one))
    array[0] = 1
    checked.synchronize()
    assert findings.kinds() == ["pending-host-buffer"]


@pytest.mark.parametrize("half", [64, 1 << 16])
def test_the_host_may_use_the_other_half_of_a_pinned_buffer(checked, half):
    s, host, device = Scene(), pinned(2 * half), zeros(half)
    for to, source, kind in ((device, host, UP), (host, device, DOWN)):
        ok(rt.aclrtMemcpyAsync(to, half, source, half, kind, s.one))
        floats(host + half, half // 4)[:] += 1
        checked.synchronize()
    assert findings.kinds() == []


def test_work_in_stream_order_may_change_a_pinned_buffer(checked):
    s = Scene()
    for _ in range(3):
        ok(rt.aclrtMemcpyAsync(s.pinned, BYTES, s.x, BYTES, DOWN, s.one))
        ok(rt.aclrtLaunchHostFunc(s.one, lambda _: change(s.pinned), None))
        ok(rt.aclrtMemcpyAsync(s.x, BYTES, s.pinned, BYTES, UP, s.one))
    order(s.one, s.two)
    ok(rt.aclrtSynchronizeStream(s.two))
    assert floats(s.pinned)[0] == 3
    assert findings.kinds() == []


def test_a_change_is_seen_although_a_download_then_overwrites_it(checked):
    s = Scene()
    upload(s, s.one)
    change(s.pinned)
    download(s, s.one)
    checked.synchronize()
    assert findings.kinds() == ["pending-host-buffer"]


def test_a_change_is_seen_although_the_host_never_waits(checked):
    s = Scene()
    upload(s, s.one)
    change(s.pinned)
    ok(rt.ascendrtCheckLeaks())
    assert findings.kinds()[0] == "pending-host-buffer"


# Each gate holds a stream, and returns what the host calls to release it.
def notify_gate(stream):
    notify, other = ok(rt.aclrtCreateNotify(0)), ok(rt.aclrtCreateStream())
    ok(rt.aclrtWaitAndResetNotify(notify, stream, 0))
    return lambda: ok(rt.aclrtRecordNotify(notify, other))


def value_gate(stream):
    word = zeros(8)
    ok(rt.aclrtValueWait(word, 1, rt.ACL_STREAM_WAIT_VALUE_EQ, stream))
    return lambda: ok(rt.aclrtMemset(word, 1, 1, 1))


def callback_gate(stream):
    released = threading.Event()
    ok(rt.aclrtLaunchHostFunc(stream, lambda _: released.wait(30), None))
    return released.set


def gate_on_another_stream(stream):
    other = ok(rt.aclrtCreateStream())
    release = callback_gate(other)
    order(other, stream)
    return release


@pytest.mark.parametrize("copy", [upload, download])
@pytest.mark.parametrize("gate", [notify_gate, value_gate, callback_gate, gate_on_another_stream])
def test_the_host_may_use_a_buffer_until_it_releases_the_copy(checked, gate, copy):
    s = Scene()
    release = gate(s.one)
    copy(s, s.one)
    change(s.pinned)
    release()
    checked.synchronize()
    assert findings.kinds() == []


@pytest.mark.parametrize("gate", [notify_gate, value_gate])
def test_a_destination_is_watched_again_once_its_copy_is_released(checked, gate):
    s = Scene()
    release = gate(s.one)
    download(s, s.one)
    change(s.pinned)
    release()
    change(s.pinned)
    checked.synchronize()
    assert findings.kinds() == ["pending-host-buffer"]


@pytest.mark.parametrize("copy", [upload, download])
def test_a_release_from_before_the_use_is_no_excuse(checked, copy):
    s, notify = Scene(), ok(rt.aclrtCreateNotify(0))
    ok(rt.aclblasSscal(s.blas_two, 1 << 22, 2.0, zeros(4 << 22), 1))  # so that the wait lasts
    ok(rt.aclrtRecordNotify(notify, s.two))
    ok(rt.aclrtWaitAndResetNotify(notify, s.one, 0))
    copy(s, s.one)
    change(s.pinned)
    checked.synchronize()
    assert findings.kinds() == ["pending-host-buffer"]


@pytest.mark.parametrize("same_stream", [True, False])
def test_a_callback_may_write_each_download_to_a_file(checked, tmp_path, same_stream):
    s = Scene()
    saver, view = s.one if same_stream else s.two, floats(s.pinned)
    with open(tmp_path / "results", "wb") as file:
        release = notify_gate(s.one)
        for value in range(4):
            ok(rt.aclrtMemsetAsync(s.x, BYTES, value, BYTES, s.one))
            download(s, s.one)
            order(s.one, saver)
            ok(rt.aclrtLaunchHostFunc(saver, lambda _: os.write(file.fileno(), view), None))
            order(saver, s.one)
        release()
        checked.synchronize()
    assert (tmp_path / "results").read_bytes() == np.arange(4, dtype="u1").repeat(BYTES).tobytes()
    assert findings.kinds() == []


def test_a_wait_that_is_known_to_be_over_orders_the_copy_before_it(checked):
    s, event = Scene(), ok(rt.aclrtCreateEvent())
    download(s, s.one)
    ok(rt.aclrtRecordEvent(event, s.one))
    ok(rt.aclrtStreamWaitEvent(s.two, event))
    while ok(rt.aclrtQueryEventWaitStatus(event)) != rt.ACL_EVENT_WAIT_STATUS_COMPLETE:
        pass
    change(s.pinned)
    assert findings.kinds() == []


def test_a_use_inside_numpy_is_reported_at_the_programs_line(checked):
    s = Scene()
    download(s, s.one)
    np.allclose(floats(s.pinned), 0)
    assert [finding.site.file for finding in findings.take()] == [__file__]
