"""Updates go into the inbox before Telegram hears that they arrived, and are handled from there in order."""

import asyncio
import contextlib
import logging
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

from telegram import Bot
from telegram.error import BadRequest, Forbidden, TelegramError

from bot.conversation import recordings, transcripts
from bot.conversation.handle_event import apologise, handle
from bot.core.context import ReadContext, WriteContext
from bot.core.events import ButtonPress, ChatEvent, IncomingMessage, Media
from bot.matching.live_engines import EngineContext
from bot.questions import admission
from bot.runtime.activity import LastActivity
from bot.runtime.transactions import Signal, TransactionRunner
from bot.telegram import flood
from bot.telegram.early_advice import EarlyAdvice
from bot.telegram.listener import Listener
from bot.telegram.parsing import (
    GONE,
    chat_addressing_us,
    is_plain_talk,
    is_pressing,
    parse_update,
    private_sender,
    sender_of,
)
from engines.speech.model import LONGEST_SECONDS
from storage.tables.inbox import Received

log = logging.getLogger(__name__)

# An update that was first in line at this many starts is taken to be what kills the process.
MOST_STARTS = 5
LONGEST_TOAST = 200
SECONDS_FOR_MEMBERSHIP = 2
SECONDS_BETWEEN_LOOKS = 2


class NextUpdate(NamedTuple):
    received: Received | None
    groups_to_check: list[int]
    in_bulk: Callable[[EngineContext], int] | None = None
    """What may deal with it, and with the talk after it, in one transaction."""


class Intake:
    def __init__(
        self, bot: Bot, runner: TransactionRunner, early: EarlyAdvice, listener: Listener, activity: LastActivity
    ) -> None:
        self._bot = bot
        self._runner = runner
        self._activity = activity
        self.early = early
        self._listener = listener
        self._arrived = Signal()

    async def receive(self, updates: list[dict[str, Any]]) -> None:
        self.early.notice(updates)
        await self._runner.write(partial(_store, updates))
        self._arrived.set()

    async def run(self) -> None:
        await self._runner.write(_count_start)
        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(self._listener.run(self._arrived))
            while True:
                self._arrived.clear()
                received, groups, in_bulk = await self._runner.read(_next)
                if received is None:
                    # A sender who was held behind a slow recording is released by the clock.
                    await self._arrived.wait_up_to(SECONDS_BETWEEN_LOOKS)
                    continue
                if in_bulk and await self._try(in_bulk):
                    continue
                try:
                    outsider = await self._is_outsider(received, groups) if groups else None
                    toast = await self._runner.write(partial(_handle, received, outsider, bool(self._listener.process)))
                except Exception:
                    log.exception("Update %d could not be handled", received.update_id)
                    await self._runner.write(partial(_give_up, received))
                else:
                    self._activity.handled_at = self._activity.clock()
                    if received.recording:
                        self._listener.wanted.set()
                    if toast:
                        tasks.create_task(self._flash(*toast))

    async def _try(self, in_bulk: Callable[[EngineContext], int]) -> bool:
        # Whatever fails here fails again when it is handled alone, and is dealt with then.
        with contextlib.suppress(Exception):
            if await self._runner.write(in_bulk):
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
        return NextUpdate(None, [])
    person = private_sender(received.payload or {})
    groups = admission.groups_to_check(ctx, person) if person else []
    # One that was first in line at a start goes alone, so that it is not blamed for another that kills the process.
    if received.pressing or received.starts:
        return NextUpdate(received, groups)
    if received.skimmed:
        return NextUpdate(received, groups, flood.catch_up)
    return NextUpdate(received, groups, flood.skim if ctx.store.inbox.is_flooded() else None)


def _count_start(ctx: WriteContext) -> None:
    if received := ctx.store.inbox.next():
        ctx.store.inbox.update(received, starts=received.starts + 1)
        if received.starts >= MOST_STARTS:
            log.error("Update %d was set aside: the bot stopped at it %d times", received.update_id, received.starts)
            _give_up(received, ctx)


def _handle(received: Received, outsider: bool | None, can_listen: bool, ctx: EngineContext) -> tuple[str, str] | None:
    event = parse_update(received.payload or {}, ctx.bot.username)
    if event and (note := recordings.recording_in(event)) and note.media:
        transcript = received.transcript
        if transcript is None and can_listen and recordings.needs_transcribing(ctx.store, event, note):
            if note.media.seconds <= LONGEST_SECONDS:
                _wait_for_transcript(ctx, received, event, note.media)
                return None
            transcript = ""
        event = recordings.with_words(ctx.store, event, note, transcript)
    if outsider is not None and isinstance(event, IncomingMessage) and event.sender:
        ctx.store.people.update(ctx.register(event.sender), outsider=outsider, membership_checked_at=ctx.clock())
    words = handle(ctx, event) if event else ""
    ctx.store.inbox.mark_handled(received)
    return (event.id, words) if isinstance(event, ButtonPress) else None


def _wait_for_transcript(ctx: WriteContext, received: Received, event: ChatEvent, recording: Media) -> None:
    is_aside = recordings.is_aside(ctx, event)
    if isinstance(event, IncomingMessage) and event.media is recording:
        transcripts.say_listening(ctx, event)
    ctx.store.inbox.update(received, recording=recording.download_id, plain=is_aside, holds_sender=not is_aside)


def _give_up(received: Received, ctx: WriteContext) -> None:
    match received.payload:
        case {"message": {"chat": {"id": int(chat)}, "message_id": int(message)}} if received.transcript is not None:
            transcripts.take_back(ctx, chat, message)
    apologise(ctx, chat_addressing_us(received.payload or {}), received.update_id)
    ctx.store.inbox.mark_handled(received)
