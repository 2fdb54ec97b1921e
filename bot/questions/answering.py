"""Helpers and members answer, pass, correct and retract."""

from bot.core import permissions
from bot.core.context import WriteContext
from bot.core.events import ButtonPress, IncomingMessage, Sender
from bot.core.outgoing import Message, bold, quote
from bot.core.permissions import Refusal
from bot.core.translation import N_
from bot.matching.live_engines import EngineContext
from bot.questions import attachments, waves
from bot.questions.messages.answer import attribution
from bot.questions.scoring import all_score_low, rescore
from engines.records import Answer
from storage.tables.outbox import MessageKind
from storage.tables.replies import Reply
from storage.tables.threads import Thread


def prompt_for_answer(ctx: WriteContext, press: ButtonPress, id: int) -> None:
    ping, thread = permissions.own_ping(ctx, press, id)
    words = ctx.i18n.for_reader(press.sender)(N_("Write your answer to #{number} as a reply to this message."))
    ctx.messenger.send(ping.helper, Message([words.format(number=thread.id)], asks_for_reply=True), thread=thread.id)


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
    waves.end_pings(ctx, [ping], "passed")
    if thread.needs_doctor:
        ctx.store.threads.update(thread, doctors_owed=max(thread.doctors_owed, 1))
    else:
        waves.restart(ctx, thread, with_peers=False)
    return N_("Thank you. I am asking another doctor.")


def answer(ctx: EngineContext, incoming: IncomingMessage, sender: Sender, thread: Thread) -> None:
    """Records an answer and scores it. A closed thread still takes answers: a late one may be the one that matters."""
    if incoming.private and not ctx.roles.may_help(sender.id, thread):
        raise Refusal(N_("Not sent: that question was withdrawn, or is now with other helpers."))
    now = ctx.clock()
    person = ctx.register(sender)
    member = ctx.store.members.enrol(person.id, now)
    role = ctx.roles.role_of(person.id)
    reply = Reply(
        thread=thread.id,
        sender=person.id,
        chat=incoming.chat,
        message=incoming.message or 0,
        role=role or "member",
        profession=member.title if role == "doctor" else "",
        signature=(member.name or person.name) if role and person.named else "",
        sent_at=now,
    )
    ctx.store.replies.add(reply)
    attachments.keep(ctx.store, incoming)
    seconds = incoming.media.seconds if incoming.media else 0
    text = Answer(id=reply.answer, author=member.id, answered_at=now, text=incoming.text, voice_seconds=seconds)
    ctx.store.history.save_answer(thread.question, text)
    ctx.store.threads.update(thread, active_at=now, reviewed=False)
    rescore(ctx, thread)
    _end_pings_after(ctx, thread, reply)


def _end_pings_after(ctx: WriteContext, thread: Thread, reply: Reply) -> None:
    for ping in ctx.store.pings.of_thread(thread.id):
        if ping.helper == reply.sender and ping.state in ("open", "covered", "released"):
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
    thread = ctx.store.threads[reply.thread]
    texts = {answer.id: answer.text for answer in ctx.store.history[thread.question].answers}
    if reply.retracted or texts[reply.answer] == incoming.text:
        return
    if incoming.private and not ctx.roles.may_help(reply.sender, thread):
        raise Refusal(N_("Not sent: that question was withdrawn, or is now with other helpers."))
    ctx.store.history.reword_answer(thread.question, reply.answer, incoming.text)
    rescore(ctx, thread)
    if reply.role != "member":
        _ = ctx.i18n.for_reader(thread.asker)
        words = _("Correction to the answer from {who}. It now reads:").format(who=attribution(reply, _))
        ctx.messenger.tell_asker(
            thread, Message([bold(words), quote(incoming.text)]), MessageKind.CORRECTION, reply.id, anew=True
        )
