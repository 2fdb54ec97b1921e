"""Tells an asker that an answer has changed, or that a clinician has corrected the one that they accepted."""

from bot.core.context import WriteContext
from bot.core.messenger import Place, askers_place
from bot.core.outgoing import Message, bold, of_person, quote
from bot.questions.messages.answer import CORRECTING, attribution, correction_message
from storage.store import Store
from storage.tables.outbox import MessageKind, Priority
from storage.tables.replies import Reply
from storage.tables.threads import Thread


def make_sure_it_is_seen(ctx: WriteContext, thread: Thread, reply: Reply) -> None:
    if place := _second_place(ctx.store, thread, reply):
        _ = ctx.i18n.for_reader(thread.asker)
        title = _(CORRECTING).format(number=thread.id, who=attribution(reply, _))
        message = Message([bold(title), quote(reply.content, of_person(reply.sender))])
        ctx.messenger.send_to(
            place, message, MessageKind.CORRECTION, reply.id, thread=thread.id, priority=Priority.CORRECTION
        )
        for attachment in ctx.store.attachments.anchored_at(reply.chat, reply.message):
            ctx.messenger.copy(attachment, place, thread.id, Priority.CORRECTION)


def tell_of_change(ctx: WriteContext, thread: Thread, reply: Reply, is_replaced: bool) -> None:
    message = correction_message(reply, is_replaced, ctx.i18n.for_reader(thread.asker))
    for place in filter(None, {askers_place(thread, reply.private), _second_place(ctx.store, thread, reply)}):
        ctx.messenger.send_to(
            place, message, MessageKind.CORRECTION, reply.id, thread=thread.id, priority=Priority.CORRECTION, anew=True
        )
    make_sure_it_is_seen(ctx, thread, reply)


def _second_place(store: Store, thread: Thread, reply: Reply) -> Place | None:
    """Returns where else a clinician's correction goes: somebody whose question is solved may not read the group."""
    place = askers_place(thread, reply.private)
    if not reply.corrects or place.chat > 0:
        return None
    if store.people[thread.asker].reachable:
        return Place(thread.asker)
    # Only a reply to their own message notifies them.
    return place if reply.chat == thread.chat else None
