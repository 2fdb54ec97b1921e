"""One period's figures, each with the address of what it counts. A hidden figure has no value to leak."""

from collections.abc import Mapping
from dataclasses import dataclass
from urllib.parse import urlencode

import numpy as np

from bot.console.breakdowns import BREAKDOWNS, Column, health_questions, helped, median
from bot.console.question_filters import BLANK
from bot.console.report_emergencies import EMERGENCY_BREAKDOWNS
from bot.console.report_period import Period
from bot.console.report_privacy import is_few, showable
from bot.console.request import ConsoleRequest
from engines.arrays import Array
from storage.question_facts import Facts, Labels
from storage.statistics import emergencies


@dataclass(frozen=True)
class Figure:
    link: str
    value: float | None = None
    share: float | None = None
    is_hidden: bool = False
    """Whether fewer than five people are behind it."""
    is_among_others: bool = False
    """Whether it is too far down its list to be counted by itself."""


@dataclass(frozen=True)
class Tally:
    """The counts that divide a total, as far as they may be shown."""

    name: str
    address: str
    """Of everything in the total."""
    column: Column
    shown: Mapping[str, int]
    describes_patients: bool = False

    @property
    def total(self) -> int:
        return len(self.column.questions)

    @property
    def left_over(self) -> int:
        return self.total - sum(self.shown.values())

    def figure(self, label: str) -> Figure:
        link = f"{self.address}&{urlencode({self.name: label or BLANK})}"
        if label in self.shown:
            return self._with_share(link, self.shown[label])
        if len(people := self.column.people(self.column.labels.are(label))):
            return Figure(link, is_hidden=True) if is_few(people) else Figure(link, is_among_others=True)
        # Zeros would tell which label the small counts are under.
        hides_zeros = self.left_over > 0 if self.describes_patients else is_few(self.column.askers)
        return Figure(link, is_hidden=True) if hides_zeros else self._with_share(link, 0)

    def others(self) -> Figure:
        link = f"{self.address}&others={self.name}"
        is_hidden = is_few(self.column.people(~self.column.labels.are(*self.shown)))
        return Figure(link, is_hidden=True) if is_hidden else self._with_share(link, self.left_over)

    def _with_share(self, link: str, count: int) -> Figure:
        return Figure(link, count, count / self.total if self.total else None)


class PeriodFigures:
    def __init__(self, request: ConsoleRequest, facts: Facts, period: Period) -> None:
        self._period = period
        self.tallies: dict[str, Tally] = {}
        self.figures: dict[str, Figure] = {}
        self._count_questions(request, health_questions(facts, period.start, period.end))
        self._count_emergencies(request)

    def _count_questions(self, request: ConsoleRequest, facts: Facts) -> None:
        address = self._questions("health")
        people_helped = facts.asker[helped(facts)]
        self.figures["helped"] = _unless_few(people_helped, self._questions("helped"), _count_different(people_helped))
        self.figures["questions"] = _unless_few(facts.asker, address, len(facts))
        for name, minutes in {"answered": facts.first_minutes, "clinician": facts.clinician_minutes}.items():
            self.figures[name] = _unless_few(facts.asker[~np.isnan(minutes)], self._questions(name), median(minutes))
        for name, breakdown in BREAKDOWNS.items():
            column = breakdown.column(request, facts)
            shown = showable(column, breakdown.most)
            self.tallies[name] = Tally(name, address, column, shown, breakdown.describes_patients)

    def _count_emergencies(self, request: ConsoleRequest) -> None:
        found = emergencies(request.ctx.store.database, self._period.start, self._period.end)
        address = f"/report/emergencies?{urlencode(self._period.fields)}"
        people = np.array([one.person for one in found], np.int64)
        minutes = np.array([one.minutes_to_take for one in found], float)
        is_timed = ~np.isnan(minutes)
        self.figures["emergencies"] = _unless_few(people, address, len(found))
        self.figures["taken"] = _unless_few(people[is_timed], address, median(minutes))
        # Shown however few they were: it tells of the moderators, and gives no count away.
        self.figures["slowest"] = Figure(address, max(minutes[is_timed].tolist(), default=None))
        for name, breakdown in EMERGENCY_BREAKDOWNS.items():
            column = Column.one_each(Labels.of([breakdown.label(one) for one in found], {}), people)
            self.tallies[name] = Tally(name, address, column, showable(column, len(breakdown.captions)))

    def _questions(self, only: str) -> str:
        return f"/questions?{urlencode(self._period.fields | {'only': only})}"


def _unless_few(people: Array, link: str, value: float | None) -> Figure:
    return Figure(link, is_hidden=True) if is_few(people) else Figure(link, value)


def _count_different(people: Array) -> int:
    # Several times as fast as np.unique, which hashes.
    return int(np.count_nonzero(np.diff(np.sort(people), prepend=-1)))
