"""Skip-gram word vectors, trained by gensim and served without it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from engines.arrays import Matrix, unit

MAX_WORDS = 30_000
WORDS_TO_READ = 3_000_000
"""A small corpus is read more often, up to `MAX_EPOCHS` times. A smaller one still is read with longer steps."""
MIN_EPOCHS, MAX_EPOCHS = 3, 10
LEARNING_RATE, MAX_LEARNING_RATE = 0.025, 0.1


@dataclass
class WordVectors:
    words: list[str]
    vectors: Matrix

    def __post_init__(self) -> None:
        self.rows = {word: row for row, word in enumerate(self.words)}

    def embed(self, words: Iterable[str]) -> Matrix:
        """Returns a row for each known word. With none, one row of zeros, so that a network has something to read."""
        rows = [self.rows[word] for word in words if word in self.rows]
        return self.vectors[rows] if rows else np.zeros((1, self.vectors.shape[1]), np.float32)


def train_word_vectors(texts: Sequence[Sequence[str]], seed: int, width: int = 256) -> WordVectors:
    """Returns vectors of length 1. A word that occurs once gets none."""
    from gensim.models import Word2Vec  # a server does not have it

    # One worker: with more, the result depends on how the threads are scheduled.
    model = Word2Vec(vector_size=width, sg=1, window=8, min_count=2, max_final_vocab=MAX_WORDS, seed=seed, workers=1)
    model.build_vocab(texts)
    if not len(model.wv):
        return WordVectors([], np.zeros((0, width), np.float32))
    wanted = max(WORDS_TO_READ // model.corpus_total_words, MIN_EPOCHS)
    epochs = min(wanted, MAX_EPOCHS)
    model.alpha = min(LEARNING_RATE * (wanted / epochs), MAX_LEARNING_RATE)
    model.train(texts, total_examples=len(texts), epochs=epochs)
    # Vectors from a small corpus share one large component, which hides their differences.
    return WordVectors(model.wv.index_to_key, unit(model.wv.vectors - model.wv.vectors.mean(0)))
