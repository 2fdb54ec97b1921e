"""Brings a changed thread's messages up to date in every chat."""

from bot.core.context import WriteContext
from bot.core.messenger import Place, askers_place
from bot.core.outgoing import of_question
from bot.questions.messages.answer import receipt, reply_message
from bot.questions.messages.card import card, priority_of
from bot.questions.messages.follow_up import follow_up_message, follow_up_receipt
from bot.questions.messages.moderator_summary import summary_message
from bot.questions.messages.ping import is_readable, is_shown_in_ping, ping_message
from bot.questions.scoring import all_score_low
from storage.store import Store
from storage.tables.outbox import MessageKind, Priority
from storage.tables.replies import Reply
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
            priority=priority_of(thread) if ping.state == "open" else Priority.ROUTINE,
            edit_only=not is_readable(ctx, ping, thread),
        )


def sync_follow_ups(ctx: WriteContext, thread: Thread) -> None:
    for follow_up in ctx.store.follow_ups.of_thread(thread.id):
        for helper in _follow_up_readers(ctx.store, follow_up.id):
            message = follow_up_message(ctx, follow_up, thread, helper)
            taken_back = not ctx.roles.may_help(helper, thread)
            ctx.messenger.send(
                helper, message, MessageKind.FOLLOW_UP, follow_up.id, thread=thread.id, edit_only=taken_back
            )
        for post in ctx.store.outbox.about(MessageKind.FOLLOW_UP_RECEIPT, follow_up.id):
            ctx.messenger.rewrite(post, follow_up_receipt(ctx, follow_up, thread))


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
        # The same message may also have gone to a moderator, whose copy is theirs to keep.
        direct = store.direct_messages.at(follow_up.chat, follow_up.message) if follow_up else None
        allowed |= {post.chat for post in store.outbox.about(MessageKind.DIRECT, direct.id)} if direct else set()
        for attachment in attachments:
            for helper in told | {ping.helper for ping in pings if ping.state == "open"}:
                ctx.messenger.copy(attachment, Place(helper), thread.id, priority_of(thread), of_question(thread))
            ctx.messenger.take_back_copies(attachment, allowed)


def sync_replies(ctx: WriteContext, thread: Thread) -> None:
    for reply in ctx.store.replies.of_thread(thread.id):
        is_in_the_open = reply.chat == thread.chat
        is_gone = reply.retracted or reply.delivery == "refused" or reply.review == "held"
        place = askers_place(thread, reply.private)
        priority = Priority.EMERGENCY if thread.urgent else Priority.ANSWER
        if is_gone or reply.corrects or ctx.store.outbox.about(MessageKind.CORRECTION, reply.id):
            priority = Priority.CORRECTION
        # What was said in the open needs a message of the bot's only for its Accept button.
        if reply.kind == "answer" or not is_in_the_open:
            ctx.messenger.send_to(
                place._replace(message=reply.message) if is_in_the_open else place,
                reply_message(ctx, reply, thread),
                MessageKind.ANSWER,
                reply.id,
                thread=thread.id,
                priority=priority,
                edit_only=is_gone,
            )
        for attachment in ctx.store.attachments.anchored_at(reply.chat, reply.message):
            if is_gone:
                ctx.messenger.take_back_copies(attachment, _reviewers_shown(ctx.store, reply))
            elif not is_in_the_open:
                ctx.messenger.copy(attachment, place, thread.id, priority)
        if reply.chat > 0:
            message = receipt(ctx, reply, thread)
            ctx.messenger.send(
                reply.chat, message, MessageKind.RECEIPT, reply.id, thread=thread.id, reply_to=reply.message or None
            )


def sync_summaries(ctx: WriteContext, thread: Thread) -> None:
    """Keeps moderators' summaries up to date, and sends a score card if the thread has only low-scoring answers."""
    outbox = ctx.store.outbox
    moderators = ctx.roles.moderators()
    for post in outbox.about(MessageKind.SUMMARY, thread.id):
        if post.part == 0 and post.chat in moderators:
            ctx.messenger.rewrite(post, summary_message(ctx, thread, ctx.i18n.for_reader(post.chat)))
    is_needed = thread.state == "open" and not thread.reviewed and all_score_low(ctx, thread)
    shown_to = {post.chat for post in outbox.about(MessageKind.SCORES, thread.id)}
    # Patients are sent no scores, even when they are moderators.
    for moderator in set(moderators) - {thread.asker}:
        if is_needed or moderator in shown_to:
            message = summary_message(ctx, thread, ctx.i18n.for_reader(moderator), silent=True)
            ctx.messenger.send(moderator, message, MessageKind.SCORES, thread.id, thread=thread.id)


def _reviewers_shown(store: Store, reply: Reply) -> set[int]:
    """Returns who has a held reply to review, and so keeps its media."""
    is_held = reply.review == "held" and not reply.retracted
    return {post.chat for post in store.outbox.about(MessageKind.HELD, reply.id)} if is_held else set()
