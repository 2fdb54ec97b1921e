"""A moderator takes an emergency, and later closes it or hands it back."""

from collections.abc import Iterator

from bot.core import permissions
from bot.core.audit_log import log_action
from bot.core.context import WriteContext
from bot.core.events import ButtonPress
from bot.core.outgoing import Line, Message, bold, naming, of_person, preview, quote
from bot.core.permissions import Refusal
from bot.core.translation import N_, Translate
from bot.emergencies import alerts
from bot.emergencies.messages import alert_title, audience, leave_button, owner_line, owners_buttons
from storage.store import Store
from storage.tables.alerts import Alert
from storage.tables.outbox import MessageKind, Priority, mention

MOST_RETOLD = 6
ALREADY_TAKEN = N_("A moderator has already taken this.")


def take(ctx: WriteContext, moderator: int, id: int) -> str:
    alert = _open_alert(ctx.store, id)
    if alert.taken_by is None:
        assign(ctx, alert, moderator)
        _ = ctx.i18n.for_reader(moderator)
        words = _("You have taken this alert about {name}.").format(name=alert.name or _("an anonymous sender"))
        if alert.in_private:
            how = _("What you write here now goes to them, and what they write comes to you, until you close it.")
        else:
            how = _("Reply to this message and I will pass your words on to them.")
        lines = [f"{words} {how}", *_said_so_far(ctx.store, alert, _), audience(alert, _)]
        message = Message(lines, [owners_buttons(alert, _)])
        ctx.messenger.send(
            moderator, message, MessageKind.NOTE_TO_OWNER, alert.id, priority=Priority.EMERGENCY, anew=True
        )
    elif alert.taken_by != moderator:
        raise Refusal(ALREADY_TAKEN)
    return N_("It is yours.")


def assign(ctx: WriteContext, alert: Alert, moderator: int) -> None:
    """Gives an alert its owner, which ends the reminders and opens their conversation with the person."""
    remind_at = ctx.clock() + ctx.policy.owner_reminder_gap
    ctx.store.alerts.update(
        alert, taken_by=moderator, taken_at=alert.taken_at or ctx.clock(), person_left=False, remind_at=remind_at
    )
    log_action(ctx, moderator, "take-alert", thread=alert.thread)
    alerts.show(ctx, alert)
    words = N_("A moderator is here for you. What you write now goes to them. Still call {emergency} if you need it.")
    _tell_person(ctx, alert, words, may_leave=True)


def close(ctx: WriteContext, moderator: int, id: int) -> str:
    alert = permissions.existing(ctx.store.alerts.get(id))
    if not alert.taken_by:
        # The button is from before it was handed back, and the person has been promised another moderator.
        raise Refusal(N_("Nobody has this emergency now. Take it before you close it."))
    if not alert.closed:
        end(ctx, alert, moderator, "close-alert")
    return N_("The emergency is closed.")


def end(ctx: WriteContext, alert: Alert, moderator: int, action: str) -> None:
    """Closes an alert, and shows every moderator who did. `action` goes in the log."""
    if alert.is_conversation:
        words = N_("The moderator has ended this conversation. If you need urgent help, call {emergency}.")
        _tell_person(ctx, alert, words)
    owner = None if alert.closed else alert.taken_by
    ctx.store.alerts.update(
        alert,
        taken_by=moderator,
        closed=True,
        closed_at=ctx.clock(),
        taken_at=alert.taken_at or ctx.clock(),
        remind_at=None,
    )
    if owner and owner != moderator and owner in ctx.roles.moderators():
        # An edit would notify nobody, and they would go on writing to the person.
        _ = ctx.i18n.for_reader(owner)
        lines: list[Line | str] = [
            bold(alert_title(alert, _)),
            naming(owner_line(ctx.store, alert, _), of_person(moderator)),
            _("What you write here no longer goes to them."),
        ]
        ctx.messenger.send(
            owner, Message(lines), MessageKind.NOTE_TO_OWNER, alert.id, priority=Priority.EMERGENCY, anew=True
        )
    log_action(ctx, moderator, action, thread=alert.thread)
    alerts.show(ctx, alert)
    if alert.thread is None:
        # It is no part of a question, and is kept no longer than it is needed.
        ctx.store.alerts.update(alert, text="")


def hand_back(ctx: WriteContext, moderator: int, id: int) -> str:
    alert = _open_alert(ctx.store, id)
    if alert.taken_by == moderator:
        log_action(ctx, moderator, "hand-back", thread=alert.thread)
        release(ctx, alert)
    elif alert.taken_by:
        raise Refusal(ALREADY_TAKEN)
    return N_("It is back with all the moderators.")


def release(ctx: WriteContext, alert: Alert) -> None:
    """Puts a taken alert before every moderator again."""
    if alert.is_conversation:
        words = N_("That moderator has had to leave, and I am calling another. If it is urgent, call {emergency}.")
        _tell_person(ctx, alert, words)
    ctx.store.alerts.update(alert, taken_by=None, reminders=1, remind_at=ctx.clock() + ctx.policy.reminder_gaps[0])
    alerts.announce(ctx, alert)


def reopen(ctx: WriteContext, alert: Alert) -> None:
    ctx.store.alerts.update(alert, closed=False, closed_at=None, taken_by=None)
    release(ctx, alert)


def release_orphaned(ctx: WriteContext) -> None:
    """Releases the alerts whose owners are no longer moderators, however that came about."""
    for alert in ctx.store.alerts.all_taken():
        if alert.taken_by not in ctx.roles.moderators():
            release(ctx, alert)


def leave(ctx: WriteContext, press: ButtonPress, id: int) -> str:
    """Ends the conversation from the person's side. The emergency stays open, and its owner can still write."""
    alert = permissions.existing(ctx.store.alerts.get(id))
    if alert.person != press.sender.id:
        raise Refusal(permissions.OUT_OF_DATE)
    if alert.is_conversation and alert.taken_by:
        ctx.store.alerts.update(alert, person_left=True)
        _ = ctx.i18n.for_reader(alert.taken_by)
        lines: list[Line | str] = [
            bold(alert_title(alert, _)),
            _("They have left the conversation. Reply to this to write to them again."),
        ]
        message = Message(lines, [owners_buttons(alert, _)])
        ctx.messenger.send(
            alert.taken_by, message, MessageKind.NOTE_TO_OWNER, alert.id, priority=Priority.EMERGENCY, anew=True
        )
    return N_("What you write no longer goes to the moderator. If it is urgent, call {emergency}.")


def _said_so_far(store: Store, alert: Alert, _: Translate) -> Iterator[Line | str]:
    """Yields the end of the conversation, for a moderator who takes it over."""
    directs = (
        store.direct_messages.of_thread(alert.thread) if alert.thread else store.direct_messages.of_alert(alert.id)
    )
    for direct in [one for one in directs if one.text][-MOST_RETOLD:]:
        yield _("A moderator wrote:") if direct.from_moderator else _("They wrote:")
        yield quote(preview(direct.text, 400), of_person(direct.sender), mention("alert", alert.id))


def _open_alert(store: Store, id: int) -> Alert:
    alert = permissions.existing(store.alerts.get(id))
    if alert.closed:
        raise Refusal(N_("That emergency is closed."))
    return alert


def _tell_person(ctx: WriteContext, alert: Alert, words: str, may_leave: bool = False) -> None:
    """Tells them in private. A group is told nothing."""
    if alert.person and alert.in_private:
        _ = ctx.i18n.for_reader(alert.person)
        buttons = [[leave_button(alert, _)]] if may_leave else []
        message = Message([ctx.i18n.translate(words, alert.person)], buttons)
        ctx.messenger.send(
            alert.person, message, MessageKind.NOTE_TO_PERSON, alert.id, priority=Priority.EMERGENCY, anew=True
        )
