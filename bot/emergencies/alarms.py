"""Raises the alarm: advice for the person, doctors first for their question, and an alert."""

from bot.core import permissions
from bot.core.context import WriteContext
from bot.core.events import ButtonPress, IncomingMessage, Sender
from bot.core.outgoing import Message, button
from bot.core.translation import N_
from bot.emergencies.alerts import alert_moderators
from bot.emergencies.messages import advice
from bot.questions import waves
from engines.screening.screener import Screening
from storage.tables.outbox import MessageKind
from storage.tables.threads import Thread


def raise_alarm(
    ctx: WriteContext, incoming: IncomingMessage, screening: Screening, thread: Thread | None, offer: bool = False
) -> None:
    if thread:
        _put_first(ctx, thread)
    already_advised = incoming.message and any(
        post.chat == incoming.chat for post in ctx.store.outbox.about(MessageKind.ADVICE, incoming.message)
    )
    _ = ctx.i18n.for_reader(incoming.sender)
    buttons = [[button(_("Also ask the doctors"), "offer")]] if offer else []
    ctx.messenger.send(
        incoming.chat,
        Message(advice(ctx, screening, _), buttons),
        MessageKind.ADVICE,
        # An edit that turns an old message urgent gets new advice, but edits to an urgent one do not repeat it.
        incoming.message,
        thread=thread.id if thread else None,
        topic=incoming.topic,
        reply_to=incoming.message,
        urgent=True,
    )
    alert_moderators(ctx, incoming, screening, thread, news=incoming.edited or not already_advised)


def mark_urgent(ctx: WriteContext, press: ButtonPress, id: int) -> str:
    _, thread = permissions.own_ping(ctx, press, id)
    if not thread.urgent:
        asker = ctx.store.people[thread.asker]
        text = ctx.store.history[thread.question].full_text
        incoming = IncomingMessage(
            thread.chat, thread.message, Sender(asker.id, asker.name, asker.language), text, thread.topic
        )
        reason = N_("marked urgent by a helper")
        raise_alarm(ctx, incoming, Screening(emergency=True, reason=reason), thread)
    return N_("Thank you. The patient and the moderators are being told.")


def _put_first(ctx: WriteContext, thread: Thread) -> None:
    if thread.urgent and thread.needs_doctor:
        return
    ctx.store.threads.update(thread, urgent=True)
    pings = ctx.store.pings.of_thread(thread.id)
    waves.end_pings(ctx, [ping for ping in pings if ping.role == "peer"], "cancelled")
    for ping in ctx.store.pings.open_in(thread.id, "doctor"):
        words = ctx.i18n.for_reader(ping.helper)(N_("🚨 Question #{number} may be urgent. Reply here to answer it."))
        ctx.messenger.send(ping.helper, words.format(number=thread.id), thread=thread.id, urgent=True)
    waves.restart(ctx, thread)
