"""How much more than their usual share a peer has answered questions like this one, in several kinds of similarity."""

import numpy as np
from scipy import sparse

from engines.arrays import Indices, Matrix
from engines.helpers.activity import answers_since, decay
from engines.helpers.history import NO_STAGE
from engines.helpers.snapshot import CommunitySnapshot
from engines.helpers.text_similarity import PeerQuery
from engines.learning.timeline import DAY
from engines.ranking import Scores

KINDS = ("close meaning", "meaning", "wording", "department", "hour", "near hour", "weekend", "length", "stage")
HALF_LIFE_IN_ANSWERS = 2_000
# Each peer is taken to have given this many ordinary answers too, so that one lucky match counts for little.
ORDINARY_ANSWERS = 3


class Affinity:
    def __init__(self, snapshot: CommunitySnapshot) -> None:
        history = snapshot.history
        self._texts = snapshot.texts
        peer_answers = snapshot.peer_answers[snapshot.peer_answers.threads >= self._texts.first]
        rows = peer_answers.threads - self._texts.first
        self._rows = int(rows.max(initial=-1)) + 1
        weights = decay(answers_since(peer_answers), HALF_LIFE_IN_ANSWERS).astype(np.float32)
        self._answered = sparse.csr_array((weights, (peer_answers.people, rows)), (len(history.peers), self._rows))
        self._by_peer, self._by_thread = self._answered.sum(axis=1), self._answered.sum(axis=0)
        self._stages = history.stages
        threads = slice(self._texts.first, self._texts.first + self._rows)
        asked_at = history.asked_at[threads]
        self._asker_stages = history.stages.current(history.askers[threads], asked_at)
        self._times_of_day = _time_of_day(asked_at)
        self._weekends = _is_weekend(asked_at)

    def similarity(self, query: PeerQuery) -> Matrix:
        """Returns each thread's similarity to a question, for each of `KINDS`. The average answered thread has 1."""
        texts = self._texts
        rows = self._rows
        meaning, wording = texts.meaning(query, rows), texts.wording(query, rows)
        close = np.exp(12 * meaning)
        hours = self._times_of_day @ _time_of_day(np.array([query.moment]))[0]
        # The router's guess is not kept in the history, so the nearest threads vote on the department.
        departments = texts.departments[:rows]
        votes = close * (wording + 0.02) * (self._by_thread > 0)
        chances = np.bincount(departments, votes) / np.maximum(np.bincount(departments, self._by_thread), 1)
        (stage,) = self._stages.current(np.array([query.asker]), query.moment)
        kinds = np.array(
            [
                close,
                np.exp(4 * meaning),
                wording**2,
                chances[departments],
                np.exp(hours),
                np.exp(6 * hours),
                self._weekends == _is_weekend(np.array(query.moment)),
                np.exp(-((texts.lengths[:rows] - query.length) ** 2)),
                (self._asker_stages == stage) & (stage != NO_STAGE),
            ],
            np.float32,
        )
        usual = (kinds @ self._by_thread / max(self._by_thread.sum(), 1e-9))[:, None]
        return np.asarray(np.divide(kinds, usual, out=np.ones_like(kinds), where=usual > 1e-20).T)

    def votes(self, similarity: Matrix) -> Scores:
        """Returns every peer's answers, each weighted by its question's meaning, wording and stage."""
        return np.asarray(self._answered @ (similarity[:, [0, 2, -1]].sum(axis=1)), np.float64)

    def lifts(self, similarity: Matrix, peers: Indices) -> dict[str, Scores]:
        """Returns each peer's log lift in each kind, which is 0 if they take such questions as often as any other."""
        similar = self._answered[peers] @ similarity
        lifts = (similar + ORDINARY_ANSWERS) / (self._by_peer[peers, None] + ORDINARY_ANSWERS)
        return dict(zip(KINDS, np.log(lifts).T, strict=True))


def _time_of_day(times: Scores) -> Matrix:
    """Returns the time of day as a point on a circle, so that 23:00 is near 01:00."""
    angles = 2 * np.pi * (times % DAY) / DAY
    return np.stack([np.cos(angles), np.sin(angles)], axis=-1).astype(np.float32)


def _is_weekend(times: Scores) -> Scores:
    # 1970 began on a Thursday.
    return np.asarray((times // DAY + 3) % 7 >= 5)
