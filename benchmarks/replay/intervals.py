"""Means over the replay's last fifth, with 95% intervals from resampling its questions."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from engines.arrays import Array

RESAMPLES = 5000

Values = Sequence[Sequence[float]]
"""What was measured of each question, in order: one value, one for each answer, or none."""


class Estimate(NamedTuple):
    value: float
    low: float
    high: float

    def __str__(self) -> str:
        return f"{self.value:.3f} ({self.low:.3f} to {self.high:.3f})"


def last_fifth(values: Values) -> Values:
    return values[round(0.8 * len(values)) :]


def estimate(statistic: Callable[..., Array], *runs: Values) -> Estimate:
    """Returns a function of some runs' means. All are resampled by the same questions, so the interval is paired."""
    count = len(runs[0])
    rows = np.vstack([np.arange(count), np.random.default_rng(0).integers(count, size=(RESAMPLES, count))])
    with np.errstate(divide="ignore", invalid="ignore"):
        means = [np.array([*map(sum, run)])[rows].sum(1) / np.array([*map(len, run)])[rows].sum(1) for run in runs]
        measured, *resampled = statistic(*means)
    return Estimate(measured, *np.nanquantile(resampled, [0.025, 0.975], method="nearest"))
