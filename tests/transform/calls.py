"""Calling the transform with the model's layouts, and comparing the two."""

import ascendrt as rt
import numpy as np
from support.device import ok
from transform import model

TYPES = {
    "F32": rt.ACL_FLOAT,
    "F16": rt.ACL_FLOAT16,
    "BF16": rt.ACL_BF16,
    "E4M3": rt.ACL_FLOAT8_E4M3FN,
    "E5M2": rt.ACL_FLOAT8_E5M2,
    "FP4": rt.ACL_FLOAT4_E2M1,
    "I8": rt.ACL_INT8,
    "I32": rt.ACL_INT32,
}


def set_layout(handle, name, value):
    size = 4 if name in ("TYPE", "ORDER", "BATCH_COUNT") else 8
    attribute = getattr(rt, f"ACLBLASLT_MATRIX_LAYOUT_{name}")
    ok(rt.aclblasLtMatrixLayoutSetAttribute(handle, attribute, value, size))


def set_descriptor(handle, name, value):
    attribute = getattr(rt, f"ACLBLASLT_MATRIX_TRANSFORM_DESC_{name}")
    ok(rt.aclblasLtMatrixTransformDescSetAttribute(handle, attribute, value, 4))


def describe(layout):
    type = TYPES[layout.type]
    handle = ok(rt.aclblasLtMatrixLayoutCreate(type, layout.rows, layout.cols, layout.ld))
    set_layout(handle, "ORDER", getattr(rt, f"ACLBLASLT_ORDER_{layout.order}"))
    return handle


def launch(c, at, *terms, scale_type=None, stream=None):
    """Queue C = the sum of the terms, each a scale, a layout and an address. The handle and the
    descriptors are destroyed at once, as a program may."""
    scale_type = scale_type or ("I32" if c.type in model.INTEGERS else "F32")
    handle = ok(rt.aclblasLtCreate())
    descriptor = ok(rt.aclblasLtMatrixTransformDescCreate(TYPES[scale_type]))
    inputs = [None] * 6
    for i, (scale, layout, address) in enumerate(terms):
        set_descriptor(descriptor, f"TRANS{'AB'[i]}", getattr(rt, f"ACLBLAS_OP_{layout.op}"))
        inputs[3 * i : 3 * i + 3] = scale, address, describe(layout)
    output = describe(c)
    status = rt.aclblasLtMatrixTransform(handle, descriptor, *inputs, at, output, stream)
    for layout in filter(None, (inputs[2], inputs[5], output)):
        ok(rt.aclblasLtMatrixLayoutDestroy(layout))
    ok(rt.aclblasLtMatrixTransformDescDestroy(descriptor))
    ok(rt.aclblasLtDestroy(handle))
    return status


def run(device, c, before, *terms, shift=0, **options):
    """C's memory after a transform of host arrays, placed `shift` bytes off their alignment."""
    memories = [before, *(memory for _, _, memory in terms)]
    bases = [device.upload(np.concatenate([np.zeros(shift, np.uint8), m])) for m in memories]
    placed = [
        (s, layout, base + shift) for (s, layout, _), base in zip(terms, bases[1:], strict=True)
    ]
    ok(launch(c, bases[0] + shift, *placed, **options))
    device.synchronize()
    after = device.download(bases[0] + shift, before.size, np.uint8)
    for base in bases:
        ok(rt.aclrtFree(base))
    return after


def convert(device, source, target, codes, alpha=1, **options):
    """The codes that a column of codes becomes."""
    a, c = (model.Layout(type, "COL", len(codes), 1) for type in (source, target))
    memory = a.written(np.zeros(a.size, np.uint8), np.reshape(codes, (-1, 1)))
    return c.read(run(device, c, np.zeros(c.size, np.uint8), (alpha, a, memory), **options))[:, 0]


def noise(random, size):
    return np.frombuffer(random.bytes(size), np.uint8)


def random_memory(random, layout):
    """Half the elements are any bits, and half are of a size that every type can hold."""
    memory = noise(random, layout.size)
    if model.BITS[layout.type] < 16:
        return memory
    if layout.type == "I32":
        tame = random.integers(-60, 60, 1021, np.int32)
    else:
        tame = random.standard_normal(1021, np.float32) * 3
    cells = layout.unpack(memory)
    tame = np.resize(model.narrow(layout.type, tame), cells.size)
    return np.where(noise(random, cells.size) < 128, cells, tame).view(np.uint8)


def assert_same(c, got, want, note=""):
    """Bit for bit, padding included, but for the payloads of NaNs."""
    if np.array_equal(got, want):
        return
    got, want = (c.written(m, model.one_nan(c.type, c.read(m))) for m in (got, want))
    wrong = np.flatnonzero(got != want)
    assert not wrong.size, f"{wrong.size} wrong bytes, the first at {wrong[:8]}: {c} from {note}"


class Example:
    """Random data for some layouts, and what the model makes of it."""

    def __init__(self, random, c, *terms):
        self.c, self.note = c, terms
        self.terms = [(scale, layout, random_memory(random, layout)) for scale, layout in terms]
        self.before = noise(random, c.size)
        self.after = c.written(self.before, model.transform(c, *self.terms))

    def check(self, device, **options):
        got = run(device, self.c, self.before, *self.terms, **options)
        assert_same(self.c, got, self.after, self.note)
