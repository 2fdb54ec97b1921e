"""LDA topics, trained by gensim and served by the same inference in NumPy."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from scipy.special import digamma

from engines.arrays import Array, Matrix, Vector
from engines.text.encoder import Encoder

MOST_ROUNDS = 30
TOLERANCE = 0.01
MOST_TOPICS = 32
TEXTS_PER_TOPIC = 20
PASSES = 4
WORDS_PER_TOPIC = 8


@dataclass(frozen=True)
class Lda:
    prior: Vector
    words: Matrix
    """exp E[log p(word | topic)], with a row for each topic and a column for each of the featurizer's words."""
    vectors: Matrix
    """The encoder's vector of each topic's likeliest words."""

    @classmethod
    def of(cls, model: Any, encoder: Encoder) -> Self:
        labels = [" ".join(dict(model.show_topic(topic, WORDS_PER_TOPIC))) for topic in range(model.num_topics)]
        return cls(model.alpha, model.expElogbeta, np.array([encoder.embed(label) for label in labels]))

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


def train_topics(texts: Sequence[tuple[Array, Array]], words: Sequence[str], seed: int) -> Any:
    """Returns gensim's model of texts that are each given as their words' columns and counts."""
    from gensim.models import LdaModel  # a server does not have it

    # On a small history it advises more passes, which an operator cannot set.
    logging.getLogger("gensim.models.ldamodel").setLevel(logging.ERROR)
    corpus = [list(zip(columns.tolist(), counts.tolist(), strict=True)) for columns, counts in texts]
    topics = int(np.clip(len(texts) // TEXTS_PER_TOPIC, 2, MOST_TOPICS))
    # gensim refuses an empty vocabulary.
    names = dict(enumerate(words or [""]))
    return LdaModel(corpus, topics, names, chunksize=256, passes=PASSES, eval_every=None, random_state=seed)
