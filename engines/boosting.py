"""Gradient-boosted trees from LightGBM, kept as text. The same rows and seed give the same trees."""

import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from engines.arrays import Numbers
from engines.errors import CareRelayError

Objective = Callable[[NDArray[np.float64]], tuple[Numbers, Numbers]]
"""From the rows' raw scores to the loss's first and second derivatives."""

_ALWAYS = {"deterministic": True, "force_col_wise": True, "num_threads": 1, "verbosity": -1}


@cache
def _lightgbm() -> Any:
    """LightGBM imports scikit-learn if it can, for wrappers that nothing here uses. Serving cannot spare the memory."""
    hidden = "sklearn" not in sys.modules
    if hidden:
        sys.modules["sklearn"] = None  # type: ignore[assignment]
    try:
        import lightgbm
    finally:
        if hidden:
            del sys.modules["sklearn"]
    return lightgbm


@dataclass(frozen=True)
class Table:
    """Rows to learn from. NaN is a missing value."""

    features: Numbers
    labels: Numbers
    weights: Numbers | None = None
    groups: Sequence[int] | None = None
    """For ranking: how many consecutive rows each list has."""
    offsets: Numbers | None = None
    """Raw scores that the trees add to. Whoever serves them must add these too."""


class Trees:
    def __init__(self, text: str) -> None:
        self._text = text
        self._booster = _lightgbm().Booster(model_str=text)

    @classmethod
    def fit(
        cls,
        table: Table,
        names: Sequence[str],
        settings: Mapping[str, Any],
        rounds: int,
        seed: int,
        objective: Objective | None = None,
    ) -> Self:
        """`settings` are LightGBM's parameters. Pass `objective` for a loss that it lacks."""
        lightgbm = _lightgbm()
        parameters = {**_ALWAYS, "feature_pre_filter": False, **settings, "seed": seed}
        if objective:
            parameters["objective"] = lambda scores, _: objective(scores)
        rows = lightgbm.Dataset(
            table.features, table.labels, weight=table.weights, group=table.groups, init_score=table.offsets
        )
        # LightGBM refuses some punctuation in names, and turns spaces into underscores.
        rows.set_feature_name(["".join(letter if letter.isalnum() else "_" for letter in name) for name in names])
        trees = cls(lightgbm.train(parameters, rows, rounds).model_to_string())
        if not np.isfinite(trees.scores(table.features[:1000])).all():
            raise CareRelayError("Training the trees stopped, because their scores became NaN. Check the history.")
        return trees

    def scores(self, features: Numbers) -> NDArray[np.float64]:
        """Raw: log odds for a binary objective."""
        return self._predict(features, raw_score=True) if len(features) else np.zeros(0)

    def contributions(self, features: Numbers) -> NDArray[np.float64]:
        """What each feature adds to each row's score, against the average row's."""
        return self._predict(features, pred_contrib=True)[:, :-1] if len(features) else np.zeros(features.shape)

    def save(self, path: Path) -> None:
        path.write_text(self._text, encoding="utf-8")

    @classmethod
    def load(cls, path: Path) -> Self:
        return cls(path.read_text(encoding="utf-8"))

    def _predict(self, features: Numbers, **kind: bool) -> NDArray[np.float64]:
        return np.asarray(self._booster.predict(features, num_threads=1, **kind), np.float64)
