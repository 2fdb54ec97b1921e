"""A message in a chat, and its JSON."""

from __future__ import annotations

import html
import time
from dataclasses import dataclass, field

from bot.sandbox.text import Text
from bot.sandbox.wire import Json, present, unix_time

MEDIA = ("animation", "audio", "document", "photo", "video", "voice")
COPIED_FIELDS = (*MEDIA, "contact", "location", "sticker", "video_note")


@dataclass(eq=False, repr=False)
class ChatMessage:
    id: int
    chat: Json
    sender: Json
    content: Text
    html_source: str | None = None
    markup: Json = field(default_factory=dict)
    reply_to: ChatMessage | None = None
    topic_root: ChatMessage | None = None
    extra_fields: Json = field(default_factory=dict)
    edits: int = 0
    edit_date: int | None = None
    date: int = field(default_factory=unix_time)
    sent_at: float = field(default_factory=time.monotonic)

    def __repr__(self) -> str:
        return f"<{self.sender['first_name']} #{self.id}: {self.text!r} {self.buttons}>"

    @property
    def chat_id(self) -> int:
        return int(self.chat["id"])

    @property
    def sender_id(self) -> int:
        return int(self.sender["id"])

    @property
    def from_bot(self) -> bool:
        return bool(self.sender["is_bot"])

    @property
    def text(self) -> str:
        return self.content.plain

    @property
    def html(self) -> str:
        return self.html_source or html.escape(self.text)

    @property
    def topic(self) -> int | None:
        if "forum_topic_created" in self.extra_fields:
            return self.id
        return self.topic_root.id if self.topic_root else None

    @property
    def keyboard(self) -> list[list[Json]]:
        return list(self.markup.get("inline_keyboard", []))

    @property
    def buttons(self) -> list[str]:
        return [button["text"] for row in self.keyboard for button in row]

    @property
    def forces_reply(self) -> bool:
        return "force_reply" in self.markup

    @property
    def has_caption(self) -> bool:
        """Whether its words, if any, travel as `caption` rather than as `text`."""
        return any(name in self.extra_fields for name in (*MEDIA, "caption"))

    def button(self, label: str) -> Json | None:
        return next((button for row in self.keyboard for button in row if label in button["text"]), None)

    def revise(self, content: Text, html_source: str | None, markup: Json, now: int) -> None:
        self.content = content
        self.html_source = html_source
        self.markup = markup
        self.edits += 1
        self.edit_date = now

    def as_json(self, *, nested: bool = False) -> Json:
        # Inside a topic, a message that replies to nothing points at the topic's creation.
        parent = None if nested else self.reply_to or self.topic_root
        return present(
            **{"message_id": self.id, "from": self.sender, "chat": self.chat, "date": self.date}
            | {
                "edit_date": self.edit_date,
                "message_thread_id": self.topic or self._reply_chain(),
                "is_topic_message": True if self.topic else None,
                "reply_to_message": parent.as_json(nested=True) if parent else None,
                "reply_markup": self.markup if self.keyboard else None,
            }
            | self.extra_fields
            | self._words()
        )

    def _words(self) -> Json:
        text, entities = ("caption", "caption_entities") if self.has_caption else ("text", "entities")
        return {text: self.text or None, entities: self.extra_fields.get(entities, self.content.entities or None)}

    def _reply_chain(self) -> int | None:
        """Returns the id of the first message in its chain of replies.

        Supergroups give ordinary replies a thread id too, although nothing can be sent to it.
        """
        if self.chat["type"] != "supergroup" or not self.reply_to:
            return None
        first = self.reply_to
        while first.reply_to:
            first = first.reply_to
        return first.id
