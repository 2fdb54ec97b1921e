"""Unit vectors at a byte a number, for the many past questions and members that a ranker holds."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from engines.arrays import Array, Indices, Mask, Matrix, Vector, in_batches

# So many stay in the processor's cache while they are widened and multiplied.
ROWS_AT_ONCE = 256


@dataclass(frozen=True)
class Int8Vectors:
    numbers: NDArray[np.int8]
    scales: Vector

    @classmethod
    def of(cls, vectors: Array) -> Self:
        numbers = np.round(vectors * 127 / np.maximum(np.abs(vectors).max(1, keepdims=True), 1e-9))
        return cls(numbers.astype(np.int8), (1 / np.maximum(np.linalg.norm(numbers, axis=1), 1)).astype(np.float32))

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        return cls(np.concatenate([part.numbers for part in parts]), np.concatenate([part.scales for part in parts]))

    def __getitem__(self, rows: Indices | slice) -> Self:
        return type(self)(self.numbers[rows], self.scales[rows])

    def __matmul__(self, directions: Array) -> Matrix:
        """Returns each vector's product with a direction, or with each column of a matrix."""
        parts = [part.astype(np.float32) @ directions for part in in_batches(self.numbers, ROWS_AT_ONCE)]
        return np.asarray((np.concatenate(parts).T * self.scales).T)

    @property
    def given(self) -> Mask:
        """Which are not all zeros, as an empty text's is."""
        return np.asarray(self.numbers.any(1))

    def to_float(self) -> Matrix:
        return self.numbers * self.scales[:, None]
