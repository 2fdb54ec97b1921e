"""Every message that the bot has sent or means to send. A row with a body differs from what Telegram shows."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from enum import StrEnum
from itertools import zip_longest
from typing import Any

from storage.tables.table import Row, Table

Body = dict[str, Any]
DELETION: Body = {"delete": True}


class MessageKind(StrEnum):
    """What a message in the outbox is. It decides what its `subject` refers to, and what a reply to it means."""

    # About nothing.
    NOTE = "note"
    PICKER = "picker"
    ASK_PROMPT = "ask-prompt"
    OFFER = "offer"
    FORM = "form"
    FILE = "file"
    ERASED = "erased"
    # About a thread.
    CARD = "card"
    SUMMARY = "brief"
    SCORES = "scores"
    SYNC_FAILURE = "broken"
    # About a ping, a follow-up, an attachment or a draft.
    PING = "ping"
    FOLLOW_UP = "follow-up"
    MEDIA = "media"
    DRAFT = "draft"
    # About a reply.
    ANSWER = "answer"
    CORRECTION = "correction"
    RECEIPT = "receipt"
    # About an alert. The last two carry its conversation, and are named for where a reply goes.
    ALERT = "alert"
    REMINDER = "reminder"
    TO_PATIENT = "to-patient"
    TO_MODERATOR = "to-moderator"
    # About a doubt, or an application.
    DOUBT = "doubt"
    APPLICATION = "application"
    # About a message in the same chat.
    ADVICE = "advice"
    RETRACTED_ADVICE = "retracted-advice"
    GENTLE_LINE = "gentle-line"
    UNSENT_EDIT = "unsent-edit"
    DELETION = "deletion"
    # About a person.
    DEPARTURE = "departure"
    INVITATION_USED = "bound"
    FROM_MODERATOR = "from-moderator"
    # With only a thread, a random number, an hour or a setting's place in the list.
    TO_ASKER = "to-asker"
    QUEUE = "queue"
    FAULT = "fault"
    SETTING_PROMPT = "preference"


@dataclass(kw_only=True)
class Post(Row):
    chat: int
    kind: MessageKind
    subject: int
    serial: int = 0
    """Tells apart messages of one kind about one subject. Writing the same three again edits the message."""
    part: int = 0
    thread: int | None = None
    """Where a reply to this message belongs."""
    body: Body | None = None
    digest: str = ""
    urgent: bool = False
    edit_only: bool = False
    """The body takes something back, so it is dropped if the message never went out."""
    topic: int | None = None
    reply_to: int | None = None
    message: int | None = None
    failed: bool = False
    attempts: int = 0
    timeouts: int = 0
    retry_at: datetime | None = None
    written_at: datetime | None = None

    def __post_init__(self) -> None:
        self.kind = MessageKind(self.kind)


class Outbox(Table[Post]):
    name = "outbox"
    row = Post

    def put(self, post: Post, bodies: Sequence[Body], blank: Body) -> None:
        """Writes a message as one row for each body. Parts that a shorter text no longer needs become `blank`."""
        key = post.kind, post.subject, post.chat, post.serial
        rows = self._where("kind = ? AND subject = ? AND chat = ? AND serial = ?", *key, order="part")
        for part, (body, shown) in enumerate(zip_longest(bodies, rows)):
            digest = hashlib.sha256(json.dumps(body).encode()).hexdigest()[:16]
            edit_only = post.edit_only or body is None
            if shown is None and not edit_only:
                self.add(replace(post, part=part, body=body, digest=digest, reply_to=None if part else post.reply_to))
            elif shown and shown.digest != digest:
                changes = {
                    "digest": digest,
                    "urgent": post.urgent,
                    "edit_only": edit_only,
                    "written_at": post.written_at,
                }
                self.update(shown, body=body or blank, **changes)

    def about(self, kind: MessageKind, subject: int) -> list[Post]:
        return self._where("kind = ? AND subject = ?", kind, subject)

    def at(self, chat: int, message: int | None) -> Post | None:
        return self._first("chat = ? AND message = ?", chat, message)

    def next_for_each_chat(self, now: datetime) -> list[Post]:
        """Returns each chat's next message: emergencies, then new messages, then edits, each in the order written."""
        turn = "message IS NOT NULL, NOT urgent, id"
        return self._where(
            f"""id IN (SELECT first_value(id) OVER (PARTITION BY chat ORDER BY {turn}) FROM outbox
                       WHERE body IS NOT NULL AND NOT failed AND coalesce(retry_at <= ?, true))""",
            now,
            order=turn,
        )

    def count_waiting(self) -> int:
        return self._table.count_where("body IS NOT NULL AND NOT failed")

    def oldest_waiting(self) -> datetime | None:
        post = self._first("body IS NOT NULL AND NOT failed", order="written_at")
        return post.written_at if post else None

    def drop_failed(self, before: datetime) -> None:
        """Drops old refused messages. A chat that stays closed must not keep other people's words here for ever."""
        self._database.execute(
            "UPDATE outbox SET body = NULL WHERE body NOT NULL AND failed AND written_at < ?", [before]
        )

    def mark_shown(self, sent: Post, message: int | None) -> None:
        """Records that a message went out.

        A body that was rewritten while `sent` was on its way stays, to follow as an edit.
        """
        self._database.execute(
            """UPDATE outbox SET message = ?, body = iif(digest = ?, NULL, body), attempts = 0, timeouts = 0,
               retry_at = NULL WHERE id = ? AND chat = ?""",
            [message, sent.digest, sent.id, sent.chat],
        )

    def retry_failed(self, chat: int, due_by: datetime | None = None) -> None:
        self._database.execute(
            """UPDATE outbox SET failed = 0, timeouts = 0, retry_at = NULL
               WHERE chat = ? AND body IS NOT NULL AND failed AND coalesce(retry_at <= ?, true)""",
            [chat, due_by],
        )

    def note_quotations(self, kind: MessageKind, subject: int, questions: Sequence[str]) -> None:
        """Records the questions that a message lists, since it belongs to no one thread."""
        rows = [(post.id, question) for post in self.about(kind, subject) for question in questions]
        self._database.conn.executemany("INSERT INTO quotations VALUES (?, ?)", rows)

    def quoting(self, question: str) -> list[Post]:
        return self._where("id IN (SELECT post FROM quotations WHERE question = ?)", question)

    def drop_privileged(self, person: int) -> None:
        """Drops what is still waiting to go to someone as a helper or a moderator."""
        self._database.execute(
            """UPDATE outbox SET body = NULL WHERE chat = ?1 AND body IS NOT NULL AND NOT edit_only
               AND kind NOT IN ('advice', 'to-moderator', 'file')
               AND coalesce(thread NOT IN (SELECT id FROM threads WHERE asker = ?1), true)""",
            [person],
        )
