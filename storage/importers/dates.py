"""Dates as people spell them."""

import re
import unicodedata
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from typing import Any, cast
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from dateutil import parser  # type: ignore[import-untyped]

from engines.errors import CareRelayError

_NUMERIC = re.compile(r"(\d{1,4})[./-] ?(\d{1,2})[./-] ?(\d{1,4})(?!\d)\.?(.*)")
_YEAR = re.compile(r"(?<![\d+])(19|2[012])\d\d(?!\d)")
_CHINESE = str.maketrans("年月", "--", "日号")
_SHORT_YEAR_LAST = re.compile(r"^(\d{1,2}[ -][A-Za-z]{3,}[ -])(\d\d)(?![\d:])")
_UNREADABLE = "write the date as YYYY-MM-DD"


def zone_named(name: str | None) -> tzinfo:
    try:
        return ZoneInfo(name) if name else UTC
    except (ZoneInfoNotFoundError, ValueError, OSError):
        raise CareRelayError(f"{name} is not a time zone. Give one such as Europe/London or Asia/Shanghai.") from None


@dataclass(frozen=True)
class Calendar:
    day_first: bool | None = None
    zone: tzinfo = UTC
    """Of times that name none."""

    def read(self, value: Any) -> Any:
        """Returns a datetime with a zone. Blanks and numbers are returned as they are, for the record to judge."""
        if isinstance(value, str) and value:
            try:
                value = datetime.fromisoformat(value) if value[4:5] == "-" else self._spelled(value)
            except ValueError:
                value = self._spelled(value)
        return value.replace(tzinfo=self.zone) if isinstance(value, datetime) and not value.tzinfo else value

    def _spelled(self, value: str) -> datetime | str:
        text = unicodedata.normalize("NFKC", value).translate(_CHINESE).strip().rstrip("-")
        if re.fullmatch(r"(\d{1,7}|\d{9,})(\.\d+)?|", text):
            return text
        if numeric := _NUMERIC.match(text):
            text = self._year_first(text[: numeric.end(3)], *numeric.group(1, 2, 3)) + numeric[4]
        elif re.fullmatch(r"\d{8}", text):
            text = f"{text[:4]}-{text[4:6]}-{text[6:]}"
        text = _SHORT_YEAR_LAST.sub(lambda found: found[1] + _full_year(found[2]), text)
        if not _YEAR.search(text) or not re.search(r"[^\W\d]{3}|\d[-/]\d", text):
            raise ValueError(_UNREADABLE)
        try:
            # dateutil gives "UTC+8" the sign that it has in POSIX, which is not the one that people mean.
            text = re.sub(r"(UTC|GMT) ?(?=[+-])", "", text)
            return cast(datetime, parser.parse(text, default=datetime.min, tzinfos=_zone_of))  # noqa: DTZ901
        except (ValueError, OverflowError):
            raise ValueError(f"{_UNREADABLE}, and any time as 14:30 or 14:30+08:00") from None

    def _year_first(self, written: str, first: str, second: str, last: str) -> str:
        day_first = self.day_first
        if len(first) == 4:
            year = first
            month = second
            day = last
        else:
            if day_first is None:
                if len(last) < 4 or (int(first) != int(second) and max(int(first), int(second)) <= 12):
                    raise ValueError(f"{written} can be read in two ways; give --day-first or --month-first")
                day_first = int(first) > 12
            year = _full_year(last)
            (day, month) = (first, second) if day_first else (second, first)
        if int(month) > 12:
            raise ValueError(f"{written} would be in month {month}; {_UNREADABLE}")
        return f"{year}-{month:0>2}-{day:0>2}"


def _full_year(year: str) -> str:
    """Gives a two-digit year its century. Every date in a community is in the past."""
    if len(year) != 2:
        return year
    now = datetime.now(UTC).year
    return str(now - (now - int(year)) % 100)


def _zone_of(name: str | None, offset: int | None) -> tzinfo | None:
    if name and offset is None:
        raise ValueError("an abbreviation such as CST names several zones")
    return None if offset is None else timezone(timedelta(seconds=offset))
