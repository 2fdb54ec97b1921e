"""Empties the outbox: one call at a time for each chat, many chats at once."""

import asyncio
import time
from dataclasses import dataclass, replace
from functools import partial

from telegram import Bot
from telegram.error import InvalidToken, RetryAfter

from bot.conversation import send_results
from bot.matching.live_engines import EngineContext
from bot.runtime.activity import LastActivity
from bot.runtime.transactions import TransactionRunner
from bot.telegram.early_advice import EarlyAdvice
from bot.telegram.rate_limits import RateLimiter
from bot.telegram.rendering import send_or_edit
from bot.telegram.send_errors import never_left, record_failure
from storage.tables.outbox import MessageKind, Post, Priority

MOST_IN_FLIGHT = 16
IDLE_SECONDS = 0.5


@dataclass(frozen=True)
class SendResult:
    post: Post
    result: int | Exception | None
    """The message's id, the failure, or None if there was nothing to send."""
    lacks_buttons: bool = False
    """It is advice that went early, with its words alone."""


class OutboxSender:
    def __init__(
        self, bot: Bot, runner: TransactionRunner, limiter: RateLimiter, early: EarlyAdvice, activity: LastActivity
    ) -> None:
        self._bot = bot
        self._runner = runner
        self._limiter = limiter
        self._early = early
        self._activity = activity
        self._stopping = False
        self._in_flight: dict[int, Post] = {}
        self._outcomes: list[SendResult] = []

    async def run(self) -> None:
        async with asyncio.TaskGroup() as calls:
            while True:
                await self._record_outcomes()
                self._runner.changed.clear()
                pause = 0.0 if self._outcomes else IDLE_SECONDS
                for post in await self._runner.read(lambda ctx: ctx.store.outbox.next_for_each_chat(ctx.clock())):
                    if not self._has_room_for(post):
                        continue
                    if wait := self._limiter.wait(post.chat, post.priority, time.monotonic()):
                        pause = min(pause, wait)
                        continue
                    self._in_flight[post.id] = post
                    self._limiter.record(post.chat, now := time.monotonic())
                    calls.create_task(self._send(post, now))
                await self._runner.changed.wait_up_to(pause)

    async def finish(self) -> None:
        """Gives calls that are under way a moment to end, so that a clean stop repeats no message."""
        self._stopping = True
        deadline = time.monotonic() + 5
        while self._in_flight and time.monotonic() < deadline:
            await asyncio.sleep(0.02)

    def _has_room_for(self, post: Post) -> bool:
        if self._stopping or post.id in self._in_flight:
            return False
        in_chat = [other for other in self._in_flight.values() if other.chat == post.chat]
        # Advice does not wait for a call that has stalled.
        if post.priority == Priority.ADVICE:
            return all(other.priority != Priority.ADVICE for other in in_chat)
        return not in_chat and len(self._in_flight) < MOST_IN_FLIGHT

    async def _send(self, post: Post, recorded_at: float) -> None:
        result: int | Exception | None = None
        early = None
        try:
            if post.body and (post.message or not post.edit_only):
                if post.kind == MessageKind.ADVICE and not post.message:
                    early = await self._early.claim(post)
                result = early or await send_or_edit(self._bot, post, post.body)
                self._activity.sent_at = self._activity.clock()
        except InvalidToken:
            raise
        except Exception as error:
            result = error
        if early or (isinstance(result, Exception) and never_left(result)):
            self._limiter.refund(post.chat, recorded_at)
        self._outcomes.append(SendResult(post, result, bool(early and post.body and post.body.get("buttons"))))
        self._runner.changed.set()

    async def _record_outcomes(self) -> None:
        outcomes = self._outcomes
        self._outcomes = []
        if outcomes:
            holds = await self._runner.write(partial(_record, outcomes))
            for outcome, seconds in zip(outcomes, holds, strict=True):
                if seconds:
                    # Advice waits when Telegram says so, but not for another message's backoff.
                    advice_too = isinstance(outcome.result, RetryAfter) or outcome.post.priority == Priority.ADVICE
                    self._limiter.hold(outcome.post.chat, time.monotonic() + seconds, advice_too)
                del self._in_flight[outcome.post.id]


def _record(outcomes: list[SendResult], ctx: EngineContext) -> list[float]:
    holds = []
    for outcome in outcomes:
        if isinstance(outcome.result, Exception):
            holds.append(record_failure(ctx, outcome.post, outcome.result))
        elif outcome.lacks_buttons:
            # They follow as an ordinary edit, which spends nothing that is kept for the next advice.
            send_results.on_sent(ctx, replace(outcome.post, digest=""), outcome.result)
            if post := ctx.store.outbox.get(outcome.post.id):
                ctx.store.outbox.update(post, priority=Priority.ROUTINE)
            holds.append(0)
        else:
            send_results.on_sent(ctx, outcome.post, outcome.result)
            holds.append(0)
    return holds
