"""A helper's daily hours without pings, kept as text such as `22:00-07:00 Europe/London`."""

import re
from datetime import datetime, time

from bot.core.clock import zone_from_name, zone_name

_TIME = r"(\d{1,2})(?:[:.](\d\d))?\s*([ap]m)?"
_HOURS = re.compile(rf"{_TIME}\s*(?:-|–|—|~|to)\s*{_TIME}(?:[\s,]+(\S.*))?", re.IGNORECASE)


def parse_quiet_hours(text: str, default_zone: str = "") -> str:
    """Returns the hours in their stored form.

    Raises ValueError unless the text has a start, a different end and a time zone.
    """
    if not (match := _HOURS.fullmatch(text.strip())):
        raise ValueError("no hours and zone")
    start, end = _time(*match.group(1, 2, 3)), _time(*match.group(4, 5, 6))
    if start == end:
        raise ValueError("no span")
    return f"{start:%H:%M}-{end:%H:%M} {zone_name(match[7] or default_zone)}"


def is_quiet(hours: str | None, now: datetime) -> bool:
    return bool(hours) and day_begun(hours or "", now) is not None


def day_begun(hours: str, now: datetime) -> int | None:
    """Returns the weekday on which the hours began, if `now` is within them. An end at their start means all day."""
    span, zone = hours.split()
    start, end = map(time.fromisoformat, span.split("-"))
    local = now.astimezone(zone_from_name(zone))
    if start < end:
        return local.weekday() if start <= local.time() < end else None
    if local.time() >= start:
        return local.weekday()
    return (local.weekday() - 1) % 7 if local.time() < end else None


def _time(hour: str, minute: str | None, half: str | None) -> time:
    hours = int(hour) % 12 + 12 * (half.lower() == "pm") if half else int(hour)
    return time(0 if hours == 24 else hours, int(minute or 0))
