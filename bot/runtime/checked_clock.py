"""The bot's clock: the machine's while that agrees with Telegram's dates, and Telegram's while it does not."""

import time
from datetime import datetime, timedelta
from typing import NamedTuple

from bot.core.clock import Clock

TOLERANCE = timedelta(minutes=5)
JUMP = timedelta(minutes=1)


class Instant(NamedTuple):
    """A time of day, with the monotonic clock's count at that time."""

    at: datetime
    ticks: float

    def now(self) -> datetime:
        return self.at + timedelta(seconds=time.monotonic() - self.ticks)


class _Comparison(NamedTuple):
    machine: Instant
    telegram: Instant

    @property
    def error(self) -> timedelta | None:
        error = self.machine.at - self.telegram.at
        return error if abs(error) > TOLERANCE else None


class CheckedClock:
    def __init__(self, machine: Clock) -> None:
        self._machine = machine
        # Replaced whole, since other threads read it.
        self._latest: _Comparison | None = None

    def __call__(self) -> datetime:
        latest = self._latest
        return latest.telegram.now() if latest and latest.error else self._machine()

    @property
    def is_checked(self) -> bool:
        return self._latest is not None

    @property
    def error(self) -> timedelta | None:
        """How far ahead the machine's clock was when last compared, or None if it was near enough."""
        return self._latest.error if self._latest else None

    def mark(self) -> Instant:
        return Instant(self._machine(), time.monotonic())

    def compare(self, telegrams: datetime, asked: Instant) -> None:
        """Takes in the date of an answer from Telegram, unless the machine's clock was set while it was awaited."""
        if not self._jumped_since(asked):
            now = self.mark()
            self._latest = _Comparison(now, Instant(telegrams, now.ticks))

    def has_jumped(self) -> bool:
        """Returns whether the machine's clock has been set since it was last compared."""
        return self._latest is not None and self._jumped_since(self._latest.machine)

    def compare_with_last_date(self) -> None:
        """Judges the machine's clock by Telegram's last date and the time since, for when no new date can be had."""
        if self._latest:
            self.compare(self._latest.telegram.now(), self.mark())

    def _jumped_since(self, instant: Instant) -> bool:
        return abs(self._machine() - instant.now()) > JUMP
