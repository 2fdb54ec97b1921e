"""Past questions to learn from, each with the doctors as they stood shortly before it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from engines.arrays import Array, Indices, Mask
from engines.doctors.history import AnswerHistory
from engines.doctors.stats import DoctorStats
from engines.learning.timeline import day_of
from engines.records import Question
from engines.text.reading import Reading
from engines.trainable import Example

PERIODS = 24
MOST_EXAMPLES = 5000
WARM_UP_SHARE = 0.1
"""The share of the first questions that only make a history for the rest."""


@dataclass(frozen=True)
class TrainingExample:
    question: Question
    reading: Reading
    answered: Indices
    gains: Array
    """The gain of each who answered: more if the asker accepted it."""
    could_answer: Indices | None
    """Those who were pinged or answered. None where the question was open to all."""


@dataclass(frozen=True)
class Period:
    stats: DoctorStats
    present: Mask
    """Who had joined by its end."""
    examples: Sequence[TrainingExample]


def after_warm_up(examples: Sequence[Example]) -> Sequence[Example]:
    return examples[int(WARM_UP_SHARE * len(examples)) :][-MOST_EXAMPLES:]


def split_into_periods(history: AnswerHistory, examples: Sequence[Example]) -> list[Period]:
    """Returns the examples, which must be in the history's order, in periods that share the doctors' statistics."""
    joined = np.array([day_of(one.joined_at, -np.inf) for one in history.roster.members])
    # An imported history can be older than the member record.
    np.minimum.at(joined, history.replies["doctor"], history.replies["day"])
    periods = []
    for part in np.array_split(np.arange(len(examples)), min(PERIODS, len(examples))):
        rows = [history.rows[examples[at].question.id] for at in part]
        labelled = [_training_example(history, examples[at], row) for at, row in zip(part, rows, strict=True)]
        periods.append(Period(DoctorStats(history, rows[0]), ~(joined > history.asked[rows[-1]]), labelled))
    return periods


def _training_example(history: AnswerHistory, example: Example, row: int) -> TrainingExample:
    replies = history.replies_to(row)
    gains = 1 + replies["credit"]
    return TrainingExample(example.question, example.reading, replies["doctor"], gains, history.could_answer(row))
