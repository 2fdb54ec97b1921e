"""The days that a report covers, in the community's time zone."""

from calendar import monthrange
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta, tzinfo

from aiohttp import web
from babel.dates import format_date, format_skeleton

from bot.console.request import ConsoleRequest
from bot.core.clock import zone_from_name

YEARS = range(1900, 3000)
DAY = timedelta(days=1)


@dataclass(frozen=True)
class Period:
    first: date
    last: date
    zone: tzinfo

    @classmethod
    def month_of(cls, day: date, zone: tzinfo) -> "Period":
        return cls(day.replace(day=1), day.replace(day=monthrange(day.year, day.month)[1]), zone)

    @property
    def start(self) -> datetime:
        return datetime.combine(self.first, time(), self.zone)

    @property
    def end(self) -> datetime:
        """The first moment after it."""
        return datetime.combine(self.last + DAY, time(), self.zone)

    @property
    def months(self) -> int:
        """How many calendar months it is, or 0 unless they are all whole."""
        is_whole = self.first.day == (self.last + DAY).day == 1
        return (_month_number(self.last) - _month_number(self.first) + 1) * is_whole

    @property
    def fields(self) -> dict[str, str]:
        """Its part of an address."""
        return {"from": self.first.isoformat(), "to": self.last.isoformat()}

    def before(self) -> "Period":
        """Returns as many months, or else as many days, up to the day before it."""
        last = self.first - DAY
        year, month = divmod(_month_number(self.first) - self.months, 12)
        return Period(date(year, month + 1, 1) if self.months else last - (self.last - self.first), last, self.zone)

    def title(self, locale: str) -> str:
        if self.months == 1:
            return format_skeleton("yMMMM", self.first, locale=locale)
        return " – ".join(format_date(day, locale=locale) for day in dict.fromkeys([self.first, self.last]))


def chosen_period(request: ConsoleRequest) -> Period:
    """Returns the days `from` and `to`, or the `month`, or else this month. A range with no end runs to today."""
    zone = zone_from_name(request.ctx.policy.time_zone)
    today = request.ctx.clock().astimezone(zone).date()
    first, last = day_in(request, "from"), day_in(request, "to")
    if first or last:
        last = last or today
        first, last = sorted([first or last.replace(day=1), last])
        return Period(first, last, zone)
    return Period.month_of(day_in(request, "month", "-01") or today, zone)


def day_in(request: ConsoleRequest, field: str, ending: str = "") -> date | None:
    """Returns a field as a date, or None if it is not given."""
    if not (written := request.text(field)):
        return None
    try:
        day = date.fromisoformat(written + ending)
    except ValueError:
        day = date.min
    if day.year not in YEARS:
        raise web.HTTPBadRequest(text=f"{field} must be a date like {'2027-01-01'.removesuffix(ending)}.")
    return day


def _month_number(day: date) -> int:
    return 12 * day.year + day.month - 1
