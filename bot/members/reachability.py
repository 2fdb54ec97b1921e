"""A chat closes to the bot or opens again, or a group moves to a new id."""

from bot.core.context import WriteContext
from bot.core.events import GroupMoved
from bot.emergencies import taking
from bot.questions import waves
from bot.questions.attachments import SOURCE_GONE
from storage.tables.outbox import MessageKind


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
    for alert in ctx.store.alerts.held_by(chat):
        taking.release(ctx, alert)


def follow_group(ctx: WriteContext, moved: GroupMoved) -> None:
    for thread in ctx.store.threads.open_in(moved.old):
        ctx.changes.touch(thread.id)
        # A message cannot be copied out of the old chat.
        for attachment in ctx.store.attachments.anchored_at(moved.old, thread.message)[:1]:
            words = ctx.i18n.translate(SOURCE_GONE, thread.asker, number=thread.id)
            ctx.messenger.tell_asker(thread, words, MessageKind.LOST_MEDIA, attachment.id)
    ctx.store.groups.move(moved.old, moved.new)
