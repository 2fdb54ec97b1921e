"""What to do when a chat cannot be reached, and when it can again."""

from datetime import timedelta

from bot.core.context import WriteContext
from bot.core.events import GroupMoved
from bot.core.translation import N_
from bot.questions import waves
from storage.tables.outbox import MessageKind, Post

# A group can be heard from every second.
GROUP_RETRY_GAP = timedelta(minutes=10)


def set_reachable(ctx: WriteContext, chat: int, reachable: bool) -> None:
    person = ctx.store.people.get(chat)
    if person and person.reachable != reachable:
        ctx.store.people.update(person, reachable=reachable)
        ctx.changes.dispatch_due = True
    if reachable:
        ctx.store.outbox.retry_failed(chat)
        return
    for ping in ctx.store.pings.open_for(chat):
        waves.replace_ping(ctx, ping, "cancelled")


def give_up_on(ctx: WriteContext, post: Post, chat_is_closed: bool) -> None:
    """Handles a message that could not be sent. It is tried again when its chat is next heard from."""
    ctx.store.outbox.update(post, failed=True, retry_at=ctx.clock() + GROUP_RETRY_GAP)
    if chat_is_closed:
        set_reachable(ctx, post.chat, False)
    if post.message is not None or post.thread is None:
        return
    thread = ctx.store.threads[post.thread]
    if post.kind == MessageKind.PING and (ping := ctx.store.pings[post.subject]).state == "open":
        waves.replace_ping(ctx, ping, "undelivered")
    elif post.kind == MessageKind.FOLLOW_UP and post.part == 0:
        follow_up = ctx.store.follow_ups[post.subject]
        if follow_up.audience == "author":
            ctx.store.follow_ups.update(follow_up, audience="doctors")
        if thread.state == "open" and not thread.needs_doctor:
            waves.restart(ctx, thread, with_peers=False)
        ctx.changes.touch(thread.id)
    elif post.kind == MessageKind.ANSWER and post.part == 0 and (reply := ctx.store.replies[post.subject]).chat > 0:
        words = N_("I could not deliver your answer to #{number}. I will try again when I hear from that chat.")
        ctx.messenger.send(reply.sender, ctx.i18n.for_reader(reply.sender)(words).format(number=thread.id))


def follow_group(ctx: WriteContext, moved: GroupMoved) -> None:
    for thread in ctx.store.threads.open_in(moved.old):
        ctx.changes.touch(thread.id)
    ctx.store.groups.move(moved.old, moved.new)
