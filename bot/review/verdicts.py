"""A moderator overrules screening: a doubt was an emergency after all, or was nothing, or an alarm was false."""

from bot.language import N_
from bot.life import access, alert_handling, doubts, emergencies
from bot.messages import Message
from bot.people.moderating import log_action
from bot.relay import Refusal, Relay
from engines.screening.screener import Screening
from storage.alerts import Alert, Doubt


def raise_doubt(relay: Relay, moderator: int, id: int) -> str:
    doubt = _listed(relay, id)
    thread, said = doubts.thread_of(relay, doubt), doubts.as_said(doubt)
    if thread and thread.state == "withdrawn":
        thread = None
    screening = Screening(emergency=not doubt.crisis, crisis=doubt.crisis, reason=N_("raised by a moderator"))
    offer = thread is None and said.sender is not None and not said.private
    emergencies.raise_alarm(relay, said, screening, thread, offer)
    log_action(relay, moderator, "raise-alarm", thread=thread.id if thread else None)
    return N_("They are being told to call for help. Take the alert to write to them.")


def dismiss_doubt(relay: Relay, moderator: int, id: int) -> str:
    doubts.drop(relay, _listed(relay, id))
    log_action(relay, moderator, "dismiss-doubt")
    return N_("Taken off the list.")


def _listed(relay: Relay, id: int) -> Doubt:
    if doubt := relay.store.doubts.get(id):
        return doubt
    raise Refusal(N_("This message is no longer on the review list."))


def mark_false(relay: Relay, moderator: int, id: int, revision: int) -> str:
    """`revision` is that of the alert as the moderator saw it, since worse words may have joined it."""
    alert = access.existing(relay.store.alerts.get(id))
    if alert.false_alarm:
        raise Refusal(N_("This is already marked as a false alarm."))
    if alert.taken_by != moderator and alert.taken_by in relay.moderators():
        raise Refusal(N_("A moderator has already taken this."))
    if revision != alert.revision:
        raise Refusal(N_("They have written more since. Please read the alert again."))
    relay.store.alerts.update(alert, false_alarm=True)
    alert_handling.assign(relay, alert, moderator, "false-alarm")
    _end_urgency(relay, alert)
    _take_advice_back(relay, alert)
    if alert.chat > 0:
        return N_("Marked as a false alarm.")
    return N_("Marked as a false alarm. The advice in the group is being taken back.")


def _take_advice_back(relay: Relay, alert: Alert) -> None:
    """In a group it is replaced. In private it does no harm, and stays."""
    # It still gives the number: the bot never says that something is not urgent.
    words = N_("A moderator has taken back this notice. If you do need urgent help, call {emergency}.")
    for message in alert.advised:
        for post in relay.store.outbox.about("advice", message):
            if post.chat == alert.chat:
                # Under another kind, so that new danger in the same message gets new advice and a new alert.
                relay.store.outbox.update(post, kind="retracted-advice", serial=post.id, urgent=False)
                if alert.chat < 0:
                    relay.rewrite(post, Message([relay.worded(words, alert.person)], silent=True))


def _end_urgency(relay: Relay, alert: Alert) -> None:
    """Its question goes on as an ordinary one, unless another alert about it stands."""
    thread = relay.store.threads.get(alert.thread or 0)
    if thread and thread.urgent and all(one.false_alarm for one in relay.store.alerts.of_thread(thread.id)):
        wants_peers = thread.state == "open" and thread.needs_doctor and thread.peers_welcome
        relay.store.threads.update(thread, urgent=False, peers_owed=relay.policy.wave_size if wants_peers else 0)
        relay.touch(thread.id)
