"""The asker says more: to the author of a reply, or to everyone who has the question."""

from bot.core.context import ReadContext, WriteContext
from bot.core.events import IncomingMessage
from bot.core.messenger import Place
from bot.core.quiet_hours import is_quiet
from bot.core.translation import N_
from bot.questions import attachments, waves
from bot.questions.messages.card import priority_of
from bot.questions.messages.follow_up import TAKEN_OUT, follow_up_message, follow_up_receipt
from engines.records import Answer
from storage.store import Store
from storage.tables.outbox import MessageKind, Priority
from storage.tables.replies import Audience, FollowUp, Reply, columns_of
from storage.tables.threads import Thread


def follow_up(
    ctx: WriteContext,
    incoming: IncomingMessage,
    thread: Thread,
    reply: Reply | None = None,
    *,
    guessed: bool = False,
    needs_a_reader: bool = True,
    with_receipt: bool = True,
) -> None:
    """Passes the asker's words on. If nobody who has the question is there and it `needs_a_reader`, more are pinged."""
    ctx.store.threads.update(thread, active_at=ctx.clock())
    ctx.changes.touch(thread.id)
    is_private_detail = incoming.private and thread.chat < 0
    if is_private_detail:
        # The answers may now hold it, so they must not be exported as public.
        ctx.store.history.amend(thread.question, private=True)
    if reply and (not reply.stands or (is_private_detail and reply.role != "doctor")):
        reply = None
    if reply:
        _note_reply_to(ctx, thread, reply)

    audience: Audience = "doctors" if is_private_detail or guessed or thread.urgent else "helpers"
    if reply and not (thread.urgent and thread.needs_doctor):
        audience = "author"
    candidates = [reply.sender] if reply and audience == "author" else _involved(ctx.store, thread, audience)
    readers = [helper for helper in candidates if is_available(ctx, helper, thread)]
    # What was said in a group in reply to a member is already in front of them.
    is_seen = bool(readers) or (reply is not None and reply.chat < 0 and reply.role != "doctor")
    added = FollowUp(
        thread=thread.id,
        chat=incoming.chat,
        message=incoming.message or 0,
        audience=audience,
        last_ping=max((ping.id for ping in ctx.store.pings.of_thread(thread.id)), default=0),
        **columns_of(incoming.content),
    )
    ctx.store.follow_ups.add(added)
    attachments.keep(ctx.store, incoming)
    for helper in readers:
        person = ctx.store.people[helper]
        silent = is_quiet(person.quiet_hours, ctx.clock()) and not (thread.urgent and person.wakes_for_emergencies)
        message = follow_up_message(ctx, added, thread, helper, silent)
        ctx.messenger.send(
            helper, message, MessageKind.FOLLOW_UP, added.id, thread=thread.id, priority=priority_of(thread)
        )
    if not is_seen and needs_a_reader:
        find_another_reader(ctx, added)
    if with_receipt and (incoming.private or not is_seen):
        place = Place(incoming.chat, incoming.topic, incoming.message)
        receipt = follow_up_receipt(ctx, added, thread)
        ctx.messenger.send_to(place, receipt, MessageKind.FOLLOW_UP_RECEIPT, added.id, thread=thread.id)


def find_another_reader(ctx: WriteContext, added: FollowUp) -> None:
    """Puts a follow-up that nobody has read before the next doctor, unless somebody has closed the question."""
    thread = ctx.store.threads[added.thread]
    ctx.changes.touch(thread.id)
    if thread.state not in ("open", "idle", "library") or thread.advert:
        return
    if added.audience == "author":
        ctx.store.follow_ups.update(added, audience="doctors")
    if thread.needs_doctor:
        waves.resume(ctx, thread)
        if not ctx.store.pings.open_in(thread.id, "doctor"):
            ctx.store.threads.update(thread, doctors_owed=max(thread.doctors_owed, 1))
    else:
        waves.restart(ctx, thread, with_peers=False)


def take_out(ctx: WriteContext, added: FollowUp) -> None:
    words = N_("The person who asked #{number} has taken this back.")
    ctx.messenger.rewrite_all(
        MessageKind.FOLLOW_UP,
        added.id,
        lambda chat: ctx.i18n.translate(words, chat, number=added.thread),
        Priority.CORRECTION,
    )
    asker = ctx.store.threads[added.thread].asker
    ctx.messenger.rewrite_all(
        MessageKind.FOLLOW_UP_RECEIPT, added.id, lambda _: ctx.i18n.translate(TAKEN_OUT, asker, number=added.thread)
    )
    attachments.remove_with(ctx, added.chat, added.message)
    ctx.store.follow_ups.remove(added)
    ctx.changes.touch(added.thread)


def is_available(ctx: ReadContext, helper: int, thread: Thread) -> bool:
    person = ctx.store.people[helper]
    pinged = {ping.helper for ping in ctx.store.pings.of_thread(thread.id)}
    # A peer who answered in the group was never checked against the seniority rule.
    is_chosen = ctx.roles.role_of(helper) == "doctor" or helper in pinged
    return person.reachable and not person.is_paused(ctx.clock()) and is_chosen and ctx.roles.may_help(helper, thread)


def _note_reply_to(ctx: WriteContext, thread: Thread, reply: Reply) -> None:
    ctx.store.replies.update(reply, answered_back_at=ctx.clock())
    if reply.counts:
        ctx.store.history.save_answer(thread.question, Answer(id=reply.answer, followed_up=True))
    elif reply.kind == "ask_back" and reply.role == "doctor":
        ctx.store.replies.update(reply, remind_at=reply.remind_at or ctx.clock() + ctx.policy.wave_gap)
        # One gap until the clinician is reminded, and one more until others are asked.
        waves.postpone(ctx, thread, 2 * ctx.policy.wave_gap)


def _involved(store: Store, thread: Thread, audience: Audience) -> list[int]:
    roles = ("doctor",) if audience == "doctors" else ("doctor", "peer")
    waiting = [ping.helper for ping in store.pings.open_in(thread.id) if ping.role in roles]
    written = [reply.sender for reply in store.replies.visible_in(thread.id) if reply.role in roles]
    return list(dict.fromkeys(waiting + written))
