"""Which moderators are on duty, by their weekly shifts."""

import re
from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime, timedelta
from functools import partial
from itertools import groupby

from babel.dates import get_day_names

from bot.core.clock import zone_from_name
from bot.core.context import ReadContext
from bot.core.quiet_hours import day_begun, parse_quiet_hours

Shift = tuple[list[int], str]
"""Its weekdays, with Monday as 0, and its hours as quiet hours are stored."""

EVERY_DAY = list(range(7))
MOST_SHIFTS = 14
STEP = timedelta(minutes=15)

_SHIFT = re.compile(r"(?P<days>[^\d]*)(?P<hours>\d.*)?", re.DOTALL)


def parse_shifts(text: str, languages: Sequence[str], zone: str) -> list[Shift]:
    """Reads shifts such as `Mon-Fri 09:00-17:00; Sat,Sun`. Hours that name no time zone are in `zone`.

    Raises ValueError for anything else.
    """
    parts = [part.strip() for part in re.split(r"[;；\n]", text) if part.strip()]
    if not 0 < len(parts) <= MOST_SHIFTS:
        raise ValueError("too few or too many shifts")
    shifts = []
    for part in parts:
        match = _SHIFT.fullmatch(part)
        assert match
        hours = parse_quiet_hours(match["hours"], zone) if match["hours"] else f"00:00-00:00 {zone}"
        shifts.append((_weekdays(match["days"], languages), hours))
    return shifts


def describe_shifts(shifts: Sequence[Shift], language: str) -> str:
    return "; ".join(f"{_day_list(days, language)} {hours.replace('-00:00 ', '-24:00 ')}" for days, hours in shifts)


def on_duty(ctx: ReadContext) -> list[int]:
    now = ctx.clock()
    return [id for id, shifts in _shifts(ctx).items() if _covers(shifts, now)]


def uncovered_hours(ctx: ReadContext, language: str) -> list[str]:
    """Returns a line for each group of weekdays that have the same gaps, in the community's time zone."""
    shifts = [shift for own in _shifts(ctx).values() for shift in own]
    today = ctx.clock().astimezone(zone_from_name(ctx.policy.time_zone)).replace(hour=0, minute=0, second=0)
    days_by_gaps: dict[str, list[int]] = defaultdict(list)
    for midnight in sorted((today + timedelta(days=ahead) for ahead in EVERY_DAY), key=datetime.weekday):
        moments = [midnight + step * STEP for step in range(timedelta(days=1) // STEP)]
        runs = [list(run) for is_covered, run in groupby(moments, partial(_covers, shifts)) if not is_covered]
        if gaps := ", ".join(f"{run[0]:%H:%M}-{run[-1] + STEP:%H:%M}" for run in runs):
            days_by_gaps[gaps.replace("-00:00", "-24:00")].append(midnight.weekday())
    return [f"{_day_list(days, language)} {gaps}" for gaps, days in days_by_gaps.items()]


def _shifts(ctx: ReadContext) -> dict[int, list[Shift]]:
    moderators = filter(None, map(ctx.store.people.get, ctx.roles.moderators()))
    return {person.id: person.duty for person in moderators if person.reachable}


def _covers(shifts: Sequence[Shift], moment: datetime) -> bool:
    return any(day_begun(hours, moment) in days for days, hours in shifts)


def _weekdays(text: str, languages: Sequence[str]) -> list[int]:
    if text.strip().lower() in ("", "always", "daily"):
        return EVERY_DAY
    names = {
        name.lower().rstrip("."): day
        for language in languages
        for width in ("abbreviated", "wide")
        for day, name in get_day_names(width, locale=language).items()
    }
    days: set[int] = set()
    for span in re.split(r"[,，、\s]+", re.sub(r"\s*(?:[-–~至到]|\bto\b)\s*", "-", text.strip().lower())):
        ends = [names.get(name.rstrip(".")) for name in span.split("-")]
        first, last = ends[0], ends[-1]
        if first is None or last is None:
            raise ValueError("no such day")
        days.update((first + ahead) % 7 for ahead in range((last - first) % 7 + 1))
    return sorted(days)


def _day_list(days: Sequence[int], language: str) -> str:
    """Returns weekdays as ranges, such as `Mon-Fri, Sun`."""
    names = get_day_names("abbreviated", locale=language)
    runs = [[day for _, day in run] for _, run in groupby(enumerate(days), lambda pair: pair[1] - pair[0])]
    return ", ".join("-".join(dict.fromkeys([names[run[0]], names[run[-1]]])) for run in runs)
