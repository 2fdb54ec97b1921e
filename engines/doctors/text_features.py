"""Turns texts into compact embeddings, n-grams and word counts, each set against the community's usual."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse

from engines.arrays import Array, Indices, Matrix, Sparse, Vector, in_batches, principal_axes, sparse_rows, unit
from engines.community import TEXTS_AT_ONCE, Read
from engines.int8_vectors import Int8Vectors
from engines.text.ngrams import TfIdf, hashed
from engines.text.reading import Reading
from engines.text.segmenter import content_words
from engines.text.word_vectors import WordVectors, train_word_vectors

PROJECTED_WIDTH = 96
WORD_VECTOR_WIDTH = 128
GRAMS_KEPT = 1024
GRAMS_KEPT_PER_CASE = 192
"""How many n-grams a past question keeps. They are many, and their n-grams are most of a ranker's memory."""


@dataclass(frozen=True)
class TextFeatures:
    """The features of some texts, with a row for each."""

    meaning: Int8Vectors
    """The encoder's vector, less what all of the community's questions share."""
    grams: Sparse
    counts: Sparse
    """The counts of the words that have word vectors."""
    words: Int8Vectors
    """The mean of those vectors."""

    def __getitem__(self, rows: Indices) -> Self:
        return type(self)(self.meaning[rows], self.grams[rows], self.counts[rows], self.words[rows])

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        return cls(
            Int8Vectors.joined([part.meaning for part in parts]),
            sparse.vstack([part.grams for part in parts], "csr"),
            sparse.vstack([part.counts for part in parts], "csr"),
            Int8Vectors.joined([part.words for part in parts]),
        )


@dataclass
class TextFeaturizer:
    centre: Vector
    axes: Matrix
    """The principal components, as columns."""
    tf_idf: TfIdf
    word_vectors: WordVectors
    idf: Vector
    """The inverse document frequency of each word that has a vector."""

    @classmethod
    def fit(cls, questions: Sequence[Reading], profiles: Sequence[Reading], seed: int) -> Self:
        readings = [*questions, *profiles]
        centre = np.mean([reading.vector for reading in questions], axis=0)
        axes = principal_axes(np.array([reading.vector for reading in readings]) - centre, PROJECTED_WIDTH)
        # One made-up n-gram, since a history may have no words at all.
        tf_idf = TfIdf.fit([hashed([""]), *(reading.content_grams for reading in readings)])
        texts = [content_words(reading.words) for reading in readings]
        word_vectors = train_word_vectors(texts, seed, WORD_VECTOR_WIDTH)
        texts_with = Counter(word for text in texts for word in set(text))
        idf = np.log([(1 + len(texts)) / texts_with[word] for word in word_vectors.words]).astype(np.float32)
        return cls(centre, axes, tf_idf, word_vectors, idf)

    def transform(self, readings: Sequence[Reading], grams_kept: int = GRAMS_KEPT) -> TextFeatures:
        # An empty text has no meaning, and is not worth a pass through the encoder.
        vectors = np.array([reading.vector if reading.text else self.centre for reading in readings], np.float32)
        grams = self.tf_idf.rows(reading.content_grams for reading in readings)
        counts = sparse_rows([self.count(reading) for reading in readings], len(self.word_vectors.words))
        meaning = Int8Vectors.of(vectors.reshape(len(readings), len(self.centre)) - self.centre)
        words = Int8Vectors.of(counts @ self.word_vectors.vectors)
        return TextFeatures(meaning, keep_largest(grams, grams_kept), counts, words)

    def count(self, reading: Reading) -> tuple[Array, Array]:
        """Returns the known words' columns, and how often each occurs."""
        columns = self.word_vectors.rows
        known = [columns[word] for word in reading.words if word in columns]
        return np.unique(np.array(known, np.intp), return_counts=True)

    def project(self, vectors: Array) -> Matrix:
        """Returns encoder vectors as the network reads them: narrower, with numbers of about 1."""
        projected: Matrix = (unit(vectors.astype(np.float32)) - self.centre) @ self.axes * np.float32(10)
        return projected


class FeatureCache:
    """Remembers the last texts that it was given, and no others, so that a refresh reads only what is new."""

    def __init__(self, featurizer: TextFeaturizer, grams_kept: int = GRAMS_KEPT) -> None:
        self._featurizer = featurizer
        self._grams_kept = grams_kept
        self._cached: tuple[dict[int, int], TextFeatures] = {}, featurizer.transform([])

    def transform(self, texts: Sequence[str], read: Read) -> TextFeatures:
        rows, features = self._cached
        new = [text for text in dict.fromkeys(texts) if hash(text) not in rows]
        added = [self._featurizer.transform(read(batch), self._grams_kept) for batch in in_batches(new, TEXTS_AT_ONCE)]
        rows = rows | {hash(text): row for row, text in enumerate(new, features.grams.shape[0])}
        wanted = np.array([rows[hash(text)] for text in texts], np.intp)
        features = TextFeatures.joined([features, *added])[wanted]
        self._cached = {hash(text): row for row, text in enumerate(texts)}, features
        return features


def keep_largest(table: Sparse, count: int) -> Sparse:
    """Returns a sparse matrix with only the largest values of each row."""
    if table.nnz <= count:
        return table
    owners = np.repeat(np.arange(table.shape[0]), np.diff(table.indptr))
    order = np.lexsort((-table.data, owners))
    kept = table.copy()
    kept.data[order[np.arange(len(order)) - table.indptr[owners] >= count]] = 0
    kept.eliminate_zeros()
    return kept
