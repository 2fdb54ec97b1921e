"""The ways to divide questions. Overview and the report count them, and search lists the questions behind a count."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from functools import partial

import numpy as np
from babel import Locale

from bot.console.indexing import UNKNOWN_LANGUAGE
from bot.console.request import ConsoleRequest
from bot.core.translation import N_
from engines.arrays import Array, Indices, Mask
from storage.question_facts import Facts, Labels
from storage.statistics import volunteer_in_row

OUTCOMES = {
    "in-goal": N_("A clinician answered within {hours} h"),
    "clinician": N_("A clinician answered later"),
    "library": N_("The library's answer was enough"),
    "peer": N_("Only fellow patients answered"),
    "waiting": N_("Still waiting for an answer"),
    "unanswered": N_("Ended with no answer"),
}


@dataclass(frozen=True)
class Column:
    """The labels of some questions. A question may have several, or none."""

    labels: Labels
    questions: Indices
    """The position of each label's question."""
    askers: Array
    """Of each question."""

    @classmethod
    def one_each(cls, labels: Labels, askers: Array) -> "Column":
        return cls(labels, np.arange(len(askers)), askers)

    def people(self, entries: Mask) -> Array:
        """Returns the asker behind each of some labels."""
        askers: Array = self.askers[self.questions[entries]]
        return askers

    def having(self, entries: Mask) -> Mask:
        """Returns which questions have any of some labels."""
        chosen = np.zeros(len(self.askers), bool)
        chosen[self.questions[entries]] = True
        return chosen


@dataclass(frozen=True)
class Breakdown:
    title: str
    column: Callable[[ConsoleRequest, Facts], Column]
    caption: Callable[[ConsoleRequest, str], str]
    """Words a label for its reader."""
    most: int
    """How many labels the report counts."""
    fixed: tuple[str, ...] = ()
    """Its labels in order, if they are always the same."""
    describes_patients: bool = False
    """Whether its labels tell of the askers, and not of the service. A rare one would then point to a person."""


def asked_between(facts: Facts, start: datetime | None, end: datetime | None) -> Mask:
    """Returns which questions were asked from `start` and before `end`. Either may be left open."""
    chosen: Mask = facts.asked_at >= (start.timestamp() if start else -np.inf)
    return chosen & (facts.asked_at < (end.timestamp() if end else np.inf))


def health_questions(facts: Facts, start: datetime | None, end: datetime | None) -> Facts:
    """Returns the questions that are counted: neither adverts nor those for the moderators."""
    return facts.where(facts.kind.are("health") & asked_between(facts, start, end))


def helped(facts: Facts) -> Mask:
    return facts.outcome.are("clinician", "peer", "library")


def median(minutes: Array) -> float | None:
    """Returns the median of the waits that are known."""
    known = minutes[~np.isnan(minutes)]
    return float(np.median(known)) if len(known) else None


def _outcomes(request: ConsoleRequest, facts: Facts) -> Column:
    is_in_time = facts.clinician_minutes <= 60 * request.ctx.policy.answer_goal_hours
    return Column.one_each(facts.outcome.replaced(facts.outcome.are("clinician") & is_in_time, "in-goal"), facts.asker)


def _departments(request: ConsoleRequest, facts: Facts) -> Column:
    directory = request.ctx.departments
    return Column.one_each(facts.department.renamed(lambda spelling: directory.find(spelling) or spelling), facts.asker)


def _languages(_request: ConsoleRequest, facts: Facts) -> Column:
    return Column.one_each(facts.language, facts.asker)


def _subjects(_request: ConsoleRequest, facts: Facts) -> Column:
    return Column.one_each(facts.subject, facts.asker)


def _volunteers(_request: ConsoleRequest, facts: Facts) -> Column:
    return Column(facts.volunteer, facts.answered, facts.asker)


def _outcome_caption(request: ConsoleRequest, outcome: str) -> str:
    return request.translate(OUTCOMES.get(outcome, outcome)).format(hours=request.ctx.policy.answer_goal_hours)


def _department_caption(request: ConsoleRequest, id: str) -> str:
    return request.department(id) if id else request.translate(N_("No department"))


def _language_caption(request: ConsoleRequest, tag: str) -> str:
    if tag == UNKNOWN_LANGUAGE:
        return request.translate(N_("Not recorded"))
    name: str = Locale(request.ctx.i18n.locale_of(request.moderator)).languages.get(tag, tag)
    return name


def _subject_caption(request: ConsoleRequest, term: str) -> str:
    return term or request.translate(N_("No medical term"))


def volunteer_name(request: ConsoleRequest, row: str, for_outsiders: bool = False) -> str:
    """Returns a volunteer's name. A peer's says that they are ill, so outsiders get it only if they sign answers."""
    _ = request.translate
    volunteer = volunteer_in_row(request.ctx.store.database, row)
    if volunteer is None:
        return _("Members who are not volunteers")
    if volunteer.role == "doctor":
        return volunteer.name or _("An unnamed clinician")
    return (
        volunteer.name if volunteer.name and (volunteer.signs or not for_outsiders) else _("An unnamed fellow patient")
    )


BREAKDOWNS = {
    "outcome": Breakdown(N_("How questions were answered"), _outcomes, _outcome_caption, len(OUTCOMES), (*OUTCOMES,)),
    "department": Breakdown(
        N_("Questions by department"), _departments, _department_caption, 30, describes_patients=True
    ),
    "language": Breakdown(N_("Questions by language"), _languages, _language_caption, 10, describes_patients=True),
    "subject": Breakdown(N_("The commonest subjects"), _subjects, _subject_caption, 15, describes_patients=True),
    "volunteer": Breakdown(
        N_("Each volunteer's share of the answers"),
        _volunteers,
        partial(volunteer_name, for_outsiders=True),
        50,
    ),
}
