"""Screens a message, together with its sender's last few."""

from bot.core.events import IncomingMessage
from bot.emergencies import doubts
from bot.emergencies.alarms import raise_alarm
from bot.emergencies.alerts import add_words, show
from bot.matching.live_engines import EngineContext
from engines.screening.screener import Screening
from storage.tables.threads import Thread


def screen(ctx: EngineContext, incoming: IncomingMessage, whole: str = "") -> Screening:
    """Screens a message with its sender's last few, or with the `whole` question that it is a part of.

    A doubt is listed here, or joins its sender's open alert. An alarm is the caller's to raise.
    """
    if (screening := ctx.recent.screening_of(incoming)) is None:
        conversations = ctx.recent.remember(incoming, ctx.clock())
        if whole and whole not in conversations:
            conversations.append(whole)
        screening = ctx.engines.screener.screen(incoming.text, conversations=conversations)
        ctx.recent.record(incoming, screening)
    person = incoming.sender.id if incoming.sender else None
    place = incoming.chat, person, incoming.message
    if not (screening.urgent or incoming.edited) and (alert := ctx.store.alerts.covering(*place)):
        # A moderator raised it, or messages that are no longer remembered did. It stays urgent as a question.
        return Screening(emergency=not alert.crisis, crisis=alert.crisis, conversation=alert.text)
    # A message that is recalled from the database was listed when it came.
    if screening.doubt and incoming.sent_at:
        if alert := ctx.store.alerts.untaken(incoming.chat, person):
            add_words(ctx.store, alert, screening.conversation or incoming.text)
            show(ctx, alert)
        else:
            doubts.note(ctx, incoming, screening)
    return screening


def screen_and_alarm(
    ctx: EngineContext, incoming: IncomingMessage, thread: Thread | None = None, whole: str = ""
) -> bool:
    """Screens a message, and raises the alarm if it may be urgent. `thread` is the sender's own."""
    screening = screen(ctx, incoming, whole)
    if screening.urgent:
        raise_alarm(ctx, incoming, screening, thread)
    return screening.urgent


def screen_in_question(ctx: EngineContext, incoming: IncomingMessage, thread: Thread) -> None:
    """Screens one message of a question with the rest: their signs add up, unless they have raised their alarm."""
    text = ctx.store.history[thread.question].text
    adds_up = text != incoming.text and not ctx.store.alerts.of_thread(thread.id)
    screen_and_alarm(ctx, incoming, thread, whole=text if adds_up else "")
