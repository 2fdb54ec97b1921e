"""The clock that is passed in, and time zones by name."""

import re
from collections.abc import Callable
from datetime import UTC, datetime, time, tzinfo
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

Clock = Callable[[], datetime]
_OFFSET = re.compile(r"(?:utc|gmt)?_?([+-])(\d{1,2})(?::?(\d\d))?")


def wall_clock() -> datetime:
    return datetime.now(UTC)


@cache
def _zones() -> dict[str, str]:
    """Returns zone names by full name and by city. Abbreviations are left out: `EST` would ignore summer time."""
    names = sorted(name for name in available_timezones() if "/" in name and not name.startswith("Etc/"))
    return {key.lower(): name for name in names for key in (name, name.rpartition("/")[2])}


def zone_name(written: str) -> str:
    spelling = written.lower().replace(" ", "_")
    if spelling in ("utc", "gmt"):
        return "UTC+00:00"
    if offset := _OFFSET.fullmatch(spelling):
        return f"UTC{offset[1]}{time(int(offset[2]), int(offset[3] or 0)):%H:%M}"
    if spelling not in _zones():
        raise ValueError("no such zone")
    return _zones()[spelling]


def zone_from_name(name: str) -> tzinfo:
    return (datetime.strptime(name, "UTC%z").tzinfo or UTC) if name.startswith("UTC") else ZoneInfo(name)
