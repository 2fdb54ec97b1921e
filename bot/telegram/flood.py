"""Keeps up with more group talk than the encoder can read. What looks harmless is screened in full afterwards."""

import time
from collections.abc import Callable, Sequence
from functools import cache

from bot.conversation.handle_event import handle, is_mere_talk
from bot.core.events import IncomingMessage
from bot.emergencies.screening import is_screened
from bot.matching.live_engines import EngineContext
from bot.telegram.parsing import parse_update
from storage.tables.inbox import Received

AT_ONCE = 30
# A question, or the next batch of updates, waits no longer than this for its turn.
SECONDS_AT_ONCE = 0.15


def skim(ctx: EngineContext) -> int:
    """Handles the unread talk that looks suspect, and puts off the rest. Returns how many it dealt with."""
    return _work_through(ctx, ctx.store.inbox.unread(AT_ONCE), cache(ctx.engines.screener.is_suspect))


def catch_up(ctx: EngineContext) -> int:
    """Handles some of the talk that was put off. Returns how many."""
    return _work_through(ctx, ctx.store.inbox.put_off(AT_ONCE), lambda _: True)


def _work_through(ctx: EngineContext, updates: Sequence[Received], is_due: Callable[[str], bool]) -> int:
    """Stops at the first update that is more than talk, since what follows may depend on it."""
    started = time.monotonic()
    messages = []
    with ctx.engines.screener.reading_ahead() as read_ahead:
        # Only a guess at what will be screened. Each message is still judged in its turn, after those before it.
        for received in updates:
            incoming = parse_update(received.payload or {}, ctx.bot.username)
            if not isinstance(incoming, IncomingMessage) or incoming.private or incoming.command:
                break
            messages.append((received, incoming))
            if is_screened(ctx.store, incoming) and is_due(incoming.text):
                read_ahead(incoming.text)
            if time.monotonic() > started + SECONDS_AT_ONCE / 2:
                break
        for count, (received, incoming) in enumerate(messages):
            if not is_mere_talk(ctx, incoming) or (count and time.monotonic() > started + SECONDS_AT_ONCE):
                return count
            if _can_wait(ctx, incoming, is_due):
                ctx.store.inbox.mark_skimmed(received)
            else:
                handle(ctx, incoming)
                ctx.store.inbox.mark_handled(received)
    return len(messages)


def _can_wait(ctx: EngineContext, incoming: IncomingMessage, is_due: Callable[[str], bool]) -> bool:
    # Talk in a group that is turned off is not to be read or remembered, and handling it costs nothing.
    if not is_screened(ctx.store, incoming) or is_due(incoming.text):
        return False
    return not any(map(is_due, ctx.recent.remember(incoming, ctx.clock())[:1]))
