"""How much each peer has been helping, and how.

Ages run back from the newest known answer, not from the question, and counts are shares of the community's. So the
figures say the same whether a question comes a minute or a year after the history ends.
"""

import numpy as np

from engines.arrays import Places
from engines.helpers.ledger import Ledger, Turns
from engines.helpers.timeline import DAY, HOUR, Times
from engines.ranking import Scores

HALF_LIVES_IN_ANSWERS = (40, 200, 1000)
HALF_LIVES_IN_DAYS = (3, 20, 120)
# In per cent. It keeps the logarithm finite, and stops long silences from being told apart.
LEAST_SHARE = 0.05


def fading(ages: Times, half_life: float) -> Scores:
    return np.asarray(np.exp2(-ages / half_life))


def answers_since(helps: Turns) -> Times:
    return np.arange(len(helps), dtype=np.float64)[::-1]


def activity(ledger: Ledger, cutoff: float) -> dict[str, Scores]:
    """A column for each figure, in the roster's order."""
    helps, peers = ledger.helps.before(cutoff), len(ledger.peers)
    days = (helps.times.max(initial=0) - helps.times) / DAY

    def total(weights: Scores | None = None, turns: Turns = helps) -> Scores:
        return np.bincount(turns.people, weights, peers).astype(np.float64)

    def share(weights: Scores) -> Scores:
        return np.log1p(100 * total(weights) / max(weights.sum(), 1) / LEAST_SHARE)

    def habit(values: Scores) -> Scores:
        """Against the community's, and drawn towards it for those with few answers."""
        return total(values - values.sum() / max(len(values), 1)) / (answers + 2)

    answers, since = total(), answers_since(helps)
    newest, oldest = np.full(peers, days.max(initial=0)), np.zeros(peers)
    np.minimum.at(newest, helps.people, days)
    np.maximum.at(oldest, helps.people, days)
    # Ten answers in one evening say less about next month than one on each of ten days.
    new_day, new_week = (_is_first(helps.people + peers * (days // span).astype(np.intp)) for span in (1, 7))
    crowd = np.bincount(helps.threads)[helps.threads]
    pings = total(turns=ledger.pings.before(cutoff))
    return {
        **{f"share of {life} answers": share(fading(since, life)) for life in HALF_LIVES_IN_ANSWERS},
        **{f"share of {life} days": share(fading(days, life)) for life in HALF_LIVES_IN_DAYS},
        "share of visits": share(new_day * fading(since, 500) / np.sqrt(crowd)),
        "answers": np.log1p(answers),
        "newcomer": (answers == 0).astype(np.float64),
        "days active": np.log1p(total(new_day)),
        "weeks active": np.log1p(total(new_week * fading(days, 120))),
        "days quiet": np.log1p(newest),
        "days helping": np.log1p(np.maximum(oldest - newest, 0)),
        "questions asked": np.log1p(ledger.timeline.count(ledger.peers, cutoff) - answers),
        "delay": habit(np.log1p((helps.times - ledger.asked_at[helps.threads]) / HOUR)),
        "first to answer": habit(_is_first(helps.threads)),
        "crowded threads": habit(np.log(crowd)),
        "pings declined": total(turns=ledger.declined.before(cutoff)) / (pings + 3),
    }


def _is_first(keys: Places) -> Scores:
    first = np.zeros(len(keys))
    first[np.unique(keys, return_index=True)[1]] = 1
    return first
