"""What people send after a question: answers, follow-ups, fragments, drafts and attachments."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

from engines.acceptance.scorer import Factor
from storage.tables.table import Row, Table

ReplyRole = Literal["doctor", "peer", "member"]
Audience = Literal["helpers", "doctors", "author"]


@dataclass(kw_only=True)
class Reply(Row):
    thread: int
    sender: int
    chat: int
    message: int
    role: ReplyRole
    profession: str
    signature: str
    """The sender's name, or nothing if they chose not to be named."""
    sent_at: datetime
    score: float | None = None
    trained: bool = False
    """Whether the score is a trained model's."""
    reasons: list[tuple[Factor, bool]] = field(default_factory=list)
    words: list[str] = field(default_factory=list)
    retracted: bool = False
    hidden: bool = False
    """It was a moderator who took it down."""
    report: Literal["open", "settled"] | None = None

    @property
    def answer(self) -> str:
        """Its id among the question's answers."""
        return str(self.id)


class Replies(Table[Reply]):
    name = "replies"
    row = Reply

    def at(self, chat: int, message: int | None) -> Reply | None:
        return self._first("chat = ? AND message = ?", chat, message)

    def of_thread(self, thread: int) -> list[Reply]:
        return self._where("thread = ?", thread)

    def visible_by(self, sender: int) -> list[Reply]:
        return self._where("sender = ? AND NOT retracted", sender)

    def reported(self) -> list[Reply]:
        return self._where("report = 'open'")

    def visible_in(self, thread: int) -> list[Reply]:
        return self._where("thread = ? AND NOT retracted", thread)


@dataclass(kw_only=True)
class FollowUp(Row):
    thread: int
    chat: int
    message: int
    text: str
    audience: Audience
    """Who may read it: every helper on the thread, its doctors, or the author of the answer that it follows."""


class FollowUps(Table[FollowUp]):
    name = "follow_ups"
    row = FollowUp

    def at(self, chat: int, message: int | None) -> FollowUp | None:
        return self._first("chat = ? AND message = ?", chat, message)

    def of_thread(self, thread: int) -> list[FollowUp]:
        return self._where("thread = ?", thread)


@dataclass(kw_only=True)
class Fragment(Row):
    thread: int
    chat: int
    message: int
    text: str


class Fragments(Table[Fragment]):
    name = "fragments"
    row = Fragment

    def at(self, chat: int, message: int | None) -> Fragment | None:
        return self._first("chat = ? AND message = ?", chat, message)

    def of_thread(self, thread: int) -> list[Fragment]:
        return self._where("thread = ?", thread)


@dataclass(kw_only=True)
class Draft(Row):
    person: int
    message: int
    text: str
    due_at: datetime | None


class Drafts(Table[Draft]):
    name = "drafts"
    row = Draft

    def at(self, chat: int, message: int | None) -> Draft | None:
        return self._first("person = ? AND message = ?", chat, message)

    def due(self, now: datetime) -> list[Draft]:
        return self._where("due_at <= ?", now)


@dataclass(kw_only=True)
class Attachment(Row):
    sender: int
    chat: int
    message: int
    anchor: int
    kind: str
    album: str | None


class Attachments(Table[Attachment]):
    name = "attachments"
    row = Attachment

    def at(self, chat: int, message: int | None) -> Attachment | None:
        return self._first("chat = ? AND message = ?", chat, message)

    def anchored_at(self, chat: int, anchor: int | None) -> list[Attachment]:
        return self._where("chat = ? AND anchor = ?", chat, anchor)

    def in_album(self, chat: int, album: str | None) -> Attachment | None:
        return self._first("chat = ? AND album = ?", chat, album)
