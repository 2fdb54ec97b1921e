"""Who answers, how fast and how lately. It holds counts and times and no words, so it needs no consent to learning.

It is read only to rank, with fixed weights. No model is trained on it, and no worker is sent it.
"""

from collections.abc import Callable, Iterable, Mapping, Set
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from engines.arrays import Array, shrunk_deviations

HALF_LIFE_SECONDS = 60 * 24 * 3_600
HALF_LIFE_ANSWERS = 100
# Everybody is taken to have given so many ordinary answers too, so that one slow answer or one pass counts for little.
ORDINARY_ANSWERS = 3
LATEST_WEIGHT = 0.75
SLOWNESS_WEIGHT = 0.1
MISSES_WEIGHT = 1.0


class Response(NamedTuple):
    """A member's first answer to a question, or a ping that they passed or let time out."""

    question: str
    member: str
    answered: bool
    at: float | None
    """When it was known, in seconds since 1970. An undated one is as old as the oldest."""
    wait: float | None = None
    """The seconds that an answer took from the ping, or from the question if there was no ping."""


class Habits(NamedTuple):
    """Members' habits, as columns. Each is 0 for somebody of whom nothing is known."""

    answers: Array
    """The questions that they answered. Each counts half for every 60 days that it lies before the newest answer."""
    latest: Array
    """The same, but each counts half for every 100 answers since, which is far sooner in a busy community."""
    slowness: Array
    """Their mean ln(1 + hours to answer), less the community's."""
    misses: Array
    """The share of their responses that were no answer, fading as `answers` does."""

    def responsiveness(self) -> Array:
        """Returns how much likelier each is to answer than a newcomer is, roughly in log odds."""
        often = (1 - LATEST_WEIGHT) * np.log1p(self.answers) + LATEST_WEIGHT * np.log1p(self.latest)
        odds: Array = often - SLOWNESS_WEIGHT * self.slowness - MISSES_WEIGHT * self.misses
        return odds


@dataclass(frozen=True)
class Activity:
    load_responses: Callable[[], Iterable[Response]] = tuple

    def of(self, members: Iterable[str]) -> Habits:
        """Returns these members' habits, in their order. Only the first call loads the responses."""
        rows, habits = self._habits
        indices = np.array([rows.get(member, len(rows)) for member in members], np.intp)
        return Habits(*(column[indices] for column in habits))

    def without(self, questions: Set[str], since: float) -> "Activity":
        """Returns the activity without these questions, and without anything from a moment on."""
        return self.where(lambda one: one.question not in questions and (one.at is None or one.at < since))

    def where(self, keep: Callable[[Response], bool]) -> "Activity":
        return Activity(lambda: filter(keep, self.load_responses()))

    @cached_property
    def _habits(self) -> tuple[Mapping[str, int], Habits]:
        """Each member's row, and the habits, with one more row for anybody else."""
        rows: dict[str, int] = {}
        numbers = (
            (rows.setdefault(one.member, len(rows)), one.answered, one.at, one.wait) for one in self.load_responses()
        )
        table: Array = np.fromiter(numbers, np.dtype((np.float64, 4)))
        members, answered, times, waits = table[:, 0].astype(np.intp), table[:, 1] > 0, table[:, 2], table[:, 3]
        size = len(rows) + 1
        times = np.nan_to_num(times, nan=np.nanmin(times, initial=np.finfo(float).max))
        in_order = np.sort(times[answered])
        # Ages run back from the newest answer, so an import that ended long ago still counts.
        weights = np.exp2(-(in_order.max(initial=-np.inf) - times).clip(0) / HALF_LIFE_SECONDS)
        answers_since = len(in_order) - np.searchsorted(in_order, times[answered], "right")
        latest = np.bincount(members[answered], np.exp2(-answers_since / HALF_LIFE_ANSWERS), size)
        answers, misses = (np.bincount(members[which], weights[which], size) for which in (answered, ~answered))
        timed = ~np.isnan(waits)
        slowness = shrunk_deviations(members[timed], np.log1p(waits[timed].clip(0) / 3_600), size, ORDINARY_ANSWERS)
        return rows, Habits(answers, latest, slowness, misses / (answers + misses + ORDINARY_ANSWERS))
