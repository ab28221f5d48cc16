"""The hostile calls of a function. A case is a list of changes to its valid arguments."""

import itertools
import math
from collections.abc import Callable
from dataclasses import dataclass

from hostile.library import API, ffi
from hostile.world import BYTES, HANDLES, World, type_of

WILD = {"the address 16": 16, "the last address": 2**64 - 1}
TEXTS = {
    "empty": b"",
    "100,000 letters": b"x" * 100_000,
    "formats": b"%s%n%s",
    "not UTF-8": b"\xff",
}

# As in any C interface, nothing can tell that a host array is shorter than the caller says, or that
# a host pointer is wild. These lengths are tried only where they are true or impossible.
TRUSTED_LENGTHS = {"argsSize", "args_size"}
TRUSTED_POINTERS = {"memcpy_s", "memset_s", "ascendrtLaunchKernel", "aclrtKernelArgsAppend"}
TRUSTED_POINTERS |= {"aclblasSrotm.param"}


@dataclass
class Change:
    path: tuple  # a parameter, and then the fields and indexes within it
    label: str
    value: Callable  # of the world. None skips the case
    must_fail: bool = False

    def __str__(self):
        return f"{'.'.join(map(str, self.path))}: {self.label}"

    def apply(self, world, arguments):
        value = self.value(world)
        if value is None:
            return False
        *steps, last = self.path
        holder = arguments
        for step in steps:
            holder = (
                holder[step]
                if isinstance(step, int) or holder is arguments
                else getattr(holder, step)
            )
        if holder is arguments or isinstance(last, int):
            holder[last] = value
        else:
            setattr(holder, last, value)
        return True


def constant(path, label, value, must_fail=False):
    return Change(path, str(label), lambda _: value, must_fail)


def extremes(ctype):
    bits = 8 * ffi.sizeof(ctype)
    signed = int(ffi.cast(ctype, -1)) < 0
    return (
        [-1, -(2 ** (bits - 1)), 2 ** (bits - 1) - 1] if signed else [2 ** (bits - 1), 2**bits - 1]
    )


def numbers(path, ctype, trusted=False):
    if ctype.cname in ("float", "double"):
        return [constant(path, x, x) for x in (0.0, math.nan, -math.inf, 1e-45)]
    values = {0, 1, 2, 3, BYTES + 1, 2**31 - 1, 2**32, 2**62, *extremes(ctype)}
    values |= set(ctype.elements if ctype.kind == "enum" else ())
    values = {x for x in values if int(ffi.cast(ctype, x)) == x}
    return [constant(path, x, x) for x in sorted(values) if not trusted or x <= 1 or x >= 2**62]


def addresses(path, wild=True):
    values = {
        "NULL": lambda _: ffi.NULL,
        "device memory": World.device,
        "freed memory": World.freed,
        "pinned memory": World.pinned,
    }
    if wild:
        values |= {
            "pageable memory": lambda world: world.pageable,
            "an odd address": lambda world: world.device() + 1,
            "the end of an allocation": lambda world: world.device() + BYTES,
            "a handle": lambda world: world.handle("aclrtEvent"),
            **{label: lambda _, x=x: ffi.cast("void *", x) for label, x in WILD.items()},
        }
    return [Change(path, label, value) for label, value in values.items()]


def handles(path, kind):
    other = "aclrtEvent" if kind != "aclrtEvent" else "aclrtStream"
    return [
        constant(path, "NULL", ffi.NULL),
        Change(path, "destroyed", lambda world: world.stale(kind), True),
        Change(path, f"an {other}", lambda world: world.handle(other), True),
        Change(path, "device memory", World.device, True),
        *(constant(path, label, x, True) for label, x in WILD.items()),
    ]


def within(path, ctype, trusted=False):
    """Changes to each part of a value in host memory."""
    if ctype.kind in ("struct", "union"):
        counts = {count for (owner, _), count in API.counts.items() if owner in ctype.cname}
        parts = (within((*path, n), field.type, n in counts) for n, field in ctype.fields)
        return list(itertools.chain(*parts))
    if ctype.kind == "array":
        return [each for i in {0, ctype.length - 1} for each in within((*path, i), ctype.item)]
    if ctype.kind == "pointer":
        return addresses(path) if ctype.item.kind == "void" else [constant(path, "NULL", ffi.NULL)]
    return numbers(path, ctype, trusted)


def is_trusted_length(function, parameter):
    arrays = {each.argument for each in function.parameters if each.mark == "ARRAY"}
    return parameter.name in arrays | TRUSTED_LENGTHS or function.name.endswith("_s")


def changes(function, parameter):
    path, ctype, mark = (parameter.name,), parameter.ctype, parameter.mark
    null = constant(path, "NULL", ffi.NULL)
    if type_of(parameter) in HANDLES:
        return handles(path, type_of(parameter))
    if ctype.kind in ("primitive", "enum"):
        return numbers(path, ctype, is_trusted_length(function, parameter))
    if ctype.kind == "struct":
        return within(path, ctype)
    if mark in ("IN", "ARRAY"):
        return [null, *within((*path, 0), ctype.item)]
    if mark == "ATTRIBUTE":
        return [null, *numbers((*path, 0), ffi.typeof("int64_t"))]
    if mark in ("DEVICE", "ADDRESS", "READS", "WRITES", "KEEPS", "RELEASES"):
        return addresses(
            path, TRUSTED_POINTERS.isdisjoint({function.name, f"{function.name}.{parameter.name}"})
        )
    if mark and mark != "CALLED_ONCE":
        return addresses(path, wild=False)
    if type_of(parameter) == "char *":
        texts = (constant(path, label, ffi.new("char[]", x)) for label, x in TEXTS.items())
        return [null, *texts]
    return [null]


def single_cases(function):
    return [[change] for each in function.parameters for change in changes(function, each)]


def paired_cases(function):
    """Two integers at their limits at once, which is where products overflow."""
    limits = [
        [constant((each.name,), x, x) for x in extremes(each.ctype)]
        for each in function.parameters
        if each.ctype.kind == "primitive"
        and each.ctype.cname != "float"
        and not is_trusted_length(function, each)
    ]
    pairs = (itertools.product(*pair) for pair in itertools.combinations(limits, 2))
    return [list(case) for case in itertools.chain(*pairs)]
