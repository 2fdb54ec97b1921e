"""Turns features' contributions to an answer's log odds into its main reasons."""

from collections import defaultdict
from collections.abc import Iterable

import numpy as np

from engines.acceptance.scorer import Factor, Influence
from engines.arrays import Array

Effects = dict[Factor, float]

MOST_REASONS = 3
SMALLEST_EFFECT = 0.1
"""The smallest effect that is a reason, in log odds: at most two and a half points of probability."""


def effects_by_factor(factors: Iterable[Factor], contributions: Array) -> list[Effects]:
    """Returns each answer's contributions, summed by factor. `factors` names the columns of `contributions`."""
    effects: list[Effects] = [defaultdict(float) for _ in contributions]
    for factor, column in zip(factors, contributions.T.tolist(), strict=True):
        for totals, contribution in zip(effects, column, strict=True):
            totals[factor] += contribution
    return effects


def main_reasons(effects: Effects) -> tuple[Influence, ...]:
    strongest = sorted(effects.items(), key=lambda pair: -abs(pair[1]))[:MOST_REASONS]
    return tuple(Influence(factor, effect > 0) for factor, effect in strongest if abs(effect) >= SMALLEST_EFFECT)


def reasons_among_rivals(factors: Iterable[Factor], contributions: Array) -> list[tuple[Influence, ...]]:
    """Returns the reasons of answers that compete by their summed contributions. `rivals` is the lead over the next."""
    effects = effects_by_factor(factors, contributions)
    utility = contributions.sum(1)
    if len(utility) > 1:
        for index, totals in enumerate(effects):
            totals["rivals"] += float(utility[index] - np.delete(utility, index).max())
    return [main_reasons(totals) for totals in effects]
