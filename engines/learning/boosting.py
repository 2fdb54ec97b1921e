"""Gradient-boosted trees from LightGBM. The same rows and seed give the same trees."""

import sys
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engines.arrays import Array
from engines.errors import CareRelayError

Objective = Callable[[NDArray[np.float64]], tuple[Array, Array]]
"""A function from the rows' raw scores to the loss's first and second derivatives."""

_ALWAYS = {"deterministic": True, "force_col_wise": True, "num_threads": 1, "verbosity": -1}


@cache
def _lightgbm() -> Any:
    """Imports LightGBM without scikit-learn, which it wants only for wrappers. Serving cannot spare the memory."""
    hidden = "sklearn" not in sys.modules
    if hidden:
        sys.modules["sklearn"] = None  # type: ignore[assignment]
    try:
        import lightgbm
    finally:
        if hidden:
            del sys.modules["sklearn"]
    return lightgbm


@dataclass
class BoostedTrees:
    text: str

    def __post_init__(self) -> None:
        self._booster = _lightgbm().Booster(model_str=self.text)

    def scores(self, features: Array) -> Array:
        """Returns raw scores, which are log odds for a binary objective. Training's `offsets` are not added."""
        return self._predict(features, raw_score=True) if len(features) else np.zeros(0)

    def contributions(self, features: Array) -> Array:
        """Returns what each feature adds to each row's score, against the average row's."""
        return self._predict(features, pred_contrib=True)[:, :-1] if len(features) else np.zeros(features.shape)

    def _predict(self, features: Array, **kind: bool) -> Array:
        return np.asarray(self._booster.predict(features, num_threads=1, **kind), np.float64)


def fit_trees(
    features: Array,
    labels: Array,
    settings: Mapping[str, Any],
    seed: int,
    weights: Array | None = None,
    offsets: Array | None = None,
    objective: Objective | None = None,
) -> BoostedTrees:
    """Returns trees that add to `offsets`. `settings` are LightGBM's, and `objective` is for a loss that it lacks."""
    parameters = {**_ALWAYS, "feature_pre_filter": False, **settings, "seed": seed}
    if objective:
        parameters["objective"] = lambda scores, _: objective(scores)
    rows = _lightgbm().Dataset(features, labels, weight=weights, init_score=offsets)
    trees = BoostedTrees(_lightgbm().train(parameters, rows).model_to_string())
    if not np.isfinite(trees.scores(features[:1000])).all():
        raise CareRelayError("Training the trees stopped, because their scores became NaN. Check the history.")
    return trees
