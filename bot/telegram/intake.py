"""Updates go into the inbox before Telegram hears that they arrived, and are handled from there in order."""

import asyncio
import contextlib
import logging
from functools import partial
from typing import Any, NamedTuple

from telegram import Bot
from telegram.error import TelegramError

from bot.desk import Desk, Signal
from bot.handlers.entry import apologise, handle
from bot.happenings import Press, Said
from bot.life import admission
from bot.relay import Relay
from bot.telegram import flood
from bot.telegram.parsing import GONE, chat_addressing_us, parse_update, private_sender
from bot.telegram.pulse import Pulse
from storage.inbox import Received

log = logging.getLogger(__name__)

# An update that was first in line at this many starts is taken to be what kills the process.
MOST_STARTS = 5
LONGEST_TOAST = 200
SECONDS_FOR_MEMBERSHIP = 2


class Turn(NamedTuple):
    received: Received | None
    groups_to_check: list[int]
    flooded: bool


class Intake:
    def __init__(self, bot: Bot, desk: Desk, pulse: Pulse) -> None:
        self._bot, self._desk, self._pulse = bot, desk, pulse
        self._arrived = Signal()

    async def receive(self, updates: list[dict[str, Any]]) -> None:
        await self._desk.write(partial(_store, updates))
        self._arrived.set()

    async def run(self) -> None:
        await self._desk.write(_count_start)
        async with asyncio.TaskGroup() as toasts:
            while True:
                self._arrived.clear()
                received, groups, flooded = await self._desk.read(_next)
                if received is None:
                    await self._arrived.wait()
                    continue
                if flooded and await self._skim():
                    continue
                try:
                    outsider = await self._is_outsider(received, groups) if groups else None
                    toast = await self._desk.write(partial(_handle, received, outsider))
                except Exception:
                    log.exception("Update %d could not be handled", received.update_id)
                    await self._desk.write(partial(_give_up, received))
                else:
                    self._pulse.handled_at = self._pulse.clock()
                    if toast:
                        toasts.create_task(self._flash(*toast))

    async def _skim(self) -> bool:
        # Whatever fails here fails again when it is handled alone, and is dealt with then.
        with contextlib.suppress(Exception):
            if await self._desk.write(flood.skim):
                self._pulse.handled_at = self._pulse.clock()
                return True
        return False

    async def _is_outsider(self, received: Received, groups: list[int]) -> bool:
        """When Telegram does not say, they are let in: a lost question is worse than an unwanted one."""
        person = private_sender(received.payload or {}) or 0
        try:
            async with asyncio.timeout(SECONDS_FOR_MEMBERSHIP):
                found = await asyncio.gather(*(self._bot.get_chat_member(group, person) for group in groups))
        except (TelegramError, TimeoutError, TypeError):
            return False
        return all(member.status in GONE or not getattr(member, "is_member", True) for member in found)

    async def _flash(self, press: str, words: str) -> None:
        # It only stops a spinner, and is refused after a few seconds, so it is not worth the outbox.
        with contextlib.suppress(TelegramError):
            await self._bot.answer_callback_query(press, words[:LONGEST_TOAST] or None)


def _store(updates: list[dict[str, Any]], relay: Relay) -> None:
    for update in updates:
        relay.store.inbox.receive(update, relay.clock(), pressing=chat_addressing_us(update) is not None)


def _next(relay: Relay) -> Turn:
    if (received := relay.store.inbox.next()) is None:
        return Turn(None, [], False)
    person = private_sender(received.payload or {})
    # One that was first in line at a start goes alone, so that it is not blamed for another that kills the process.
    flooded = not (received.pressing or received.starts) and relay.store.inbox.is_flooded()
    return Turn(received, admission.groups_to_check(relay, person) if person else [], flooded)


def _count_start(relay: Relay) -> None:
    if received := relay.store.inbox.next():
        relay.store.inbox.update(received, starts=received.starts + 1)
        if received.starts >= MOST_STARTS:
            log.error("Update %d was set aside: the bot stopped at it %d times", received.update_id, received.starts)
            _give_up(received, relay)


def _handle(received: Received, outsider: bool | None, relay: Relay) -> tuple[str, str] | None:
    happening = parse_update(received.payload or {}, relay.bot_username)
    if outsider is not None and isinstance(happening, Said) and happening.sender:
        relay.store.people.update(relay.meet(happening.sender), outsider=outsider, membership_checked_at=relay.clock())
    words = handle(relay, happening) if happening else ""
    relay.store.inbox.mark_handled(received)
    return (happening.id, words) if isinstance(happening, Press) else None


def _give_up(received: Received, relay: Relay) -> None:
    apologise(relay, chat_addressing_us(received.payload or {}), received.update_id)
    relay.store.inbox.mark_handled(received)
