"""What people send after a question: answers, follow-ups, fragments, drafts and attachments."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, Literal

from engines.acceptance.scorer import Factor
from engines.screening.screener import ReplyKind
from storage.rich_text import RichText, Run
from storage.tables.table import Row, Table

ReplyRole = Literal["doctor", "peer", "member"]
Audience = Literal["helpers", "doctors", "author"]
Delivery = Literal["pending", "delivered", "blocked", "refused"]
"""A `blocked` message waits for its chat to open again. A `refused` one will never arrive."""


@dataclass(kw_only=True)
class Written(Row):
    """A row that holds what somebody wrote."""

    text: str
    formatting: list[Run] = field(default_factory=list)

    @property
    def content(self) -> RichText:
        return RichText(self.text, self.formatting)


def columns_of(content: RichText) -> dict[str, Any]:
    """Returns the fields of a `Written` row."""
    return {"text": content.text, "formatting": list(content.runs)}


@dataclass(kw_only=True)
class Reply(Written):
    """What a helper or a member sent to an asker."""

    thread: int
    sender: int
    chat: int
    message: int
    role: ReplyRole
    profession: str
    signature: str
    """The sender's name, or nothing if they chose not to be named."""
    sent_at: datetime
    kind: ReplyKind = "answer"
    delivery: Delivery = "pending"
    review: Literal["held", "published", "rejected"] | None = None
    """What became of it, if it may do harm."""
    corrects: bool = False
    """It is a clinician's, and came after the asker had accepted somebody else's answer."""
    private: bool = False
    """It goes to the asker's private chat, although their question is in a group."""
    guessed: bool = False
    """The bot chose its question, since it was no reply."""
    voice_seconds: float = 0
    answered_back_at: datetime | None = None
    """When the asker last wrote back to it."""
    remind_at: datetime | None = None
    score: float | None = None
    trained: bool = False
    """Whether the score is a trained model's."""
    reasons: list[tuple[Factor, bool]] = field(default_factory=list)
    words: list[str] = field(default_factory=list)
    retracted: bool = False
    hidden: bool = False
    """A moderator or a reviewer took it down. Moderators can still read it."""
    report: Literal["open", "settled"] | None = None

    @property
    def answer(self) -> str:
        """Its id among the question's answers."""
        return str(self.id)

    @property
    def stands(self) -> bool:
        """Whether the asker has it, and it has not been taken down."""
        return self.delivery == "delivered" and self.review != "held" and not self.retracted

    @property
    def counts(self) -> bool:
        """Whether it stands as an answer, which can be scored and accepted."""
        return self.stands and self.kind == "answer"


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

    def held(self) -> list[Reply]:
        return self._where("review = 'held' AND NOT retracted")

    def visible_in(self, thread: int) -> list[Reply]:
        return [reply for reply in self.of_thread(thread) if reply.stands]

    def answers_in(self, thread: int) -> list[Reply]:
        return [reply for reply in self.of_thread(thread) if reply.counts]

    def has_doctors_answer(self, thread: int) -> bool:
        return any(reply.role == "doctor" for reply in self.answers_in(thread))

    def due_a_reminder(self, now: datetime) -> list[Reply]:
        return self._where("remind_at <= ?", now)


@dataclass(kw_only=True)
class FollowUp(Written):
    thread: int
    chat: int
    message: int
    audience: Audience
    """Who may read it: every helper on the thread, its doctors, or the author of the answer that it follows."""
    last_ping: int = 0
    """The id of the thread's newest ping when it was written."""


class FollowUps(Table[FollowUp]):
    name = "follow_ups"
    row = FollowUp

    def at(self, chat: int, message: int | None) -> FollowUp | None:
        return self._first("chat = ? AND message = ?", chat, message)

    def of_thread(self, thread: int) -> list[FollowUp]:
        return self._where("thread = ?", thread)


@dataclass(kw_only=True)
class Fragment(Written):
    thread: int
    chat: int
    message: int


class Fragments(Table[Fragment]):
    name = "fragments"
    row = Fragment

    def at(self, chat: int, message: int | None) -> Fragment | None:
        return self._first("chat = ? AND message = ?", chat, message)

    def of_thread(self, thread: int) -> list[Fragment]:
        return self._where("thread = ?", thread)


@dataclass(kw_only=True)
class Draft(Written):
    """A private message whose sender has been asked where it belongs."""

    person: int
    message: int
    due_at: datetime | None
    urgent: bool = False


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
    file: str = ""
    """Telegram's lasting id of the file, which tells when an edit has replaced it."""


class Attachments(Table[Attachment]):
    name = "attachments"
    row = Attachment

    def at(self, chat: int, message: int | None) -> Attachment | None:
        return self._first("chat = ? AND message = ?", chat, message)

    def anchored_at(self, chat: int, anchor: int | None) -> list[Attachment]:
        return self._where("chat = ? AND anchor = ?", chat, anchor)

    def in_album(self, chat: int, album: str | None) -> Attachment | None:
        return self._first("chat = ? AND album = ?", chat, album)
