"""LDA topics, trained by gensim and served by the same inference in NumPy."""

from dataclasses import dataclass

import numpy as np
from scipy.special import digamma

from engines.arrays import Array, Matrix, Vector

MOST_ROUNDS = 30
TOLERANCE = 0.01


@dataclass(frozen=True)
class Lda:
    prior: Vector
    words: Matrix
    """exp E[log p(word | topic)], with a row for each topic and a column for each of the featurizer's words."""
    vectors: Matrix
    """The encoder's vector of each topic's likeliest words."""

    def shares(self, columns: Array, counts: Array) -> Array:
        """Returns each topic's share of a text."""
        words = self.words[:, columns]
        weights = self.prior + counts.sum() / len(self.prior)
        for _ in range(MOST_ROUNDS):
            topics = np.exp(digamma(weights) - digamma(weights.sum()))
            before = weights
            weights = self.prior + topics * (words @ (counts / (topics @ words + 1e-30)))
            if np.abs(weights - before).max() < TOLERANCE:
                break
        return np.asarray(weights / weights.sum(), np.float32)
