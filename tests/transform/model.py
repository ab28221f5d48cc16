"""The matrix transform in NumPy, from the formats' definitions and the orders' formulas.

Values of every type travel as their codes, in unsigned integers.
"""

import functools
from dataclasses import dataclass

import numpy as np

BITS = {"F32": 32, "F16": 16, "BF16": 16, "E4M3": 8, "E5M2": 8, "FP4": 4, "I8": 8, "I32": 32}
PLAIN_FLOATS = ("F32", "F16", "BF16")
INTEGERS = ("I8", "I32")
FAMILIES = (PLAIN_FLOATS, INTEGERS, (*PLAIN_FLOATS, "E4M3", "E5M2"), (*PLAIN_FLOATS, "FP4"))
PERMUTED = ("COL4_4R2_8C", "COL32_2R_4R4")
ORDERS = ("COL", "ROW", "COL32", *PERMUTED)

# Fraction bits, bias, and the code of the largest magnitude that a result can have.
SMALL_FLOATS = {
    "F16": (10, 15, 0x7C00),
    "BF16": (7, 127, 0x7F80),
    "E4M3": (3, 7, 0x7E),
    "E5M2": (2, 15, 0x7C),
    "FP4": (1, 1, 0x7),
}
WITH_INFINITY = ("F16", "BF16", "E5M2")
NAN_CODES = {"F16": 0x7E00, "BF16": 0x7FC0, "E4M3": 0x7F, "E5M2": 0x7F, "FP4": 0}


def orders_for(*types):
    return ORDERS[:3] if set(types) <= set(PLAIN_FLOATS) else ORDERS


def code_dtype(type):
    return np.dtype(f"u{max(BITS[type] // 8, 1)}")


@functools.cache
def magnitudes(type):
    """By code. Infinity counts as the power of two that its code would otherwise stand for."""
    fraction_bits, bias, largest = SMALL_FLOATS[type]
    exponent, fraction = np.divmod(np.arange(largest + 1), 1 << fraction_bits)
    return ((exponent > 0) + fraction / (1 << fraction_bits)) * 2.0 ** (exponent.clip(1) - bias)


@functools.cache
def _values(type):
    positive = np.full(1 << BITS[type] - 1, np.nan)
    positive[: len(magnitudes(type))] = magnitudes(type)
    if type in WITH_INFINITY:
        positive[len(magnitudes(type)) - 1] = np.inf
    return np.concatenate([positive, -positive]).astype(np.float32)


def widen(type, codes):
    if type in INTEGERS:
        return codes.view(f"i{codes.itemsize}").astype(np.int32)
    return codes.view(np.float32) if type == "F32" else _values(type)[codes]


def narrow(type, values):
    if type in INTEGERS:
        return (values.clip(-128, 127) if type == "I8" else values).astype(code_dtype(type))
    if type == "F32":
        return values.view(np.uint32)
    if type == "FP4":
        values = widen("BF16", narrow("BF16", values))
    nan, ladder = np.isnan(values), magnitudes(type)
    size = np.where(nan, 0, np.abs(values)).astype(np.float64)
    midpoints = (ladder[:-1] + ladder[1:]) / 2
    down, up = np.searchsorted(midpoints, size), np.searchsorted(midpoints, size, side="right")
    codes = np.where(down % 2 == 0, down, up) | np.signbit(values).astype(int) << BITS[type] - 1
    return np.where(nan, NAN_CODES[type], codes).astype(code_dtype(type))


def one_nan(type, codes):
    """Payloads are unspecified, so give all NaNs one code. E4M3 and FP4 results have no choice."""
    if type in (*INTEGERS, "E4M3", "FP4"):
        return codes
    return np.where(np.isnan(widen(type, codes)), (1 << BITS[type] - 1) - 1, codes)


@dataclass(frozen=True)
class Layout:
    type: str
    order: str
    rows: int
    cols: int
    gap: int = 0  # ld, less its minimum
    op: str = "N"

    @property
    def ld(self):
        least = {
            "COL": self.rows,
            "ROW": self.cols,
            "COL32": 32 * self.rows,
            "COL4_4R2_8C": 256 * -(-self.rows // 8),
            "COL32_2R_4R4": 1024 * -(-self.rows // 32),
        }[self.order]
        return (-(-least // 2) if self.type == "FP4" else least) + self.gap

    @functools.cached_property
    def offsets(self):
        """Of each element, in elements."""
        r, c = np.ogrid[: self.rows, : self.cols]
        g, j = c // 32, c % 32
        stride = 2 * self.ld if self.type == "FP4" else self.ld
        match self.order:
            case "COL":
                return c * stride + r
            case "ROW":
                return r * stride + c
            case "COL32":
                return 32 * r + (g * stride + j)
            case "COL4_4R2_8C":
                return 64 * (r // 2) + 4 * (r % 2) + (g * stride + 8 * (j // 4) + j % 4)
        row = 1024 * (r // 32) + 256 * (r // 2 % 4) + 64 * (r // 8 % 4) + 32 * (r % 2)
        return row + (g * stride + j)

    @functools.cached_property
    def size(self):
        """The bytes up to the last element."""
        return -(-(int(self.offsets.max()) + 1) * BITS[self.type] // 8)

    def read(self, memory):
        return self.unpack(memory)[self.offsets]

    def written(self, memory, codes):
        """A copy of `memory` with these elements, and the old padding."""
        cells = self.unpack(memory).copy()
        cells[self.offsets] = codes
        return cells[::2] | cells[1::2] << 4 if self.type == "FP4" else cells.view(np.uint8)

    def unpack(self, memory):
        if self.type == "FP4":
            return np.stack([memory & 15, memory >> 4], axis=1).reshape(-1)
        return memory.view(code_dtype(self.type))


def operand(type, order, shape, op="N", gap=0):
    """The layout for which op(X) has this shape."""
    return Layout(type, order, *(shape if op == "N" else shape[::-1]), gap, op)


def transform(c, *terms):
    """The codes of C. A term is a scale, a layout and its memory."""
    scalar = np.int32 if c.type in INTEGERS else np.float32
    products = []
    with np.errstate(all="ignore"):
        for scale, layout, memory in terms:
            values = widen(layout.type, layout.read(memory))
            products.append(scalar(scale) * (values if layout.op == "N" else values.T))
        return narrow(c.type, functools.reduce(np.add, products))
