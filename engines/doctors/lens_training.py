"""Fits a lens. It uses no labels."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from engines.doctors.lens import PROJECTED_WIDTH, Lens
from engines.text.ngrams import TfIdf, hashed
from engines.text.reading import Reading
from engines.text.stop_words import content_words
from engines.text.word2vec import train_word_vectors

WORD_VECTOR_WIDTH = 128


def fit_lens(questions: Sequence[Reading], profiles: Sequence[Reading], seed: int) -> Lens:
    readings = [*questions, *profiles]
    centre = np.mean([reading.vector for reading in questions], axis=0)
    centred = np.array([reading.vector for reading in readings]) - centre
    axes = np.linalg.eigh(centred.T @ centred).eigenvectors[:, : -PROJECTED_WIDTH - 1 : -1].copy()
    # One made-up n-gram, since a history may have no words at all.
    tf_idf = TfIdf.fit([hashed([""]), *(reading.content_grams for reading in readings)])
    texts = [content_words(reading.words) for reading in readings]
    word_vectors = train_word_vectors(texts, seed, WORD_VECTOR_WIDTH)
    texts_with = Counter(word for text in texts for word in set(text))
    rarity = np.log([(1 + len(texts)) / texts_with[word] for word in word_vectors.words]).astype(np.float32)
    return Lens(centre, axes, tf_idf, word_vectors, rarity)
