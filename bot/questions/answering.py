"""Helpers and members answer, ask back, pass and correct. A reply takes effect once it has been delivered."""

from bot.core import permissions
from bot.core.context import WriteContext
from bot.core.delivery import best_of, deliveries
from bot.core.events import ButtonPress, IncomingMessage
from bot.core.outgoing import Message
from bot.core.permissions import EDIT_WENT_NOWHERE, Refusal
from bot.core.quiet_hours import is_quiet
from bot.core.translation import N_
from bot.matching.live_engines import EngineContext
from bot.questions import attachments, departments, waves
from bot.questions.corrections import make_sure_it_is_seen, tell_of_change
from bot.questions.follow_ups import is_available
from bot.questions.harm_check import needs_review
from bot.questions.messages.answer import UNDELIVERED
from bot.questions.messages.card import has_private_details
from bot.questions.messages.ping import unchecked_answer
from bot.questions.scoring import all_score_low, rescore
from engines.records import Answer
from engines.screening.screener import ReplyKind
from storage.store import Store
from storage.tables.outbox import MessageKind, Priority
from storage.tables.replies import Delivery, Reply, columns_of
from storage.tables.threads import Thread

NOT_THEIRS = N_("Not sent: that question was withdrawn, or is now with other helpers.")


def prompt_for_answer(ctx: WriteContext, press: ButtonPress, id: int) -> None:
    ping, thread = permissions.own_ping(ctx, press, id, may_be_solved=True)
    words = N_("Write your answer to #{number} as a reply to this message.")
    message = Message([ctx.i18n.translate(words, press.sender, number=thread.id)], asks_for_reply=True)
    ctx.messenger.send(ping.helper, message, MessageKind.ANSWER_PROMPT, thread=thread.id)


def pass_ping(ctx: WriteContext, press: ButtonPress, id: int) -> str:
    ping, _ = permissions.own_ping(ctx, press, id)
    if ping.state == "open":
        waves.replace_ping(ctx, ping, "passed")
    return N_("No problem. It goes to someone else.")


def hand_to_doctor(ctx: WriteContext, press: ButtonPress, id: int) -> str:
    """Ends a peer's ping and asks another doctor, because the peer thinks that it needs one."""
    ping, thread = permissions.own_ping(ctx, press, id)
    if ping.role != "peer" or ping.state == "passed":
        raise Refusal(permissions.OUT_OF_DATE)
    if ping.state != "answered":
        waves.end_pings(ctx, [ping], "passed")
    ctx.changes.touch(thread.id)
    if thread.needs_doctor:
        ctx.store.threads.update(thread, doctors_owed=max(thread.doctors_owed, 1))
    else:
        waves.restart(ctx, thread, with_peers=False)
    return N_("Thank you. It goes to the next free doctor who has not had it.")


def send_reply(ctx: EngineContext, incoming: IncomingMessage, thread: Thread, kind: ReplyKind, guessed: bool) -> None:
    """Sends a helper's or a member's words to the asker. A closed thread still takes them: a late one may matter."""
    if incoming.sender is None or (incoming.private and not ctx.roles.may_help(incoming.sender.id, thread)):
        raise Refusal(NOT_THEIRS)
    now = ctx.clock()
    person = ctx.register(incoming.sender)
    member = ctx.store.members.enrol(person.id, now)
    role = ctx.roles.role_of(person.id)
    for earlier in ctx.store.replies.of_thread(thread.id):
        if earlier.sender == person.id and earlier.remind_at and kind != "ack":
            ctx.store.replies.update(earlier, remind_at=None)
    reply = Reply(
        thread=thread.id,
        sender=person.id,
        chat=incoming.chat,
        message=incoming.message or 0,
        role=role or "member",
        profession=member.title if role == "doctor" else "",
        signature=(member.name or person.name) if role and person.named else "",
        kind=kind,
        private=incoming.private and role == "doctor" and has_private_details(ctx.store, thread),
        guessed=guessed,
        corrects=role == "doctor" and kind != "ack" and unchecked_answer(ctx.store, thread) is not None,
        voice_seconds=incoming.attached.seconds if incoming.attached else 0,
        sent_at=now,
        **columns_of(incoming.content),
    )
    reply.review = "held" if needs_review(ctx, reply, incoming) else None
    ctx.store.replies.add(reply)
    attachments.keep(ctx.store, incoming)
    ctx.changes.touch(thread.id)
    if reply.chat == thread.chat:
        confirm_delivery(ctx, reply)


def update_delivery(ctx: EngineContext, reply: Reply) -> None:
    """Acts on what Telegram has so far accepted or refused of a reply."""
    found = _delivery_so_far(ctx.store, reply)
    is_settled = (
        reply.review == "held"
        or reply.retracted
        or reply.delivery == "refused"
        or reply.chat == ctx.store.threads[reply.thread].chat
    )
    if is_settled or found in (None, "pending", reply.delivery):
        return
    if found == "delivered":
        confirm_delivery(ctx, reply)
        return
    counted = reply.counts
    ctx.store.replies.update(reply, delivery=found)
    make_sure_it_is_seen(ctx, ctx.store.threads[reply.thread], reply)
    withdraw_effects(ctx, reply, counted)
    words = ctx.i18n.translate(UNDELIVERED[reply.delivery], reply.sender, number=reply.thread)
    ctx.messenger.send(reply.sender, words, thread=reply.thread, priority=Priority.CORRECTION)


def confirm_delivery(ctx: EngineContext, reply: Reply) -> None:
    thread = ctx.store.threads[reply.thread]
    ctx.store.replies.update(reply, delivery="delivered")
    ctx.store.threads.update(thread, active_at=ctx.clock())
    ctx.changes.touch(thread.id)
    if reply.review == "held":
        return
    make_sure_it_is_seen(ctx, thread, reply)
    if reply.kind == "answer":
        _count(ctx, thread, reply)
    elif reply.kind == "ask_back" and reply.role == "doctor":
        waves.postpone(ctx, thread, ctx.policy.ping_lifetime)


def release(ctx: EngineContext, reply: Reply) -> None:
    """Lets a held reply go on. An asker who had its earlier words is told of the new ones."""
    thread = ctx.store.threads[reply.thread]
    ctx.store.replies.update(reply, review="published")
    ctx.changes.touch(thread.id)
    if "delivered" in (reply.delivery, _delivery_so_far(ctx.store, reply)):
        if reply.chat != thread.chat:
            tell_of_change(ctx, thread, reply, is_replaced=False)
        confirm_delivery(ctx, reply)


def count_as_answer(ctx: EngineContext, press: ButtonPress, id: int) -> str:
    """Makes a note or a question back an answer, on its author's word."""
    reply = permissions.visible_reply(ctx.store, id)
    if reply.sender != press.sender.id or not ctx.roles.may_help(reply.sender, ctx.store.threads[reply.thread]):
        raise Refusal(permissions.OUT_OF_DATE)
    if reply.kind != "answer":
        ctx.store.replies.update(reply, kind="answer", remind_at=None)
        ctx.changes.touch(reply.thread)
        if reply.stands:
            confirm_delivery(ctx, reply)
    return N_("It counts as your answer.")


def withdraw_effects(ctx: EngineContext, reply: Reply, counted: bool) -> None:
    """Lets the question go on as if the reply had not been sent. `counted` is whether it had stood as an answer."""
    thread = ctx.store.threads[reply.thread]
    ctx.store.replies.update(reply, remind_at=None)
    ctx.changes.touch(thread.id)
    waves.resume(ctx, thread)
    if not counted:
        return
    was_accepted = any(one.accepted and one.id == reply.answer for one in ctx.store.history[thread.question].answers)
    ctx.store.history.remove_answer(thread.question, reply.answer)
    departments.follow_answers(ctx, thread)
    rescore(ctx, thread)
    was_satisfied = was_accepted or (thread.state == "open" and not thread.needs_doctor)
    # Doctors are not pinged about a question that was solved long ago.
    is_recent = ctx.clock() - thread.active_at < ctx.policy.idle_after
    if was_satisfied and is_recent and not ctx.store.replies.has_doctors_answer(thread.id):
        waves.restart(ctx, thread, with_peers=False)


def remind_clinicians(ctx: WriteContext) -> None:
    """Reminds each clinician who asked a question back, has had the reply, and has not written since."""
    for reply in ctx.store.replies.due_a_reminder(ctx.clock()):
        ctx.store.replies.update(reply, remind_at=None)
        thread = ctx.store.threads[reply.thread]
        if thread.state == "open" and is_available(ctx, reply.sender, thread):
            words = N_("The person who asked #{number} has replied to your question, and is waiting. Reply here.")
            silent = is_quiet(ctx.store.people[reply.sender].quiet_hours, ctx.clock())
            message = Message([ctx.i18n.translate(words, reply.sender, number=thread.id)], silent=silent)
            ctx.messenger.send(reply.sender, message, thread=thread.id)


def _delivery_so_far(store: Store, reply: Reply) -> Delivery | None:
    return best_of(deliveries(store, MessageKind.ANSWER, reply.id, (reply.chat, reply.message)).values())


def _count(ctx: EngineContext, thread: Thread, reply: Reply) -> None:
    author = ctx.store.members.enrol(reply.sender, ctx.clock()).id
    answer = Answer(
        id=reply.answer, author=author, answered_at=reply.sent_at, text=reply.text, voice_seconds=reply.voice_seconds
    )
    ctx.store.history.save_answer(thread.question, answer)
    ctx.store.threads.update(thread, reviewed=False)
    departments.follow_answers(ctx, thread)
    rescore(ctx, thread)
    _end_pings_after(ctx, thread, reply)


def _end_pings_after(ctx: WriteContext, thread: Thread, reply: Reply) -> None:
    for ping in ctx.store.pings.of_thread(thread.id):
        if ping.helper == reply.sender and ping.state in ("open", "covered", "released", "closed", "paused"):
            waves.end_pings(ctx, [ping], "answered")
        elif ping.state == "open" and reply.role in ("doctor", ping.role):
            waves.end_pings(ctx, [ping], "covered")
    if reply.role == "doctor" or not thread.needs_doctor:
        next_wave_at = thread.next_wave_at if all_score_low(ctx, thread) else None
        waves.stop(ctx, thread)
        ctx.store.threads.update(thread, next_wave_at=next_wave_at)
    elif reply.role == "peer":
        ctx.store.threads.update(thread, peers_owed=0)


def correct(ctx: EngineContext, incoming: IncomingMessage, reply: Reply) -> None:
    """Follows an edit of a reply's words or media, and tells the asker with a new message."""
    thread = ctx.store.threads[reply.thread]
    if reply.retracted or reply.delivery == "refused":
        raise Refusal(EDIT_WENT_NOWHERE)
    if incoming.private and not ctx.roles.may_help(reply.sender, thread):
        raise Refusal(NOT_THEIRS)
    is_reworded = incoming.message == reply.message and incoming.content.text != reply.text
    is_replaced = attachments.replace_edited(ctx, incoming, reply.message)
    if incoming.message == reply.message:
        ctx.store.replies.update(reply, **columns_of(incoming.content))
    ctx.changes.touch(thread.id)
    # New media can change what published words mean, so it is checked again with them.
    if (is_reworded or is_replaced) and needs_review(ctx, reply, incoming):
        counted = reply.counts
        ctx.store.replies.update(reply, review="held")
        withdraw_effects(ctx, reply, counted)
    if reply.review == "held":
        return
    if is_reworded and reply.counts:
        ctx.store.history.reword_answer(thread.question, reply.answer, reply.text)
        rescore(ctx, thread)
    if (is_reworded or is_replaced) and reply.role != "member" and reply.delivery != "blocked":
        tell_of_change(ctx, thread, reply, is_replaced)
