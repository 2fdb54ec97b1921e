"""Keeps up with more group talk than the encoder can read. What looks harmless is screened in full afterwards."""

import time

from bot.handlers.entry import handle, is_mere_talk
from bot.happenings import Said
from bot.relay import Relay
from bot.telegram.parsing import parse_update

AT_ONCE = 60
# A question, or the next batch of updates, waits no longer than this for the desk.
SECONDS_AT_ONCE = 0.02


def skim(relay: Relay) -> int:
    """Stops at the first update that is more than talk, since what follows may depend on it. Returns how many."""
    inbox, deadline, count = relay.store.inbox, time.monotonic() + SECONDS_AT_ONCE, 0
    for received in inbox.unread(AT_ONCE):
        said = parse_update(received.payload or {}, relay.bot_username)
        if not (isinstance(said, Said) and is_mere_talk(relay, said)):
            break
        if _is_suspect(relay, said):
            handle(relay, said)
            inbox.mark_handled(received)
        else:
            inbox.mark_skimmed(received)
        count += 1
        if time.monotonic() > deadline:
            break
    return count


def _is_suspect(relay: Relay, said: Said) -> bool:
    group = relay.store.groups.get(said.chat)
    # Talk in a group that is turned off is not to be read or remembered, and handling it costs nothing.
    if not (group and group.enabled):
        return True
    conversations = relay.recent.remember(said, relay.clock())
    return any(map(relay.engines.screener.is_suspect, [said.text, *conversations[:1]]))
