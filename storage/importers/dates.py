"""Dates as people spell them."""

import re
import unicodedata
from calendar import monthrange
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timezone, tzinfo
from functools import cache, lru_cache
from typing import Any
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from engines.errors import CareRelayError

LANGUAGES = ["en", "zh", "zh-Hant", "es", "ru"]

_NUMERIC = re.compile(r"(?<![\d:])(\d{1,4})[./-] ?(\d{1,2})[./-] ?(\d{1,4})(?!\d)\.?")
_YEAR = re.compile(r"(?<![\d+])(19|2[012])\d\d(?!\d)")
_YEAR_ALONE = re.compile(r"((?:19|2[012])\d\d)(?:[.,]0+| ?(?:г|год)\.?)?")
_YEAR_AND_MONTH = re.compile(r"\d{4}[/-]\d\d?|\d\d?[./-]\d{4}")
# A Chinese date becomes a numeric one, to be checked as those are. dateparser reads 时 only after 日, and never 点.
_CHINESE = str.maketrans("年月日号號", "--   ")
_CHINESE_TIME = re.compile(r"(\d+) ?[时時点點] ?(?:(\d+) ?分? ?(?:(\d+) ?秒)?)?")
_SPANISH_HALF_DAY = re.compile(r"\b([ap])\. ?m\b\.?", re.IGNORECASE)
_SHORT_YEAR_LAST = re.compile(r"^(\d{1,2}[ /-][^\W\d]{3,}\.?[ /-])(\d\d)(?![\d:])")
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
        """Returns a datetime with a zone. Blanks and timestamps are returned as they are, for the record to judge."""
        if isinstance(value, int | float) and _YEAR_ALONE.fullmatch(str(value)):
            value = str(value)
        if isinstance(value, str) and value:
            try:
                value = datetime.fromisoformat(value) if value[4:5] == "-" else self._spelled(value)
            except ValueError:
                value = self._spelled(value)
        return value.replace(tzinfo=self.zone) if isinstance(value, datetime) and not value.tzinfo else value

    def _spelled(self, value: str) -> datetime | str:
        text = unicodedata.normalize("NFKC", value).translate(_CHINESE).strip().rstrip("- ")
        if year := _YEAR_ALONE.fullmatch(text):
            return datetime.fromisoformat(f"{year[1]}-01-01")
        if re.fullmatch(r"(\d{1,7}|\d{9,})(\.\d+)?|", text) and not _YEAR_AND_MONTH.fullmatch(text):
            return text
        if len(text) > 100:
            raise ValueError(_UNREADABLE)
        text = " ".join(re.sub(r"(?<=\d) -", "-", text).split() if "年" in value else text.split())
        text = _CHINESE_TIME.sub(lambda time: ":".join(f"{part:0>2}" for part in time.groups("0")), text)
        text = re.sub(r"^(\d{4})(\d\d)(\d\d)(?=$|[ T]\d)", r"\1-\2-\3", text)
        if numeric := _NUMERIC.search(text):
            date = self._year_first(numeric[0], *numeric.group(1, 2, 3))
            text = text[: numeric.start()] + date + text[numeric.end() :]
            with suppress(ValueError):
                return datetime.fromisoformat(text)
        text = _SHORT_YEAR_LAST.sub(lambda found: found[1] + _full_year(found[2]), text)
        # Other runs of bare numbers, such as "1 2 2024", would have their day and month guessed.
        if not _YEAR.search(text) or not (numeric or _YEAR_AND_MONTH.fullmatch(text) or _has_named_month(text)):
            raise ValueError(_UNREADABLE)
        return _parsed(_SPANISH_HALF_DAY.sub(r"\1m", text), "YMD" if numeric or text[:4].isdigit() else "DMY")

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
        if int(month) and int(day) > monthrange(int(year), int(month))[1]:
            raise ValueError(f"{written} is not a date: that month has no such day")
        return f"{year}-{month:0>2}-{day:0>2}"


def _full_year(year: str) -> str:
    """Gives a two-digit year its century. Every date in a community is in the past."""
    if len(year) != 2:
        return year
    now = datetime.now(UTC).year
    return str(now - (now - int(year)) % 100)


def _has_named_month(text: str) -> bool:
    """Returns whether a text has a word, and leaves it at most one number that could be a day or a month."""
    without_time = re.sub(r"\d\d?([:.h]\d\d)+.*", "", text)
    return bool(re.search(r"[^\W\d]{3}", text)) and len(re.findall(r"(?<!\d)\d\d?(?!\d)", without_time)) <= 1


@lru_cache(maxsize=10_000)
def _parsed(text: str, order: str) -> datetime:
    moment: datetime | None = _parser(order).get_date_data(text).date_obj
    # An abbreviation such as CST names several zones.
    if moment is None or not re.match("UTC|GMT|Z$", moment.tzname() or "UTC"):
        raise ValueError(f"{_UNREADABLE}, and any time as 14:30 or 14:30+08:00")
    offset = moment.utcoffset()
    return moment if offset is None else moment.replace(tzinfo=timezone(offset))


@cache
def _parser(order: str) -> Any:
    # It is slow to load, and a file of ISO dates never needs it.
    from dateparser.date import DateDataParser  # type: ignore[import-untyped]

    settings = {
        "PARSERS": ["absolute-time"],
        "REQUIRE_PARTS": ["year", "month"],
        "PREFER_DAY_OF_MONTH": "first",
        "DATE_ORDER": order,
    }
    return DateDataParser(languages=LANGUAGES, use_given_order=True, settings=settings)
