"""The asker says more: to the author of an answer, or to everyone who has the question."""

from bot.core.context import ReadContext, WriteContext
from bot.core.events import IncomingMessage
from bot.core.outgoing import Message
from bot.core.quiet_hours import is_quiet
from bot.core.translation import N_
from bot.questions import attachments, waves
from bot.questions.messages.ping import follow_up_message
from engines.records import Answer
from storage.store import Store
from storage.tables.outbox import MessageKind
from storage.tables.replies import Audience, FollowUp, Reply
from storage.tables.threads import Thread


def follow_up(
    ctx: WriteContext, incoming: IncomingMessage, thread: Thread, urgent: bool, reply: Reply | None = None
) -> None:
    ctx.store.threads.update(thread, active_at=ctx.clock())
    ctx.changes.touch(thread.id)
    if reply and reply.retracted:
        reply = None
    if reply:
        ctx.store.history.save_answer(thread.question, Answer(id=reply.answer, followed_up=True))

    if reply and not urgent:
        audience: Audience = "author"
        readers = [reply.sender] if _is_available(ctx, reply.sender, thread) else []
    else:
        audience = "helpers"
        readers = [helper for helper in _involved(ctx.store, thread) if _is_available(ctx, helper, thread)]
    # What was said in a group in reply to a member is already in front of them.
    seen = bool(readers) or (reply is not None and reply.chat < 0 and reply.role != "doctor")
    outcome = N_("Passed on.")
    if not seen and thread.state in ("accepted", "closed", "moderated"):
        outcome = N_("Not passed on: this question is closed and its helpers are away. You can /ask a new one.")
    elif not seen:
        outcome = N_("Added to your question. It goes to the next free doctor.")
        audience = "doctors" if reply else audience
        if not thread.needs_doctor:
            waves.restart(ctx, thread, with_peers=False)

    added = FollowUp(
        thread=thread.id, chat=incoming.chat, message=incoming.message or 0, text=incoming.text, audience=audience
    )
    ctx.store.follow_ups.add(added)
    attachments.keep(ctx.store, incoming)
    for helper in readers:
        silent = is_quiet(ctx.store.people[helper].quiet_hours, ctx.clock())
        message = follow_up_message(ctx, added, thread, helper, silent)
        ctx.messenger.send(helper, message, MessageKind.FOLLOW_UP, added.id, thread=thread.id, urgent=urgent)
    if incoming.private or not seen:
        ctx.messenger.tell_asker(thread, Message([ctx.i18n.for_reader(thread.asker)(outcome)], silent=True))


def _involved(store: Store, thread: Thread) -> list[int]:
    waiting = [ping.helper for ping in store.pings.open_in(thread.id)]
    answered = [reply.sender for reply in store.replies.visible_in(thread.id) if reply.role != "member"]
    return list(dict.fromkeys(waiting + answered))


def _is_available(ctx: ReadContext, helper: int, thread: Thread) -> bool:
    person = ctx.store.people[helper]
    # A peer who answered in the group was never checked against the seniority rule.
    chosen = ctx.roles.role_of(helper) == "doctor" or helper in {p.helper for p in ctx.store.pings.of_thread(thread.id)}
    return person.reachable and not person.is_paused(ctx.clock()) and chosen and ctx.roles.may_help(helper, thread)
