"""Raises the alarm: advice for the person, doctors first for their question, and an alert."""

from datetime import timedelta

from bot.core import permissions
from bot.core.context import ReadContext, WriteContext
from bot.core.events import ButtonPress, IncomingMessage, Sender
from bot.core.outgoing import Message, button
from bot.core.quiet_hours import is_quiet
from bot.core.translation import N_
from bot.emergencies import alerts
from bot.emergencies.messages import advice
from bot.questions import waves
from engines.screening.screener import Screening
from storage.tables.alerts import Alert
from storage.tables.outbox import MessageKind, Post, Priority, digest_of
from storage.tables.threads import Thread

PSYCHIATRY = "psychiatry"
REPEAT_WITHIN = timedelta(minutes=1)


def raise_alarm(
    ctx: WriteContext,
    incoming: IncomingMessage,
    screening: Screening,
    thread: Thread | None,
    alert: Alert | None = None,
) -> None:
    """Advises the sender, puts their question first, and alerts moderators. `alert` is one that it is known to join."""
    if thread:
        _put_first(ctx, thread, screening)
    alert = alert or alerts.find_open(ctx, incoming, screening, thread)
    # Somebody who is talking with a moderator has had this advice, and does not need it after each line.
    is_talking = alert and alert.is_conversation and incoming.private and not alerts.new_dangers(alert, screening)
    if not is_talking:
        _advise(ctx, incoming, screening, thread)
    if alert:
        alerts.extend(ctx, alert, incoming, screening, thread)
    else:
        alerts.open_alert(ctx, incoming, screening, thread)


def _same_advice(ctx: ReadContext, incoming: IncomingMessage, message: Message) -> list[Post]:
    """Returns the very same advice that was just written for this person, in this group and topic.

    A group may be sent 20 messages a minute, and one person's repeats must leave room for the next person's advice.
    Anonymous senders cannot be told apart, so theirs is never a repeat.
    """
    if incoming.private or incoming.person is None:
        return []
    open_alerts = alerts.open_about_sender(ctx, incoming)
    earlier = [one for alert in open_alerts for one in alert.advised if one != incoming.message]
    posts = ctx.store.outbox.written_since(MessageKind.ADVICE, incoming.chat, earlier, ctx.clock() - REPEAT_WITHIN)
    digest = digest_of(message.bodies()[0])
    return [post for post in posts if (post.digest, post.topic) == (digest, incoming.topic)]


def _advise(ctx: WriteContext, incoming: IncomingMessage, screening: Screening, thread: Thread | None) -> None:
    _ = ctx.i18n.for_writer(screening.conversation or incoming.text, incoming.sender)
    may_offer = thread is None and incoming.person and not ctx.store.people.is_banned(incoming.person)
    buttons = [[button(_("Also ask the doctors"), "offer")]] if may_offer else []
    message = Message(advice(ctx, screening, _), buttons)
    same = _same_advice(ctx, incoming, message)
    waiting = [post for post in same if post.delivery == "pending" and post.priority == Priority.SPARE]
    is_repeat = any(post.delivery in ("pending", "delivered") and post not in waiting for post in same)
    if is_repeat and waiting:
        return
    ctx.messenger.send(
        incoming.chat,
        message,
        MessageKind.ADVICE,
        # An edit that turns an old message urgent gets new advice, but edits to an urgent one do not repeat it.
        incoming.message,
        thread=thread.id if thread else None,
        topic=incoming.topic,
        reply_to=incoming.message,
        priority=Priority.SPARE if is_repeat else Priority.ADVICE,
    )


def mark_urgent(ctx: WriteContext, press: ButtonPress, id: int) -> str:
    _, thread = permissions.own_ping(ctx, press, id)
    if thread.urgent:
        return N_("Thank you. It is already marked as urgent.")
    asker = ctx.store.people[thread.asker]
    text = ctx.store.history[thread.question].full_text
    incoming = IncomingMessage(
        thread.chat, thread.message, Sender(asker.id, asker.name, asker.language), text, thread.topic
    )
    raise_alarm(ctx, incoming, Screening(emergency=True, reason=N_("marked urgent by a helper")), thread)
    return N_("Thank you. The patient and the moderators are being told.")


def _put_first(ctx: WriteContext, thread: Thread, screening: Screening) -> None:
    if thread.urgent and thread.needs_doctor:
        return
    ctx.store.threads.update(thread, urgent=True, suggestions=[])
    # The router goes by the subject, which for a person in crisis may be anything.
    is_chosen = ctx.store.history[thread.question].department is not None
    if not (screening.emergency or is_chosen) and (psychiatry := ctx.departments.find(PSYCHIATRY)):
        ctx.store.threads.update(thread, department=psychiatry)
    pings = ctx.store.pings.of_thread(thread.id)
    waves.end_pings(ctx, [ping for ping in pings if ping.role == "peer"], "cancelled")
    words = N_("🚨 Question #{number} may be urgent. Reply here to answer it.")
    for ping in ctx.store.pings.open_in(thread.id, "doctor"):
        doctor = ctx.store.people[ping.helper]
        silent = is_quiet(doctor.quiet_hours, ctx.clock()) and not doctor.wakes_for_emergencies
        notice = Message([ctx.i18n.translate(words, ping.helper, number=thread.id)], silent=silent)
        ctx.messenger.send(ping.helper, notice, thread=thread.id, priority=Priority.EMERGENCY)
    waves.restart(ctx, thread)
