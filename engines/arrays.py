"""Array types, and the few operations on them that several engines use."""

from collections.abc import Iterator, Sequence
from typing import Any, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Vector = NDArray[np.float32]
Matrix = NDArray[np.float32]
Mask = NDArray[np.bool_]
Indices = NDArray[np.intp]
"""Positions in a list, such as a roster, or rows of a table."""
Sparse = Any
Items = TypeVar("Items", bound=Sequence[Any] | Array)


def sparse_rows(rows: Sequence[tuple[Array, Array]], width: int) -> Sparse:
    """Returns a SciPy CSR matrix of rows that are each given as columns and their values."""
    from scipy import sparse  # the router and the scorer start sooner without it

    starts = np.cumsum([0, *(len(columns) for columns, _ in rows)], dtype=np.int32)
    columns = np.concatenate([np.zeros(0, np.int32), *(columns for columns, _ in rows)], dtype=np.int32)
    values = np.concatenate([np.zeros(0, np.float32), *(values for _, values in rows)], dtype=np.float32)
    return sparse.csr_matrix((values, columns, starts), (len(rows), width))


def softmax(scores: Array) -> Array:
    odds = np.exp(scores.astype(np.float64) - scores.max(-1, keepdims=True))
    probabilities: Array = odds / odds.sum(-1, keepdims=True)
    return probabilities


def top_indices(scores: Array, allowed: Mask, count: int) -> Indices:
    """Returns the indices of the best allowed scores, in no order."""
    indices = np.flatnonzero(allowed)
    return indices if len(indices) <= count else indices[np.argpartition(-scores[indices], count)[:count]]


def in_batches(items: Items, size: int) -> Iterator[Items]:
    """Returns consecutive slices. There is at least one, even if it is empty."""
    return (cast(Items, items[start : start + size]) for start in range(0, max(1, len(items)), size))


def unit(vectors: NDArray[np.floating]) -> Vector:
    lengths = np.sqrt(np.add.reduce(vectors * vectors, -1, keepdims=True))
    scaled: Vector = (vectors / np.maximum(lengths, 1e-9)).astype(np.float32, copy=False)
    return scaled


def sigmoid(log_odds: Array | float) -> Array:
    chances: Array = np.exp(-np.logaddexp(0, -log_odds))
    return chances


def principal_axes(vectors: Matrix, count: int) -> Matrix:
    """Returns the principal components as columns, strongest first. The vectors are not centred here."""
    return np.ascontiguousarray(np.linalg.eigh(vectors.T @ vectors)[1][:, ::-1][:, :count], np.float32)


def shrunk_deviations(groups: Indices, values: Array, group_count: int, prior_size: float) -> Array:
    """Returns each group's mean less the overall mean, as if each also had `prior_size` average values."""
    sums = np.bincount(groups, values - values.sum() / max(len(values), 1), group_count)
    return sums / (np.bincount(groups, minlength=group_count) + prior_size)
