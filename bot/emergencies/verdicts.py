"""A moderator overrules screening: a doubt was an emergency after all, or was nothing, or an alarm was false."""

from bot.core import permissions
from bot.core.audit_log import log_action
from bot.core.context import WriteContext
from bot.core.events import IncomingMessage, Sender
from bot.core.outgoing import Message
from bot.core.permissions import Refusal
from bot.core.translation import N_
from bot.emergencies import alarms, doubts, taking
from engines.screening.screener import Screening
from storage.store import Store
from storage.tables.alerts import Alert, Doubt
from storage.tables.outbox import MessageKind, Priority


def raise_doubt(ctx: WriteContext, moderator: int, id: int) -> str:
    doubt = _listed(ctx.store, id)
    thread = doubts.thread_of(ctx.store, doubt)
    incoming = doubts.as_message(doubt)
    if thread and thread.state == "withdrawn":
        thread = None
    screening = Screening(emergency=not doubt.crisis, crisis=doubt.crisis, reason=N_("raised by a moderator"))
    alarms.raise_alarm(ctx, incoming, screening, thread)
    log_action(ctx, moderator, "raise-alarm", thread=thread.id if thread else None)
    return N_("They are being told to call for help. Take the alert to write to them.")


def dismiss_doubt(ctx: WriteContext, moderator: int, id: int) -> str:
    doubts.drop(ctx, _listed(ctx.store, id))
    log_action(ctx, moderator, "dismiss-doubt")
    return N_("Taken off the list.")


def _listed(store: Store, id: int) -> Doubt:
    if doubt := store.doubts.get(id):
        return doubt
    raise Refusal(N_("This message is no longer on the review list."))


def mark_false(ctx: WriteContext, moderator: int, id: int, revision: int) -> str:
    """Marks an alert as a false alarm.

    `revision` is that of the alert as the moderator saw it, since worse words may have joined it.
    """
    alert = permissions.existing(ctx.store.alerts.get(id))
    if alert.false_alarm:
        return N_("This is already marked as a false alarm.")
    if alert.taken_by != moderator and alert.taken_by in ctx.roles.moderators():
        raise Refusal(taking.ALREADY_TAKEN)
    if revision != alert.revision:
        raise Refusal(N_("They have written more since. Please read the alert again."))
    ctx.store.alerts.update(alert, false_alarm=True)
    taking.end(ctx, alert, moderator, "false-alarm")
    _end_urgency(ctx, alert)
    _take_advice_back(ctx, alert)
    if alert.chat > 0:
        return N_("Marked as a false alarm.")
    return N_("Marked as a false alarm. The advice in the group is being taken back.")


def undo_false(ctx: WriteContext, moderator: int, id: int) -> str:
    """Makes a false alarm an emergency again, with its advice, and gives it to this moderator."""
    alert = permissions.existing(ctx.store.alerts.get(id))
    if alert.false_alarm:
        ctx.store.alerts.update(alert, false_alarm=False, closed=False, closed_at=None, taken_by=None)
        person = ctx.store.people.get(alert.person or 0)
        sender = Sender(alert.person, alert.name, person.language if person else "") if alert.person else None
        incoming = IncomingMessage(alert.chat, alert.message, sender, alert.text, alert.topic)
        thread = ctx.store.threads.get(alert.thread or 0)
        screening = Screening(emergency=not alert.crisis, crisis=alert.crisis)
        alarms.raise_alarm(ctx, incoming, screening, thread if thread and thread.state != "withdrawn" else None, alert)
        log_action(ctx, moderator, "undo-false-alarm", thread=alert.thread)
    return taking.take(ctx, moderator, id)


def _take_advice_back(ctx: WriteContext, alert: Alert) -> None:
    """Replaces the advice in a group. In private it does no harm, and stays."""
    # It still gives the number: the bot never says that something is not urgent.
    words = N_("A moderator has taken back this notice. If you do need urgent help, call {emergency}.")
    for message in alert.advised:
        for post in ctx.store.outbox.about(MessageKind.ADVICE, message):
            if post.chat == alert.chat:
                is_waiting_repeat = post.priority == Priority.SPARE and post.delivery == "pending"
                # Under another kind, so that new danger in the same message gets new advice and a new alert.
                ctx.store.outbox.update(
                    post, kind=MessageKind.RETRACTED_ADVICE, serial=post.id, priority=Priority.CORRECTION
                )
                if is_waiting_repeat:
                    ctx.messenger.take_back(post)
                elif alert.chat < 0:
                    _ = ctx.i18n.for_writer(alert.text, alert.person)
                    notice = _(words).format(emergency=ctx.i18n.emergency_number(_))
                    ctx.messenger.rewrite(post, Message([notice], silent=True))


def _end_urgency(ctx: WriteContext, alert: Alert) -> None:
    """Makes the alert's question an ordinary one again, unless another alert about it stands."""
    thread = ctx.store.threads.get(alert.thread or 0)
    if thread and thread.urgent and all(one.false_alarm for one in ctx.store.alerts.of_thread(thread.id)):
        wants_peers = thread.state == "open" and thread.needs_doctor and thread.peers_welcome
        ctx.store.threads.update(thread, urgent=False, peers_owed=ctx.policy.wave_size if wants_peers else 0)
        ctx.changes.touch(thread.id)
