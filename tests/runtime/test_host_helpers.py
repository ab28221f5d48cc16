"""The calls that need no device: sizes, binary16, data buffers, allocators and the log."""

import ascendrt as rt
import numpy as np
import pytest
from support import native
from support.device import ok

SIZES = {
    0: "STRING DT_UNDEFINED",
    1: "BOOL INT8 UINT8 INT4 UINT1 HIFLOAT8 FLOAT8_E5M2 FLOAT8_E4M3FN FLOAT8_E8M0",
    2: "FLOAT16 BF16 INT16 UINT16",
    4: "FLOAT INT32 UINT32 COMPLEX32",
    16: "COMPLEX128",
}


def test_data_type_sizes():
    sizes = {getattr(rt, f"ACL_{n}"): size for size, names in SIZES.items() for n in names.split()}
    for code in range(-2, 60):
        assert rt.aclDataTypeSize(code) == sizes.get(code, 8), code


def test_widening_knows_no_infinity():
    codes = np.arange(2**16, dtype=np.uint16)
    top = codes & 0x7C00 == 0x7C00
    wanted = (codes - top * np.uint16(0x400)).view(np.float16).astype(np.float32)
    wanted[top] *= 2
    actual = np.array([rt.aclFloat16ToFloat(code) for code in codes.tolist()], np.float32)
    assert actual.tobytes() == wanted.tobytes()
    assert actual[[0x7C00, 0xFC00, 0x7E00, 0x7FFF]].tolist() == [65536, -65536, 98304, 131008]


def test_narrowing_rounds_to_even_and_saturates():
    exact = np.arange(0x7C00, dtype=np.uint16).view(np.float16).astype(np.float32)
    ties = (exact[1:] + exact[:-1]) / 2
    values = np.concatenate([exact, ties, np.nextafter(ties, 0), -np.nextafter(ties, np.inf)])
    wanted = values.astype(np.float16).view(np.uint16).tolist()
    assert [rt.aclFloatToFloat16(value) for value in values.tolist()] == wanted
    for value in (65520, 1e30, np.inf, np.nan):
        assert [rt.aclFloatToFloat16(np.copysign(value, s)) for s in (1, -1)] == [0x7BFF, 0xFBFF]


def test_a_data_buffer_holds_an_address_and_a_size(fresh):
    def contents(buffer):
        sizes = rt.aclGetDataBufferSize(buffer), rt.aclGetDataBufferSizeV2(buffer)
        return rt.aclGetDataBufferAddr(buffer) or 0, *sizes

    buffer = rt.aclCreateDataBuffer(0x1000, 2**32 + 5)
    assert contents(buffer) == (0x1000, 5, 2**32 + 5)
    ok(rt.aclUpdateDataBuffer(buffer, 0x2000, 7))
    assert contents(buffer) == (0x2000, 7, 7)
    ok(rt.aclDestroyDataBuffer(buffer))
    assert contents(None) == contents(buffer) == (0, 0, 0)
    assert rt.aclDestroyDataBuffer(buffer) == 100000


def test_a_stream_keeps_a_snapshot_of_its_allocator(fresh):
    description, stream = rt.aclrtAllocatorCreateDesc(), 0x1230
    parts = {"Obj": 1, "AllocFunc": 2, "FreeFunc": 3, "GetAddrFromBlockFunc": 5}
    for part, value in parts.items():
        ok(getattr(rt, f"aclrtAllocatorSet{part}ToDesc")(description, value))
    ok(rt.aclrtAllocatorRegister(stream, description))
    ok(rt.aclrtAllocatorSetAllocAdviseFuncToDesc(description, 4))
    assert rt.aclrtAllocatorGetByStream(stream) == (description, 1, 2, 3, 0, 5, 0)
    ok(rt.aclrtAllocatorRegister(stream, description))
    ok(rt.aclrtAllocatorDestroyDesc(description))
    assert rt.aclrtAllocatorGetByStream(stream) == (description, 1, 2, 3, 4, 5, 0)
    ok(rt.aclrtAllocatorUnregister(stream))
    assert rt.aclrtAllocatorGetByStream(stream)[-1] == 100000


LOGGER = r"""
#include "acl/acl.h"

int main(void)
{
    ACL_APP_LOG(ACL_INFO, "info %d", 7);
    aclAppLog(ACL_ERROR, "%s%n", "%s.c", 12, "error %s", "100%s%n");
    aclAppLog(ACL_ERROR, NULL, NULL, 0, NULL);
    aclAppLog((aclLogLevel)99, "f", "g", 0, "%100000d", 1);
}
"""


@pytest.mark.parametrize(("printing", "level"), [(None, 0), (1, 0), (1, 3)])
def test_the_log_prints_on_request_and_formats_once(printing, level):
    settings = {"ASCEND_SLOG_PRINT_TO_STDOUT": printing, "ASCEND_GLOBAL_LOG_LEVEL": level}
    done = native.run(native.build(LOGGER), **settings)
    assert done.stderr == ""
    assert ("info 7" in done.stdout) == (printing == 1 and level == 0)
    assert ("error 100%s%n" in done.stdout) == ("%s.c" in done.stdout) == (printing == 1)
