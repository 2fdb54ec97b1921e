"""Past questions to learn from, each with the doctors as they stood shortly before it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from engines.arrays import Mask
from engines.doctors.history import AnswerHistory
from engines.doctors.stats import DoctorStats
from engines.learning.timeline import day_of
from engines.trainable import Example

PERIODS = 24
MOST_EXAMPLES = 5000
WARM_UP_SHARE = 0.1
"""The share of the first questions that only make a history for the rest."""


@dataclass(frozen=True)
class Period:
    stats: DoctorStats
    present: Mask
    """Who had joined by its end."""
    examples: Sequence[Example]


def after_warm_up(examples: Sequence[Example]) -> Sequence[Example]:
    return examples[int(WARM_UP_SHARE * len(examples)) :][-MOST_EXAMPLES:]


def split_into_periods(history: AnswerHistory, examples: Sequence[Example]) -> list[Period]:
    """Returns the examples, which must be in the history's order, in periods that share the doctors' statistics."""
    joined = np.array([day_of(one.joined_at, -np.inf) for one in history.roster.members])
    # An imported history can be older than the member record.
    np.minimum.at(joined, history.replies["doctor"], history.replies["day"])
    periods = []
    for part in np.array_split(np.arange(len(examples)), min(PERIODS, len(examples))):
        own = examples[part[0] : part[-1] + 1]
        first, last = (history.rows[example.question.id] for example in (own[0], own[-1]))
        periods.append(Period(DoctorStats(history, first), ~(joined > history.asked[last]), own))
    return periods
