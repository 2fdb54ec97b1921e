"""Updates go into the inbox before Telegram hears that they arrived, and are handled from there in order."""

import asyncio
import contextlib
import logging
from functools import partial
from typing import Any, NamedTuple

from telegram import Bot
from telegram.error import BadRequest, Forbidden, TelegramError

from bot.conversation.handle_event import apologise, handle
from bot.core.context import ReadContext, WriteContext
from bot.core.events import ButtonPress, IncomingMessage
from bot.matching.live_engines import EngineContext
from bot.questions import admission
from bot.runtime.activity import LastActivity
from bot.runtime.transactions import Signal, TransactionRunner
from bot.telegram import flood
from bot.telegram.early_advice import EarlyAdvice
from bot.telegram.parsing import (
    GONE,
    chat_addressing_us,
    is_plain_talk,
    is_pressing,
    parse_update,
    private_sender,
    sender_of,
)
from storage.tables.inbox import Received

log = logging.getLogger(__name__)

# An update that was first in line at this many starts is taken to be what kills the process.
MOST_STARTS = 5
LONGEST_TOAST = 200
SECONDS_FOR_MEMBERSHIP = 2


class NextUpdate(NamedTuple):
    received: Received | None
    groups_to_check: list[int]
    flooded: bool


class Intake:
    def __init__(self, bot: Bot, runner: TransactionRunner, early: EarlyAdvice, activity: LastActivity) -> None:
        self._bot = bot
        self._runner = runner
        self._activity = activity
        self.early = early
        self._arrived = Signal()

    async def receive(self, updates: list[dict[str, Any]]) -> None:
        self.early.notice(updates)
        await self._runner.write(partial(_store, updates))
        self._arrived.set()

    async def run(self) -> None:
        await self._runner.write(_count_start)
        async with asyncio.TaskGroup() as toasts:
            while True:
                self._arrived.clear()
                received, groups, flooded = await self._runner.read(_next)
                if received is None:
                    await self._arrived.wait()
                    continue
                if flooded and await self._skim():
                    continue
                try:
                    outsider = await self._is_outsider(received, groups) if groups else None
                    toast = await self._runner.write(partial(_handle, received, outsider))
                except Exception:
                    log.exception("Update %d could not be handled", received.update_id)
                    await self._runner.write(partial(_give_up, received))
                else:
                    self._activity.handled_at = self._activity.clock()
                    if toast:
                        toasts.create_task(self._flash(*toast))

    async def _skim(self) -> bool:
        # Whatever fails here fails again when it is handled alone, and is dealt with then.
        with contextlib.suppress(Exception):
            if await self._runner.write(flood.skim):
                self._activity.handled_at = self._activity.clock()
                return True
        return False

    async def _is_outsider(self, received: Received, groups: list[int]) -> bool:
        """Returns whether the sender is in none of the groups.

        When Telegram fails to say, they are let in: a lost question is worse than an unwanted one.
        """
        person = private_sender(received.payload or {}) or 0
        try:
            async with asyncio.timeout(SECONDS_FOR_MEMBERSHIP):
                return not any(await asyncio.gather(*(self._is_in(group, person) for group in groups)))
        except (TelegramError, TimeoutError, TypeError):
            return False

    async def _is_in(self, group: int, person: int) -> bool:
        try:
            member = await self._bot.get_chat_member(group, person)
        except (Forbidden, BadRequest):
            return False  # A group that has removed the bot vouches for nobody.
        return member.status not in GONE and getattr(member, "is_member", True)

    async def _flash(self, press: str, words: str) -> None:
        # It only stops a spinner, and is refused after a few seconds, so it is not worth the outbox.
        with contextlib.suppress(TelegramError):
            await self._bot.answer_callback_query(press, words[:LONGEST_TOAST] or None)


def _store(updates: list[dict[str, Any]], ctx: WriteContext) -> None:
    for update in updates:
        ctx.store.inbox.receive(update, ctx.clock(), is_pressing(update), sender_of(update), is_plain_talk(update))


def _next(ctx: ReadContext) -> NextUpdate:
    if (received := ctx.store.inbox.next()) is None:
        return NextUpdate(None, [], False)
    person = private_sender(received.payload or {})
    # One that was first in line at a start goes alone, so that it is not blamed for another that kills the process.
    flooded = not (received.pressing or received.starts) and ctx.store.inbox.is_flooded()
    return NextUpdate(received, admission.groups_to_check(ctx, person) if person else [], flooded)


def _count_start(ctx: WriteContext) -> None:
    if received := ctx.store.inbox.next():
        ctx.store.inbox.update(received, starts=received.starts + 1)
        if received.starts >= MOST_STARTS:
            log.error("Update %d was set aside: the bot stopped at it %d times", received.update_id, received.starts)
            _give_up(received, ctx)


def _handle(received: Received, outsider: bool | None, ctx: EngineContext) -> tuple[str, str] | None:
    event = parse_update(received.payload or {}, ctx.bot.username)
    if outsider is not None and isinstance(event, IncomingMessage) and event.sender:
        ctx.store.people.update(ctx.register(event.sender), outsider=outsider, membership_checked_at=ctx.clock())
    words = handle(ctx, event) if event else ""
    ctx.store.inbox.mark_handled(received)
    return (event.id, words) if isinstance(event, ButtonPress) else None


def _give_up(received: Received, ctx: WriteContext) -> None:
    apologise(ctx, chat_addressing_us(received.payload or {}), received.update_id)
    ctx.store.inbox.mark_handled(received)
