"""Puts messages in the outbox."""

import secrets
from collections.abc import Callable, Iterator, Sequence, Set
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import timedelta
from typing import Any, Literal, NamedTuple

from bot.core.clock import Clock
from bot.core.events import ButtonPress, IncomingMessage
from bot.core.outgoing import Message, of_person
from bot.core.roles import Roles
from bot.core.translation import N_, Translate, Translator
from storage.store import Store
from storage.tables.outbox import DELETION, Body, Mention, MessageKind, Post, Priority, mention
from storage.tables.replies import Attachment
from storage.tables.threads import Thread

SECOND_TAP_WITHIN = timedelta(minutes=1)
MOST_REPEATED = 4
AUTOMATIC_TRANSCRIPT = N_("🎙 Automatic transcript. Doses and the names of medicines may be misheard.")
# The kinds whose subject is itself something that can be erased.
_SUBJECTS: dict[MessageKind, Literal["person", "alert"]] = {
    **dict.fromkeys(
        [MessageKind.ALERT, MessageKind.REMINDER, MessageKind.NOTE_TO_OWNER, MessageKind.NOTE_TO_PERSON], "alert"
    ),
    **dict.fromkeys(
        [MessageKind.ASK_PROMPT, MessageKind.CONSENT, MessageKind.DEPARTURE, MessageKind.INVITATION_USED], "person"
    ),
}


class Place(NamedTuple):
    chat: int
    topic: int | None = None
    message: int | None = None


def askers_place(thread: Thread, in_private: bool = False) -> Place:
    """Returns where the question was asked, or the asker's private chat if a group must not see the message."""
    return Place(thread.asker) if in_private and thread.chat < 0 else Place(thread.chat, thread.topic, thread.message)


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
        priority: Priority = Priority.ROUTINE,
        edit_only: bool = False,
        anew: bool = False,
        serial: int | None = None,
    ) -> None:
        """Queues a message. Unless `anew`, it edits any earlier one in the chat with the same kind and subject."""
        serial = serial or (secrets.randbits(62) if anew or subject is None else 0)
        post = Post(
            chat=chat,
            kind=kind,
            subject=subject or 0,
            serial=serial,
            thread=thread,
            topic=topic,
            reply_to=reply_to,
            priority=priority,
            edit_only=edit_only,
        )
        self._put(post, message)

    def rewrite(self, old: Post, message: Message | str, priority: Priority = Priority.ROUTINE) -> None:
        kept = {name: getattr(old, name) for name in ("chat", "kind", "subject", "serial", "thread")}
        self._put(Post(**kept, priority=priority), message)

    def rewrite_all(
        self,
        kind: MessageKind,
        subject: int,
        words: Callable[[int], Message | str],
        priority: Priority = Priority.ROUTINE,
    ) -> None:
        """Rewrites every message of a kind about a subject. `words` is given the chat."""
        for post in self.store.outbox.about(kind, subject):
            if post.part == 0:
                self.rewrite(post, words(post.chat), priority)

    def _put(self, post: Post, message: Message | str) -> None:
        message = Message([message]) if isinstance(message, str) else message
        message = message.with_transcript_note(lambda: self.i18n.translate(AUTOMATIC_TRANSCRIPT, self._reader_of(post)))
        self._queue(post, message.bodies(), message.mentions())

    def _reader_of(self, post: Post) -> int | None:
        """Returns whose language a message is in. In a group, that is whoever asked or spoke."""
        if post.chat > 0:
            return post.chat
        if thread := self.store.threads.get(post.thread or 0):
            return thread.asker
        recording = self.store.attachments.at(post.chat, post.subject)
        return recording.sender if recording else None

    def _queue(self, post: Post, bodies: list[Body], mentions: Set[Mention] = frozenset()) -> None:
        # The row names its subject even once the message is deleted, so erasure must still find it.
        if post.kind in _SUBJECTS and post.subject:
            mentions = mentions | {mention(_SUBJECTS[post.kind], post.subject)}
        self.store.outbox.put(replace(post, written_at=self.clock()), bodies, Message(["…"]).bodies()[0], mentions)

    def copy(self, attachment: Attachment, to: Place, thread: int | None, priority: Priority, *about: Mention) -> None:
        post = Post(
            chat=to.chat,
            kind=MessageKind.MEDIA,
            subject=attachment.id,
            thread=thread,
            topic=to.topic,
            reply_to=to.message if to.chat < 0 else None,
            priority=priority,
        )
        caption = f"#{thread}" if thread else ""
        self._queue(
            post,
            [{"copy": attachment.message, "from": attachment.chat, "caption": caption}],
            {of_person(attachment.sender), *about},
        )

    def take_back_copies(self, attachment: Attachment, except_from: Set[int] = frozenset()) -> None:
        for post in self.store.outbox.about(MessageKind.MEDIA, attachment.id):
            if post.chat not in except_from:
                self.take_back(post, Priority.CORRECTION)

    def take_back(self, post: Post, priority: Priority = Priority.ROUTINE) -> None:
        """Deletes one of the bot's own messages."""
        self._queue(replace(post, edit_only=True, priority=priority), [DELETION])

    def delete(self, chat: int, message: int) -> None:
        """Deletes a message that somebody else wrote."""
        post = Post(
            chat=chat, kind=MessageKind.DELETION, subject=message, message=message, priority=Priority.CORRECTION
        )
        self._queue(post, [DELETION])

    def send_file(self, chat: int, name: str, content: str, caption: str) -> None:
        post = Post(chat=chat, kind=MessageKind.FILE, subject=0, serial=secrets.randbits(62))
        self._queue(post, [{"file": name, "content": content, "caption": caption}], {of_person(chat)})

    def reply(
        self,
        incoming: IncomingMessage,
        message: Message | str,
        kind: MessageKind = MessageKind.NOTE,
        subject: int | None = None,
    ) -> None:
        """Answers a message. In private it is quoted only under buttons, since a press hands the quoted one back."""
        is_quoted = not incoming.private or (isinstance(message, Message) and any(message.buttons))
        reply_to = incoming.message if is_quoted else None
        self.send(incoming.chat, message, kind, subject, topic=incoming.topic, reply_to=reply_to, anew=True)

    def send_to(
        self,
        to: Place,
        message: Message | str,
        kind: MessageKind = MessageKind.NOTE,
        subject: int | None = None,
        **options: Any,
    ) -> None:
        """Like `send`, as a reply to the message at a place."""
        self.send(to.chat, message, kind, subject, topic=to.topic, reply_to=to.message, **options)

    def tell_asker(
        self,
        thread: Thread,
        message: Message | str,
        kind: MessageKind = MessageKind.NOTE,
        subject: int | None = None,
        **options: Any,
    ) -> None:
        self.send_to(askers_place(thread), message, kind, subject, thread=thread.id, **options)

    def replace_pressed(self, press: ButtonPress, message: Message | str) -> None:
        if post := self.store.outbox.at(press.chat, press.message):
            self.rewrite(post, message)

    @contextmanager
    def without_repeating(self, chat: int) -> Iterator[None]:
        """Drops what the block sends to a chat if the very same messages were the last thing said there, just now."""
        outbox = self.store.outbox
        newest = outbox.newest_in(chat, MOST_REPEATED)
        yield
        added = [post for post in outbox.newest_in(chat, MOST_REPEATED) if not newest or post.id > newest[0].id]
        earlier = newest[: len(added)]
        if added and list(map(_content, added)) == list(map(_content, earlier)) and self._is_last_word(earlier[-1]):
            for post in added:
                outbox.remove(post)

    def _is_last_word(self, post: Post) -> bool:
        is_fresh = post.written_at is not None and self.clock() - post.written_at < SECOND_TAP_WITHIN
        is_answered = post.message and self.store.handled_messages.any_after(post.chat, post.message)
        return is_fresh and post.delivery in ("pending", "delivered") and not is_answered

    def set_menu(self, chat: int, commands: Sequence[tuple[str, str]], kind: MessageKind = MessageKind.MENU) -> None:
        """Gives a private chat its own command menu. With no commands, it has everybody's again."""
        if commands or kind != MessageKind.MENU or self.store.outbox.about(kind, chat):
            self._queue(Post(chat=chat, kind=kind, subject=chat), [{"menu": list(commands)}])

    def tell_moderators(
        self,
        words: Callable[[Translate], Message | str],
        kind: MessageKind = MessageKind.NOTE,
        subject: int | None = None,
    ) -> None:
        for moderator in self.roles.moderators():
            self.send(moderator, words(self.i18n.for_reader(moderator)), kind, subject)


def _content(post: Post) -> tuple[object, ...]:
    return post.kind, post.subject, post.thread, post.digest
