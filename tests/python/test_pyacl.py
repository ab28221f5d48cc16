"""pyACL's signatures, results and exceptions, and what real programs expect beyond them."""

import csv
import ctypes
import functools
import importlib
import inspect
import sys
import threading
from pathlib import Path

import ascendrt as rt
import numpy as np
import pytest
from ascendrt import acl
from support import raw
from support.device import ok
from support.native import run

# Kinds: p address or size, i int32, u uint32, h uint16, l int64, f float, s str, o other object.
with Path(__file__).with_name("pyacl_calls.tsv").open() as table:
    ROWS = list(csv.DictReader(table, delimiter="\t"))
EXPORTED = [row for row in ROWS if hasattr(raw.library, row["function"])]
ZEROS = {"p": 0, "i": 0, "u": 0, "h": 0, "l": 0, "f": 0.0, "s": "x"}
REFUSED = {
    "p": [None, np.int64(0), 0.0, b"", ctypes.c_void_p()],
    "i": [None, 0.0, 2**31, -(2**31) - 1],
    "u": [None, 0.0],
    "h": [None, 0.0],
    "l": [None, 2**63],
    "f": [None, "1"],
    "s": [None, b"x", Path("x"), "a\0"],
}


def find(name):
    return functools.reduce(lambda part, word: getattr(part, word, None), name.split(".")[1:], acl)


def test_a_call_exists_exactly_if_its_c_function_does():
    assert [row for row in ROWS if find(row["name"])] == EXPORTED


def test_every_call_that_programs_are_known_to_make_exists():
    assert [row for row in ROWS if row["seen_in_programs"] == "yes" and row not in EXPORTED] == []


@pytest.mark.mistake
@pytest.mark.parametrize("row", EXPORTED, ids=lambda row: row["name"])
def test_signature(fresh, row):
    function, kinds = find(row["name"]), row["kinds"].strip("-")
    assert len(inspect.signature(function).parameters) == len(kinds)
    assert function.__name__ in dir(acl.rt if row["name"].startswith("acl.rt.") else acl)
    with pytest.raises(TypeError):
        function(keyword=0)
    if "o" in kinds:
        return

    arguments = [ZEROS[kind] for kind in kinds]
    result = function(*arguments) if kinds else function("surplus arguments", "are ignored")
    assert (len(result) if type(result) is tuple else 0) == int(row["tuple_length"])
    assert not isinstance(result[-1] if type(result) is tuple else result, rt.Status)

    wrong = [[*arguments, 0]] if kinds else []
    for i, kind in enumerate(kinds):
        wrong += [[*arguments[:i], value, *arguments[i + 1 :]] for value in REFUSED[kind]]
    for refused in wrong:
        with pytest.raises(TypeError, match=f"^{row['name']} args parse failed"):
            function(*refused)


def test_no_constants_or_classes_are_exported():
    for module in (acl, acl.rt, acl.util):
        # pytest rewrites the modules of an installed plugin, and adds names that start with @.
        public = [getattr(module, name) for name in dir(module) if not name.startswith(("_", "@"))]
        assert [x for x in public if not inspect.isfunction(x)] in ([], [acl.rt, acl.util])


def test_numbers_wrap_where_pyacl_lets_them(fresh):
    assert acl.float16_to_float(0x13C00) == 1.0
    assert acl.float_to_float16(np.float64(1)) == 0x3C00
    assert acl.get_device_capability(2**32, np.int32(0)) == acl.get_device_capability(False, 0)
    buffer = acl.create_data_buffer(-1, 2**64 + 5)
    assert (acl.get_data_buffer_addr(buffer), acl.get_data_buffer_size_v2(buffer)) == (2**64 - 1, 5)
    assert acl.destroy_data_buffer(buffer) == 0


def test_init_takes_an_optional_path(fresh):
    assert (acl.init(), acl.init(""), acl.finalize()) == (0, 100002, 0)


def test_outputs_of_a_failed_call(fresh):
    assert acl.rt.get_context(0) == (0, 107002)
    assert acl.rt.query_device_status(99)[0] == 0xFFFF
    assert acl.rt.stream_query(0) == (0xFFFF, 107002)
    assert acl.rt.get_primary_ctx_state(99) == (0, 0, 107001)
    assert acl.get_version_str("no such package")[0] == ""
    zeros = {"location": {"id": 0, "type": 0}, "page_size": 0, "rsv": [0, 0, 0, 0]}
    assert acl.rt.pointer_get_attributes(0) == (zeros, 100000)


def test_calls_that_programs_make_without_init(fresh):
    assert acl.get_soc_name() == "Ascend910B1"
    assert acl.rt.get_device_count() == (2, 0)
    assert acl.rt.query_device_status(0) == (0, 0)
    units = ("cube", "vector", "aicpu", "memory")
    keys = [*(f"{unit}_utilization" for unit in units), "utilization_extend"]
    assert list(ok(acl.rt.get_device_utilization_rate(0))) == keys
    for reset in (acl.rt.reset_device, acl.rt.reset_device_force):
        assert acl.rt.set_device(0) == 0
        assert acl.rt.get_primary_ctx_state(0) == (1, 0, 0)
        assert acl.rt.synchronize_device_with_timeout(1000) == 0
        assert reset(0) == 0


def test_contexts_without_set_device_and_loose_teardown(fresh):
    assert acl.init() == 0
    for _ in range(2):
        context = ok(acl.rt.create_context(0))
        assert acl.rt.get_context() == (context, 0)
        before = ok(acl.rt.get_stream_available_num())
        ok(acl.rt.create_stream())
        assert acl.rt.get_stream_available_num() == (before - 1, 0)
        assert acl.rt.destroy_context(context) == 0
        assert (acl.rt.set_device(0), acl.rt.reset_device(0)) == (0, 0)
    assert (acl.rt.set_device(0), acl.rt.set_device(0), acl.finalize()) == (0, 0, 0)


def test_the_last_error_stays_when_peeked_at(device):
    assert acl.get_recent_err_msg() is None
    assert acl.rt.set_device(-1) == 107001
    assert [acl.rt.peek_at_last_error(0), acl.rt.peek_at_last_error(0)] == [107001] * 2


def test_copies_as_programs_make_them(device):
    source, target = bytes(range(16)), bytes(16)
    pointer, pinned = ok(acl.rt.malloc(16, 0)), ok(acl.rt.malloc_host(16))
    assert acl.rt.memcpy(pointer, pointer + 32, acl.util.bytes_to_ptr(source), 16, 1) == 0
    assert acl.rt.memcpy(acl.util.bytes_to_ptr(target), 16, pointer, 16, 2) == 0
    assert target == source
    assert acl.rt.memcpy(pinned, 16, acl.util.bytes_to_ptr(source), 16, 2) == 0  # the wrong kind
    assert acl.rt.memset(pinned, 16, 1, 16) == 0
    assert acl.rt.memset_async(pinned, 16, 2, 8, 0) == 0
    assert acl.rt.synchronize_stream(0) == 0
    assert acl.util.ptr_to_bytes(pinned, 16) == b"\2" * 8 + b"\1" * 8
    assert [acl.rt.get_mem_info(attr)[2] for attr in (0, 1)] == [0, 0]


def test_plain_events_measure_time(device):
    start, end = ok(acl.rt.create_event()), ok(acl.rt.create_event())
    assert (acl.rt.record_event(start, 0), acl.rt.record_event(end, 0)) == (0, 0)
    assert acl.rt.synchronize_event(end) == 0
    assert (acl.rt.query_event_status(end), acl.rt.query_event(end)) == ((1, 0), (0, 0))
    milliseconds = ok(acl.rt.event_elapsed_time(start, end))
    assert type(milliseconds) is float
    assert milliseconds >= 0


def test_dicts_that_come_out(device):
    found = ok(acl.rt.pointer_get_attributes(device.malloc(8)))
    assert found.pop("page_size") > 0
    assert found == {"location": {"id": 0, "type": 1}, "rsv": [0, 0, 0, 0]}
    stream = ok(acl.rt.create_stream())
    assert acl.rt.set_stream_attribute(stream, 3, {"userCustomTag": 9, "unknown": None}) == 0
    assert acl.rt.get_stream_attribute(stream, 3) == ({"userCustomTag": 9}, 0)
    assert acl.rt.set_stream_attribute(stream, 3, {"userCustomTag": "no int"}) == 0
    assert acl.rt.get_stream_attribute(stream, 3) == ({"userCustomTag": 0}, 0)
    assert acl.rt.get_stream_attribute(stream, 99)[0] == {"reserved": [0, 0, 0, 0]}


def config(value, count=1):
    return {"numAttrs": count, "attrs": [{"attr": 2, "value": value}]}


@pytest.mark.parametrize(
    ("cfg", "outcome"),
    [
        ({}, 0),
        (config({"deviceId": 0}), 0),
        (config({"deviceId": 1}), 107000),
        (config({"deviceId": 1, "moduleId": 0}), 0),
        (config({"rsv": [1]}), 107000),
        (config({"rsv": [0] * 9}), ValueError),
        (config({"rsv": (0,)}), TypeError),
        (config({"deviceId": -1}), ValueError),
        (config({}), KeyError),
        (config({"deviceId": 0}, count=2), KeyError),
        ({"numAttrs": 0}, TypeError),
        (None, TypeError),
    ],
)
def test_malloc_configurations(device, cfg, outcome):
    if isinstance(outcome, int):
        assert acl.rt.malloc_with_cfg(8, 0, cfg)[1] == outcome
    else:
        with pytest.raises(outcome, match="cfg"):
            acl.rt.malloc_with_cfg(8, 0, cfg)


def test_physical_memory_counts_against_the_device(device):
    device.restart(MEMORY="8M")
    prop = {"memAttr": 4, "location": {"id": 0, "type": 1}}
    handle = ok(acl.rt.malloc_physical(6 << 20, prop, 0))
    assert acl.rt.get_mem_info(1) == (2 << 20, 8 << 20, 0)
    assert acl.rt.malloc_physical(4 << 20, prop, 0) == (0, 207001)
    assert (acl.rt.free_physical(handle), acl.rt.free_physical(handle)) == (0, 107000)
    assert acl.rt.get_mem_info(1) == (8 << 20, 8 << 20, 0)
    assert acl.rt.malloc_physical(0, prop, 0) == acl.rt.malloc_physical(8, prop, 1) == (0, 100000)
    assert acl.rt.malloc_physical(8, {"location": {"id": 1, "type": 1}}, 0) == (0, 107000)
    assert acl.rt.malloc_physical(8, {}, 0) == (0, 207000)


@pytest.mark.parametrize(
    ("dims", "count"), [([2, 3, 5], 30), ([], 1), ([4, 0], 0), ([4, -1], 0), ([2**40, 2**40], 0)]
)
def test_tensor_descriptors(fresh, dims, count):
    desc = acl.create_tensor_desc(rt.ACL_FLOAT16, dims, rt.ACL_FORMAT_ND)
    assert (acl.get_tensor_desc_type(desc), acl.get_tensor_desc_format(desc)) == (1, 2)
    assert acl.get_tensor_desc_num_dims(desc) == len(dims)
    assert [acl.get_tensor_desc_dim(desc, i) for i in range(len(dims) + 1)] == [*dims, -1]
    assert acl.get_tensor_desc_dim_v2(desc, len(dims)) == (0, 100000)
    assert acl.get_tensor_desc_element_count(desc) == count
    assert acl.get_tensor_desc_size(desc) == 2 * count
    assert [acl.set_tensor_const(desc, acl.util.bytes_to_ptr(b"ab"), n) for n in (2, 0)] == [
        0,
        100000,
    ]
    assert acl.destroy_tensor_desc(desc) is None
    assert acl.get_tensor_desc_type(desc) == -1
    with pytest.raises(TypeError, match="dims must be a list"):
        acl.create_tensor_desc(1, tuple(dims), 2)


KERNEL = """
#include "kernel_operator.h"
extern "C" __global__ __aicore__ void fill(__gm__ int32_t *x, __gm__ int32_t *value)
{
    x[AscendC::GetBlockIdx()] = *value;
}
"""


def test_a_kernel_from_a_fat_binary(device, tmp_path):
    (tmp_path / "fill.cpp").write_text(KERNEL)
    run(
        sys.executable, "-m", "ascendrt", "cc", "--fatbin", "fill.cpp", "-o", "fill.o", cwd=tmp_path
    )
    path, x = str(tmp_path / "fill.o"), device.malloc(12)
    with pytest.raises(ValueError, match="opts must be a list"):
        acl.rt.binary_load_from_file(path, ())
    binary = ok(acl.rt.binary_load_from_file(path, [{"type": 1, "value": 1}]))
    function = ok(acl.rt.binary_get_function(binary, "fill"))
    args, address = ok(acl.rt.kernel_args_init(function)), ctypes.c_void_p(x)
    ok(acl.rt.kernel_args_append(args, ctypes.addressof(address), 8))
    holder = ok(acl.rt.kernel_args_append_place_holder(args))
    value = ok(acl.rt.kernel_args_get_place_holder_buffer(args, holder, 4))
    ctypes.c_int32.from_address(value).value = 7
    ok(acl.rt.kernel_args_finalize(args))
    ok(acl.rt.launch_kernel_with_config(function, 3, 0, [{"id": 1, "value": 0}], args, 0))
    ok(acl.rt.synchronize_stream(0))
    assert device.download(x, 3, np.int32).tolist() == [7, 7, 7]
    assert acl.rt.binary_unload(binary) == 0


def test_app_log_takes_no_format(fresh, monkeypatch, capfd):
    monkeypatch.setenv("ASCEND_SLOG_PRINT_TO_STDOUT", "1")
    fresh()
    assert acl.app_log(3, "100%s %n") is None
    line = capfd.readouterr().out
    assert "100%s %n" in line
    assert "test_pyacl.py" in line


@pytest.mark.parametrize("data", [None, [1, 2], (), 5])
def test_a_callback_gets_the_very_object(device, data):
    seen = []
    assert acl.rt.launch_callback(seen.append, data, 1, 0) == 107015
    assert acl.rt.subscribe_report(threading.get_ident(), 0) == 0
    assert acl.rt.launch_callback(seen.append, data, 1, 0) == 0
    assert acl.rt.process_report(30_000) == 0
    assert len(seen) == 1
    assert seen[0] is data
    with pytest.raises(TypeError, match="fn must be callable"):
        acl.rt.launch_callback(0, data, 1, 0)


def test_a_callback_that_raises_still_completes(device):
    assert acl.rt.subscribe_report(threading.get_ident(), 0) == 0
    assert acl.rt.launch_callback(lambda _: 1 / 0, None, 1, 0) == 0
    with pytest.raises(SystemError) as raised:
        acl.rt.process_report(30_000)
    assert isinstance(raised.value.__cause__, ZeroDivisionError)
    assert acl.rt.synchronize_stream_with_timeout(0, 30_000) == 0


def fail_a_task():
    span = rt.ascendrtSpan("x", 64, 8, rt.ASCENDRT_ACCESS_READ)
    ok(rt.ascendrtLaunchKernel("k", lambda *_: None, 1, None, None, 0, [span], 1))
    assert acl.rt.synchronize_stream(0) == 507035


@pytest.mark.mistake
def test_exception_callback(device, monkeypatch):
    codes, reported = [], []

    def note(info):
        codes.append(acl.rt.get_error_code_from_exception_info(info))

    assert acl.rt.set_exception_info_callback(note) == 0
    fail_a_task()
    assert acl.rt.set_exception_info_callback() == 0
    fail_a_task()
    assert codes == [507035]

    monkeypatch.setattr(threading, "excepthook", reported.append)
    assert acl.rt.set_exception_info_callback(lambda _: 1 / 0) == 0
    fail_a_task()
    fail_a_task()
    assert len(reported) == 1


@pytest.mark.parametrize("part", ["mdl", "media", "op", "blas", "prof", "himpi", "fv"])
def test_an_absent_submodule_says_so(part):
    with pytest.raises(AttributeError, match=f"ascendrt leaves out acl.{part}: "):
        getattr(acl, part)
    with pytest.raises(ImportError, match=f"ascendrt leaves out acl.{part}: "):
        importlib.import_module(f"ascendrt.acl.{part}")


def test_an_absent_function_says_so():
    with pytest.raises(AttributeError, match=r"'map_mem'.*ascendrt leaves it out"):
        _ = acl.rt.map_mem
    with pytest.raises(ImportError, match=r"'map_mem'.*ascendrt leaves it out"):
        from ascendrt.acl.rt import map_mem  # noqa: F401
