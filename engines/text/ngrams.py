"""TF-IDF over hashed n-grams, the same in training and serving. A model keeps the hashes, and no text."""

import zlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Self

import numpy as np
from numpy.typing import NDArray

from engines.arrays import Indices, Mask, Sparse, Vector, sparse_rows, unit
from engines.text.segmenter import HAN

Hashes = NDArray[np.uint32]

MAX_COLUMNS = 200_000


def hashed(grams: Iterable[str]) -> Hashes:
    return np.fromiter(map(zlib.crc32, map(str.encode, grams)), np.uint32)


def ngrams(normalised: str, words: Sequence[str]) -> list[str]:
    """Returns words, pairs of words and runs of characters, which survive typos and wrong segmentation."""
    grams = [gram for run in HAN.findall(normalised) for gram in _runs(run, (1, 2))]
    for word in words:
        grams.append(f"<{word}>")
        if not HAN.match(word):
            grams += _runs(f" {word} ", (3, 4, 5))
    return grams + [f"{first}+{second}" for first, second in pairwise(words)]


def _runs(text: str, lengths: Iterable[int]) -> list[str]:
    return [text[start : start + length] for length in lengths for start in range(len(text) - length + 1)]


@dataclass(frozen=True)
class TfIdf:
    known: Hashes
    """The n-grams' hashes, sorted. An n-gram's index here is its column."""
    weights: Vector

    @classmethod
    def fit(cls, texts: Sequence[Hashes]) -> Self:
        hashes, counts = np.unique(np.concatenate([np.unique(text) for text in texts]), return_counts=True)
        kept = np.sort(np.argsort(-counts, kind="stable")[: min(MAX_COLUMNS, max(1, np.count_nonzero(counts > 1)))])
        return cls(hashes[kept], (1 + np.log((1 + len(texts)) / (1 + counts[kept]))).astype(np.float32))

    def find(self, hashes: Hashes) -> tuple[Indices, Mask]:
        """Returns each hash's column, and whether it has one."""
        columns = self.known.searchsorted(hashes)
        return columns, self.known.take(columns, mode="clip") == hashes if len(self.known) else columns < 0

    def weigh(self, text: Hashes) -> tuple[Indices, Vector]:
        """Returns a text's columns that are not zero, and their values."""
        hashes, counts = np.unique(text, return_counts=True)
        columns, found = self.find(hashes)
        columns = columns[found]
        return columns, unit((1 + np.log(counts[found])) * self.weights[columns])

    def rows(self, texts: Iterable[Hashes]) -> Sparse:
        return sparse_rows([self.weigh(text) for text in texts], len(self.known))
