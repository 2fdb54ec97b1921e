"""Empties the outbox: one call at a time for each chat, many chats at once."""

import asyncio
import time
from dataclasses import dataclass
from functools import partial

from telegram import Bot
from telegram.error import InvalidToken

from bot.core.context import WriteContext
from bot.runtime.activity import LastActivity
from bot.runtime.transactions import TransactionRunner
from bot.telegram.rate_limits import RateLimiter
from bot.telegram.rendering import send_or_edit
from bot.telegram.send_errors import record_failure
from storage.tables.outbox import Post

MOST_IN_FLIGHT = 16
IDLE_SECONDS = 0.5


@dataclass(frozen=True)
class SendResult:
    post: Post
    result: int | Exception | None
    """The message's id, the failure, or None if there was nothing to send."""


class OutboxSender:
    def __init__(self, bot: Bot, runner: TransactionRunner, limiter: RateLimiter, activity: LastActivity) -> None:
        self._bot = bot
        self._runner = runner
        self._limiter = limiter
        self._activity = activity
        self._most_in_flight = MOST_IN_FLIGHT
        self._busy_chats: set[int] = set()
        self._outcomes: list[SendResult] = []

    async def run(self) -> None:
        async with asyncio.TaskGroup() as calls:
            while True:
                await self._record_outcomes()
                self._runner.changed.clear()
                pause = 0.0 if self._outcomes else IDLE_SECONDS
                for post in await self._runner.read(lambda ctx: ctx.store.outbox.next_for_each_chat(ctx.clock())):
                    if post.chat in self._busy_chats or len(self._busy_chats) >= self._most_in_flight:
                        continue
                    if wait := self._limiter.wait(post.chat, post.urgent, time.monotonic()):
                        pause = min(pause, wait)
                        continue
                    self._busy_chats.add(post.chat)
                    self._limiter.record(post.chat, time.monotonic())
                    calls.create_task(self._send(post))
                await self._runner.changed.wait_up_to(pause)

    async def finish(self) -> None:
        """Gives calls that are under way a moment to end, so that a clean stop repeats no message."""
        self._most_in_flight = 0
        deadline = time.monotonic() + 5
        while self._busy_chats and time.monotonic() < deadline:
            await asyncio.sleep(0.02)

    async def _send(self, post: Post) -> None:
        result: int | Exception | None = None
        try:
            if post.body and (post.message or not post.edit_only):
                result = await send_or_edit(self._bot, post, post.body)
                self._activity.sent_at = self._activity.clock()
        except InvalidToken:
            raise
        except Exception as error:
            result = error
        self._outcomes.append(SendResult(post, result))
        self._runner.changed.set()

    async def _record_outcomes(self) -> None:
        outcomes = self._outcomes
        self._outcomes = []
        if outcomes:
            holds = await self._runner.write(partial(_record, outcomes))
            for outcome, seconds in zip(outcomes, holds, strict=True):
                self._limiter.hold(outcome.post.chat, time.monotonic() + seconds)
                self._busy_chats.remove(outcome.post.chat)


def _record(outcomes: list[SendResult], ctx: WriteContext) -> list[float]:
    holds = []
    for outcome in outcomes:
        if isinstance(outcome.result, Exception):
            holds.append(record_failure(ctx, outcome.post, outcome.result))
        else:
            ctx.store.outbox.mark_shown(outcome.post, outcome.result)
            holds.append(0)
    return holds
