"""A moderator takes an alert, and talks with the person through the bot."""

from bot.core import permissions
from bot.core.audit_log import log_action
from bot.core.context import WriteContext
from bot.core.events import IncomingMessage
from bot.core.outgoing import Message, bold, quote
from bot.core.permissions import Refusal
from bot.core.translation import N_
from bot.emergencies import alerts, screening
from bot.emergencies.messages import alert_title, audience
from bot.matching.live_engines import EngineContext
from storage.tables.alerts import Alert
from storage.tables.outbox import MessageKind


def take(ctx: WriteContext, moderator: int, id: int) -> str:
    alert = permissions.existing(ctx.store.alerts.get(id))
    if alert.taken_by:
        raise Refusal(N_("A moderator has already taken this."))
    assign(ctx, alert, moderator)
    _ = ctx.i18n.for_reader(moderator)
    words = _("You have taken this alert about {name}. Reply to this message and I will pass your words on to them.")
    lines = [words.format(name=alert.name or _("an anonymous sender")), audience(alert, _)]
    ctx.messenger.send(moderator, Message(lines), MessageKind.TO_PATIENT, alert.id, anew=True)
    return N_("It is yours.")


def write_to_patient(ctx: WriteContext, incoming: IncomingMessage, alert: Alert) -> None:
    moderator = permissions.require_moderator(ctx, incoming.sender)
    if not alert.taken_by:
        assign(ctx, alert, moderator)
    log_action(ctx, moderator, "message-asker", thread=alert.thread)
    _ = ctx.i18n.for_reader(alert.person)
    message = Message([bold(_("From a moderator")), quote(incoming.text), _("Reply to this message to write back.")])
    ctx.messenger.send(
        alert.chat,
        message,
        MessageKind.TO_MODERATOR,
        alert.id,
        topic=alert.topic,
        reply_to=alert.message,
        urgent=True,
        anew=True,
    )
    _ = ctx.i18n.for_reader(moderator)
    ctx.messenger.reply(incoming, _("Passed on.") if alert.chat > 0 else _("Passed on, in the group."))


def write_to_moderator(ctx: EngineContext, incoming: IncomingMessage, alert: Alert) -> None:
    screening.screen_and_alarm(ctx, incoming)
    moderators = ctx.roles.moderators()
    for reader in [alert.taken_by] if alert.taken_by and alert.taken_by in moderators else moderators:
        _ = ctx.i18n.for_reader(reader)
        message = Message(
            [bold(alert_title(alert, _)), _("They wrote back:"), quote(incoming.text), audience(alert, _)]
        )
        ctx.messenger.send(reader, message, MessageKind.TO_PATIENT, alert.id, urgent=True, anew=True)


def assign(ctx: WriteContext, alert: Alert, moderator: int, action: str = "take-alert") -> None:
    """Ends the reminders, and shows every moderator who dealt with it. `action` goes in the log."""
    ctx.store.alerts.update(alert, taken_by=moderator, remind_at=None)
    log_action(ctx, moderator, action, thread=alert.thread)
    alerts.show(ctx, alert)
    if alert.thread is None:
        # It is group talk, which is kept no longer than it is needed.
        ctx.store.alerts.update(alert, text="")
