"""Messages too unlikely to be urgent for an alarm, and too likely to ignore. Moderators see them when they review."""

from datetime import timedelta

from bot.core.context import WriteContext
from bot.core.events import IncomingMessage, Sender
from bot.core.outgoing import Message
from bot.core.recent_messages import LONGEST_EARLIER
from bot.core.translation import N_
from bot.emergencies.messages import gentle_line
from engines.screening.screener import Screening
from storage.store import Store
from storage.tables.alerts import Doubt
from storage.tables.outbox import MessageKind
from storage.tables.threads import Thread

KEPT_FOR = timedelta(days=2)
GENTLE_LINE_GAP = timedelta(minutes=30)


def note(ctx: WriteContext, incoming: IncomingMessage, screening: Screening, gently: bool) -> None:
    """Lists a doubtful message for review. If `gently`, a private sender also gets the number to call."""
    sender = incoming.sender
    crisis = screening.doubt == "suicide"
    text = screening.conversation or incoming.text
    earlier = ctx.store.doubts.of_sender(incoming.chat, sender.id if sender else None)
    recent = [one for one in earlier if ctx.clock() - one.noted_at < GENTLE_LINE_GAP]
    if gently and incoming.private and not any(one.crisis == crisis for one in recent):
        line = Message([gentle_line(ctx, crisis, ctx.i18n.for_writer(text, sender))], silent=True)
        ctx.messenger.send(incoming.chat, line, MessageKind.GENTLE_LINE, incoming.message, reply_to=incoming.message)
    same = (one for one in earlier if one.message == incoming.message or one.text in screening.conversation)
    listed = next(same, None)
    if listed and listed.text == text:
        return
    if listed:
        # An edit, or more of the same conversation. Under a new id, a tap on the old words cannot dismiss the new.
        _erase(ctx, listed)
    doubt = Doubt(
        chat=incoming.chat,
        topic=incoming.topic,
        message=incoming.message,
        person=sender.id if sender else None,
        name=sender.name if sender else "",
        language=sender.language if sender else "",
        text=text,
        transcribed=incoming.content.is_automatic or bool(listed and listed.transcribed),
        crisis=crisis or bool(listed and listed.crisis),
        noted_at=listed.noted_at if listed else ctx.clock(),
    )
    ctx.store.doubts.add(doubt)


def as_message(doubt: Doubt) -> IncomingMessage:
    sender = Sender(doubt.person, doubt.name, doubt.language) if doubt.person else None
    return IncomingMessage(doubt.chat, doubt.message, sender, doubt.text, doubt.topic, formatting=doubt.content.runs)


def thread_of(store: Store, doubt: Doubt) -> Thread | None:
    """Returns the sender's own question, if the message is a part of one."""
    place = (doubt.chat, doubt.message)
    addition = store.fragments.at(*place) or store.follow_ups.at(*place)
    return store.threads[addition.thread] if addition else store.threads.at(*place)


def drop(ctx: WriteContext, doubt: Doubt) -> None:
    ctx.recent.clear_doubt(as_message(doubt))
    _erase(ctx, doubt)


def _erase(ctx: WriteContext, doubt: Doubt) -> None:
    """Erases the row, and the copies that /review put in moderators' chats."""
    for post in ctx.store.outbox.about(MessageKind.DOUBT, doubt.id):
        if post.part == 0:
            ctx.messenger.rewrite(
                post, ctx.i18n.translate(N_("This message is no longer on the review list."), post.chat)
            )
    ctx.store.doubts.remove(doubt)


def drop_quoted_in(ctx: WriteContext, incoming: IncomingMessage, alert_text: str) -> None:
    """Drops the sender's doubts whose words an alert now holds."""
    for doubt in ctx.store.doubts.of_sender(incoming.chat, incoming.sender.id if incoming.sender else None):
        if doubt.text in alert_text:
            drop(ctx, doubt)


def take_back(ctx: WriteContext, chat: int, person: int, words: str, thread: Thread | None = None) -> None:
    """Drops the doubts that quote withdrawn or discarded words, and keeps later ones from quoting them."""
    ctx.recent.forget(person, chat)
    for doubt in ctx.store.doubts.of_sender(chat, person):
        own = thread_of(ctx.store, doubt)
        if (own and thread and own.id == thread.id) or (words and words[-LONGEST_EARLIER:] in doubt.text):
            drop(ctx, doubt)


def drop_old(ctx: WriteContext) -> None:
    for doubt in ctx.store.doubts.noted_by(ctx.clock() - KEPT_FOR):
        drop(ctx, doubt)
