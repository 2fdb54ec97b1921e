"""Keeps up with more group talk than the encoder can read. What looks harmless is screened in full afterwards."""

import logging
import time

from bot.handlers.entry import handle, is_mere_talk
from bot.happenings import Said
from bot.relay import Relay
from bot.telegram.parsing import parse_update

log = logging.getLogger(__name__)

AT_ONCE = 60
# A question, or the next batch of updates, waits no longer than this for the desk.
SECONDS_AT_ONCE = 0.02
# About ten minutes of the encoder's time.
MOST_PUT_OFF = 100_000


def skim(relay: Relay) -> int:
    """Stops at the first update that is more than talk, since what follows may depend on it. Returns how many."""
    inbox, deadline, count = relay.store.inbox, time.monotonic() + SECONDS_AT_ONCE, 0
    for received in inbox.unread(AT_ONCE):
        said = parse_update(received.payload or {}, relay.bot_username)
        if not (isinstance(said, Said) and is_mere_talk(relay, said)):
            break
        if relay.engines.screener.is_suspect(relay.engines.read(said.text)):
            handle(relay, said)
            inbox.mark_handled(received)
        else:
            inbox.mark_skimmed(received)
        count += 1
        if time.monotonic() > deadline:
            break
    if dropped := inbox.drop_skimmed(MOST_PUT_OFF):
        log.warning("The flood of group talk goes on, so %d messages were screened by the rules alone", dropped)
    return count
