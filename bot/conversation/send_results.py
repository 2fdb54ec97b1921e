"""What follows once Telegram has accepted or refused a message. Every failure of every kind comes through here."""

from collections.abc import Callable
from datetime import timedelta
from typing import Literal

from bot.core.context import WriteContext
from bot.core.delivery import best_of, deliveries
from bot.core.messenger import askers_place
from bot.core.outgoing import Message
from bot.core.translation import N_
from bot.emergencies import alerts
from bot.matching.live_engines import EngineContext
from bot.members import reachability
from bot.moderation import direct_messages
from bot.questions import answering, follow_ups, waves
from bot.questions.attachments import SOURCE_GONE
from storage.tables.outbox import MessageKind, Post, Priority
from storage.tables.replies import FollowUp

Failure = Literal["closed", "unknown", "refused", "source-gone"]
"""`closed`: the chat takes nothing now. `refused`: it takes no such media. `source-gone`: the original is lost."""

# A group can be heard from every second.
GROUP_RETRY_GAP = timedelta(minutes=10)


def on_sent(ctx: EngineContext, sent: Post, message: int | None) -> None:
    ctx.store.outbox.mark_shown(sent, message)
    if sent.message is None and message is not None:
        _follow_delivery(ctx, sent)


def on_failed(ctx: EngineContext, post: Post, failure: Failure) -> None:
    """Handles a message that could not be sent. Unless refused, it is tried again when its chat is heard from."""
    if failure in ("closed", "unknown"):
        ctx.store.outbox.update(post, failed=True, retry_at=ctx.clock() + GROUP_RETRY_GAP)
    else:
        ctx.store.outbox.update(post, body=None)
    if post.message is None:
        _follow_delivery(ctx, post)
        if handler := _HANDLERS.get(post.kind):
            handler(ctx, post, failure)
    if failure == "closed":
        reachability.set_reachable(ctx, post.chat, False)


def sync_holder(ctx: EngineContext, chat: int, message: int | None) -> None:
    """Brings up to date whatever a person's message became, after its media or its delivery has changed."""
    store = ctx.store
    if direct := store.direct_messages.at(chat, message):
        direct_messages.show(ctx, direct)
    if reply := store.replies.at(chat, message):
        answering.update_delivery(ctx, reply)
    if part := reply or store.follow_ups.at(chat, message) or store.fragments.at(chat, message):
        ctx.changes.threads.add(part.thread)
    elif thread := store.threads.at(chat, message):
        ctx.changes.threads.add(thread.id)


def _follow_delivery(ctx: EngineContext, post: Post) -> None:
    """Updates the state and the receipt of the message that a post relays."""
    store = ctx.store
    match post.kind:
        case MessageKind.ANSWER if reply := store.replies.get(post.subject):
            answering.update_delivery(ctx, reply)
        case MessageKind.DIRECT if direct := store.direct_messages.get(post.subject):
            direct_messages.show(ctx, direct)
        case MessageKind.MEDIA if attachment := store.attachments.get(post.subject):
            sync_holder(ctx, attachment.chat, attachment.anchor)
        case MessageKind.FOLLOW_UP | MessageKind.PING if post.thread and store.follow_ups.of_thread(post.thread):
            ctx.changes.threads.add(post.thread)


def _ping_failed(ctx: WriteContext, post: Post, _failure: Failure) -> None:
    if (ping := ctx.store.pings.get(post.subject)) and ping.state == "open":
        waves.replace_ping(ctx, ping, "undelivered")


def _follow_up_failed(ctx: WriteContext, post: Post, _failure: Failure) -> None:
    if added := ctx.store.follow_ups.get(post.subject):
        _find_a_reader_if_none(ctx, added)


def _find_a_reader_if_none(ctx: WriteContext, added: FollowUp) -> None:
    found = deliveries(ctx.store, MessageKind.FOLLOW_UP, added.id, (added.chat, added.message))
    if best_of(found.values()) in ("blocked", "refused"):
        follow_ups.find_another_reader(ctx, added)


def _media_failed(ctx: WriteContext, post: Post, failure: Failure) -> None:
    """Tells both ends of an asker's lost attachment. A reply's or a direct message's has a receipt that does."""
    attachment = ctx.store.attachments.get(post.subject)
    thread = ctx.store.threads.get(post.thread or 0)
    if not (attachment and thread and attachment.sender == thread.asker) or failure == "closed":
        return
    if ctx.store.direct_messages.at(attachment.chat, attachment.anchor):
        return
    if failure == "source-gone":
        words = SOURCE_GONE
    else:
        words = N_("A helper could not receive an attachment of #{number}. Please say in words what it shows.")
    is_reachable = ctx.store.people[thread.asker].reachable
    place = askers_place(thread, in_private=attachment.chat > 0 or (failure == "source-gone" and is_reachable))
    notice = ctx.i18n.translate(words, thread.asker, number=thread.id)
    ctx.messenger.send_to(place, notice, MessageKind.LOST_MEDIA, attachment.id, thread=thread.id)
    notice = ctx.i18n.translate(
        N_("#{number} has an attachment that I could not bring you."), post.chat, number=thread.id
    )
    ctx.messenger.send(
        post.chat, Message([notice], silent=True), MessageKind.LOST_MEDIA, attachment.id, thread=thread.id
    )
    if failure == "source-gone":
        return
    if added := ctx.store.follow_ups.at(attachment.chat, attachment.anchor):
        _find_a_reader_if_none(ctx, added)
    elif attachment.kind in ("voice", "video_note") or not ctx.store.history[thread.question].text:
        # The question was in it, so this helper has not had it.
        for ping in ctx.store.pings.open_in(thread.id):
            if ping.helper == post.chat:
                waves.replace_ping(ctx, ping, "undelivered")


def _correction_failed(ctx: WriteContext, post: Post, _failure: Failure) -> None:
    if (reply := ctx.store.replies.get(post.subject)) and ctx.store.people[reply.sender].reachable:
        words = N_(
            "⚠️ I could not tell the person who asked #{number} about your change. They may still see the old words."
        )
        notice = ctx.i18n.translate(words, reply.sender, number=reply.thread)
        ctx.messenger.send(reply.sender, notice, thread=reply.thread, priority=Priority.CORRECTION)


def _alert_failed(ctx: WriteContext, post: Post, _failure: Failure) -> None:
    """Goes to every moderator at once, and does not wait for one on duty who cannot be reached."""
    if (alert := ctx.store.alerts.get(post.subject)) and not alert.taken_by:
        told = {one.chat for one in ctx.store.outbox.about(MessageKind.ALERT, alert.id)}
        for moderator in set(ctx.roles.moderators()) - told:
            alerts.send_copy(ctx, alert, moderator)


def _advice_failed(ctx: WriteContext, post: Post, _failure: Failure) -> None:
    for alert in ctx.store.alerts.all_open():
        if alert.chat == post.chat:
            alerts.show(ctx, alert)


# The other kinds are the bot's own words, and nobody is waiting to hear whether they arrived.
_HANDLERS: dict[MessageKind, Callable[[EngineContext, Post, Failure], None]] = {
    MessageKind.PING: _ping_failed,
    MessageKind.FOLLOW_UP: _follow_up_failed,
    MessageKind.MEDIA: _media_failed,
    MessageKind.CORRECTION: _correction_failed,
    MessageKind.ALERT: _alert_failed,
    MessageKind.ADVICE: _advice_failed,
}
