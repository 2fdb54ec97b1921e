"""LDA topics as they are served: arrays, and gensim's inference done in NumPy."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
from scipy.special import digamma

from engines.arrays import Numbers
from engines.text.encoder import Matrix, Vector

TOPICS = "topics.npz"
MOST_ROUNDS = 30
SETTLED = 0.01


@dataclass(frozen=True)
class Lda:
    prior: Vector
    words: Matrix
    """A row for each topic and a column for each of the lens's words: exp E[log p(word | topic)]."""
    vectors: Matrix
    """The encoder's vector of each topic's likeliest words."""

    def shares(self, columns: Numbers, counts: Numbers) -> Numbers:
        """Each topic's share of a text."""
        words, weights = self.words[:, columns], self.prior + counts.sum() / len(self.prior)
        for _ in range(MOST_ROUNDS):
            topics, before = np.exp(digamma(weights) - digamma(weights.sum())), weights
            weights = self.prior + topics * (words @ (counts / (topics @ words + 1e-30)))
            if np.abs(weights - before).max() < SETTLED:
                break
        return np.asarray(weights / weights.sum(), np.float32)

    def save(self, folder: Path) -> None:
        np.savez(folder / TOPICS, **vars(self))

    @classmethod
    def load(cls, folder: Path) -> Self:
        with np.load(folder / TOPICS) as arrays:
            return cls(**arrays)
