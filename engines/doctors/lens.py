"""How a trained model sees text: its meaning, its n-grams and its words, each set against the community's usual."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
from scipy import sparse

from engines.arrays import Numbers, Places, Sparse, in_batches, sparse_rows
from engines.community import Read
from engines.doctors.packing import Packed, strongest
from engines.text.encoder import Matrix, Vector, unit
from engines.text.ngrams import TfIdf
from engines.text.reading import Reading
from engines.text.word_vectors import WordVectors

LENS = "lens.npz"
PROJECTED_WIDTH = 96
GRAMS_KEPT = 1024
GRAMS_KEPT_OF_A_CASE = 192
"""Past questions are many, and their n-grams are most of a ranker's memory."""
TEXTS_AT_ONCE = 500


@dataclass(frozen=True)
class Seen:
    """A row for each text."""

    meaning: Packed
    """The encoder's vector, less what all of the community's questions share."""
    grams: Sparse
    counts: Sparse
    """Of the words that have word vectors."""
    words: Packed
    """The mean of those vectors."""

    def __getitem__(self, rows: Places) -> Self:
        return type(self)(self.meaning[rows], self.grams[rows], self.counts[rows], self.words[rows])

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        return cls(
            Packed.joined([part.meaning for part in parts]),
            sparse.vstack([part.grams for part in parts], "csr"),
            sparse.vstack([part.counts for part in parts], "csr"),
            Packed.joined([part.words for part in parts]),
        )


class Lens:
    def __init__(self, centre: Vector, axes: Matrix, tf_idf: TfIdf, word_vectors: WordVectors, rarity: Vector) -> None:
        """`axes` has the principal components as columns, and `rarity` each word's inverse document frequency."""
        self.centre, self.axes, self.tf_idf, self.word_vectors, self.rarity = centre, axes, tf_idf, word_vectors, rarity
        self._columns = {word: column for column, word in enumerate(word_vectors.words)}

    def see(self, readings: Sequence[Reading], grams_kept: int = GRAMS_KEPT) -> Seen:
        # An empty text has no meaning, and is not worth a pass through the encoder.
        vectors = np.array([reading.vector if reading.text else self.centre for reading in readings], np.float32)
        grams = self.tf_idf.rows(reading.content_grams for reading in readings)
        counts = sparse_rows([self.count(reading) for reading in readings], len(self._columns))
        meaning = Packed.of(vectors.reshape(len(readings), len(self.centre)) - self.centre)
        return Seen(meaning, strongest(grams, grams_kept), counts, Packed.of(counts @ self.word_vectors.vectors))

    def count(self, reading: Reading) -> tuple[Numbers, Numbers]:
        """The known words' columns, and how often each occurs."""
        known = [self._columns[word] for word in reading.words if word in self._columns]
        return np.unique(np.array(known, np.intp), return_counts=True)

    def project(self, vectors: Numbers) -> Matrix:
        """Encoder vectors as the network reads them: narrower, with numbers of about 1."""
        projected: Matrix = (unit(vectors.astype(np.float32)) - self.centre) @ self.axes * np.float32(10)
        return projected

    def save(self, folder: Path) -> None:
        self.word_vectors.save(folder)
        np.savez(folder / LENS, centre=self.centre, axes=self.axes, rarity=self.rarity, **vars(self.tf_idf))

    @classmethod
    def load(cls, folder: Path) -> Self:
        with np.load(folder / LENS) as arrays:
            tf_idf = TfIdf(arrays["known"], arrays["weights"])
            return cls(arrays["centre"], arrays["axes"], tf_idf, WordVectors.load(folder), arrays["rarity"])


class Shelf:
    """Remembers the last texts that it was given, and no others, so that a refresh reads only what is new."""

    def __init__(self, lens: Lens, grams_kept: int = GRAMS_KEPT) -> None:
        self._lens, self._grams_kept = lens, grams_kept
        self._shelved: tuple[dict[int, int], Seen] = {}, lens.see([])

    def see(self, texts: Sequence[str], read: Read) -> Seen:
        rows, seen = self._shelved
        new = [text for text in dict.fromkeys(texts) if hash(text) not in rows]
        batches = in_batches(new, TEXTS_AT_ONCE)
        rows = rows | {hash(text): row for row, text in enumerate(new, seen.grams.shape[0])}
        wanted = np.array([rows[hash(text)] for text in texts], np.intp)
        seen = Seen.joined([seen, *(self._lens.see(read(batch), self._grams_kept) for batch in batches)])[wanted]
        self._shelved = {hash(text): row for row, text in enumerate(texts)}, seen
        return seen
