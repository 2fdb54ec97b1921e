"""Every message that the bot has sent or means to send. A row with a body differs from what Telegram shows."""

import hashlib
import json
from collections.abc import Sequence, Set
from dataclasses import dataclass, replace
from datetime import datetime
from enum import IntEnum, StrEnum
from itertools import zip_longest
from typing import Any, Literal, NewType

from storage.tables.replies import Delivery
from storage.tables.table import UNCONFIRMED_RESTORE, Row, Table

Body = dict[str, Any]
MOST_CHATS_AT_ONCE = 300
DELETION: Body = {"delete": True}

Mention = NewType("Mention", str)
"""Whose words or identity a message holds."""


def mention(kind: Literal["person", "member", "question", "alert"], id: int | str | None) -> Mention:
    return Mention(f"{kind}:{id}")


def digest_of(body: Body | None) -> str:
    return hashlib.sha256(json.dumps(body).encode()).hexdigest()[:16]


class MessageKind(StrEnum):
    """What a message in the outbox is. It decides what its `subject` refers to, and what a reply to it means."""

    # About nothing.
    NOTE = "note"
    PICKER = "picker"
    OFFER = "offer"
    FORM = "form"
    FILE = "file"
    ERASED = "erased"
    FAREWELL = "farewell"
    ORPHAN = "orphan"
    QUEUE = "queue"
    # About a thread.
    CARD = "card"
    SUMMARY = "brief"
    SCORES = "scores"
    LIBRARY_OFFER = "library-offer"
    SYNC_FAILURE = "broken"
    # Prompts that a helper or a moderator replies to. They have a thread, and no subject.
    ANSWER_PROMPT = "answer-prompt"
    MESSAGE_PROMPT = "to-asker"
    # About a ping, an attachment, a draft, a doubt or an application.
    PING = "ping"
    MEDIA = "media"
    LOST_MEDIA = "lost-media"
    DRAFT = "draft"
    DOUBT = "doubt"
    APPLICATION = "application"
    # About a follow-up.
    FOLLOW_UP = "follow-up"
    FOLLOW_UP_RECEIPT = "follow-up-receipt"
    # About a reply.
    ANSWER = "answer"
    CORRECTION = "correction"
    RECEIPT = "receipt"
    HELD = "held"
    # About a library entry.
    ENTRY = "entry"
    ENTRY_QUESTION_PROMPT = "entry-question"
    ENTRY_ANSWER_PROMPT = "entry-answer"
    # About a direct message.
    DIRECT = "direct"
    DIRECT_RECEIPT = "direct-receipt"
    DIRECT_FAILURE = "direct-failure"
    # About an alert. The last is for its person, and the others for moderators.
    ALERT = "alert"
    REMINDER = "reminder"
    NOTE_TO_OWNER = "to-patient"
    NOTE_TO_PERSON = "to-moderator"
    # About a message in the same chat.
    ADVICE = "advice"
    RETRACTED_ADVICE = "retracted-advice"
    GENTLE_LINE = "gentle-line"
    UNSENT_EDIT = "unsent-edit"
    TRANSCRIPT = "transcript"
    TRANSCRIPT_PROMPT = "transcript-prompt"
    DELETION = "deletion"
    # About a person.
    ASK_PROMPT = "ask-prompt"
    CONSENT = "consent"
    DEPARTURE = "departure"
    MENU = "menu"
    PERSON = "person"
    INVITATION_USED = "bound"
    # With an hour, a backup's date, and a setting's place in the list.
    FAULT = "fault"
    RESTORED = "restored"
    SETTING_PROMPT = "preference"


class Priority(IntEnum):
    """The order in which waiting messages go out."""

    ADVICE = 0
    CORRECTION = 1
    """Retractions too: something wrong is being read until they arrive."""
    EMERGENCY = 2
    ANSWER = 3
    ROUTINE = 4
    SPARE = 5
    """What nobody is waiting for."""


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
    priority: Priority = Priority.ROUTINE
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
        self.priority = Priority(self.priority)

    @property
    def delivery(self) -> Delivery:
        if self.message is not None:
            return "delivered"
        if self.body is None:
            return "refused"
        return "blocked" if self.failed else "pending"


# After a restore that could not be checked, nothing goes to a helper but what takes something back.
_HELD = f"""NOT edit_only AND EXISTS (SELECT 1 FROM notes WHERE name = '{UNCONFIRMED_RESTORE}')
    AND (kind IN ('ping', 'follow-up', 'queue', 'held') OR (kind = 'media'
        AND chat IN (SELECT helper FROM pings WHERE thread = outbox.thread)
        AND NOT EXISTS (SELECT 1 FROM mentions WHERE post = outbox.id AND source GLOB 'alert:*')))"""
_WAITING = f"body IS NOT NULL AND NOT failed AND NOT ({_HELD})"
# Once these are out there is nothing more to edit, and their rows would keep the id of somebody who was erased.
_LAST_WORDS = "kind IN ('erased', 'farewell')"


class Outbox(Table[Post]):
    name = "outbox"
    row = Post

    def put(self, post: Post, bodies: Sequence[Body], blank: Body, mentions: Set[Mention]) -> None:
        """Writes a message as one row for each body. Parts that a shorter text no longer needs become `blank`."""
        key = post.kind, post.subject, post.chat, post.serial
        rows = self._where("kind = ? AND subject = ? AND chat = ? AND serial = ?", *key, order="part")
        for part, (body, shown) in enumerate(zip_longest(bodies, rows)):
            digest = digest_of(body)
            edit_only = post.edit_only or body is None
            if shown is None and not edit_only:
                # Among a channel's comments, only a reply stays under the post.
                reply_to = post.reply_to if part == 0 or post.chat < 0 else None
                self._mention(self.add(replace(post, part=part, body=body, digest=digest, reply_to=reply_to)), mentions)
            elif shown and shown.digest != digest:
                changes = {
                    "digest": digest,
                    "priority": min(post.priority, shown.priority) if shown.body else post.priority,
                    "edit_only": edit_only,
                    "written_at": post.written_at,
                }
                self.update(shown, body=body or blank, **changes)
                self._mention(shown, mentions)

    def about(self, kind: MessageKind, subject: int) -> list[Post]:
        return self._where("kind = ? AND subject = ?", kind, subject)

    def written_since(self, kind: MessageKind, chat: int, subjects: Sequence[int], since: datetime) -> list[Post]:
        condition = "kind = ? AND subject IN (SELECT value FROM json_each(?)) AND chat = ? AND written_at > ?"
        return self._where(condition, kind, json.dumps(subjects), chat, since)

    def chats_sent(self, *kinds: MessageKind) -> list[int]:
        sql = "SELECT DISTINCT chat FROM outbox WHERE kind IN (SELECT value FROM json_each(?))"
        return [chat for (chat,) in self._database.execute(sql, [json.dumps(kinds)])]

    def at(self, chat: int, message: int | None) -> Post | None:
        return self._first("chat = ? AND message = ?", chat, message)

    def newest_in(self, chat: int, count: int) -> list[Post]:
        return self._where("chat = ? AND kind != 'menu'", chat, order=f"id DESC LIMIT {count:d}")

    def sent_after(self, chat: int, message: int) -> list[Post]:
        """Returns the last few that came after a message of a chat, newest first."""
        return self._where("chat = ? AND message > ?", chat, message, order="message DESC LIMIT 10")

    def is_closed(self, chat: int) -> bool:
        """Returns whether a text is waiting for the chat to open again."""
        return bool(self._first("chat = ? AND body IS NOT NULL AND failed AND kind != 'media'", chat))

    def next_for_each_chat(self, now: datetime) -> list[Post]:
        """Returns the first chats' next messages: by priority, then new ones before edits, then as written."""
        turn = "priority, message IS NOT NULL, id"
        return self._where(
            f"""id IN (SELECT first_value(id) OVER (PARTITION BY chat ORDER BY {turn}) FROM outbox
                       WHERE {_WAITING} AND coalesce(retry_at <= ?, true))""",
            now,
            order=f"{turn} LIMIT {MOST_CHATS_AT_ONCE}",
        )

    def count_waiting(self) -> int:
        return self._table.count_where(_WAITING)

    def oldest_waiting(self) -> datetime | None:
        post = self._first(_WAITING, order="written_at")
        return post.written_at if post else None

    def drop_failed(self, before: datetime) -> None:
        """Drops old messages that never went out. An edit waits however long it takes, since it may take words back."""
        self._database.execute(
            "UPDATE outbox SET body = NULL WHERE body NOT NULL AND failed AND message IS NULL AND written_at < ?",
            [before],
        )
        is_to_nobody = "chat > 0 AND chat NOT IN (SELECT id FROM people)"
        self._database.execute(
            f"DELETE FROM outbox WHERE {_LAST_WORDS} AND (body IS NULL OR (failed AND {is_to_nobody}))"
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
        self._database.execute(f"DELETE FROM outbox WHERE id = ? AND body IS NULL AND {_LAST_WORDS}", [sent.id])

    def retry_failed(self, chat: int, due_by: datetime | None = None) -> None:
        self._database.execute(
            """UPDATE outbox SET failed = 0, timeouts = 0, retry_at = NULL
               WHERE chat = ? AND body IS NOT NULL AND failed AND coalesce(retry_at <= ?, true)""",
            [chat, due_by],
        )

    def questions_quoted_in(self, post: Post) -> list[str]:
        rows = self._database.execute(
            "SELECT source FROM mentions WHERE post = ? AND source GLOB 'question:*'", [post.id]
        )
        return [source.removeprefix("question:") for (source,) in rows]

    def _mention(self, post: Post, mentions: Set[Mention]) -> None:
        self._database.execute("DELETE FROM mentions WHERE post = ?", [post.id])
        self._database.conn.executemany("INSERT INTO mentions VALUES (?, ?)", [(post.id, one) for one in mentions])
