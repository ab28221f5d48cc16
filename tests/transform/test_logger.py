"""What the aclblasLt logger writes, and where."""

import ascendrt as rt
import pytest
from support.device import ok
from transform.calls import describe
from transform.model import Layout

ERROR = "[aclblasLt][1] aclblasLtMatrixTransform: alpha is NULL\n"
TRACE = "[aclblasLt][2] aclblasLtMatrixTransform: rows=3 cols=5\n"
INVALID = rt.ACLBLAS_STATUS_INVALID_VALUE


@pytest.fixture(autouse=True)
def _no_settings(device, monkeypatch):
    for name in ("LEVEL", "MASK", "FILE"):
        monkeypatch.delenv(f"ACLBLASLT_LOG_{name}", raising=False)


def fail_early_and_late():
    """The first call logs an error. The second logs its shape, but not its failure."""
    handle, layout = ok(rt.aclblasLtCreate()), describe(Layout("F32", "COL", 3, 5))
    descriptor = ok(rt.aclblasLtMatrixTransformDescCreate(rt.ACL_FLOAT))
    for alpha in (None, 1):
        inputs = (alpha, None, layout, None, None, None)
        status = rt.aclblasLtMatrixTransform(handle, descriptor, *inputs, None, layout, None)
        assert status == INVALID


def enable():
    ok(rt.aclblasLtLoggerSetLevel(1))
    ok(rt.aclblasLtLoggerSetMask(-1))


@pytest.mark.parametrize(
    ("level", "mask", "output"),
    [
        (0, 0, ""),
        (5, 0, ""),
        (0, 31, ""),
        (1, 2, TRACE),
        (5, 1, ERROR),
        (1, -1, ERROR + TRACE),
        (3, 28, ""),
    ],
)
def test_the_level_is_a_switch_and_the_mask_selects(capfd, level, mask, output):
    ok(rt.aclblasLtLoggerSetLevel(level))
    ok(rt.aclblasLtLoggerSetMask(mask))
    fail_early_and_late()
    assert capfd.readouterr().out == output


@pytest.mark.parametrize(
    ("settings", "output"),
    [
        ({}, ""),
        ({"LEVEL": "1"}, ERROR),
        ({"LEVEL": " 2nd"}, ERROR + TRACE),
        ({"LEVEL": "6", "MASK": "3"}, ""),
        ({"LEVEL": "-1", "MASK": "3"}, ""),
        ({"LEVEL": "1", "MASK": "2"}, TRACE),
        ({"LEVEL": "1", "MASK": "0x2"}, ERROR),
        ({"LEVEL": "1", "FILE": ""}, ERROR),
        ({"LEVEL": "1", "FILE": "/"}, ERROR),
    ],
    ids=str,
)
def test_the_environment(capfd, monkeypatch, settings, output):
    for name, value in settings.items():
        monkeypatch.setenv(f"ACLBLASLT_LOG_{name}", value)
    fail_early_and_late()
    assert capfd.readouterr().out == output


def test_the_environment_is_read_once_and_its_file_is_appended_to(monkeypatch, tmp_path):
    path = tmp_path / "légal %i.log"
    path.write_text("before\n")
    monkeypatch.setenv("ACLBLASLT_LOG_LEVEL", "1")
    monkeypatch.setenv("ACLBLASLT_LOG_FILE", str(path))
    fail_early_and_late()
    monkeypatch.setenv("ACLBLASLT_LOG_LEVEL", "5")
    fail_early_and_late()
    assert path.read_text() == "before\n" + 2 * ERROR


def test_callback_then_users_file_then_own_file(capfd, tmp_path):
    first, own, users, late = (tmp_path / name for name in ("first", "own", "users", "late"))
    calls = []
    enable()
    ok(rt.aclblasLtLoggerOpenFile(str(first)))
    ok(rt.aclblasLtLoggerOpenFile(str(own)))
    fail_early_and_late()
    with users.open("w") as file:
        ok(rt.aclblasLtLoggerSetFile(file))
        ok(rt.aclblasLtLoggerOpenFile(str(late)))
        ok(rt.aclblasLtLoggerSetCallback(lambda *message: calls.append(message)))
        fail_early_and_late()
        ok(rt.aclblasLtLoggerSetCallback(None))
        fail_early_and_late()
    texts = [path.read_text() for path in (first, own, users, late)]
    assert texts == ["", ERROR + TRACE, ERROR + TRACE, ""]
    name = "aclblasLtMatrixTransform"
    assert calls == [(1, name, "alpha is NULL"), (2, name, "rows=3 cols=5")]
    assert capfd.readouterr().out == ""


def test_bad_arguments_change_nothing(tmp_path):
    enable()
    ok(rt.aclblasLtLoggerOpenFile(str(tmp_path / "log")))
    assert rt.aclblasLtLoggerSetLevel(-1) == rt.aclblasLtLoggerSetLevel(6) == INVALID
    assert rt.aclblasLtLoggerSetFile(None) == rt.aclblasLtLoggerOpenFile(None) == INVALID
    nowhere = str(tmp_path / "no" / "log")
    assert rt.aclblasLtLoggerOpenFile(nowhere) == rt.ACLBLAS_STATUS_INTERNAL_ERROR
    assert "No such file" in rt.aclGetRecentErrMsg()
    fail_early_and_late()
    assert (tmp_path / "log").read_text() == ERROR + TRACE


def test_force_disable_lasts_until_a_reset(device, capfd, tmp_path):
    calls = []
    ok(rt.aclblasLtLoggerForceDisable())
    enable()
    ok(rt.aclblasLtLoggerSetCallback(lambda *message: calls.append(message)))
    ok(rt.aclblasLtLoggerOpenFile(str(tmp_path / "log")))
    assert rt.aclblasLtLoggerSetLevel(6) == INVALID
    fail_early_and_late()
    assert (calls, (tmp_path / "log").read_text(), capfd.readouterr().out) == ([], "", "")
    device.restart()
    enable()
    fail_early_and_late()
    assert capfd.readouterr().out == ERROR + TRACE


def test_a_callback_may_destroy_the_descriptors_of_the_call(device):
    handle, layout = ok(rt.aclblasLtCreate()), describe(Layout("I8", "COL", 2, 1))
    descriptor = ok(rt.aclblasLtMatrixTransformDescCreate(rt.ACL_INT32))
    x, statuses = device.upload(bytearray([1, 2])), []

    def destroy(*_):
        statuses.append(rt.aclblasLtMatrixLayoutDestroy(layout))
        statuses.append(rt.aclblasLtMatrixTransformDescDestroy(descriptor))

    enable()
    ok(rt.aclblasLtLoggerSetCallback(destroy))
    inputs = (3, x, layout, 0, None, None)
    ok(rt.aclblasLtMatrixTransform(handle, descriptor, *inputs, x, layout, None))
    device.synchronize()
    assert statuses == [0, 0]
    assert device.download(x, 2, "i1").tolist() == [3, 6]
