"""Sends emergency advice ahead of the inbox, when a queue, slow work or a locked database is holding a message up.

It reads on a thread and a connection of its own, and writes nothing. The alert and the rest follow in their turn.
"""

import asyncio
import logging
import math
import time
from collections import OrderedDict
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

from telegram import Bot
from telegram.error import RetryAfter, TelegramError

from bot.conversation.reply_target import find_target, pending_prompt
from bot.core.events import IncomingMessage
from bot.core.outgoing import Message
from bot.emergencies.alarms import REPEAT_WITHIN
from bot.emergencies.messages import advice
from bot.emergencies.screening import is_screened, looks_up_a_medicine, words_to_screen
from bot.matching.live_engines import EngineContext
from bot.runtime.transactions import Signal, TransactionRunner
from bot.telegram.parsing import is_pressing, parse_update
from bot.telegram.rate_limits import RateLimiter
from bot.telegram.rendering import send_or_edit
from bot.telegram.send_errors import SECONDS_BETWEEN_CONNECTS, never_left, seconds_asked_for
from storage.tables.inbox import FLOOD
from storage.tables.outbox import MessageKind, Post, Priority, digest_of

log = logging.getLogger(__name__)

# A message that is handled within this needs no help.
SECONDS_OF_GRACE = 0.15
SECONDS_AT_ONCE = 0.1
SECONDS_OF_TRYING = 600
MOST_WAITING = 500
MOST_REMEMBERED = 1000


class Advice(NamedTuple):
    post: Post
    person: int | None


class EarlyAdvice:
    def __init__(self, bot: Bot, reader: TransactionRunner, limiter: RateLimiter) -> None:
        self._bot = bot
        self._reader = reader
        self._limiter = limiter
        self._arrived = Signal()
        self._waiting: dict[int, dict[str, Any]] = {}
        self._noticed: OrderedDict[int, None] = OrderedDict()
        self._advised: OrderedDict[tuple[int, int], asyncio.Task[int | None] | None] = OrderedDict()
        self._given_at: OrderedDict[tuple[object, ...], float] = OrderedDict()
        """By group, topic, person and words."""

    def notice(self, updates: list[dict[str, Any]]) -> None:
        """Takes updates as they arrive, before they are stored. It may be given the same ones again."""
        for update in updates:
            id = update["update_id"]
            if "message" in update and id not in self._noticed:
                _remember(self._noticed, id, None)
                if len(self._waiting) < MOST_WAITING or is_pressing(update):
                    self._waiting[id] = update
        self._arrived.set()

    async def claim(self, post: Post) -> int | None:
        """Returns the message that already gives this advice, if one went early. From now on none will."""
        key = post.chat, post.subject
        early = self._advised.get(key)
        _remember(self._advised, key, None)
        return await early if early else None

    async def run(self) -> None:
        async with asyncio.TaskGroup() as sends:
            while True:
                if not self._waiting:
                    self._arrived.clear()
                    await self._arrived.wait()
                    await asyncio.sleep(SECONDS_OF_GRACE)
                done, found = await self._reader.read(partial(_find_emergency, dict(self._waiting)))
                for id in done:
                    del self._waiting[id]
                if found and (key := (found.post.chat, found.post.subject)) not in self._advised and self._admit(found):
                    _remember(self._advised, key, sends.create_task(self._send(found.post)))

    def _admit(self, found: Advice) -> bool:
        """Returns whether it may go early. A repeat in a group waits its turn, as it would in the outbox."""
        post, person = found
        key, now = (post.chat, post.topic, person, digest_of(post.body)), time.monotonic()
        if post.chat < 0 and person and now < self._given_at.get(key, -math.inf) + REPEAT_WITHIN.total_seconds():
            return False
        _remember(self._given_at, key, now)
        return True

    async def _send(self, post: Post) -> int | None:
        """Tries until the advice is out or the outbox claims it. The outbox deals with any lasting failure."""
        deadline = time.monotonic() + SECONDS_OF_TRYING
        while self._advised.get((post.chat, post.subject)) and (now := time.monotonic()) < deadline:
            if wait := self._limiter.wait(post.chat, post.priority, now):
                await asyncio.sleep(min(wait, SECONDS_AT_ONCE))
                continue
            self._limiter.record(post.chat, now)
            try:
                return await send_or_edit(self._bot, post, post.body or {})
            except RetryAfter as error:
                self._limiter.hold(post.chat, time.monotonic() + seconds_asked_for(error))
            except TelegramError as error:
                if not never_left(error):
                    break
                self._limiter.refund(post.chat, now)
                await asyncio.sleep(SECONDS_BETWEEN_CONNECTS)
        return None


def _remember(known: OrderedDict[Any, Any], key: object, value: object) -> None:
    known[key] = value
    if len(known) > MOST_REMEMBERED:
        known.popitem(last=False)


def _find_emergency(updates: dict[int, dict[str, Any]], ctx: EngineContext) -> tuple[set[int], Advice | None]:
    """Returns the updates that need no further look, and the advice for the first emergency among them.

    It starts from the newest, since the inbox is working from the oldest.
    """
    done = ctx.store.inbox.seen_among(list(updates))
    # A flood of talk has its own first look. A backlog of questions or answers has none.
    backlog = ctx.store.inbox.unread(FLOOD + 1)
    is_flooded = len(backlog) > FLOOD and 2 * sum(one.plain for one in backlog) > FLOOD
    deadline = time.monotonic() + SECONDS_AT_ONCE
    for id in sorted(updates.keys() - done, key=lambda id: (is_flooded and is_pressing(updates[id]), id), reverse=True):
        done.add(id)
        if is_flooded and not is_pressing(updates[id]):
            continue
        try:
            if found := _advice_for(ctx, updates[id]):
                return done, found
        except Exception:  # it fails again in its turn, and its sender is told then
            log.warning("Update %d could not be screened ahead of its turn", id)
        if time.monotonic() > deadline:
            break
    return done, None


def _advice_for(ctx: EngineContext, update: dict[str, Any]) -> Advice | None:
    incoming = parse_update(update, ctx.bot.username)
    if not (isinstance(incoming, IncomingMessage) and incoming.message and is_screened(ctx.store, incoming)):
        return None
    # What answers an emergency sounds like one, and so does the emergency number as a setting.
    person = incoming.person or 0
    if ctx.store.alerts.held_by(person) or (incoming.reply_to and ctx.roles.role_of(person)):
        return None
    if MessageKind.SETTING_PROMPT in (find_target(ctx.store, incoming).kind, pending_prompt(ctx, incoming).kind):
        return None
    words = words_to_screen(incoming)
    screening = ctx.engines.screener.screen(words)
    if not screening.urgent or looks_up_a_medicine(ctx.engines, replace(incoming, text=words)):
        return None
    ctx.settings.reload()
    (body,) = Message(advice(ctx, screening, ctx.i18n.for_writer(incoming.text, incoming.sender))).bodies()
    post = Post(
        chat=incoming.chat,
        kind=MessageKind.ADVICE,
        subject=incoming.message,
        topic=incoming.topic,
        reply_to=incoming.message,
        priority=Priority.ADVICE,
        body=body,
    )
    return Advice(post, incoming.person)
