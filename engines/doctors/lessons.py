"""Past questions to learn from, each with the doctors as they stood shortly before it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from engines.arrays import Mask, Numbers, Places
from engines.doctors.archive import Archive, day_of
from engines.doctors.standing import Standing
from engines.trainable import Example

PERIODS = 24
MOST_LESSONS = 5000
WARM_UP_SHARE = 0.1
"""The first questions only make a history for the rest."""


@dataclass(frozen=True)
class Lesson:
    example: Example
    answered: Places
    gains: Numbers
    """For each who answered: more if the asker accepted it."""
    could_answer: Places | None
    """Those who were pinged or answered. None where the question was open to all."""


@dataclass(frozen=True)
class Period:
    standing: Standing
    present: Mask
    """Who had joined by its end."""
    lessons: Sequence[Lesson]


def taught(examples: Sequence[Example]) -> Sequence[Example]:
    return examples[int(WARM_UP_SHARE * len(examples)) :][-MOST_LESSONS:]


def periods_of(archive: Archive, examples: Sequence[Example]) -> list[Period]:
    """`examples` are in the history's order."""
    joined = np.array([day_of(one.joined_at) if one.joined_at else -np.inf for one in archive.roster.members])
    # An imported history can be older than the member record.
    np.minimum.at(joined, archive.replies["doctor"], archive.replies["day"])
    periods = []
    for part in np.array_split(np.arange(len(examples)), min(PERIODS, len(examples))):
        rows = [archive.rows[examples[at].question.id] for at in part]
        lessons = [_lesson(archive, examples[at], row) for at, row in zip(part, rows, strict=True)]
        periods.append(Period(Standing(archive, rows[0]), ~(joined > archive.asked[rows[-1]]), lessons))
    return periods


def _lesson(archive: Archive, example: Example, row: int) -> Lesson:
    replies = archive.replies_to(row)
    return Lesson(example, replies["doctor"], 1 + replies["credit"], archive.could_answer(row))
