"""Picks the questions that a search asks for, by its words and by the filters that the report's links use."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date

import numpy as np

from bot.console.breakdowns import BREAKDOWNS, asked_between, helped
from bot.console.indexing import current_facts
from bot.console.report_period import YEARS, Period, day_in
from bot.console.report_privacy import showable
from bot.console.request import ConsoleRequest
from bot.core.clock import zone_from_name
from bot.core.translation import N_
from engines.arrays import Array, Mask
from storage.question_facts import Facts
from storage.search import DepartmentNames, matching_questions

BLANK = "-"
"""Stands in an address for the empty label, since an empty field is no filter."""


@dataclass(frozen=True)
class Subset:
    caption: str
    picks: Callable[[Facts], Mask]


SUBSETS = {
    "health": Subset(N_("Health questions"), lambda facts: np.ones(len(facts), bool)),
    "open": Subset(N_("Still open"), lambda facts: facts.state.are("open")),
    "helped": Subset(N_("Answered, by a person or the library"), helped),
    "answered": Subset(N_("Answered by a person"), lambda facts: ~np.isnan(facts.first_minutes)),
    "clinician": Subset(N_("Answered by a clinician"), lambda facts: ~np.isnan(facts.clinician_minutes)),
    "accepted": Subset(N_("With an accepted answer"), lambda facts: facts.accepted),
}
"""The values of `only`. Each is a part of the health questions."""

FIELDS = ("q", "from", "to", "only", "others", *BREAKDOWNS)


def matching_rows(request: ConsoleRequest) -> Array:
    """Returns the rows of the questions that meet every filter, newest first."""
    facts = current_facts(request.ctx)
    chosen = _in_period(request, facts)
    if subset := SUBSETS.get(request.text("only")):
        chosen &= facts.kind.are("health") & subset.picks(facts)
    # Before the filters that a reader may add, so that these are the ones that the report left out.
    if breakdown := BREAKDOWNS.get(request.text("others")):
        facts = facts.where(chosen)
        column = breakdown.column(request, facts)
        chosen = column.having(~column.labels.are(*showable(column, breakdown.most)))
    for name, label in chosen_labels(request).items():
        column = BREAKDOWNS[name].column(request, facts)
        chosen &= column.having(column.labels.are(label))
    if query := request.text("q"):
        chosen &= np.isin(facts.id, matching_questions(request.ctx.store.database, query, department_names(request)))
    rows: Array = facts.row[chosen]
    return rows[np.lexsort((rows, facts.asked_at[chosen]))][::-1]


def chosen_labels(request: ConsoleRequest) -> dict[str, str]:
    """Returns the label that is asked for in each breakdown that has one."""
    return {name: "" if label == BLANK else label for name in BREAKDOWNS if (label := request.text(name))}


def department_names(request: ConsoleRequest) -> DepartmentNames:
    return {
        name: (department.id, department.label)
        for department in request.ctx.departments.departments
        for name in (department.id, department.label, request.department(department.id))
    }


def _in_period(request: ConsoleRequest, facts: Facts) -> Mask:
    first, last = day_in(request, "from"), day_in(request, "to")
    if not (first or last):
        return np.ones(len(facts), bool)
    zone = zone_from_name(request.ctx.policy.time_zone)
    period = Period(first or date(YEARS[0], 1, 1), last or date(YEARS[-1], 12, 31), zone)
    return asked_between(facts, period.start, period.end)
