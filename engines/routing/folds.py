"""Splits labelled questions so that the blend can see its voters at work on questions that are new to them."""

import math
from dataclasses import dataclass

import numpy as np

from engines.arrays import Places
from engines.routing.router import Labels

FOLDS = 5
ENOUGH_HELD_ROWS = 2500
"""The stack has a few dozen numbers to learn. Beyond this, another fold only costs time."""


@dataclass(frozen=True)
class Fold:
    seen: Places
    held: Places


def folds_of(labels: Labels, seed: int) -> list[Fold]:
    """Each fold holds a like share of every department."""
    shuffled = np.random.default_rng(seed).permutation(len(labels))
    by_label = shuffled[np.argsort(labels[shuffled], kind="stable")]
    needed = min(FOLDS, len(labels), math.ceil(ENOUGH_HELD_ROWS * FOLDS / len(labels)))
    return [Fold(np.setdiff1d(by_label, held), held) for held in (by_label[start::FOLDS] for start in range(needed))]
