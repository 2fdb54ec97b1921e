"""Compact tables with a row for each of many texts or doctors."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from engines.arrays import Numbers, Places, Sparse, in_batches
from engines.text.encoder import Matrix, Vector

ROWS_AT_ONCE = 256


@dataclass(frozen=True)
class Packed:
    """Directions, at a byte a number."""

    numbers: NDArray[np.int8]
    scales: Vector

    @classmethod
    def of(cls, vectors: Numbers) -> Self:
        numbers = np.round(vectors * 127 / np.maximum(np.abs(vectors).max(1, keepdims=True), 1e-9))
        return cls(numbers.astype(np.int8), (1 / np.maximum(np.linalg.norm(numbers, axis=1), 1)).astype(np.float32))

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        return cls(np.concatenate([part.numbers for part in parts]), np.concatenate([part.scales for part in parts]))

    def __getitem__(self, rows: Places | slice) -> Self:
        return type(self)(self.numbers[rows], self.scales[rows])

    def unpacked(self) -> Matrix:
        return self.numbers * self.scales[:, None]

    def cosines(self, direction: Vector, rows: Places) -> Vector:
        # In parts that stay in the processor's cache while they are widened and multiplied.
        products = [
            self.numbers.take(part, 0).astype(np.float32) @ direction for part in in_batches(rows, ROWS_AT_ONCE)
        ]
        cosines: Vector = np.concatenate(products) * self.scales[rows]
        return cosines


def strongest(table: Sparse, count: int) -> Sparse:
    """With only the largest values of each row."""
    if table.nnz <= count:
        return table
    owners = np.repeat(np.arange(table.shape[0]), np.diff(table.indptr))
    order = np.lexsort((-table.data, owners))
    kept = table.copy()
    kept.data[order[np.arange(len(order)) - table.indptr[owners] >= count]] = 0
    kept.eliminate_zeros()
    return kept
