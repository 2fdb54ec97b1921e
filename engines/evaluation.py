"""Figures for probabilities and for ranked lists. They use NumPy alone, since a server has no scikit-learn."""

import math
from collections.abc import Hashable, Sequence, Set

import numpy as np

from engines.arrays import Array, Indices, Mask

CONFIDENCE_BINS = 10


def classification_figures(probabilities: Array, truth: Indices) -> dict[str, float]:
    """Returns the figures for several classes. `truth` gives the right column of each row."""
    ranked = np.argsort(-probabilities, axis=1, kind="stable")
    right = ranked[:, 0] == truth
    errors = probabilities - np.eye(probabilities.shape[1])[truth]
    return {
        "accuracy": float(right.mean()),
        "top-3": float((ranked[:, :3] == truth[:, None]).any(1).mean()),
        "macro-F1": macro_f1(ranked[:, 0], truth),
        # Halved, so that it runs from 0 to 1 as the two-class score does.
        "1 - Brier": float(1 - (errors**2).sum(1).mean() / 2),
        "calibration error": calibration_error(probabilities.max(1), right),
    }


def macro_f1(guessed: Indices, truth: Indices) -> float:
    """Returns the mean F1 of the classes that occur in `truth`."""
    pairs = [(guessed == label, truth == label) for label in np.unique(truth)]
    return float(np.mean([2 * (said & was).sum() / (said.sum() + was.sum()) for said, was in pairs]))


def calibration_error(confidence: Array, right: Mask) -> float:
    """Returns the mean gap between confidence and accuracy, over bins of confidence weighted by their size."""
    return float(np.abs(np.bincount(_bins(confidence), confidence - right)).sum() / len(confidence))


def binary_figures(chances: Array, truth: Mask) -> dict[str, float]:
    """Returns the figures for yes or no, except those that are undefined here. Yes is predicted from one half up."""
    said = chances >= 0.5
    yes, no = chances[truth], np.sort(chances[~truth])
    hits = (said & truth).sum()
    ratios = {
        "AUC": ((no.searchsorted(yes, "left") + no.searchsorted(yes, "right")).sum() / 2, len(yes) * len(no)),
        "1 - Brier": ((1 - (chances - truth) ** 2).sum(), len(truth)),
        "F1": (2 * hits, said.sum() + len(yes)),
        "accuracy": ((said == truth).sum(), len(truth)),
        "recall": (hits, len(yes)),
        "precision": (hits, said.sum()),
    }
    figures = {name: float(part / whole) for name, (part, whole) in ratios.items() if whole}
    # Not "calibration error": keys that start with that word are the plot's.
    return figures | {"miscalibration": calibration_error(chances, truth)}


def calibration_bins(chances: Array, truth: Mask) -> dict[str, float]:
    """Returns the points of a calibration plot, for each tenth of probability that has cases."""
    bins = _bins(chances)
    figures = {}
    for number in np.unique(bins):
        inside = bins == number
        figures[f"calibration {number} predicted"] = float(chances[inside].mean())
        figures[f"calibration {number} observed"] = float(truth[inside].mean())
        figures[f"calibration {number} count"] = float(inside.sum())
    return figures


def _bins(chances: Array) -> Indices:
    return (chances * CONFIDENCE_BINS).clip(max=CONFIDENCE_BINS - 1).astype(np.intp)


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
