"""A community as it was known at one cutoff. Serving has one snapshot, and training steps through many."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from engines.arrays import Array, Indices, Mask, Vector, principal_axes, unit
from engines.community import Community
from engines.helpers.history import Posts, ThreadHistory
from engines.helpers.past_threads import Wording, first_thread_read, terms_of
from engines.int8_vectors import Int8Vectors
from engines.ranking import Roster, Scores
from engines.records import Question
from engines.text.ngrams import Hashes
from engines.text.reading import Reading

SKETCH_WIDTH = 48
SAMPLE = 5_000


@dataclass(frozen=True)
class PeerQuery:
    """A question, as the models read it."""

    asker: int
    moment: float
    vector: Vector
    terms: Hashes
    length: float
    """The logarithm of the number of words."""


class ThreadTexts:
    """The texts of the newest threads. Row 0 is thread `first`."""

    def __init__(self, community: Community) -> None:
        self.first = first_thread_read(community)
        questions = community.history[self.first :]
        self.vectors = np.zeros((len(questions), community.width), np.float32)
        self.lengths = np.zeros(len(questions))
        terms = []
        readings = community.read([question.full_text for question in questions])
        for row, question in enumerate(questions):
            # Dropped one by one, since a reading keeps its words.
            reading = readings.pop(0)
            self.vectors[row] = reading.vector
            self.lengths[row] = _length(reading)
            terms.append(terms_of(question, reading))
        # In a community about one illness every question is like every other, until what they share is taken away.
        self._centre = self.vectors.sum(axis=0) / max(len(questions), 1)
        self._spans = np.maximum(np.linalg.norm(self.vectors - self._centre, axis=1), 1e-6)
        self.wording = Wording(terms)
        names: dict[str | None, int] = {None: 0}
        self.departments = np.array([names.setdefault(one.department, len(names)) for one in questions], np.intp)
        """Each thread's department as a number, which is 0 where none was given."""

    def query(self, question: Question, reading: Reading, asker: int, moment: float) -> PeerQuery:
        return PeerQuery(asker, moment, reading.vector, terms_of(question, reading), _length(reading))

    def meaning(self, query: PeerQuery, rows: int) -> Vector:
        """Returns a question's cosine with each of the first `rows` threads."""
        direction = unit(query.vector - self._centre)
        return np.asarray((self.vectors[:rows] @ direction - self._centre @ direction) / self._spans[:rows])


class ProfileIndex:
    """Finds the peers whose profiles are near a question, without reading every full vector."""

    def __init__(self, vectors: Int8Vectors) -> None:
        self.given = vectors.given
        self._axes = principal_axes(vectors[sampled(np.flatnonzero(self.given))].to_float(), SKETCH_WIDTH)
        self._sketches = vectors @ self._axes

    def rough_cosines(self, question: Vector) -> Vector:
        return self._sketches @ (question @ self._axes)


def sampled(rows: Array) -> Array:
    """Returns evenly spaced rows, few enough to find their principal axes quickly."""
    return rows[:: len(rows) // SAMPLE + 1]


def _length(reading: Reading) -> float:
    return float(np.log1p(len(reading.words)))


@dataclass(frozen=True)
class CommunitySnapshot:
    roster: Roster
    profiles: ProfileIndex
    history: ThreadHistory
    texts: ThreadTexts
    cutoff: float = np.inf

    @classmethod
    def of(cls, community: Community) -> Self:
        roster = Roster(community, "peer")
        return cls(roster, ProfileIndex(roster.profiles), ThreadHistory(community), ThreadTexts(community))

    @property
    def peer_answers(self) -> Posts:
        return self.history.peer_answers.before(self.cutoff)

    def seniority(self, peers: Indices, query: PeerQuery) -> tuple[Scores, float]:
        """Returns the seniority of these peers, and the asker's."""
        levels = self.history.seniority.of(np.append(peers, query.asker), query.moment, self.cutoff)
        return levels[:-1], levels[-1]

    def seniors(self, query: PeerQuery, peers: Indices) -> Mask:
        """Returns which of these peers could have been offered this question."""
        levels, asker = self.seniority(peers, query)
        return np.asarray(self.history.known_peers(self.cutoff)[peers] & (levels > asker))
