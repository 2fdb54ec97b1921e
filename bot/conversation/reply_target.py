"""What a message replies to, by Telegram's Reply or by following one of the bot's prompts."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import timedelta
from typing import Literal

from bot.core.context import ReadContext
from bot.core.events import IncomingMessage
from storage.privacy.erasure import ERASED_MARK
from storage.store import Store
from storage.tables.alerts import Alert
from storage.tables.messages import DirectMessage
from storage.tables.outbox import MessageKind, Post
from storage.tables.replies import Reply
from storage.tables.threads import Thread

PROMPTS = (
    MessageKind.ASK_PROMPT,
    MessageKind.ANSWER_PROMPT,
    MessageKind.MESSAGE_PROMPT,
    MessageKind.SETTING_PROMPT,
    MessageKind.ENTRY_QUESTION_PROMPT,
    MessageKind.ENTRY_ANSWER_PROMPT,
    MessageKind.TRANSCRIPT_PROMPT,
)
_ABOUT_AN_ALERT = (MessageKind.ALERT, MessageKind.REMINDER, MessageKind.NOTE_TO_OWNER, MessageKind.NOTE_TO_PERSON)
_ABOUT_A_REPLY = (MessageKind.ANSWER, MessageKind.CORRECTION)
_ABOUT_AN_ENTRY = (MessageKind.ENTRY, MessageKind.ENTRY_QUESTION_PROMPT, MessageKind.ENTRY_ANSWER_PROMPT)
# A careful entry takes longer to write than a prompt waits.
DRAFT_IN_HAND_FOR = timedelta(hours=1)
_NUMBER = re.compile(r"#(\d{1,12})")


@dataclass(frozen=True)
class Target:
    kind: MessageKind | None = None
    """None unless it is a message of the bot's that the outbox knows."""
    subject: int = 0
    thread: Thread | None = None
    reply: Reply | None = None
    alert: Alert | None = None
    direction: Literal["to-moderator", "from-moderator"] | None = None
    """Which way a reply goes, if the message is part of a moderator's conversation with a patient."""
    listed: Sequence[Thread] = ()
    """The questions that it names, when it is about no single one for certain."""
    speaker: int | None = None
    """Whose recording it is about, if it asks for a corrected transcript."""
    is_forgotten: bool = False
    """It is the bot's, and about a question that the database no longer has."""


@dataclass(frozen=True)
class EntryDraft:
    """A library entry that the sender is in the middle of writing."""

    id: int
    is_overtaken: bool = False
    """The bot has written about something else since."""


def find_target(store: Store, incoming: IncomingMessage) -> Target:
    replied = incoming.reply_to
    if replied is None:
        return Target()
    if post := store.outbox.at(incoming.chat, replied.message):
        return _of_post(store, post)
    if replied.from_bot:
        return _of_unknown_post(store, incoming, replied)
    return _of_message(store, incoming.chat, replied.message, is_own_chat=True)


def pending_prompt(ctx: ReadContext, incoming: IncomingMessage) -> Target:
    """Returns the bot's last prompt to the sender, if it is fresh and they have written nothing since."""
    last = next(iter(ctx.store.handled_messages.latest(incoming.person or 0, incoming.chat, 1)), None)
    if last is None and not incoming.private:
        return Target()
    posts = ctx.store.outbox.sent_after(incoming.chat, last.message if last else 0)
    for place, post in enumerate(one for one in posts if (one.message or 0) < (incoming.message or 0)):
        # A setting may have to be looked up.
        wait = ctx.policy.application_wait if post.kind == MessageKind.SETTING_PROMPT else ctx.policy.prompt_wait
        is_fresh = post.written_at and incoming.sent_at - post.written_at.timestamp() < wait.total_seconds()
        is_anothers = post.kind == MessageKind.ASK_PROMPT and post.subject != incoming.person
        # These are often left unanswered, so they count only while they are the newest message.
        is_overtaken = post.kind in (MessageKind.SETTING_PROMPT, MessageKind.TRANSCRIPT_PROMPT) and place > 0
        if post.kind in PROMPTS and is_fresh and not (is_anothers or is_overtaken):
            return _of_post(ctx.store, post)
    return Target()


def follows_consent(store: Store, incoming: IncomingMessage) -> bool:
    if not incoming.private:
        return False
    last = next(iter(store.handled_messages.latest(incoming.chat, incoming.chat, 1)), None)
    posts = store.outbox.sent_after(incoming.chat, last.message if last else 0)
    newest = next((one for one in posts if (one.message or 0) < (incoming.message or 0)), None)
    return newest is not None and newest.kind == MessageKind.CONSENT


def entry_draft_in_hand(ctx: ReadContext, incoming: IncomingMessage) -> EntryDraft | None:
    """Returns the library draft that the bot has lately prompted the sender about, or shown them."""
    posts = ctx.store.outbox.sent_after(incoming.chat, 0) if incoming.private else []
    handled = ctx.store.handled_messages.latest(incoming.chat, incoming.chat, 1) if posts else []
    # A command, such as /cancel, sets a draft aside.
    since = next((one.message for one in handled if one.intent == "command"), 0)
    for place, post in enumerate(one for one in posts if (one.message or 0) > since):
        entry = ctx.store.library.get(post.subject) if post.kind in _ABOUT_AN_ENTRY else None
        if entry and entry.state == "draft" and post.written_at and ctx.clock() - post.written_at < DRAFT_IN_HAND_FOR:
            return EntryDraft(entry.id, is_overtaken=place > 0)
    return None


def _of_post(store: Store, post: Post) -> Target:
    target = Target(post.kind, post.subject, store.threads.get(post.thread or 0))
    match post.kind:
        case kind if kind in _ABOUT_A_REPLY:
            return replace(target, reply=store.replies.get(post.subject))
        case kind if kind in _ABOUT_AN_ALERT and (alert := store.alerts.get(post.subject)):
            is_to_person = kind == MessageKind.NOTE_TO_PERSON
            return replace(target, alert=alert, direction="to-moderator" if is_to_person else "from-moderator")
        case MessageKind.DIRECT | MessageKind.DIRECT_RECEIPT | MessageKind.DIRECT_FAILURE:
            direct = store.direct_messages.get(post.subject)
            return _of_direct(store, direct, is_own=post.kind != MessageKind.DIRECT) if direct else target
        case MessageKind.MESSAGE_PROMPT:
            return replace(target, direction="from-moderator")
        case MessageKind.SUMMARY if target.thread and target.thread.office:
            return replace(target, direction="from-moderator")
        case MessageKind.MEDIA if attachment := store.attachments.get(post.subject):
            return _of_message(store, attachment.chat, attachment.anchor, is_own_chat=False)
        case MessageKind.TRANSCRIPT:
            return _of_message(store, post.chat, post.subject, is_own_chat=True)
        case MessageKind.TRANSCRIPT_PROMPT if recording := store.attachments.at(post.chat, post.subject):
            return replace(target, speaker=recording.sender)
        case MessageKind.CONSENT if post.chat < 0:
            # It stands under the card as the newest message, so people reply to it about the question.
            about = _of_message(store, post.chat, post.reply_to, is_own_chat=True)
            return replace(target, thread=about.thread, reply=about.reply)
        case MessageKind.QUEUE:
            listed = map(store.threads.of_question, store.outbox.questions_quoted_in(post))
            return replace(target, listed=[thread for thread in listed if thread])
        case MessageKind.ERASED | MessageKind.ORPHAN | MessageKind.MEDIA:
            return replace(target, is_forgotten=True)
    return target


def _of_unknown_post(store: Store, incoming: IncomingMessage, replied: IncomingMessage) -> Target:
    """Goes by the number in its heading, for a message that a crash repeated or a restore has forgotten."""
    number = _NUMBER.search("\n".join(replied.text.splitlines()[:2]))
    thread = store.threads.get(int(number[1])) if number else None
    if thread is None:
        return Target(MessageKind.NOTE, is_forgotten=number is not None or replied.text.startswith(ERASED_MARK))
    if thread.asker == incoming.person or "answer" in replied.buttons or thread.chat == incoming.chat:
        return Target(MessageKind.NOTE, thread=thread)
    was_pinged = any(ping.helper == incoming.person for ping in store.pings.of_thread(thread.id))
    return Target(MessageKind.NOTE, listed=[thread] if was_pinged else ())


def _of_message(store: Store, chat: int, message: int | None, is_own_chat: bool) -> Target:
    """Returns what a person's message became. It is replied to in its own chat, or through a copy of its media."""
    if attachment := store.attachments.at(chat, message):
        message = attachment.anchor
    if direct := store.direct_messages.at(chat, message):
        return _of_direct(store, direct, is_own=is_own_chat)
    if reply := store.replies.at(chat, message):
        return Target(thread=store.threads[reply.thread], reply=reply)
    if addition := store.follow_ups.at(chat, message) or store.fragments.at(chat, message):
        return Target(thread=store.threads[addition.thread])
    return Target(thread=store.threads.at(chat, message))


def _of_direct(store: Store, direct: DirectMessage, is_own: bool) -> Target:
    """Returns the conversation. A reply to one's own message goes the same way, and one to the other's goes back."""
    return Target(
        MessageKind.DIRECT,
        thread=store.threads.get(direct.thread or 0),
        alert=store.alerts.get(direct.alert or 0),
        direction="from-moderator" if direct.from_moderator == is_own else "to-moderator",
    )
