"""acl.util: addresses of Python objects, and threads."""

import ctypes
import errno
import threading

import numpy as np
import pytest
from ascendrt.acl import util

pytestmark = pytest.mark.filterwarnings("ignore:acl.util.* is deprecated")


def test_it_has_seven_functions():
    assert len([name for name in dir(util) if not name.startswith("_")]) == 7
    assert {"bytes_to_ptr", "ptr_to_bytes"} <= set(dir(util))


def test_bytes_cross_without_a_copy():
    data = bytes(range(5))
    assert util.bytes_to_ptr(data) == ctypes.cast(data, ctypes.c_void_p).value
    assert util.ptr_to_bytes(util.bytes_to_ptr(data) + 1, 3) == b"\1\2\3"
    assert len(util.ptr_to_bytes(0, 3)) == 3


@pytest.mark.parametrize("value", [bytearray(1), memoryview(b"x"), np.zeros(1), "x", None])
def test_only_bytes_are_bytes(value):
    with pytest.raises(ValueError, match="data must be bytes"):
        util.bytes_to_ptr(value)


def test_arrays_give_their_address_and_a_warning():
    array = np.arange(6).reshape(2, 3)
    with pytest.warns(Warning, match="deprecated|contiguous") as caught:
        assert util.numpy_to_ptr(array.T) == array.ctypes.data
    assert [(w.category, w.filename) for w in caught] == [(Warning, __file__)] * 2
    assert util.numpy_contiguous_to_ptr(array)[1] is array
    address, copy = util.numpy_contiguous_to_ptr(array.T)
    assert util.ptr_to_bytes(address, copy.nbytes) == array.T.tobytes()
    for function in (util.numpy_to_ptr, util.numpy_contiguous_to_ptr):
        with pytest.raises(ValueError, match="array must be ndarray"):
            function([1])


@pytest.mark.parametrize(
    ("number", "dtype"),
    [(0, "?"), (2, "u1"), (5, "i4"), (7, "i8"), (9, "i8"), (11, "f4"), (23, "f2")],
)
def test_ptr_to_numpy_is_a_writable_view(number, dtype):
    array = np.zeros(6, dtype)
    view = util.ptr_to_numpy(array.ctypes.data, (2, 3), number)
    view[1, 0] = 1
    assert view.dtype == dtype
    assert array.tolist() == [0, 0, 0, 1, 0, 0]


def test_ptr_to_numpy_checks_its_shape():
    with pytest.raises(ValueError, match="shape must be tuple"):
        util.ptr_to_numpy(8, [2], 11)
    with pytest.raises(TypeError, match="shape must be a tuple of int"):
        util.ptr_to_numpy(8, (2.0,), 11)


def test_a_thread_is_known_by_its_pthread_id_and_is_joined():
    seen = []
    for arg, arguments in ((None, ()), ([1], ([1],))):
        thread, ret = util.start_thread(
            lambda *given: seen.append((threading.get_ident(), given)), arg
        )
        assert (ret, util.stop_thread(thread)) == (0, 0)
        assert seen.pop() == (thread, arguments)
    assert util.stop_thread(thread) == errno.ESRCH


def test_a_thread_that_raised(capsys):
    thread, _ = util.start_thread(lambda: 1 / 0, None)
    with pytest.raises(RuntimeError, match="ZeroDivisionError"):
        util.stop_thread(thread)
    assert "Traceback" in capsys.readouterr().err


def test_start_thread_refuses_in_pyacls_words():
    with pytest.raises(TypeError, match=r"^function takes exactly 2 arguments \(0 given\)$"):
        util.start_thread()
    with pytest.raises(TypeError, match=r"^parameter must be callable$"):
        util.start_thread(1, 2)
