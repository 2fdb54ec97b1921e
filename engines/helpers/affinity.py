"""How much more than their usual share a peer has answered questions like this one, for several kinds of likeness."""

import numpy as np
from scipy import sparse

from engines.arrays import Places
from engines.helpers.activity import answers_since, fading
from engines.helpers.snapshot import Ask, Snapshot
from engines.helpers.stages import NO_STAGE
from engines.helpers.timeline import DAY
from engines.ranking import Scores
from engines.text.encoder import Matrix

KINDS = ("close meaning", "meaning", "wording", "department", "hour", "near hour", "weekend", "length", "stage")
HALF_LIFE_IN_ANSWERS = 2_000
# Each peer is taken to have given this many ordinary answers too, so that one lucky match counts for little.
ORDINARY_ANSWERS = 3


class Affinity:
    def __init__(self, snapshot: Snapshot) -> None:
        ledger, self._topics = snapshot.ledger, snapshot.topics
        helps = snapshot.helps[snapshot.helps.threads >= self._topics.first]
        rows = helps.threads - self._topics.first
        self._rows = int(rows.max(initial=-1)) + 1
        weights = fading(answers_since(helps), HALF_LIFE_IN_ANSWERS).astype(np.float32)
        self._answered = sparse.csr_array((weights, (helps.people, rows)), (len(ledger.peers), self._rows))
        self._by_peer, self._by_thread = self._answered.sum(axis=1), self._answered.sum(axis=0)
        self._stages = ledger.stages
        threads = slice(self._topics.first, self._topics.first + self._rows)
        asked_at = ledger.asked_at[threads]
        self._asker_stages = ledger.stages.current(ledger.askers[threads], asked_at)
        self._dials, self._weekends = _dial(asked_at), _is_weekend(asked_at)

    def likeness(self, ask: Ask) -> Matrix:
        """A column for each of `KINDS`, and a row for each thread. The average answered thread has 1."""
        topics, rows = self._topics, self._rows
        meaning, wording = topics.meaning(ask.subject, rows), topics.wording(ask.subject, rows)
        close, hours = np.exp(12 * meaning), self._dials @ _dial(np.array([ask.moment]))[0]
        # The router's guess is not kept in the history, so the nearest threads vote on the department.
        departments, votes = topics.departments[:rows], close * (wording + 0.02) * (self._by_thread > 0)
        chances = np.bincount(departments, votes) / np.maximum(np.bincount(departments, self._by_thread), 1)
        (stage,) = self._stages.current(np.array([ask.asker]), ask.moment)
        kinds = np.array(
            [
                close,
                np.exp(4 * meaning),
                wording**2,
                chances[departments],
                np.exp(hours),
                np.exp(6 * hours),
                self._weekends == _is_weekend(np.array(ask.moment)),
                np.exp(-((topics.lengths[:rows] - ask.subject.length) ** 2)),
                (self._asker_stages == stage) & (stage != NO_STAGE),
            ],
            np.float32,
        )
        usual = (kinds @ self._by_thread / max(self._by_thread.sum(), 1e-9))[:, None]
        return np.asarray(np.divide(kinds, usual, out=np.ones_like(kinds), where=usual > 1e-20).T)

    def votes(self, likeness: Matrix) -> Scores:
        """For every peer: their answers, each weighted by its question's meaning, wording and stage."""
        return np.asarray(self._answered @ (likeness[:, [0, 2, -1]].sum(axis=1)), np.float64)

    def lifts(self, likeness: Matrix, peers: Places) -> dict[str, Scores]:
        """0 for a peer who takes such questions as often as any other."""
        lifts = (self._answered[peers] @ likeness + ORDINARY_ANSWERS) / (self._by_peer[peers, None] + ORDINARY_ANSWERS)
        return dict(zip(KINDS, np.log(lifts).T, strict=True))


def _dial(times: Scores) -> Matrix:
    """The time of day as a point on a circle, so that 23:00 is near 01:00."""
    angles = 2 * np.pi * (times % DAY) / DAY
    return np.stack([np.cos(angles), np.sin(angles)], axis=-1).astype(np.float32)


def _is_weekend(times: Scores) -> Scores:
    # 1970 began on a Thursday.
    return np.asarray((times // DAY + 3) % 7 >= 5)
