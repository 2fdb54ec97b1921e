"""Fits the blend to say, of the doctors who could have answered a question, who did."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize

from engines.arrays import Numbers
from engines.boosting import Table, Trees
from engines.doctors.features import FEATURES, NAMES
from engines.doctors.scorer import Scorer
from engines.errors import CareRelayError
from engines.ranking import Scores
from engines.text.encoder import Matrix

EXPECTED = np.array([feature.expected for feature in FEATURES])
DOUBT = np.array([feature.doubt for feature in FEATURES])
LISTS_PER_TREE, MOST_TREES = 25, 150
TREE_SETTINGS = {
    "learning_rate": 0.04,
    "num_leaves": 6,
    "min_sum_hessian_in_leaf": 15,
    "lambda_l2": 30,
    "feature_fraction": 0.5,
    "extra_trees": True,
    "max_bin": 63,
}


@dataclass(frozen=True)
class Contenders:
    """One question's list. At least one has a gain."""

    features: Matrix
    gains: Numbers
    has_network: bool
    """Whether the network's column is filled, by a network that had not seen the question."""


class Lists:
    def __init__(self, lists: Sequence[Contenders]) -> None:
        self.features = np.concatenate([one.features for one in lists], dtype=np.float64)
        self.shares = np.concatenate([one.gains / one.gains.sum() for one in lists])
        self._sizes = np.array([len(one.gains) for one in lists])
        self._starts = np.cumsum(self._sizes) - self._sizes

    def log_chances(self, scores: Scores) -> Scores:
        scores = scores - np.repeat(np.maximum.reduceat(scores, self._starts), self._sizes)
        logs: Scores = scores - np.repeat(np.log(np.add.reduceat(np.exp(scores), self._starts)), self._sizes)
        return logs

    def slopes(self, scores: Scores) -> tuple[Scores, Scores]:
        chances = np.exp(self.log_chances(scores))
        return chances - self.shares, chances * (1 - chances)

    def weights(self, columns: slice, offsets: Scores | float = 0) -> Scores:
        """The likeliest, given the lists and each feature's expected weight."""
        features, expected, doubt = np.ascontiguousarray(self.features[:, columns]), EXPECTED[columns], DOUBT[columns]

        def loss(steps: Scores) -> tuple[float, Scores]:
            logs = self.log_chances(offsets + features @ (expected + doubt * steps))
            return steps @ steps / 2 - self.shares @ logs, steps + doubt * ((np.exp(logs) - self.shares) @ features)

        result = minimize(loss, np.zeros(len(expected)), jac=True, method="L-BFGS-B", tol=1e-7)
        if not np.isfinite(result.fun):
            raise CareRelayError("Training the doctors' blend stopped, because its loss became NaN. Check the history.")
        weights: Scores = expected + doubt * result.x
        return weights


def fit_blend(contenders: Sequence[Contenders], seed: int) -> Scorer:
    """Weights first, then the network's weight where it has scores, then trees for what is left."""
    weights = EXPECTED.copy()
    if not contenders:
        return Scorer(weights)
    lists = Lists(contenders)
    weights[:-1] = lists.weights(slice(-1))
    if scored := [one for one in contenders if one.has_network]:
        later = Lists(scored)
        weights[-1] = max(0, later.weights(slice(-1, None), later.features[:, :-1] @ weights[:-1])[0])
    rounds = min(len(contenders) // LISTS_PER_TREE, MOST_TREES)
    table = Table(lists.features[:, :-1], lists.shares, offsets=lists.features @ weights)
    return Scorer(weights, Trees.fit(table, NAMES[:-1], TREE_SETTINGS, rounds, seed, lists.slopes) if rounds else None)
