"""aclInit, its configuration file, and ascendrtReset with its settings."""

import json
import os

import ascendrt as rt
import pytest
from runtime.tools import Gate, in_thread, message, new_stream, zeroed
from support.device import ok

REPEATED, FINALIZED = 100002, 100037


@pytest.fixture
def config(fresh, tmp_path):
    def write(content, name="réglages d'acl.json"):
        text = json.dumps(content) if isinstance(content, dict) else content
        (tmp_path / name).write_bytes(text.encode() if isinstance(text, str) else text)
        return tmp_path / name

    return write


def test_every_init_counts_and_only_the_first_reads_its_path(fresh):
    assert [rt.aclInit(path) for path in (None, None, "/absent")] == [0, REPEATED, REPEATED]
    counts = [rt.aclFinalizeReference() for _ in range(4)]
    assert counts == [(2, 0), (1, 0), (0, 0), (0, FINALIZED)]
    assert rt.aclFinalize() == FINALIZED


def test_finalize_ends_every_init_and_needs_none(fresh):
    assert [rt.aclFinalize(), rt.aclFinalize()] == [0, FINALIZED]
    for _ in range(3):
        assert [rt.aclInit(None), rt.aclInit(None)] == [0, REPEATED]
        assert [rt.aclFinalize(), rt.aclFinalize()] == [0, FINALIZED]


def test_one_of_many_threads_initializes(fresh):
    futures = [in_thread(rt.aclInit, None) for _ in range(8)]
    assert sorted(future.result() for future in futures) == [0] + [REPEATED] * 7
    assert rt.aclFinalizeReference() == (7, 0)


def test_the_runtime_works_before_init_and_after_finalize(device):
    pointer, stream = zeroed(), new_stream()
    ok(rt.aclInit(None))
    ok(rt.aclFinalize())
    ok(rt.aclrtMemsetAsync(pointer, 64, 7, 64, stream))
    ok(rt.aclrtSynchronizeStream(stream))
    assert device.download(pointer, 64, "u1").tolist() == [7] * 64


def test_a_later_init_needs_the_same_text(config):
    for empty in (None, "", config("")):
        ok(rt.aclInit(empty))
        ok(rt.aclFinalize())
    assert rt.aclInit(config("{}")) == 100000
    assert rt.aclInit(config("{")) == 100000
    assert rt.aclInit("/absent") == 100003

    ok(rt.ascendrtReset())
    for name in ("a", "b"):
        ok(rt.aclInit(config("{}", name)))
        ok(rt.aclFinalize())
    assert rt.aclInit(None) == rt.aclInit(config("{} ")) == 100000


MALFORMED = [" \n", "{", "{} x", '{"a":}', '{"a":1,}', "{'a':1}", '{"a":01}', '{"a":"\\q"}']
MALFORMED += ['{"a":tru}', '{"a":1.}', '{"a":"\n"}', '{"a" 1}', '{"a":[1 2]}', '{"a":"\\u12"}']
CONFIGURATIONS = [
    ("{}", 0),
    ('{"unknown": [1, -2.5e+3, true, false, null, {"\\u00e9\\n": "é"}]}', 0),
    ('\ufeff{\r\n\t"err_msg_mode": "0"\r\n}\r\n', 0),
    ('{"a":' * 10 + "1" + "}" * 10, 0),
    ('{"a":' * 11 + "1" + "}" * 11, 100006),
    ('{"a":' + "[" * 100_000, 100006),
    ("{}".encode("utf-16"), 100006),
    *((text, 100006) for text in MALFORMED),
    ("{}" + " " * (10 * 2**20 - 2), 0),
    ("{}" + " " * (10 * 2**20 - 1), 100003),
    ({"err_msg_mode": "1"}, 0),
    ({"err_msg_mode": 1}, 100000),
    ({"err_msg_mode": "2"}, 100000),
    ('{"err_msg_\\u006dode": "2"}', 100000),
    ({"other": {"err_msg_mode": "2"}}, 0),
    ({"StackSize": {"aicore_stack_size": 32768, "simt_stack_size": 1}}, 0),
    *(
        ({"StackSize": {f"{name}_stack_size": "big"}}, 500001)
        for name in ("aicore", "simt", "simt_divergence")
    ),
    *(({"defaultDevice": {"default_device": id_}}, 0) for id_ in ("0", "10")),
    *(({"defaultDevice": {"default_device": id_}}, 500001) for id_ in (0, "", "01", "-1", "1x")),
    ({"simd_printf_fifo_size_per_core": 1024, "simt_printf_fifo_size": 1}, 0),
    *(({"simd_printf_fifo_size_per_core": size}, 500001) for size in (0, -1, 1.5, "1")),
    ({"simt_printf_fifo_size": 0}, 500001),
    ({"acl_graph": {"event_mode": "1"}}, 0),
    ({"acl_graph": {"event_mode": "2"}}, 100000),
    # The order of checking is not the order in the file.
    ({"StackSize": {"simt_stack_size": "x"}, "err_msg_mode": 1}, 100000),
    ({"acl_graph": {"event_mode": "2"}, "simt_printf_fifo_size": 0}, 500001),
]


@pytest.mark.parametrize(("content", "status"), CONFIGURATIONS, ids=lambda x: ascii(x)[:50])
def test_configuration(config, content, status):
    path = config(content)
    assert rt.aclInit(path) == status
    if status:
        assert path.name in message()
        assert rt.aclInit(None) == 0  # a failure leaves neither a count nor a fingerprint


def test_a_path_that_is_no_regular_file(fresh, tmp_path):
    os.mkfifo(tmp_path / "fifo")
    for path in (tmp_path / "absent", tmp_path, tmp_path / "fifo"):
        assert rt.aclInit(path) == 100003
        assert str(path) in message()


def test_a_default_device_is_set_on_first_use_until_finalization(config):
    ok(rt.aclInit(config({"defaultDevice": {"default_device": "1"}})))
    assert rt.aclrtGetDevice() == (1, 0)
    assert rt.aclrtGetPrimaryCtxState(1, None) == (0, 0)
    states = []
    ok(rt.aclrtRegStreamStateCallback("states", lambda *told: states.append(told[1]), None))
    ok(rt.aclrtDestroyStream(new_stream()))
    assert states == [1, 1, 2]  # the default stream came with it
    for pointer in (zeroed(), in_thread(zeroed).result()):
        assert ok(rt.aclrtPointerGetAttributes(pointer)).location.id == 1
        ok(rt.aclrtFree(pointer))
    ok(rt.aclFinalize())
    assert in_thread(rt.aclrtMalloc, 8, 0).result()[-1] == 107002
    assert [rt.aclrtResetDevice(1) for _ in range(3)] == [0, 0, 507007]


@pytest.mark.parametrize(("mode", "shared"), [("0", False), ("1", True)])
def test_messages_belong_to_a_thread_or_to_the_process(config, mode, shared):
    ok(rt.aclInit(config({"err_msg_mode": mode})))
    ok(rt.aclrtSetDevice(0))
    assert in_thread(rt.aclrtSetDevice, 99).result() == 107001
    assert ("99" in message()) == shared


@pytest.mark.mistake
def test_reset_discards_everything(device):
    stream, pointer, context = new_stream(), zeroed(), ok(rt.aclrtGetCurrentContext())
    Gate(stream)
    ok(rt.aclInit(None))
    ok(rt.aclrtSetSysParamOpt(0, 1))
    assert rt.aclrtSetDevice(99) == 107001
    ok(rt.ascendrtReset())

    assert rt.aclrtPeekAtLastError(0) == 0
    assert rt.aclrtGetDevice()[-1] == 107002
    assert rt.aclrtGetSysParamOpt(0) == (0, 0)
    assert rt.aclInit(None) == 0
    ok(rt.aclrtSetDevice(0))
    assert "99" not in message().partition("aclrt")[2]
    new_stream()
    assert rt.aclrtSynchronizeStream(stream) == 107017
    assert rt.aclrtSetCurrentContext(context) == 107000
    assert rt.aclrtFree(pointer) != 0


BAD_SETTINGS = {
    "SOC": ["Ascend1"],
    "DEVICES": ["0", "-1", "two", "2x", "1" * 30],
    "MEMORY": ["0", "-1", "lots", "1X", "1" * 30, "99999999999T"],
    "THREADS": ["0", "-1", "1.5"],
    "ISA": ["mmx"],
    "CHECK": ["2", "1,no-such-kind=off"],
    "FAIL": ["aclrtMalloc", "aclrtMalloc:0", "aclrtMalloc:x"],
}


@pytest.mark.parametrize("name", BAD_SETTINGS)
def test_a_bad_setting_fails_every_call_and_names_itself(fresh, name):
    for value in BAD_SETTINGS[name]:
        assert fresh(**{name: value}) == 100000, value
        assert rt.aclrtSetDevice(0) == 100000
        text = message()
        assert f"ASCENDRT_{name}" in text
        assert value.split(",")[-1].split("=")[0] in text
