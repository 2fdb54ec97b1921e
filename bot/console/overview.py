"""How the community is doing now. It is for moderators alone, so unlike the report it hides no count."""

from datetime import timedelta

import numpy as np

from bot.console.breakdowns import BREAKDOWNS, health_questions, helped, median, volunteer_name
from bot.console.indexing import NO_VOLUNTEER, backlog, current_facts
from bot.console.request import ConsoleRequest, Page
from bot.core.translation import N_
from storage.question_facts import Facts
from storage.statistics import emergencies

PERIODS = {"30": N_("30 days"), "365": N_("A year"), "0": N_("All time")}
MOST_BARS = 12
# Each with the minutes at which it begins.
WAITS = {
    0: N_("Under 15 minutes"),
    15: N_("Under an hour"),
    60: N_("Under 4 hours"),
    240: N_("Under a day"),
    1440: N_("Longer"),
}


def overview_page(request: ConsoleRequest) -> Page:
    ctx = request.ctx
    _ = request.translate
    period = request.text("days") if request.text("days") in PERIODS else "30"
    since = ctx.clock() - timedelta(days=int(period)) if int(period) else None
    facts = health_questions(current_facts(ctx), since, None)
    by_department = BREAKDOWNS["department"]
    departments = by_department.column(request, facts).labels
    waits, _edges = np.histogram(facts.first_minutes, [*WAITS, np.inf])
    covered = {ctx.departments.find(id) for id in ctx.store.people.departments_covered(ctx.clock())}
    lacking = [(departments.are(id).sum(), id) for id in ctx.departments.ids if id not in covered]
    return "overview", {
        "periods": PERIODS,
        "period": period,
        "unindexed": backlog(ctx),
        "count": len(facts),
        "open": facts.state.are("open").sum(),
        "answered": helped(facts).sum() / max(len(facts), 1),
        "accepted": facts.accepted.sum() / max(len(facts), 1),
        "median_wait": median(facts.first_minutes),
        "false_alarms": sum(one.false_alarm for one in emergencies(ctx.store.database, since, None)),
        "endings": [(_(caption), count) for caption, count in _endings(facts).items()],
        "departments": [(by_department.caption(request, id), n) for id, n in departments.commonest(MOST_BARS).items()],
        "waits": [(_(caption), count) for caption, count in zip(WAITS.values(), waits, strict=True)],
        "lacking": sorted(lacking, key=lambda pair: -pair[0]),
        "load": [(volunteer_name(request, row), n) for row, n in facts.volunteer.commonest(MOST_BARS).items()],
        "quiet_half": _share_of_quiet_half(facts),
    }


def _endings(facts: Facts) -> dict[str, int]:
    """Returns how the questions that are no longer open ended."""
    has_ended = ~facts.state.are("open")
    was_answered = facts.outcome.are("clinician", "peer")
    endings = {
        N_("Accepted"): was_answered & facts.accepted,
        N_("The library's answer was enough"): facts.outcome.are("library"),
        N_("Answered, none accepted"): was_answered & ~facts.accepted,
        N_("Unanswered"): facts.outcome.are("unanswered"),
    }
    return {caption: int((chosen & has_ended).sum()) for caption, chosen in endings.items()}


def _share_of_quiet_half(facts: Facts) -> float | None:
    counts = facts.volunteer[~facts.volunteer.are(NO_VOLUNTEER)].sizes()
    return float(counts[: len(counts) // 2].sum() / counts.sum()) if len(counts) > 1 else None
