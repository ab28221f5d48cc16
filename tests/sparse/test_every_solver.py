"""What all five solvers promise: the same bits everywhere, independence, order and bounds."""

import ascendrt as rt
import numpy as np
import pytest
from sparse.solvers import SOLVERS, Call, backward_error, fill_outside, random_systems, solve
from support.device import available_isas, ok

pytestmark = pytest.mark.parametrize("name", SOLVERS)
BAD_MEMORY = rt.ACL_ERROR_RT_VECTOR_CORE_EXCEPTION


# The long ones outgrow a thread's scratch, and are solved in pieces or in the caller's buffer.
@pytest.mark.parametrize(("m", "count"), [(70, 1003), (5000, 83), (400_001, 1), (140_000, 9)])
def test_the_same_bits_on_every_instruction_set_and_thread_count(device, name, m, count):
    bands, rhs = random_systems(name, m, count)
    results = set()
    for isa, threads in zip(available_isas()[::-1], (1, 3, 2, 1), strict=False):
        device.restart(ISA=isa, THREADS=threads)
        x = solve(device, name, bands, rhs)
        results.add(x.tobytes())
    assert len(results) == 1
    assert backward_error(bands, rhs, x) <= 1e-6


def test_no_result_depends_on_the_size_of_the_batch(device, name):
    bands, rhs = random_systems(name, 11, 600)
    whole = solve(device, name, bands, rhs)
    for count in [*range(1, 35), 255, 256, 257, 271, 272, 273, 543]:
        part = solve(device, name, bands[..., :count], rhs[:, :count])
        np.testing.assert_array_equal(part, whole[:, :count])


@pytest.mark.parametrize("value", [0, np.nan, np.inf, 1e38, 1e-44])
def test_a_bad_system_harms_no_other(each_isa, name, value):
    bands, rhs = random_systems(name, 12, 37)
    expected, bad = solve(each_isa, name, bands, rhs), [0, 17, 36]
    rhs[:, bad] = value
    if not SOLVERS[name].one_matrix:
        bands[..., bad] = value
    x = solve(each_isa, name, bands, rhs)
    np.testing.assert_array_equal(np.delete(x, bad, 1), np.delete(expected, bad, 1))


@pytest.mark.parametrize("m", [3, 4, 5, 16])
def test_entries_outside_the_matrix_are_ignored(each_isa, name, m):
    bands, rhs = random_systems(name, m, 19)
    x = solve(each_isa, name, fill_outside(bands, np.nan), rhs)
    np.testing.assert_array_equal(x, solve(each_isa, name, bands, rhs))


def test_arrays_need_no_alignment_and_their_neighbours_are_safe(each_isa, name):
    bands, rhs = random_systems(name, 9, 21)
    call, edge = Call(each_isa, name, bands, rhs), b"\xff" * 65
    framed = {key: edge + array.tobytes() + edge for key, array in call.host.items()}
    bases = {key: each_isa.upload(np.frombuffer(data, np.uint8)) for key, data in framed.items()}
    call.arguments |= {key: base + len(edge) for key, base in bases.items()}
    assert backward_error(bands, rhs, call.solve()) <= 1e-6
    after = each_isa.download(bases[call.solver.rhs], len(framed[call.solver.rhs]), np.uint8)
    assert after[: len(edge)].tobytes() == after[-len(edge) :].tobytes() == edge


@pytest.mark.parametrize("threads", [1, 3])
def test_the_buffer_needs_no_contents_and_is_not_overrun(device, name, threads):
    device.restart(THREADS=threads)
    bands, rhs = random_systems(name, 2**17 + 1, 9)
    call = Call(device, name, bands, rhs)
    memory = device.upload(np.full(call.size + 2048, 0xFF, np.uint8))
    assert backward_error(bands, rhs, call.solve(pBuffer=memory + 1024)) <= 1e-6
    for margin in (memory, memory + 1024 + call.size):
        assert (device.download(margin, 1024, np.uint8) == 0xFF).all()


def test_a_solver_queues_its_work_and_returns(device, name):
    bands, rhs = random_systems(name, 9, 5)
    call, notify = Call(device, name, bands, rhs), ok(rt.aclrtCreateNotify(0))
    ok(rt.aclrtWaitAndResetNotify(notify, call.stream, 0))
    ok(call.submit())
    assert ok(rt.aclrtStreamQuery(call.stream)) == rt.ACL_STREAM_STATUS_NOT_READY
    ok(rt.aclrtRecordNotify(notify, None))
    ok(call.wait())
    assert backward_error(bands, rhs, call.result()) <= 1e-6


@pytest.mark.mistake
@pytest.mark.parametrize("mistake", ["short", "freed", "host"])
def test_bad_memory_fails_the_task_and_nothing_is_written(device, name, mistake):
    call = Call(device, name, *random_systems(name, 4096, 3))
    sizes = {key: array.nbytes for key, array in call.host.items()} | {"pBuffer": call.size}
    for argument, size in sizes.items():
        host = np.zeros(size + 128, np.uint8)
        pointer = device.malloc(size - 128 if mistake == "short" else size)
        if mistake == "freed":
            ok(rt.aclrtFree(pointer))
        if mistake == "host":
            pointer = host.ctypes.data + -host.ctypes.data % 128
        ok(call.submit(**{argument: pointer}))
        assert call.wait() == BAD_MEMORY, argument
        assert f" {argument}={pointer:#x} " in rt.aclGetRecentErrMsg()
        assert call.unchanged(call.solver.rhs)
        assert not host.any()


@pytest.mark.mistake
def test_sizes_do_not_wrap_at_32_bits(device, name):
    call = Call(device, name, *random_systems(name, 4096, 2))
    ok(call.submit(n=2**20 + 2, batchCount=2**20 + 2))
    assert call.wait() == BAD_MEMORY
