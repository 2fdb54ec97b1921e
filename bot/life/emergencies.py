"""Screening, and what follows when something may be urgent."""

from bot.happenings import Press, Said, Sender
from bot.language import N_
from bot.life import access, doubts, waves
from bot.messages import Line, Message, bold, button
from bot.relay import Relay
from bot.views.alert import advice, alert_message, alert_title, audience
from engines.screening.screener import Screening
from storage.alerts import Alert
from storage.threads import Thread

LONGEST_ALERT = 12_000


def screen(relay: Relay, said: Said, whole: str = "") -> Screening:
    """Screens a message with its sender's last few, or with the `whole` question that it is a part of.

    A doubt is listed here, or joins its sender's open alert. An alarm is the caller's to raise.
    """
    if (screening := relay.recent.screening_of(said)) is None:
        conversations = relay.recent.remember(said, relay.clock())
        if whole and whole not in conversations:
            conversations.append(whole)
        screening = relay.engines.screener.screen(said.text, conversations=conversations)
        relay.recent.record(said, screening)
    person = said.sender.id if said.sender else None
    place = said.chat, person, said.message
    if not (screening.urgent or said.edited) and (alert := relay.store.alerts.standing_for(*place)):
        # A moderator raised it, or messages that are no longer remembered did. It stays urgent as a question.
        return Screening(emergency=not alert.crisis, crisis=alert.crisis, conversation=alert.text)
    # A message that is recalled from the database was listed when it came.
    if screening.doubt and said.sent_at:
        if alert := relay.store.alerts.untaken(said.chat, person):
            _add_words(relay, alert, screening.conversation or said.text)
            show(relay, alert)
        else:
            doubts.note(relay, said, screening)
    return screening


def watch(relay: Relay, said: Said, thread: Thread | None = None, whole: str = "") -> bool:
    """Screens a message, and raises the alarm if it may be urgent. `thread` is the sender's own."""
    screening = screen(relay, said, whole)
    if screening.urgent:
        raise_alarm(relay, said, screening, thread)
    return screening.urgent


def raise_alarm(relay: Relay, said: Said, screening: Screening, thread: Thread | None, offer: bool = False) -> None:
    if thread:
        _put_first(relay, thread)
    already_advised = said.message and any(
        post.chat == said.chat for post in relay.store.outbox.about("advice", said.message)
    )
    _ = relay.language_of(said.sender)
    buttons = [[button(_("Also ask the doctors"), "offer")]] if offer else []
    relay.say(
        said.chat,
        Message(advice(relay, screening, _), buttons),
        "advice",
        # An edit that turns an old message urgent gets new advice, but edits to an urgent one do not repeat it.
        said.message,
        thread=thread.id if thread else None,
        topic=said.topic,
        reply_to=said.message,
        urgent=True,
    )
    _alert_moderators(relay, said, screening, thread, news=said.edited or not already_advised)


def mark_urgent(relay: Relay, press: Press, id: int) -> str:
    _, thread = access.own_ping(relay, press, id)
    if not thread.urgent:
        asker = relay.store.people[thread.asker]
        text = relay.store.history[thread.question].full_text
        said = Said(thread.chat, thread.message, Sender(asker.id, asker.name, asker.language), text, thread.topic)
        reason = N_("marked urgent by a helper")
        raise_alarm(relay, said, Screening(emergency=True, reason=reason), thread)
    return N_("Thank you. The patient and the moderators are being told.")


def _put_first(relay: Relay, thread: Thread) -> None:
    if thread.urgent and thread.needs_doctor:
        return
    relay.store.threads.update(thread, urgent=True)
    pings = relay.store.pings.of_thread(thread.id)
    waves.end_pings(relay, [ping for ping in pings if ping.role == "peer"], "cancelled")
    for ping in relay.store.pings.open_in(thread.id, "doctor"):
        words = relay.language_of(ping.helper)(N_("🚨 Question #{number} may be urgent. Reply here to answer it."))
        relay.say(ping.helper, words.format(number=thread.id), thread=thread.id, urgent=True)
    waves.restart(relay, thread)


def _alert_moderators(relay: Relay, said: Said, screening: Screening, thread: Thread | None, news: bool) -> None:
    person = said.sender.id if said.sender else None
    words = screening.conversation or said.text
    doubts.drop_quoted_in(relay, said, words)
    alert = relay.store.alerts.untaken(said.chat, person)
    if alert:
        _add_words(relay, alert, words)
        relay.store.alerts.update(alert, crisis=alert.crisis or screening.crisis)
    elif news:
        alert = Alert(
            chat=said.chat,
            topic=said.topic,
            message=said.message,
            person=person,
            name=said.sender.name if said.sender else "",
            text=words,
            crisis=screening.crisis,
            reason=screening.reason,
            remind_at=relay.clock() + relay.policy.reminder_gaps[0],
        )
        relay.store.alerts.add(alert)
    else:
        return
    if said.message and said.message not in alert.advised:
        relay.store.alerts.update(alert, advised=[*alert.advised, said.message])
    if thread:
        relay.store.alerts.update(alert, thread=thread.id)
    show(relay, alert)


def _add_words(relay: Relay, alert: Alert, words: str) -> None:
    if words not in alert.text:
        text = f"{alert.text}\n\n{words}"[-LONGEST_ALERT:]
        relay.store.alerts.update(alert, text=text, revision=alert.revision + 1)


def show(relay: Relay, alert: Alert) -> None:
    for moderator in relay.moderators():
        relay.say(moderator, alert_message(relay, alert, moderator), "alert", alert.id, urgent=True)
    for post in relay.store.outbox.about("alert", alert.id):
        # The copies that /review made.
        if post.serial and post.part == 0 and post.chat in relay.moderators():
            relay.rewrite(post, alert_message(relay, alert, post.chat))


def remind_moderators(relay: Relay) -> None:
    for alert in relay.store.alerts.due(relay.clock()):
        gaps = relay.policy.reminder_gaps
        gap = gaps[min(alert.reminders + 1, len(gaps) - 1)]
        relay.store.alerts.update(alert, reminders=alert.reminders + 1, remind_at=relay.clock() + gap)
        # Also gives the alert itself to anyone who has become a moderator since.
        show(relay, alert)
        for post in relay.store.outbox.about("alert", alert.id):
            if post.part == 0 and post.message and not post.failed and post.chat in relay.moderators():
                _ = relay.language_of(post.chat)
                lines: list[Line | str] = [
                    bold(alert_title(alert, _)),
                    _("Nobody has taken this yet."),
                    audience(alert, _),
                ]
                reminder = Message(lines, [[button(_("Take this"), "take", alert.id)]])
                relay.say(post.chat, reminder, "reminder", alert.id, reply_to=post.message, urgent=True, anew=True)
