"""A moderator takes an alert, and talks with the person through the bot."""

from bot.happenings import Said
from bot.language import N_
from bot.life import access, emergencies
from bot.messages import Message, bold, quote
from bot.people.moderating import log_action
from bot.relay import Refusal, Relay
from bot.views.alert import alert_title, audience
from storage.alerts import Alert


def take(relay: Relay, moderator: int, id: int) -> str:
    alert = access.existing(relay.store.alerts.get(id))
    if alert.taken_by:
        raise Refusal(N_("A moderator has already taken this."))
    assign(relay, alert, moderator)
    _ = relay.language_of(moderator)
    words = _("You have taken this alert about {name}. Reply to this message and I will pass your words on to them.")
    lines = [words.format(name=alert.name or _("an anonymous sender")), audience(alert, _)]
    relay.say(moderator, Message(lines), "to-patient", alert.id, anew=True)
    return N_("It is yours.")


def write_to_patient(relay: Relay, said: Said, alert: Alert) -> None:
    moderator = access.moderator(relay, said.sender)
    if not alert.taken_by:
        assign(relay, alert, moderator)
    log_action(relay, moderator, "message-asker", thread=alert.thread)
    _ = relay.language_of(alert.person)
    message = Message([bold(_("From a moderator")), quote(said.text), _("Reply to this message to write back.")])
    relay.say(
        alert.chat, message, "to-moderator", alert.id, topic=alert.topic, reply_to=alert.message, urgent=True, anew=True
    )
    _ = relay.language_of(moderator)
    relay.reply(said, _("Passed on.") if alert.chat > 0 else _("Passed on, in the group."))


def write_to_moderator(relay: Relay, said: Said, alert: Alert) -> None:
    emergencies.watch(relay, said)
    moderators = relay.moderators()
    for reader in [alert.taken_by] if alert.taken_by and alert.taken_by in moderators else moderators:
        _ = relay.language_of(reader)
        message = Message([bold(alert_title(alert, _)), _("They wrote back:"), quote(said.text), audience(alert, _)])
        relay.say(reader, message, "to-patient", alert.id, urgent=True, anew=True)


def assign(relay: Relay, alert: Alert, moderator: int, action: str = "take-alert") -> None:
    """Ends the reminders, and shows every moderator who dealt with it. `action` goes in the log."""
    relay.store.alerts.update(alert, taken_by=moderator, remind_at=None)
    log_action(relay, moderator, action, thread=alert.thread)
    emergencies.show(relay, alert)
    if alert.thread is None:
        # It is group talk, which is kept no longer than it is needed.
        relay.store.alerts.update(alert, text="")
