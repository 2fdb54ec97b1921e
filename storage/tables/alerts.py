"""What moderators must hear of."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from storage.rich_text import RichText
from storage.tables.table import Row, Table


@dataclass(kw_only=True)
class Flagged(Row):
    """Words that screening has picked out."""

    text: str
    transcribed: bool = False
    """Some of them are an automatic transcript."""

    @property
    def content(self) -> RichText:
        return RichText.transcript(self.text) if self.transcribed else RichText(self.text)


@dataclass(kw_only=True)
class Alert(Flagged):
    """A possible emergency. While it is open, it has a moderator or a reminder."""

    chat: int
    topic: int | None
    message: int | None
    person: int | None
    name: str
    crisis: bool
    reason: str
    remind_at: datetime | None
    thread: int | None = None
    reminders: int = 0
    taken_by: int | None = None
    advised: list[int] = field(default_factory=list)
    """The person's messages that got advice."""
    revision: int = 0
    """How often its text has grown."""
    false_alarm: bool = False
    closed: bool = False
    raised_at: datetime | None = None
    taken_at: datetime | None = None
    closed_at: datetime | None = None
    announced_at: datetime | None = None
    """When moderators last got a new message about it."""
    dangers: list[str] = field(default_factory=list)
    """The kinds of danger and the reasons that have been found so far."""
    in_private: bool = False
    """Whether a moderator's words go to the person's private chat, and not to the group where it was raised."""
    person_left: bool = False
    """They have left the conversation, so their plain messages no longer go to its moderator."""

    @property
    def is_conversation(self) -> bool:
        return self.taken_by is not None and not (self.closed or self.person_left)

    def is_handled_by(self, moderator: int) -> bool:
        """Returns whether they have it as a real emergency."""
        return self.taken_by == moderator and not self.false_alarm


class Alerts(Table[Alert]):
    name = "alerts"
    row = Alert

    def open_about(self, person: int) -> list[Alert]:
        return self._where("NOT closed AND person = ?", person, order="id DESC")

    def open_in(self, chat: int, person: int | None) -> list[Alert]:
        return self._where("NOT closed AND chat = ? AND person IS ?", chat, person, order="id DESC")

    def held_by(self, moderator: int) -> list[Alert]:
        return self._where("NOT closed AND taken_by = ?", moderator)

    def covering(self, chat: int, person: int | None, message: int | None) -> Alert | None:
        """Returns the alert that covers a message, unless it was a false alarm."""
        covers = "?3 IN (SELECT value FROM json_each(advised))"
        return self._first(f"chat = ?1 AND person IS ?2 AND NOT false_alarm AND {covers}", chat, person, message)

    def all_open(self) -> list[Alert]:
        return self._where("NOT closed")

    def all_taken(self) -> list[Alert]:
        return self._where("NOT closed AND taken_by NOT NULL")

    def all_untaken(self) -> list[Alert]:
        return self._where("NOT closed AND taken_by IS NULL")

    def of_thread(self, thread: int) -> list[Alert]:
        return self._where("thread = ?", thread)

    def expired(self, before: datetime, count: int) -> list[Alert]:
        """Returns those that were closed before a moment and have no question to go with, or taken and silent since."""
        return self._where(
            """iif(closed, thread IS NULL AND closed_at < ?1,
                   taken_by NOT NULL AND taken_at < ?1 AND coalesce(announced_at < ?1, true)
                   AND NOT EXISTS (SELECT 1 FROM direct_messages WHERE alert = alerts.id AND sent_at >= ?1))""",
            before,
            order=f"id LIMIT {count:d}",
        )

    def due(self, now: datetime) -> list[Alert]:
        return self._where("NOT closed AND remind_at <= ?", now)


@dataclass(kw_only=True)
class Doubt(Flagged):
    """A message that may be urgent, though too unlikely for an alert."""

    chat: int
    topic: int | None
    message: int | None
    person: int | None
    name: str
    language: str
    crisis: bool
    noted_at: datetime


class Doubts(Table[Doubt]):
    name = "doubts"
    row = Doubt

    def newest_first(self) -> list[Doubt]:
        return self._where("true", order="id DESC")

    def of_sender(self, chat: int, person: int | None) -> list[Doubt]:
        return self._where("chat = ? AND person IS ?", chat, person)

    def any_about(self, person: int) -> bool:
        return self._first("person = ?", person) is not None

    def noted_by(self, moment: datetime) -> list[Doubt]:
        return self._where("noted_at <= ?", moment)


@dataclass(kw_only=True)
class SystemEvent(Row):
    """Something that happened outside the chat. The bot words it for moderators, then removes it."""

    kind: str
    details: dict[str, Any]


class SystemEvents(Table[SystemEvent]):
    name = "events"
    row = SystemEvent

    def untold(self) -> list[SystemEvent]:
        return self._where("true")
