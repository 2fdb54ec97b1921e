"""Screens each message once, together with its sender's last few, and acts on what is found."""

from dataclasses import replace
from typing import Literal

from bot.core.context import WriteContext
from bot.core.events import IncomingMessage
from bot.core.outgoing import Message, button
from bot.emergencies import alarms, alerts, doubts
from bot.emergencies.messages import advice
from bot.matching.live_engines import EngineContext, LiveEngines
from engines.screening.screener import Danger, Screening
from storage.store import Store
from storage.tables.alerts import Alert
from storage.tables.outbox import Priority
from storage.tables.threads import Thread

Speaker = Literal["self", "helper", "responder", "form"]
"""Whose voice it is: a person's own, a helper's reply, a reply to an emergency, or an entry in a form."""


def is_screened(store: Store, incoming: IncomingMessage) -> bool:
    """Returns whether the bot watches here. In a group that is turned off, it reads only what is addressed to it."""
    group = None if incoming.private else store.groups.get(incoming.chat)
    return incoming.private or incoming.command == "ask" or bool(group and group.enabled)


def words_to_screen(incoming: IncomingMessage) -> str:
    """Returns its own words, and those that it brings to the bot from a chat where they were not screened."""
    brings_a_quote = incoming.replies_elsewhere and (incoming.private or incoming.command == "ask")
    return f"{incoming.quotation.text}\n{incoming.text}".strip() if brings_a_quote else incoming.text


def looks_up_a_medicine(engines: LiveEngines, incoming: IncomingMessage) -> bool:
    """Returns whether it is a search for a medicine's name, with at most one more word that is harmless alone.

    The classifier knows sentences, and takes a bare "insulin" for a cry for help.
    """
    rest = engines.medicines.word_beside_a_name(incoming.text) if incoming.command == "faq" else None
    if rest is None:
        return False
    alone, whole = engines.screener.screen(rest), engines.screener.screen(incoming.text)
    return not (alone.urgent or alone.doubt or whole.crisis or whole.doubt == "suicide")


def screen(ctx: EngineContext, incoming: IncomingMessage, question: str = "") -> Screening:
    """Returns the verdict on a message. `question` is the end of the one that it adds to, with this message."""
    incoming = replace(incoming, text=words_to_screen(incoming))
    if looks_up_a_medicine(ctx.engines, incoming):
        return Screening()
    if (screening := ctx.recent.screening_of(incoming)) is None:
        conversations = ctx.recent.remember(incoming, ctx.clock())
        if question and question not in (incoming.text, *conversations):
            conversations.append(question)
        screening = ctx.engines.screener.screen(incoming.text, conversations=conversations)
        ctx.recent.record(incoming, screening)
    if screening.urgent or incoming.edited:
        return screening
    if alert := ctx.store.alerts.covering(incoming.chat, incoming.person, incoming.message):
        # A moderator raised it, or messages that are no longer remembered did. It stays urgent as a question.
        return Screening(emergency=not alert.crisis, crisis=alert.crisis, conversation=alert.text)
    return screening


def respond(
    ctx: WriteContext,
    incoming: IncomingMessage,
    screening: Screening,
    speaker: Speaker = "self",
    thread: Thread | None = None,
    alert: Alert | None = None,
) -> None:
    """Raises the alarm or notes a doubt. `thread` and `alert` are the sender's own, if the message is part of them."""
    if speaker == "form":
        _advise_softly(ctx, incoming, screening)
    elif speaker == "responder":
        # What answers an emergency sounds like one. Should it be their own, a moderator still comes across it.
        if screening.urgent:
            doubt: Danger = "suicide" if screening.crisis else "emergency"
            doubts.note(ctx, incoming, Screening(doubt=doubt), gently=False)
    elif screening.urgent:
        alarms.raise_alarm(ctx, incoming, screening, thread, alert)
    elif screening.doubt:
        if alert := alert or next(iter(alerts.open_about_sender(ctx, incoming)), None):
            alerts.add_words(ctx.store, alert, screening.conversation or incoming.text)
            alerts.show(ctx, alert)
        else:
            doubts.note(ctx, incoming, screening, gently=speaker == "self")


def _advise_softly(ctx: WriteContext, incoming: IncomingMessage, screening: Screening) -> None:
    """Gives advice and wakes nobody: "Heart attack" is a fair reply to "Which conditions?"."""
    if screening.urgent:
        _ = ctx.i18n.for_writer(incoming.text, incoming.sender)
        lines = [_("If this is happening now:"), *advice(ctx, screening, _)]
        message = Message(lines, [[button(_("It is: get help here too"), "offer")]])
        ctx.messenger.send(incoming.chat, message, reply_to=incoming.message, priority=Priority.ADVICE)
