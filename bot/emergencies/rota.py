"""Which moderators are on duty, by their weekly shifts."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Mapping, Sequence
from datetime import datetime, timedelta
from itertools import groupby, pairwise

from babel.dates import get_day_names

from bot.core.clock import zone_from_name, zone_name
from bot.core.context import ReadContext
from bot.core.quiet_hours import day_begun, parse_quiet_hours

Shift = tuple[list[int], str]
"""Its weekdays, with Monday as 0, and its hours as quiet hours are stored."""

EVERY_DAY = list(range(7))
MOST_SHIFTS = 14
MINUTES_IN_A_DAY = 24 * 60
# Time zones differ by multiples of this many minutes.
ZONE_STEP = 15

_WHOLE_DAY = "00:00-00:00"
_DAY_GROUPS = {
    **dict.fromkeys(["always", "daily", "every day", "everyday", "24/7", "每天", "siempre", "всегда"], EVERY_DAY),
    **dict.fromkeys(["weekday", "weekdays", "工作日", "entre semana", "будни"], EVERY_DAY[:5]),
    **dict.fromkeys(["weekend", "weekends", "周末", "fin de semana", "выходные"], EVERY_DAY[5:]),
}
_UNTIL = r"\s*(?:[-–—~至到]|to|until)\s*"
_TIME = r"\d{1,2}(?:[:.]\d\d)?(?:\s*[ap]m(?![a-z]))?"
_SPAN = re.compile(rf"({_TIME}){_UNTIL}({_TIME})")
_FILLER = re.compile(r"\b(?:and|from|on|every|all day)\b|[,、&()和]")


def parse_shifts(text: str, languages: Sequence[str], zone: str) -> list[Shift]:
    """Reads shifts such as `Mon-Fri 09:00-17:00; Sat,Sun`. Hours that name no time zone are in `zone`.

    Raises ValueError for anything else, and for hours such as `9-5` that could be read in two ways.
    """
    names = _day_names(languages)
    parts = re.split(r"[;\n]", unicodedata.normalize("NFKC", text).lower())
    shifts = [shift for part in parts if part.strip() for shift in _parse_part(part, names, zone)]
    if not 0 < len(shifts) <= MOST_SHIFTS:
        raise ValueError("too few or too many shifts")
    return shifts


def describe_shifts(shifts: Sequence[Shift], language: str) -> str:
    return "; ".join(f"{_day_list(days, language)} {hours.replace('-00:00 ', '-24:00 ')}" for days, hours in shifts)


def on_duty(ctx: ReadContext) -> list[int]:
    now = ctx.clock()
    return [id for id, shifts in _shifts(ctx).items() if _covers(shifts, now)]


def uncovered_hours(ctx: ReadContext, language: str) -> list[str]:
    """Returns a line for each group of weekdays that have the same gaps, in the community's time zone."""
    shifts = [shift for own in _shifts(ctx).values() for shift in own]
    now = ctx.clock().astimezone(zone_from_name(ctx.policy.time_zone))
    today = now.replace(hour=0, minute=0, second=0, microsecond=0)
    # Cover can change only at these minutes of the day.
    offsets = {0} | {int(time[-2:]) % ZONE_STEP for _, hours in shifts for time in hours.split()[0].split("-")}
    edges = [minute for minute in range(MINUTES_IN_A_DAY + 1) if minute % ZONE_STEP in offsets]
    days_by_gaps: dict[str, list[int]] = defaultdict(list)
    for midnight in sorted((today + timedelta(days=ahead) for ahead in EVERY_DAY), key=datetime.weekday):
        covered = {span: _covers(shifts, midnight + timedelta(minutes=span[0])) for span in pairwise(edges)}
        runs = [list(run) for is_covered, run in groupby(covered, covered.get) if not is_covered]
        if gaps := ", ".join(f"{_clock_time(run[0][0])}-{_clock_time(run[-1][1])}" for run in runs):
            days_by_gaps[gaps].append(midnight.weekday())
    return [f"{_day_list(days, language)} {gaps}" for gaps, days in days_by_gaps.items()]


def _shifts(ctx: ReadContext) -> dict[int, list[Shift]]:
    moderators = filter(None, map(ctx.store.people.get, ctx.roles.moderators()))
    return {person.id: person.duty for person in moderators if person.reachable}


def _covers(shifts: Sequence[Shift], moment: datetime) -> bool:
    return any(day_begun(hours, moment) in days for days, hours in shifts)


def _clock_time(minute: int) -> str:
    return f"{minute // 60:02}:{minute % 60:02}"


def _parse_part(part: str, names: Mapping[str, list[int]], zone: str) -> list[Shift]:
    """Reads days and hours in either order, with at most one time zone. Hours without days share the last ones'."""
    pieces = _SPAN.split(part)
    spans = [_hours(start, end) for start, end in zip(pieces[1::3], pieces[2::3], strict=True)]
    found = [_take_days(piece, names) for piece in pieces[::3]]
    zones = {zone_name(rest) for _, rest in found if rest}
    day_lists = [days for days, _ in found]
    if len(zones) > 1 or not (spans or day_lists[0]):
        raise ValueError("no days or hours, or several zones")
    if not day_lists[0]:
        day_lists = day_lists[1:]
    elif day_lists[-1]:
        spans.append(_WHOLE_DAY)
    shifts: list[Shift] = []
    for days, span in zip(day_lists, spans, strict=False):
        shifts.append((days or (shifts[-1][0] if shifts else EVERY_DAY), f"{span} {next(iter(zones), zone)}"))
    return shifts


def _hours(start: str, end: str) -> str:
    first, last = (int(re.split(r"\D", time)[0]) for time in (start, end))
    if re.fullmatch(r"00?([:.]00)?-24([:.]00)?", f"{start}-{end}"):
        return _WHOLE_DAY
    # Does `9-5` end in the afternoon, or the next morning? Does `6-10pm` begin in the morning?
    may_be_either_half = first <= 12 and not start.startswith("0") and not start.endswith("m")
    is_open = first < last < 12 if end.endswith("pm") else last < first and not (end[0] == "0" or end[-1] == "m")
    if may_be_either_half and is_open:
        raise ValueError("morning or evening")
    return parse_quiet_hours(f"{start}-{end} UTC").split()[0]


def _day_names(languages: Sequence[str]) -> dict[str, list[int]]:
    names = dict(_DAY_GROUPS)
    for language in languages:
        for day, name in get_day_names("abbreviated", locale=language).items():
            names[name.lower().rstrip(".")] = [day]
        for day, name in get_day_names("wide", locale=language).items():
            # Tues, Thurs and Mondays too.
            spellings = [f"{name}s"[:end] for end in range(3, len(name) + 2)] if name.isascii() else [name]
            names |= {spelling.lower(): [day] for spelling in spellings}
    return names


def _take_days(text: str, names: Mapping[str, list[int]]) -> tuple[list[int], str]:
    """Returns the weekdays that the text names, and the words that are left."""
    name = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
    ranges = re.compile(rf"(?<![a-z_])({name})\.?(?:{_UNTIL}({name}))?(?![a-z_])")
    days: set[int] = set()
    for start, end in ranges.findall(text):
        first, last = names[start][0], names[end or start][-1]
        days.update((first + ahead) % 7 for ahead in range((last - first) % 7 + 1))
    return sorted(days), _FILLER.sub(" ", ranges.sub(" ", text)).strip(" :./。")


def _day_list(days: Sequence[int], language: str) -> str:
    """Returns weekdays as ranges, such as `Mon-Fri, Sun`."""
    names = get_day_names("abbreviated", locale=language)
    runs = [[day for _, day in run] for _, run in groupby(enumerate(days), lambda pair: pair[1] - pair[0])]
    return ", ".join("-".join(dict.fromkeys([names[run[0]], names[run[-1]]])) for run in runs)
