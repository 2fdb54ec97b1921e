"""Brings a changed thread's messages up to date in every chat."""

from bot.core.context import WriteContext
from bot.questions.messages.answer import answer_message, receipt
from bot.questions.messages.card import card
from bot.questions.messages.moderator_summary import summary_message
from bot.questions.messages.ping import follow_up_message, is_readable, is_shown_in_ping, ping_message
from storage.store import Store
from storage.tables.outbox import MessageKind
from storage.tables.threads import Thread


def sync_card(ctx: WriteContext, thread: Thread) -> None:
    ctx.messenger.tell_asker(thread, card(ctx, thread), MessageKind.CARD, thread.id)


def _follow_up_readers(store: Store, follow_up: int) -> set[int]:
    return {post.chat for post in store.outbox.about(MessageKind.FOLLOW_UP, follow_up)}


def sync_pings(ctx: WriteContext, thread: Thread) -> None:
    for ping in ctx.store.pings.of_thread(thread.id):
        ctx.messenger.send(
            ping.helper,
            ping_message(ctx, ping, thread),
            MessageKind.PING,
            ping.id,
            thread=thread.id,
            urgent=thread.urgent,
            edit_only=not is_readable(ctx, ping, thread),
        )
    for follow_up in ctx.store.follow_ups.of_thread(thread.id):
        for helper in _follow_up_readers(ctx.store, follow_up.id):
            message = follow_up_message(ctx, follow_up, thread, helper)
            taken_back = not ctx.roles.may_help(helper, thread)
            ctx.messenger.send(
                helper, message, MessageKind.FOLLOW_UP, follow_up.id, thread=thread.id, edit_only=taken_back
            )


def sync_askers_attachments(ctx: WriteContext, thread: Thread) -> None:
    """Copies the asker's media to helpers who are waiting, and takes it from those who may no longer read."""
    store = ctx.store
    for follow_up in (None, *store.follow_ups.of_thread(thread.id)):
        attachments = store.attachments.anchored_at((follow_up or thread).chat, (follow_up or thread).message)
        if not attachments:
            continue
        pings = [ping for ping in store.pings.of_thread(thread.id) if is_readable(ctx, ping, thread)]
        pings = [ping for ping in pings if follow_up is None or is_shown_in_ping(follow_up, ping)]
        told = (
            {one for one in _follow_up_readers(ctx.store, follow_up.id) if ctx.roles.may_help(one, thread)}
            if follow_up
            else set()
        )
        allowed = told | {ping.helper for ping in pings}
        for attachment in attachments:
            for helper in told | {ping.helper for ping in pings if ping.state == "open"}:
                ctx.messenger.copy(helper, attachment, thread)
            ctx.messenger.take_back_copies(attachment, allowed)


def sync_answers(ctx: WriteContext, thread: Thread) -> None:
    replies = ctx.store.replies.of_thread(thread.id)
    answers = {answer.id: answer for answer in ctx.store.history[thread.question].answers} if replies else {}
    for reply in replies:
        ctx.messenger.send(
            thread.chat,
            answer_message(ctx, reply, answers.get(reply.answer), thread),
            MessageKind.ANSWER,
            reply.id,
            thread=thread.id,
            topic=thread.topic,
            reply_to=reply.message if reply.chat == thread.chat else thread.message,
            urgent=thread.urgent,
            edit_only=reply.retracted,
        )
        for attachment in ctx.store.attachments.anchored_at(reply.chat, reply.message):
            if reply.retracted:
                ctx.messenger.take_back_copies(attachment, set())
            elif reply.chat != thread.chat:
                ctx.messenger.copy(thread.chat, attachment, thread)
        if reply.chat > 0:
            message = receipt(reply, ctx.i18n.for_reader(reply.sender))
            ctx.messenger.send(
                reply.chat, message, MessageKind.RECEIPT, reply.id, thread=thread.id, reply_to=reply.message
            )


def sync_summaries(ctx: WriteContext, thread: Thread) -> None:
    store = ctx.store
    moderators = ctx.roles.moderators()
    answered = store.replies.of_thread(thread.id) or store.outbox.about(MessageKind.SCORES, thread.id)
    # Patients never see scores, even when they are moderators.
    for moderator in set(moderators) - {thread.asker} if answered else ():
        message = summary_message(ctx, thread, ctx.i18n.for_reader(moderator), silent=True)
        ctx.messenger.send(moderator, message, MessageKind.SCORES, thread.id, thread=thread.id)
    for post in store.outbox.about(MessageKind.SUMMARY, thread.id):
        if post.part == 0 and post.chat in moderators:
            ctx.messenger.rewrite(post, summary_message(ctx, thread, ctx.i18n.for_reader(post.chat)))
