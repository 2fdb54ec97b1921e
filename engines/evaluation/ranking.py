"""Figures for lists of people, against those who really answered."""

import math
from collections.abc import Hashable, Sequence, Set


def ndcg(ranked: Sequence[Hashable], wanted: Set[Hashable], k: int = 10) -> float:
    """Returns the normalised discounted cumulative gain. All in `wanted`, which must not be empty, count the same."""
    ideal = sum(1 / math.log2(index + 2) for index in range(min(len(wanted), k)))
    return sum(1 / math.log2(index + 2) for index in _indices(ranked, wanted, k)) / ideal


def hit(ranked: Sequence[Hashable], wanted: Set[Hashable], k: int = 10) -> float:
    return float(bool(_indices(ranked, wanted, k)))


def reciprocal_rank(ranked: Sequence[Hashable], wanted: Set[Hashable], k: int = 10) -> float:
    return max((1 / (index + 1) for index in _indices(ranked, wanted, k)), default=0.0)


def _indices(ranked: Sequence[Hashable], wanted: Set[Hashable], k: int) -> list[int]:
    return [index for index, one in enumerate(ranked[:k]) if one in wanted]
