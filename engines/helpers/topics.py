"""What the newest threads are about, by meaning and by wording."""

from dataclasses import dataclass

import numpy as np

from engines.arrays import Places
from engines.community import Community
from engines.records import Question
from engines.text.encoder import Vector, unit
from engines.text.ngrams import Hashes, TfIdf, hashed
from engines.text.reading import Reading
from engines.text.segmenter import normalise
from engines.text.stop_words import content_words

# Older threads count towards activity and seniority alone, which bounds a ranker's time and memory.
NEWEST_THREADS = 6_000


@dataclass(frozen=True)
class Subject:
    vector: Vector
    """The encoder's."""
    columns: Places
    weights: Vector
    length: float
    """The logarithm of the number of words."""


class Topics:
    """Row 0 is thread `first`."""

    def __init__(self, community: Community) -> None:
        self.first = max(len(community.history) - NEWEST_THREADS, 0)
        questions = community.history[self.first :]
        self.vectors = np.zeros((len(questions), community.width), np.float32)
        self.lengths, terms = np.zeros(len(questions)), []
        readings = community.read([question.full_text for question in questions])
        for row, question in enumerate(questions):
            # Dropped one by one, since a reading keeps its words.
            reading = readings.pop(0)
            self.vectors[row], self.lengths[row] = reading.vector, _length(reading)
            terms.append(_terms(question, reading))
        # In a community about one illness every question is like every other, until what they share is taken away.
        self._centre = self.vectors.sum(axis=0) / max(len(questions), 1)
        self._spans = np.maximum(np.linalg.norm(self.vectors - self._centre, axis=1), 1e-6)
        self._tf_idf = TfIdf.fit([*terms, hashed([""])])
        self._by_term = self._tf_idf.rows(terms).tocsc()
        names: dict[str | None, int] = {None: 0}
        self.departments = np.array([names.setdefault(one.department, len(names)) for one in questions], np.intp)
        """0 where none was given."""

    def subject(self, question: Question, reading: Reading) -> Subject:
        return Subject(reading.vector, *self._tf_idf.weigh(_terms(question, reading)), _length(reading))

    def meaning(self, subject: Subject, rows: int) -> Vector:
        """Its cosine with each of the first `rows` threads."""
        direction = unit(subject.vector - self._centre)
        return np.asarray((self.vectors[:rows] @ direction - self._centre @ direction) / self._spans[:rows])

    def wording(self, subject: Subject, rows: int) -> Vector:
        return np.asarray(self._by_term[:, subject.columns] @ subject.weights)[:rows]


def _length(reading: Reading) -> float:
    return float(np.log1p(len(reading.words)))


def _terms(question: Question, reading: Reading) -> Hashes:
    # A tag is the asker's own summary, so it counts as if it had been said three times.
    return hashed([*content_words(reading.words), *3 * [normalise(tag) for tag in question.tags]])
