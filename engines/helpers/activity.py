"""How much each peer has been helping, and how."""

import numpy as np

from engines.arrays import Array, Indices, shrunk_deviations
from engines.helpers.history import Posts, ThreadHistory
from engines.learning.timeline import DAY, HOUR
from engines.ranking import Scores

HALF_LIVES_IN_ANSWERS = (40, 200, 1000)
HALF_LIVES_IN_DAYS = (3, 20, 120)
# In per cent. It keeps the logarithm finite, and stops long silences from being told apart.
LEAST_SHARE = 0.05


def decay(ages: Array, half_life: float) -> Scores:
    return np.asarray(np.exp2(-ages / half_life))


def answers_since(peer_answers: Posts) -> Array:
    return np.arange(len(peer_answers), dtype=np.float64)[::-1]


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
