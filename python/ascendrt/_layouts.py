"""Where the elements of an array lie in device memory, for each order."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ._dtypes import is_packed

Order: TypeAlias = Literal["ROW", "COL", "COL32", "COL4_4R2_8C", "COL32_2R_4R4"]

# A tiled matrix is groups of 32 columns, each a run of tiles. For each order: the rows of a tile,
# its shape, and how to permute the axes (group, tile, *shape) into rows and then columns.
_TILES = {
    "COL32": (1, (32,), (1, 0, 2)),
    "COL4_4R2_8C": (8, (4, 8, 2, 4), (1, 2, 4, 0, 3, 5)),
    "COL32_2R_4R4": (32, (4, 4, 2, 32), (1, 3, 2, 4, 0, 5)),
}
ORDERS = ("ROW", "COL", *_TILES)


def _ceil_div(a: int, b: int) -> int:
    return -(-a // b)


@dataclass(frozen=True)
class Layout:
    """A matrix at its smallest leading dimension. Other shapes count as rows of their last axis."""

    shape: tuple[int, ...]
    dtype: np.dtype[Any]
    order: Order = "ROW"

    @property
    def matrix(self) -> tuple[int, int]:
        return math.prod(self.shape[:-1]), self.shape[-1] if self.shape else 1

    @property
    def blocks(self) -> int:
        rows, columns = self.matrix
        return {"ROW": rows, "COL": columns}.get(self.order, _ceil_div(columns, 32))

    @property
    def ld(self) -> int:
        rows, columns = self.matrix
        if self.order in _TILES:
            tile_rows = _TILES[self.order][0]
            elements = _ceil_div(rows, tile_rows) * tile_rows * 32
        else:
            elements = columns if self.order == "ROW" else rows
        return _ceil_div(elements, 2) if is_packed(self.dtype) else elements

    @property
    def nbytes(self) -> int:
        return self.blocks * self.ld * self.dtype.itemsize

    def encode(self, array: NDArray[Any]) -> NDArray[Any]:
        """The contents of device memory for a C-contiguous array, in ROW order."""
        if not is_packed(self.dtype):
            return array
        codes = array.reshape(self.matrix).view(np.uint8) & 0xF
        stored = codes[:, ::2].copy()
        stored[:, : codes.shape[1] // 2] |= codes[:, 1::2] << 4
        return stored

    def decode(self, stored: NDArray[np.uint8]) -> NDArray[Any]:
        """The array that these contents of device memory hold."""
        rows, columns = self.matrix
        if is_packed(self.dtype):
            stored = np.stack([stored & 0xF, stored >> 4], axis=-1)
        blocks = stored.reshape(self.blocks, -1).view(self.dtype)
        if self.order == "COL":
            return np.asfortranarray(blocks[:, :rows].T)
        if self.order in _TILES:
            _, tile, axes = _TILES[self.order]
            tiles = blocks.reshape(self.blocks, -1, *tile)
            blocks = tiles.transpose(axes).reshape(-1, 32 * self.blocks)
        return np.ascontiguousarray(blocks[:rows, :columns]).reshape(self.shape)
