"""memcpy_s and memset_s."""

import ctypes
from errno import EINVAL, ERANGE

import pytest
from support import raw

# destMax, count, and the status
SIZES = [(4, 4, 0), (4, 2, 0), (4, 0, 0), (4, 5, ERANGE), (0, 0, ERANGE), (-1, 1, ERANGE)]


@pytest.mark.parametrize(("function", "source"), [("memcpy_s", b"AAAAA"), ("memset_s", 0x141)])
@pytest.mark.parametrize(("most", "count", "status"), SIZES)
def test_sizes(function, source, most, count, status):
    dest = ctypes.create_string_buffer(b"......")
    call = raw.library[function]
    assert call(dest, ctypes.c_size_t(most), source, ctypes.c_size_t(count)) == status
    assert dest.value == (b"A" * (0 if status else count)).ljust(6, b".")


def test_null_pointers():
    buffer, one = ctypes.create_string_buffer(4), ctypes.c_size_t(1)
    assert raw.library.memcpy_s(None, one, buffer, one) == EINVAL
    assert raw.library.memcpy_s(buffer, one, None, one) == EINVAL
    assert raw.library.memset_s(None, one, 0, one) == EINVAL
