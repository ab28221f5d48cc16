"""The operators' results against NumPy."""

import itertools

import ascendrt as rt
import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import mutually_broadcastable_shapes
from nn.tensors import (
    COMPLEX,
    DTYPES,
    FLOATING,
    NAMES,
    TYPES,
    Storage,
    assert_same,
    cast,
    category,
    create_scalar,
    create_tensor,
    expected,
    promote,
    random,
    run,
)

ALPHAS = {"Mul": None, "Add": np.int64(1), "scaled Add": np.int64(-3)}


def apply(alpha, self, other, out=None, suffix=""):
    """Add if there is an alpha and Mul if not; in place if there is no `out`."""
    operator = ("" if out else "Inplace") + ("Mul" if alpha is None else "Add") + suffix
    scalars = [] if alpha is None else [create_scalar(alpha)]
    run(operator, self, other, *scalars, *([out] if out else []))


def check(device, a, b, alpha, out_type=None):
    promoted = promote(NAMES[a.dtype], NAMES[b.dtype])
    wanted = expected(a, b, alpha, promoted, out_type or promoted)
    out = Storage(device, np.ones_like(wanted))
    apply(alpha, Storage(device, a).tensor(), Storage(device, b).tensor(), out.tensor())
    assert_same(out.read(), wanted)


@pytest.mark.parametrize("alpha", ALPHAS.values(), ids=list(ALPHAS))
def test_every_type_at_sizes_around_the_vector_and_tile_widths(each_isa, alpha):
    for name, count in itertools.product(TYPES, (1, 7, 64, 67, 4096 + 129)):
        check(each_isa, random(name, count, 1), random(name, count, 2), alpha)


@pytest.mark.parametrize("alpha", [None, np.int64(2)], ids=["Mul", "Add"])
@pytest.mark.parametrize("a", TYPES)
def test_every_pair_of_input_types_is_promoted(device, a, alpha):
    for b in TYPES:
        # The widest output shows in which type the arithmetic was done.
        for out in (None, "COMPLEX128"):
            check(device, random(a, 70, 1), random(b, 70, 2), alpha, out)


@pytest.mark.parametrize("name", TYPES)
def test_the_result_is_cast_to_every_permitted_type(device, name):
    for out in DTYPES:
        if category(out) >= category(name):
            check(device, random(name, 300, 1), random(name, 300, 2), np.int8(1), out)


@pytest.mark.parametrize("name", [*FLOATING, *COMPLEX])
def test_special_values(each_isa, name):
    values = np.array([0.0, -0.0, 1, -np.inf, np.inf, np.nan, 6e-8, 1e-40, 65504, 3e38, 1e308])
    if name in COMPLEX:
        values = np.array([complex(*pair) for pair in itertools.product(values[:6], repeat=2)])
    a, b = (cast(grid, name) for grid in np.meshgrid(values, values))
    for alpha in (None, np.float32(1), np.float32(0), np.float64(0.1)):
        check(each_isa, a, b, alpha)


@pytest.mark.parametrize("name", COMPLEX)
def test_complex_alpha(each_isa, name):
    check(each_isa, random(name, 37, 1), random(name, 37, 2), np.complex128(0.3 - 2j))


def test_any_nonzero_byte_is_true(each_isa):
    a, b = np.array([0, 2, 0, 128] * 20, np.uint8), np.array([0, 1, 4, 0] * 20, np.uint8)
    for alpha, wanted in ((None, [0, 1, 0, 0]), (np.int32(256), [0, 1, 1, 1])):
        out = Storage(each_isa, np.zeros_like(a))
        pointers = (each_isa.upload(a), each_isa.upload(b), out.pointer)
        apply(alpha, *(create_tensor(a.shape, rt.ACL_BOOL, pointer) for pointer in pointers))
        assert out.read().tolist() == wanted * 20


@pytest.mark.parametrize("alpha", ALPHAS.values(), ids=list(ALPHAS))
@pytest.mark.parametrize("name", TYPES)
def test_a_scalar_changes_the_type_only_if_its_category_is_higher(device, name, alpha):
    a = random(name, (3, 50))
    for b in (np.True_, np.int64(-7), np.float64(0.1), np.complex64(2 - 0.3j)):
        other = NAMES[b.dtype]
        promoted = promote(name, other) if category(other) > category(name) else name
        wanted = expected(a, b, alpha, promoted, "COMPLEX128", scalar=True)
        out = Storage(device, np.zeros_like(wanted))
        apply(alpha, Storage(device, a).tensor(), create_scalar(b), out.tensor(), "s")
        assert_same(out.read(), wanted)


@pytest.mark.parametrize("alpha", ALPHAS.values(), ids=list(ALPHAS))
@pytest.mark.parametrize("name", ["INT16", "FLOAT16", "FLOAT", "COMPLEX64"])
def test_in_place(device, name, alpha):
    a, b = random(name, (5, 131), 1), random("INT32", 131, 2)
    target = Storage(device, a)
    apply(alpha, target.tensor(), Storage(device, b).tensor())
    once = expected(a, b, alpha, promote(name, "INT32"), name)
    assert_same(target.read(), once)

    apply(alpha, target.tensor(), create_scalar(np.int32(3)), suffix="s")
    assert_same(target.read(), expected(once, np.int32(3), alpha, name, name, scalar=True))


@st.composite
def layouts(draw, shape):
    """The shape of a storage, and a function that takes a view of `shape` from it."""
    order = draw(st.permutations(range(len(shape))))
    steps = [draw(st.sampled_from([1, 1, 2, -1, -3])) for _ in shape]
    margins = [draw(st.integers(0, 1)) for _ in shape]
    sizes = [size * abs(step) + m for size, step, m in zip(shape, steps, margins, strict=True)]

    def view(storage):
        whole = storage.transpose(np.argsort(order).astype(int))
        cut = whole[(*(slice(margin, None) for margin in margins), ...)]
        return cut[(*(slice(None, None, step) for step in steps), ...)]

    return [sizes[axis] for axis in order], view


@settings(
    max_examples=120,
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
@given(data=st.data())
def test_broadcast_views_leave_the_rest_of_the_storage_alone(device, data):
    max_dims, max_side = data.draw(st.sampled_from([(8, 2), (4, 5), (2, 150)]))
    shapes = data.draw(
        mutually_broadcastable_shapes(num_shapes=2, max_dims=max_dims, max_side=max_side)
    )
    names = [data.draw(st.sampled_from(list(TYPES))) for _ in range(2)]
    names.append(promote(*names))
    alpha = data.draw(st.sampled_from(list(ALPHAS.values())))
    storages, views = [], []
    for seed, shape in enumerate([*shapes.input_shapes, shapes.result_shape]):
        storage_shape, view = data.draw(layouts(shape))
        storages.append(Storage(device, random(names[seed], storage_shape, seed)))
        views.append(view(storages[-1].host))

    apply(alpha, *map(Storage.tensor, storages, views))
    views[2][...] = expected(views[0], views[1], alpha, names[2], names[2])
    assert_same(storages[2].read(), storages[2].host)


OVERLAPS = {
    "all the same": lambda x: (x, x, x),
    "shifted forward": lambda x: (x[:-1], x[:-1], x[1:]),
    "shifted back": lambda x: (x[1:], x[:-1], x[:-1]),
    "transposed": lambda x: (x, x.T, x),
    "reversed": lambda x: (x[::-1, ::-1], x, x),
    "a row of the output": lambda x: (x, x[0], x),
    "interleaved": lambda x: (x[:, ::2], x[:, ::2], x[:, 1::2]),
}


@pytest.mark.parametrize("views", OVERLAPS.values(), ids=list(OVERLAPS))
def test_inputs_are_read_before_an_overlapping_output_is_written(device, views):
    storage = Storage(device, random("FLOAT", (512, 512)))
    a, b, out = views(storage.host)
    apply(np.float32(1), *map(storage.tensor, (a, b, out)))
    out[...] = a + b
    assert_same(storage.read(), storage.host)


LARGE = {
    "contiguous": lambda x: x,
    "a row": lambda x: x[0],
    "a column": lambda x: x[:, :1],
    "transposed": lambda x: x.T,
}


@pytest.mark.parametrize("threads", [1, 3])
@pytest.mark.parametrize("name", ["FLOAT", "BF16"])
def test_work_that_is_shared_between_threads(device, name, threads):
    device.restart(THREADS=threads)
    a, b = (Storage(device, random(name, (701, 701), seed)) for seed in (1, 2))
    for view in LARGE.values():
        out = Storage(device, np.zeros_like(a.host))
        apply(np.float32(0.7), a.tensor(), b.tensor(view(b.host)), out.tensor())
        assert_same(out.read(), expected(a.host, view(b.host), np.float32(0.7), name, name))


@pytest.mark.parametrize("shape", [(512, 32), (3, 544, 96), (2, 1, 1, 1, 1, 1, 512, 64)])
def test_a_transposed_input_of_round_sizes(device, shape):
    storage = Storage(device, random("INT16", shape))
    b = Storage(device, random("INT8", (*shape[:-2], shape[-1], shape[-2]), 1))
    view = b.host.swapaxes(-1, -2)
    apply(np.int8(2), storage.tensor(), b.tensor(view))
    assert_same(storage.read(), expected(storage.host, view, np.int8(2), "INT16", "INT16"))


def test_operands_too_large_for_the_cache(each_isa):
    a = np.arange(3 * 2**20 + 5, dtype=np.int32)
    check(each_isa, a, a, None)
