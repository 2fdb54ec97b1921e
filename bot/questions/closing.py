"""The ways that a thread ends. Only an acceptance is a label."""

from bot.core import permissions
from bot.core.context import THREADS_AT_ONCE, WriteContext
from bot.core.events import ButtonPress
from bot.core.outgoing import Button, Message
from bot.core.permissions import Refusal
from bot.core.translation import N_
from bot.matching.live_engines import EngineContext
from bot.questions import answering, waves
from engines.records import Answer
from storage.tables.replies import Reply
from storage.tables.threads import Closure, Thread


def accept(ctx: EngineContext, press: ButtonPress, id: int) -> str:
    reply = permissions.existing(ctx.store.replies.get(id))
    thread = permissions.own_thread(ctx.store, press, reply.thread)
    if (
        reply.retracted
        or reply.review == "held"
        or reply.kind != "answer"
        or reply.delivery == "refused"
        or thread.state not in ("open", "idle")
    ):
        raise Refusal(permissions.OUT_OF_DATE)
    # The press shows that it arrived, although Telegram may not have said so.
    if not reply.stands:
        answering.confirm_delivery(ctx, reply)
    # A thread that was reopened can have an earlier acceptance.
    for answer in ctx.store.history[thread.question].answers:
        ctx.store.history.save_answer(thread.question, Answer(id=answer.id, accepted=answer.id == reply.answer))
    end(ctx, thread, "accepted")
    if ctx.store.people[reply.sender].reachable:
        words = ctx.i18n.for_reader(reply.sender)(
            N_("💚 Your answer to #{number} was accepted. Thank you for helping.")
        )
        ctx.messenger.send(reply.sender, Message([words.format(number=thread.id)], silent=True))
    _invite_to_apply(ctx, thread, reply)
    return N_("Thank you. Take care.")


def _invite_to_apply(ctx: WriteContext, thread: Thread, reply: Reply) -> None:
    person = ctx.store.people[reply.sender]
    member = ctx.store.members.of_person(reply.sender)
    if person.invited_to_apply or (member and member.role != "patient") or ctx.store.people.is_banned(person.id):
        return
    ctx.store.people.update(person, invited_to_apply=True)
    _ = ctx.i18n.for_reader(person.id)
    words = _("Your experience has helped someone here. Would you like to become a peer helper?")
    message = Message([words], [[Button(_("Offer to help"), url=ctx.bot.link("apply"))]], silent=True)
    if person.reachable:
        ctx.messenger.send(person.id, message)
    else:
        ctx.messenger.send(reply.chat, message, topic=thread.topic, reply_to=reply.message)


def close(ctx: WriteContext, press: ButtonPress, number: int) -> str:
    end(ctx, permissions.own_open_thread(ctx.store, press, number), "closed")
    return N_("Closed.")


def withdraw(ctx: WriteContext, thread: Thread) -> None:
    end(ctx, thread, "withdrawn")
    ctx.changes.threads |= ctx.store.erasure.take_back_question(thread.question)


def close_idle(ctx: WriteContext) -> bool:
    """Returns whether more may be due."""
    threads = ctx.store.threads.idle_since(ctx.clock() - ctx.policy.idle_after, THREADS_AT_ONCE)
    for thread in threads:
        if thread.needs_doctor and not ctx.store.replies.has_doctors_answer(thread.id):
            _ = ctx.i18n.for_reader(thread.asker)
            words = _("I am sorry: no doctor here answered #{number}. Please see a doctor if it still troubles you.")
            ctx.messenger.tell_asker(thread, words.format(number=thread.id))
        end(ctx, thread, "idle")
    return len(threads) == THREADS_AT_ONCE


def end(ctx: WriteContext, thread: Thread, state: Closure) -> None:
    ctx.store.threads.update(thread, state=state)
    waves.stop(ctx, thread)
    waves.end_pings(ctx, ctx.store.pings.open_in(thread.id), "closed")
