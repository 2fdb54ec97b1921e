"""Keeps up with more group talk than the encoder can read. What looks harmless is screened in full afterwards."""

import time

from bot.conversation.handle_event import handle, is_mere_talk
from bot.core.events import IncomingMessage
from bot.matching.live_engines import EngineContext
from bot.telegram.parsing import parse_update

AT_ONCE = 60
# A question, or the next batch of updates, waits no longer than this for its turn.
SECONDS_AT_ONCE = 0.02


def skim(ctx: EngineContext) -> int:
    """Stops at the first update that is more than talk, since what follows may depend on it. Returns how many."""
    inbox = ctx.store.inbox
    deadline = time.monotonic() + SECONDS_AT_ONCE
    count = 0
    for received in inbox.unread(AT_ONCE):
        incoming = parse_update(received.payload or {}, ctx.bot.username)
        if not (isinstance(incoming, IncomingMessage) and is_mere_talk(ctx, incoming)):
            break
        if _is_suspect(ctx, incoming):
            handle(ctx, incoming)
            inbox.mark_handled(received)
        else:
            inbox.mark_skimmed(received)
        count += 1
        if time.monotonic() > deadline:
            break
    return count


def _is_suspect(ctx: EngineContext, incoming: IncomingMessage) -> bool:
    group = ctx.store.groups.get(incoming.chat)
    # Talk in a group that is turned off is not to be read or remembered, and handling it costs nothing.
    if not (group and group.enabled):
        return True
    conversations = ctx.recent.remember(incoming, ctx.clock())
    return any(map(ctx.engines.screener.is_suspect, [incoming.text, *conversations[:1]]))
