"""A chat closes to the bot or opens again, or a group moves to a new id."""

from bot.core.context import WriteContext
from bot.core.events import GroupMoved
from bot.emergencies import taking
from bot.questions import waves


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
    ctx.store.groups.move(moved.old, moved.new)
