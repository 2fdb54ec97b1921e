"""Puts messages in the outbox."""

import secrets
from collections.abc import Callable, Set
from dataclasses import dataclass, replace

from bot.core.clock import Clock
from bot.core.events import ButtonPress, IncomingMessage
from bot.core.outgoing import Message
from bot.core.roles import Roles
from bot.core.translation import Translate, Translator
from storage.store import Store
from storage.tables.outbox import DELETION, Body, MessageKind, Post
from storage.tables.replies import Attachment
from storage.tables.threads import Thread


@dataclass
class Messenger:
    store: Store
    clock: Clock
    roles: Roles
    i18n: Translator

    def send(
        self,
        chat: int,
        message: Message | str,
        kind: MessageKind = MessageKind.NOTE,
        subject: int | None = None,
        *,
        thread: int | None = None,
        topic: int | None = None,
        reply_to: int | None = None,
        urgent: bool = False,
        edit_only: bool = False,
        anew: bool = False,
    ) -> None:
        """Queues a message. Unless `anew`, it edits any earlier one in the chat with the same kind and subject."""
        serial = secrets.randbits(62) if anew or subject is None else 0
        post = Post(
            chat=chat,
            kind=kind,
            subject=subject or 0,
            serial=serial,
            thread=thread,
            topic=topic,
            reply_to=reply_to,
            urgent=urgent,
            edit_only=edit_only,
        )
        self._put(post, message)

    def rewrite(self, old: Post, message: Message | str) -> None:
        kept = {name: getattr(old, name) for name in ("chat", "kind", "subject", "serial", "thread", "urgent")}
        self._put(Post(**kept), message)

    def _put(self, post: Post, message: Message | str) -> None:
        bodies = (Message([message]) if isinstance(message, str) else message).bodies()
        self._queue(post, bodies)

    def _queue(self, post: Post, bodies: list[Body]) -> None:
        self.store.outbox.put(replace(post, written_at=self.clock()), bodies, blank=Message(["…"]).bodies()[0])

    def copy(self, chat: int, attachment: Attachment, thread: Thread) -> None:
        topic = thread.topic if chat == thread.chat else None
        post = Post(
            chat=chat,
            kind=MessageKind.MEDIA,
            subject=attachment.id,
            thread=thread.id,
            topic=topic,
            urgent=thread.urgent,
        )
        self._queue(post, [{"copy": attachment.message, "from": attachment.chat, "caption": f"#{thread.id}"}])

    def take_back_copies(self, attachment: Attachment, except_from: Set[int]) -> None:
        for post in self.store.outbox.about(MessageKind.MEDIA, attachment.id):
            if post.chat not in except_from:
                self._queue(
                    Post(chat=post.chat, kind=MessageKind.MEDIA, subject=attachment.id, edit_only=True), [DELETION]
                )

    def delete(self, chat: int, message: int) -> None:
        """Deletes a message that somebody else wrote."""
        self._queue(Post(chat=chat, kind=MessageKind.DELETION, subject=message, message=message), [DELETION])

    def send_file(self, chat: int, name: str, content: str, caption: str) -> None:
        post = Post(chat=chat, kind=MessageKind.FILE, subject=0, serial=secrets.randbits(62))
        self._queue(post, [{"file": name, "content": content, "caption": caption}])

    def reply(self, incoming: IncomingMessage, message: Message | str, kind: MessageKind = MessageKind.NOTE) -> None:
        self.send(
            incoming.chat, message, kind, topic=incoming.topic, reply_to=None if incoming.private else incoming.message
        )

    def tell_asker(
        self,
        thread: Thread,
        message: Message | str,
        kind: MessageKind = MessageKind.NOTE,
        subject: int | None = None,
        anew: bool = False,
    ) -> None:
        where = thread.chat
        topic = thread.topic
        self.send(where, message, kind, subject, thread=thread.id, topic=topic, reply_to=thread.message, anew=anew)

    def replace_pressed(self, press: ButtonPress, message: Message | str) -> None:
        if post := self.store.outbox.at(press.chat, press.message):
            self.rewrite(post, message)

    def tell_moderators(
        self,
        words: Callable[[Translate], Message | str],
        kind: MessageKind = MessageKind.NOTE,
        subject: int | None = None,
    ) -> None:
        for moderator in self.roles.moderators():
            self.send(moderator, words(self.i18n.for_reader(moderator)), kind, subject)
