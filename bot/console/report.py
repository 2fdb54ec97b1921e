"""The report on a month or a range, beside the period before, as a page and as a spreadsheet."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from bot.console.breakdowns import BREAKDOWNS
from bot.console.indexing import backlog, current_facts
from bot.console.report_emergencies import EMERGENCY_BREAKDOWNS
from bot.console.report_figures import Figure, PeriodFigures
from bot.console.report_period import DAY, Period, chosen_period
from bot.console.request import ConsoleRequest, Page
from bot.console.spreadsheet import Cell, refuse_if_incomplete
from bot.core.translation import N_

Unit = Literal["count", "minutes"]

TOTALS = {"helped": N_("People helped"), "questions": N_("Questions"), "emergencies": N_("Possible emergencies")}
ANSWER_TIMES = {
    "answered": N_("Typical time to a first answer"),
    "clinician": N_("Typical time to a clinician's answer"),
}
TAKING_TIMES = {"taken": N_("Typical time to take one"), "slowest": N_("Longest time to take one")}
# Not translated, as scripts may read them.
COLUMNS = ("section", "figure", "unit", "from", "to", "value", "percent")
COLUMNS_BEFORE = ("before_from", "before_to", "before_value", "before_percent")
HIDDEN = "hidden"
MOST_GROUPS_NAMED = 3


@dataclass(frozen=True)
class Line:
    caption: str
    now: Figure
    before: Figure


@dataclass(frozen=True)
class Section:
    title: str
    unit: Unit
    lines: dict[str | None, Line]
    """By label. None is the line for all the others."""


class Report:
    def __init__(self, request: ConsoleRequest) -> None:
        self._request = request
        self._translate = request.translate
        self.period = chosen_period(request)
        facts = current_facts(request.ctx)
        self._now = PeriodFigures(request, facts, self.period)
        self._before = PeriodFigures(request, facts, self.period.before())
        self.sections = {
            "totals": self._plain(N_("Totals"), "count", TOTALS),
            "waits": self._plain(N_("Time to an answer"), "minutes", ANSWER_TIMES),
            **{name: self._of_questions(name) for name in BREAKDOWNS},
            **{name: self._of_emergencies(name) for name in EMERGENCY_BREAKDOWNS},
            "taking": self._plain(N_("Time to take an emergency"), "minutes", TAKING_TIMES),
        }

    def _plain(self, title: str, unit: Unit, captions: dict[str, str]) -> Section:
        _ = self._translate
        now, before = self._now.figures, self._before.figures
        return Section(_(title), unit, {name: Line(_(one), now[name], before[name]) for name, one in captions.items()})

    def _of_questions(self, name: str) -> Section:
        breakdown = BREAKDOWNS[name]
        now, before = self._now.tallies[name], self._before.tallies[name]
        counted = sorted([*breakdown.fixed, *now.shown, *before.shown], key=lambda label: not label)
        named = () if breakdown.describes_patients else now.column.labels.commonest(breakdown.most)
        hidden = set(named).difference(counted)
        captions = {label: breakdown.caption(self._request, label) for label in {*counted, *hidden}}
        # The hidden ones are in the order of their names, which tells nothing of their counts.
        in_order = {
            label: captions[label] for label in (*counted, *sorted(hidden, key=lambda one: (captions[one], one)))
        }
        section = self._divided(breakdown.title, name, in_order)
        listed = () if breakdown.describes_patients else in_order
        if any(not tally.column.labels.are(*tally.shown, *listed).all() for tally in (now, before)):
            section.lines[None] = Line(self._translate(N_("All others")), now.others(), before.others())
        return section

    def _of_emergencies(self, name: str) -> Section:
        breakdown = EMERGENCY_BREAKDOWNS[name]
        captions = {label: self._translate(caption) for label, caption in breakdown.captions.items()}
        return self._divided(breakdown.title, name, captions)

    def _divided(self, title: str, name: str, captions: dict[str, str]) -> Section:
        now, before = self._now.tallies[name], self._before.tallies[name]
        return Section(
            self._translate(title),
            "count",
            {label: Line(caption, now.figure(label), before.figure(label)) for label, caption in captions.items()},
        )


def report_page(request: ConsoleRequest) -> Page:
    ctx = request.ctx
    report = Report(request)
    period = report.period
    locale = ctx.i18n.locale_of(request.moderator)
    groups = [group.title for group in ctx.store.groups.enabled() if group.title]
    return "report", {
        "community": " · ".join(groups) if 0 < len(groups) <= MOST_GROUPS_NAMED else f"@{ctx.bot.username}",
        "sections": report.sections,
        "period": period,
        "period_title": period.title(locale),
        "title_before": period.before().title(locale),
        "earlier_month": Period.month_of(period.first - DAY, period.zone),
        "later_month": Period.month_of(period.last + DAY, period.zone),
        "locale": locale,
        "now": ctx.clock(),
        "time_zone": ctx.policy.time_zone,
        "unindexed": backlog(ctx),
    }


def spreadsheet(request: ConsoleRequest) -> Iterator[list[list[Cell]]]:
    """Yields the whole report as one batch, with a row for each line of the page."""
    report = Report(request)
    refuse_if_incomplete(request)
    rows: list[list[Cell]] = [[*COLUMNS, *COLUMNS_BEFORE]]
    for section in report.sections.values():
        for line in section.lines.values():
            figures = (*_cells(report.period, line.now), *_cells(report.period.before(), line.before))
            rows.append([section.title, line.caption, section.unit, *figures])
    yield rows


def _cells(period: Period, figure: Figure) -> list[Cell]:
    percent = figure.share and 100 * figure.share
    is_withheld = figure.is_hidden or figure.is_among_others
    numbers = [HIDDEN if is_withheld else number and round(number, 1) for number in (figure.value, percent)]
    return [*period.fields.values(), *numbers]
