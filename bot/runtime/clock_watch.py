"""Checks the clock before anything is done because of the time, and reports a wrong one."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress

from bot.core.context import WriteContext
from bot.runtime import problems
from bot.runtime.checked_clock import CheckedClock
from bot.runtime.transactions import TransactionRunner

log = logging.getLogger(__name__)

SECONDS_FOR_AN_ANSWER = 3
TRIES = 2


class ClockWatch:
    def __init__(
        self, clock: CheckedClock, runner: TransactionRunner, call_telegram: Callable[[], Awaitable[object]]
    ) -> None:
        """`call_telegram` makes any harmless call, for the date on its answer."""
        self.clock = clock
        self._runner = runner
        self._call_telegram = call_telegram
        self._recorded_wrong: bool | None = None

    async def check(self) -> None:
        for _ in range(TRIES):
            if self.clock.has_jumped():
                with suppress(Exception):  # Whatever the cause, there is no new date.
                    async with asyncio.timeout(SECONDS_FOR_AN_ANSWER):
                        await self._call_telegram()
        if self.clock.has_jumped():
            self.clock.compare_with_last_date()
        if self.clock.is_checked and self._recorded_wrong != bool(self.clock.error):
            self._recorded_wrong = await self._runner.write(self._record)

    def _record(self, ctx: WriteContext) -> bool:
        if error := self.clock.error:
            log.warning("This machine's clock is %s.", problems.describe_clock_error(error))
            now = self.clock()
            machine, telegram = (f"{moment:%Y-%m-%d %H:%M}" for moment in (now + error, now))
            problems.report(ctx.store, problems.CLOCK, "clock-wrong", machine=machine, telegram=telegram)
        else:
            problems.clear(ctx.store, problems.CLOCK, "clock-mended")
        return bool(error)
