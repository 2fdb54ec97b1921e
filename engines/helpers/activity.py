"""How much each peer has been helping, and with what kinds of question."""

import numpy as np

from engines.arrays import Indices, Matrix, shrunk_deviations
from engines.helpers.history import NO_STAGE, Posts, ThreadHistory
from engines.helpers.past_threads import AnsweredThreads, answers_since, decay
from engines.helpers.snapshot import CommunitySnapshot, PeerQuery
from engines.learning.timeline import DAY, HOUR
from engines.ranking import Scores

HALF_LIVES_IN_ANSWERS = (40, 200, 1000)
HALF_LIVES_IN_DAYS = (3, 20, 120)
# In per cent. It keeps the logarithm finite, and stops long silences from being told apart.
LEAST_SHARE = 0.05

KINDS = ("close meaning", "meaning", "wording", "department", "hour", "near hour", "weekend", "length", "stage")


def activity(history: ThreadHistory, cutoff: float) -> dict[str, Scores]:
    """Returns each activity feature as a column, in the roster's order.

    Ages run back from the newest known answer, not from the question, and counts are shares of the community's. So
    they say the same whether a question comes a minute or a year after the history ends.
    """
    peer_answers = history.peer_answers.before(cutoff)
    peers = len(history.peers)
    days = (peer_answers.times.max(initial=0) - peer_answers.times) / DAY

    def total(weights: Scores | None = None, posts: Posts = peer_answers) -> Scores:
        return np.bincount(posts.people, weights, peers).astype(np.float64)

    def share(weights: Scores) -> Scores:
        return np.log1p(100 * total(weights) / max(weights.sum(), 1) / LEAST_SHARE)

    def deviation(values: Scores) -> Scores:
        return shrunk_deviations(peer_answers.people, values, peers, prior_size=2)

    answers = total()
    since = answers_since(peer_answers)
    newest, oldest = np.full(peers, days.max(initial=0)), np.zeros(peers)
    np.minimum.at(newest, peer_answers.people, days)
    np.maximum.at(oldest, peer_answers.people, days)
    # Ten answers in one evening say less about next month than one on each of ten days.
    new_day, new_week = (_is_first(peer_answers.people + peers * (days // span).astype(np.intp)) for span in (1, 7))
    crowd = np.bincount(peer_answers.threads)[peer_answers.threads]
    pings = total(posts=history.pings.before(cutoff))
    return {
        **{f"share of {life} answers": share(decay(since, life)) for life in HALF_LIVES_IN_ANSWERS},
        **{f"share of {life} days": share(decay(days, life)) for life in HALF_LIVES_IN_DAYS},
        "share of visits": share(new_day * decay(since, 500) / np.sqrt(crowd)),
        "answers": np.log1p(answers),
        "newcomer": (answers == 0).astype(np.float64),
        "days active": np.log1p(total(new_day)),
        "weeks active": np.log1p(total(new_week * decay(days, 120))),
        "days quiet": np.log1p(newest),
        "days helping": np.log1p(np.maximum(oldest - newest, 0)),
        "questions asked": np.log1p(history.timeline.count(history.peers, cutoff) - answers),
        "delay": deviation(np.log1p((peer_answers.times - history.asked_at[peer_answers.threads]) / HOUR)),
        "first to answer": deviation(_is_first(peer_answers.threads)),
        "crowded threads": deviation(np.log(crowd)),
        "pings declined": total(posts=history.declined.before(cutoff)) / (pings + 3),
    }


def _is_first(keys: Indices) -> Scores:
    first = np.zeros(len(keys))
    first[np.unique(keys, return_index=True)[1]] = 1
    return first


class Affinity:
    """How much more than their usual share a peer has answered questions like this one."""

    def __init__(self, snapshot: CommunitySnapshot) -> None:
        history = snapshot.history
        self._texts = snapshot.texts
        self._answered = AnsweredThreads(snapshot.peer_answers, len(history.peers), self._texts.first)
        self._stages = history.stages
        threads = slice(self._texts.first, self._texts.first + self._answered.rows)
        asked_at = history.asked_at[threads]
        self._asker_stages = history.stages.current(history.askers[threads], asked_at)
        self._times_of_day = _time_of_day(asked_at)
        self._weekends = _is_weekend(asked_at)

    def similarity(self, query: PeerQuery) -> Matrix:
        """Returns each thread's similarity to a question, for each of `KINDS`. The average answered thread has 1."""
        texts = self._texts
        rows = self._answered.rows
        by_thread = self._answered.by_thread
        meaning, wording = texts.meaning(query, rows), texts.wording.cosines(query.terms)[:rows]
        close = np.exp(12 * meaning)
        hours = self._times_of_day @ _time_of_day(np.array([query.moment]))[0]
        # The router's guess is not kept in the history, so the nearest threads vote on the department.
        departments = texts.departments[:rows]
        votes = close * (wording + 0.02) * (by_thread > 0)
        chances = np.bincount(departments, votes) / np.maximum(np.bincount(departments, by_thread), 1)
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
        return self._answered.relative(kinds)

    def votes(self, similarity: Matrix) -> Scores:
        """Returns every peer's answers, each weighted by its question's meaning, wording and stage."""
        return np.asarray(self._answered.matrix @ (similarity[:, [0, 2, -1]].sum(axis=1)), np.float64)

    def lifts(self, similarity: Matrix, peers: Indices) -> dict[str, Scores]:
        """Returns each peer's log lift in each kind, which is 0 if they take such questions as often as any other."""
        return dict(zip(KINDS, self._answered.lifts(similarity, peers), strict=True))


def _time_of_day(times: Scores) -> Matrix:
    """Returns the time of day as a point on a circle, so that 23:00 is near 01:00."""
    angles = 2 * np.pi * (times % DAY) / DAY
    return np.stack([np.cos(angles), np.sin(angles)], axis=-1).astype(np.float32)


def _is_weekend(times: Scores) -> Scores:
    # 1970 began on a Thursday.
    return np.asarray((times // DAY + 3) % 7 >= 5)
