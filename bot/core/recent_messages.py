"""Each sender's last few messages in a chat, which screening reads together. They are held in memory only."""

from collections import OrderedDict
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from bot.core.events import IncomingMessage
from engines.screening.screener import Screening

HELD_FOR = timedelta(minutes=10)
MOST_MESSAGES = 4
MOST_SENDERS = 5_000
LONGEST_EARLIER = 200


@dataclass
class RecentMessage:
    text: str
    sent_at: int
    heard_at: datetime
    screening: Screening | None = None
    alarmed: bool = False
    """It was part of an alarm, and must not raise another with each "ok" that follows."""


class RecentMessages:
    def __init__(self) -> None:
        self._senders: OrderedDict[tuple[int, int], dict[int, RecentMessage]] = OrderedDict()

    def remember(self, incoming: IncomingMessage, now: datetime) -> list[str]:
        """Returns the sender's last two messages, and then all the recent ones, each run together in order.

        The two are read apart as well, because an older message on another subject can mask them.
        """
        if not (incoming.text and incoming.sender and incoming.message and incoming.sent_at):
            return []
        held = self._senders.setdefault(key := (incoming.chat, incoming.sender.id), {})
        self._senders.move_to_end(key)
        if len(self._senders) > MOST_SENDERS:
            self._senders.popitem(last=False)
        held.pop(incoming.message, None)
        held[incoming.message] = RecentMessage(incoming.text, incoming.sent_at, now)
        # By the messages' own dates too, since a backlog brings hours of them at once.
        texts = [
            one.text if id == incoming.message else one.text[-LONGEST_EARLIER:]
            for id, one in sorted(held.items())
            if (id <= incoming.message or incoming.edited)
            and not one.alarmed
            and now - one.heard_at < HELD_FOR
            and abs(one.sent_at - incoming.sent_at) < HELD_FOR.total_seconds()
        ]
        # In the order of hearing, since talk that a flood put off is heard again later.
        for id in list(held)[:-MOST_MESSAGES]:
            del held[id]
        return list(dict.fromkeys("\n".join(run) for run in (texts[-2:], texts) if len(run) > 1))

    def screening_of(self, incoming: IncomingMessage) -> Screening | None:
        """Returns what these very words were found to be, so that every use of a message agrees on it."""
        known = self._held_for(incoming).get(incoming.message or 0)
        return known.screening if known and known.text == incoming.text else None

    def text_of(self, incoming: IncomingMessage, message: int) -> str:
        """Returns the words of an earlier message from the same sender, if they are still held."""
        known = self._held_for(incoming).get(message)
        return known.text if known else ""

    def record(self, incoming: IncomingMessage, screening: Screening) -> None:
        held = self._held_for(incoming)
        if (own := held.get(incoming.message or 0)) and own.text == incoming.text:
            own.screening = screening
        for one in held.values():
            one.alarmed |= screening.urgent

    def clear_doubt(self, incoming: IncomingMessage) -> None:
        if (known := self._held_for(incoming).get(incoming.message or 0)) and known.screening:
            known.screening = replace(known.screening, doubt=None)

    def forget(self, person: int, chat: int | None = None) -> None:
        """Drops what is held of a person, in one chat or in all."""
        for key in [key for key in self._senders if key[1] == person and chat in (key[0], None)]:
            del self._senders[key]

    def drop_old(self, now: datetime) -> None:
        for key, held in list(self._senders.items()):
            for id in [id for id, one in held.items() if now - one.heard_at >= HELD_FOR]:
                del held[id]
            if not held:
                del self._senders[key]

    def _held_for(self, incoming: IncomingMessage) -> dict[int, RecentMessage]:
        return self._senders.get((incoming.chat, incoming.sender.id), {}) if incoming.sender else {}
