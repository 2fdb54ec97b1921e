"""Fits the blend to say, of the doctors who could have answered a question, who did."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

import numpy as np

from engines.arrays import Array, Matrix
from engines.doctors.blend import FeatureScorer
from engines.doctors.features import FEATURE_NAMES, FEATURES
from engines.learning.boosting import fit_trees
from engines.learning.linear import ListwiseSoftmax, Prior

PRIORS = [Prior(feature.mean, feature.std) for feature in FEATURES]
LISTS_PER_TREE = 25
MOST_TREES = 150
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
class DoctorList:
    """The doctors who could have answered one question. At least one has a gain."""

    features: Matrix
    gains: Array
    has_network: bool
    """Whether the network's column is filled, by a network that had not seen the question."""


def fit_blend(lists: Sequence[DoctorList], seed: int) -> FeatureScorer:
    """Fits the weights first, then the network's weight where it has scores, then trees for what is left."""
    weights = np.array([prior.mean for prior in PRIORS])
    if not lists:
        return FeatureScorer(weights)
    features, loss = _stack(lists)
    weights[:-1] = loss.fit(features[:, :-1].copy(), PRIORS[:-1])
    if scored := [one for one in lists if one.has_network]:
        later, later_loss = _stack(scored)
        weights[-1] = max(0, later_loss.fit(later[:, -1:].copy(), PRIORS[-1:], later[:, :-1] @ weights[:-1])[0])
    if not (rounds := min(len(lists) // LISTS_PER_TREE, MOST_TREES)):
        return FeatureScorer(weights)
    settings = TREE_SETTINGS | {"num_iterations": rounds}
    trees = fit_trees(features[:, :-1], loss.targets, settings, seed, None, features @ weights, loss.derivatives)
    return FeatureScorer(weights, trees)


def fit_blend_without(names: Collection[str], lists: Sequence[DoctorList], seed: int) -> FeatureScorer:
    """Returns a blend in which these features have no say."""
    kept = np.array([name not in names for name in FEATURE_NAMES])
    scorer = fit_blend([replace(one, features=one.features * kept) for one in lists], seed)
    return replace(scorer, weights=scorer.weights * kept)


def _stack(lists: Sequence[DoctorList]) -> tuple[Array, ListwiseSoftmax]:
    features = np.concatenate([one.features for one in lists], dtype=np.float64)
    return features, ListwiseSoftmax([one.gains / one.gains.sum() for one in lists])
