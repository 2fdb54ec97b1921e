"""Which of the newest threads each peer answered, and how like a question those are in their wording."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from engines.arrays import Array, Indices, Matrix, Vector
from engines.community import Community
from engines.helpers.history import Posts
from engines.ranking import Scores
from engines.records import Question
from engines.text.ngrams import Hashes, TfIdf, hashed
from engines.text.reading import Reading
from engines.text.segmenter import content_words, normalise

# Older threads count towards activity and seniority alone, which bounds a ranker's time and memory.
NEWEST_THREADS = 6_000
HALF_LIFE_IN_ANSWERS = 2_000
# Each peer is taken to have given this many ordinary answers too, so that one lucky match counts for little.
ORDINARY_ANSWERS = 3
CLEAR_LIFT = np.log(4 / 3)
"""The lift from which a peer is told that they have answered similar questions."""


def decay(ages: Array, half_life: float) -> Scores:
    return np.asarray(np.exp2(-ages / half_life))


def answers_since(peer_answers: Posts) -> Array:
    return np.arange(len(peer_answers), dtype=np.float64)[::-1]


def first_thread_read(community: Community) -> int:
    return max(len(community.history) - NEWEST_THREADS, 0)


def terms_of(question: Question, reading: Reading) -> Hashes:
    # A tag is the asker's own summary, so it counts as if it had been said three times.
    return hashed([*content_words(reading.words), *3 * [normalise(tag) for tag in question.tags]])


class Wording:
    def __init__(self, threads: Sequence[Hashes]) -> None:
        self._tf_idf = TfIdf.fit([*threads, hashed([""])])
        self._by_term = self._tf_idf.rows(threads).tocsc()

    def cosines(self, terms: Hashes) -> Vector:
        """Returns the TF-IDF cosine of these terms with each thread's."""
        columns, weights = self._tf_idf.weigh(terms)
        return np.asarray(self._by_term[:, columns] @ weights)


class AnsweredThreads:
    """Each peer's answers in the threads from `first` on, of which there are `rows` up to the last that has one."""

    def __init__(self, peer_answers: Posts, peers: int, first: int) -> None:
        peer_answers = peer_answers[peer_answers.threads >= first]
        rows = peer_answers.threads - first
        self.rows = int(rows.max(initial=-1)) + 1
        weights = decay(answers_since(peer_answers), HALF_LIFE_IN_ANSWERS).astype(np.float32)
        self.matrix = sparse.csr_array((weights, (peer_answers.people, rows)), (peers, self.rows))
        self.by_thread = self.matrix.sum(axis=0)
        self._by_peer = self.matrix.sum(axis=1)

    def relative(self, kinds: Matrix) -> Matrix:
        """Turns each row of the threads' similarities into a column in which the average answered thread has 1."""
        usual = (kinds @ self.by_thread / max(self.by_thread.sum(), 1e-9))[:, None]
        return np.asarray(np.divide(kinds, usual, out=np.ones_like(kinds), where=usual > 1e-20).T)

    def lifts(self, similarity: Matrix, peers: Indices) -> Matrix:
        """Returns the peers' log lifts, in a row for each column. At 0 they take such questions as any other."""
        similar = self.matrix[peers] @ similarity
        return np.asarray(np.log((similar + ORDINARY_ANSWERS) / (self._by_peer[peers, None] + ORDINARY_ANSWERS)).T)
