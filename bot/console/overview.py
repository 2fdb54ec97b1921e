"""How the community is doing."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence
from datetime import timedelta
from statistics import median

from bot.console.request import ConsoleRequest, Page
from bot.core.translation import N_
from storage.statistics import QuestionOutcome, outcomes

PERIODS = {"30": N_("30 days"), "365": N_("A year"), "0": N_("All time")}
NEWEST = 5000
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
    asked = outcomes(ctx.store.database, since, NEWEST)
    directory = ctx.departments
    departments = Counter(directory.find(one.department) or one.department for one in asked)
    waits = [max(one.minutes_to_first_answer, 0) for one in asked if one.minutes_to_first_answer is not None]
    buckets = Counter(bisect_right(list(WAITS), minutes) - 1 for minutes in waits)
    covered = {directory.find(id) for id in ctx.store.people.departments_covered(ctx.clock())}
    return "overview", {
        "periods": PERIODS,
        "period": period,
        "count": len(asked),
        "capped": len(asked) == NEWEST,
        "answered": sum(one.answered for one in asked) / max(len(asked), 1),
        "accepted": sum(one.accepted for one in asked) / max(len(asked), 1),
        "median_wait": median(waits) if waits else None,
        "false_alarms": ctx.store.moderator_actions.count("false-alarm", since),
        "outcomes": [
            (_("Accepted"), sum(one.accepted for one in asked)),
            (_("Answered, none accepted"), sum(one.answered and not one.accepted for one in asked)),
            (_("Unanswered"), sum(not one.answered for one in asked)),
        ],
        "departments": [(request.department(id), count) for id, count in departments.most_common(MOST_BARS)],
        "waits": [(_(label), buckets[place]) for place, label in enumerate(WAITS.values())],
        "lacking": sorted(
            ((departments[id], id) for id in directory.ids if id not in covered), key=lambda pair: -pair[0]
        ),
        **_load(request, asked),
    }


def _load(request: ConsoleRequest, asked: Sequence[QuestionOutcome]) -> dict[str, object]:
    answers = Counter(author for one in asked for author in (one.helpers or "").split("\x1f") if author)
    busiest = []
    for id, count in answers.most_common(MOST_BARS):
        member = request.ctx.store.members.get(id)
        is_helper = member is not None and member.role != "patient"
        busiest.append(
            ((member.name or id) if member and is_helper else request.translate(N_("a member (not verified)")), count)
        )
    counts = sorted(answers.values())
    return {"load": busiest, "quiet_half": sum(counts[: len(counts) // 2]) / sum(counts) if len(counts) > 1 else None}
