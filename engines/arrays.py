"""Kinds of array, and the few operations on them, that several engines use."""

from collections.abc import Iterator, Sequence
from typing import Any, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

Numbers = NDArray[Any]
Mask = NDArray[np.bool_]
Places = NDArray[np.intp]
"""Positions in a list, such as a roster, or rows of a table."""
Sparse = Any
Items = TypeVar("Items", bound=Sequence[Any] | Numbers)


def sparse_rows(rows: Sequence[tuple[Numbers, Numbers]], width: int) -> Sparse:
    """Each row is its columns and their values."""
    from scipy import sparse  # the router and the scorer start sooner without it

    starts = np.cumsum([0, *(len(columns) for columns, _ in rows)], dtype=np.int32)
    columns = np.concatenate([np.zeros(0, np.int32), *(columns for columns, _ in rows)], dtype=np.int32)
    values = np.concatenate([np.zeros(0, np.float32), *(values for _, values in rows)], dtype=np.float32)
    return sparse.csr_matrix((values, columns, starts), (len(rows), width))


def softmax(scores: Numbers) -> Numbers:
    odds = np.exp(scores.astype(np.float64) - scores.max(-1, keepdims=True))
    probabilities: Numbers = odds / odds.sum(-1, keepdims=True)
    return probabilities


def largest(scores: Numbers, allowed: Mask, count: int) -> Places:
    """In no order."""
    places = np.flatnonzero(allowed)
    return places if len(places) <= count else places[np.argpartition(-scores[places], count)[:count]]


def in_batches(items: Items, size: int) -> Iterator[Items]:
    """At least one, even if it is empty."""
    return (cast(Items, items[start : start + size]) for start in range(0, max(1, len(items)), size))
