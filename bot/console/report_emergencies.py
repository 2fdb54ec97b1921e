"""The ways to divide emergencies, and the page that lists those behind a figure."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from bot.console.report_period import chosen_period
from bot.console.request import ConsoleRequest, Page
from bot.console.results import ResultPage
from bot.core.translation import N_
from storage.statistics import Emergency, emergencies


@dataclass(frozen=True)
class EmergencyBreakdown:
    title: str
    label: Callable[[Emergency], str]
    captions: Mapping[str, str]


def _speed(emergency: Emergency) -> str:
    if (minutes := emergency.minutes_to_take) is None:
        return "untaken"
    return "5" if minutes <= 5 else "30" if minutes <= 30 else "later"


EMERGENCY_BREAKDOWNS = {
    "verdict": EmergencyBreakdown(
        N_("Emergencies and false alarms"),
        lambda emergency: "false" if emergency.false_alarm else "real",
        {"real": N_("Treated as real"), "false": N_("False alarms")},
    ),
    "speed": EmergencyBreakdown(
        N_("How fast a moderator took each emergency"),
        _speed,
        {
            "5": N_("Within 5 minutes"),
            "30": N_("In 5 to 30 minutes"),
            "later": N_("After more than 30 minutes"),
            "untaken": N_("Not taken, or not timed"),
        },
    ),
}


def emergencies_page(request: ConsoleRequest) -> Page:
    period = chosen_period(request)
    labels = {name: label for name in EMERGENCY_BREAKDOWNS if (label := request.text(name))}
    found = [
        one
        for one in emergencies(request.ctx.store.database, period.start, period.end)
        if all(EMERGENCY_BREAKDOWNS[name].label(one) == label for name, label in labels.items())
    ]
    page = ResultPage.asked_for(request, len(found))
    return "report_emergencies", {
        "period": period,
        "period_title": period.title(request.ctx.i18n.locale_of(request.moderator)),
        "narrowed_by": [EMERGENCY_BREAKDOWNS[name].captions.get(label, label) for name, label in labels.items()],
        "found": found[page.span],
        "page": page,
        "asked_for": period.fields | labels,
    }
