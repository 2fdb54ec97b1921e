"""Fits a linear model's weights by L-BFGS, with a normal prior on each."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from engines.arrays import Array
from engines.errors import CareRelayError

Loss = Callable[[Array], tuple[float, Array]]
"""A function from weights to their negative log likelihood and its gradient."""


class Prior(NamedTuple):
    """A normal prior on one weight, and hard bounds on it."""

    mean: float
    std: float
    lower: float = -math.inf
    upper: float = math.inf


def fit_weights(loss: Loss, priors: Sequence[Prior], tolerance: float | None = None) -> Array:
    """Returns the most probable weights. One that the data say nothing about stays at its prior's mean."""
    from scipy.optimize import minimize  # serving reads the tables of priors, and starts sooner without it

    means, stds, lower, upper = np.array(priors).T

    def penalised(steps: Array) -> tuple[float, Array]:
        value, gradient = loss(means + steps * stds)
        if not math.isfinite(value):
            raise CareRelayError(f"Training stopped, because its loss became {value}. Check the history.")
        return value + float(steps @ steps) / 2, gradient * stds + steps

    bounds = np.column_stack([(lower - means) / stds, (upper - means) / stds])
    result = minimize(penalised, np.zeros(len(priors)), jac=True, method="L-BFGS-B", bounds=bounds, tol=tolerance)
    return np.asarray(means + result.x * stds)


class ListwiseSoftmax:
    """Cross-entropy of a softmax over each of many lists, whose rows are concatenated."""

    def __init__(self, targets: Sequence[Array]) -> None:
        """Takes each list's targets, which say who was chosen and add up to how much the list counts."""
        self.targets = np.concatenate(targets)
        self._sizes = np.array([len(one) for one in targets])
        self._starts = np.cumsum(self._sizes) - self._sizes
        self._totals = np.repeat(np.add.reduceat(self.targets, self._starts), self._sizes)

    def derivatives(self, scores: Array) -> tuple[Array, Array]:
        """Returns the loss's first and second derivatives by each row's score, as boosting needs them."""
        chances = np.exp(self._log_softmax(scores))
        return self._totals * chances - self.targets, self._totals * chances * (1 - chances)

    def fit(self, features: Array, priors: Sequence[Prior], offsets: Array | float = 0) -> Array:
        """Returns the most probable weights of a linear score that is added to `offsets`."""

        def loss(weights: Array) -> tuple[float, Array]:
            logs = self._log_softmax(offsets + (features @ weights.astype(features.dtype)).astype(np.float64))
            errors = self._totals * np.exp(logs) - self.targets
            return -self.targets @ logs, errors.astype(features.dtype) @ features

        return fit_weights(loss, priors, tolerance=1e-7)

    def _log_softmax(self, scores: Array) -> Array:
        scores = scores - np.repeat(np.maximum.reduceat(scores, self._starts), self._sizes)
        return np.asarray(scores - np.repeat(np.log(np.add.reduceat(np.exp(scores), self._starts)), self._sizes))
