"""Shows an alert to moderators, and reminds them until one takes it."""

from bot.core.context import WriteContext
from bot.core.events import IncomingMessage
from bot.core.outgoing import Line, Message, bold, button
from bot.emergencies import doubts
from bot.emergencies.messages import alert_message, alert_title, audience
from engines.screening.screener import Screening
from storage.store import Store
from storage.tables.alerts import Alert
from storage.tables.outbox import MessageKind
from storage.tables.threads import Thread

LONGEST_ALERT = 12_000


def alert_moderators(
    ctx: WriteContext, incoming: IncomingMessage, screening: Screening, thread: Thread | None, news: bool
) -> None:
    person = incoming.sender.id if incoming.sender else None
    words = screening.conversation or incoming.text
    doubts.drop_quoted_in(ctx, incoming, words)
    alert = ctx.store.alerts.untaken(incoming.chat, person)
    if alert:
        add_words(ctx.store, alert, words)
        ctx.store.alerts.update(alert, crisis=alert.crisis or screening.crisis)
    elif news:
        alert = Alert(
            chat=incoming.chat,
            topic=incoming.topic,
            message=incoming.message,
            person=person,
            name=incoming.sender.name if incoming.sender else "",
            text=words,
            crisis=screening.crisis,
            reason=screening.reason,
            remind_at=ctx.clock() + ctx.policy.reminder_gaps[0],
        )
        ctx.store.alerts.add(alert)
    else:
        return
    if incoming.message and incoming.message not in alert.advised:
        ctx.store.alerts.update(alert, advised=[*alert.advised, incoming.message])
    if thread:
        ctx.store.alerts.update(alert, thread=thread.id)
    show(ctx, alert)


def add_words(store: Store, alert: Alert, words: str) -> None:
    if words not in alert.text:
        text = f"{alert.text}\n\n{words}"[-LONGEST_ALERT:]
        store.alerts.update(alert, text=text, revision=alert.revision + 1)


def show(ctx: WriteContext, alert: Alert) -> None:
    for moderator in ctx.roles.moderators():
        ctx.messenger.send(moderator, alert_message(ctx, alert, moderator), MessageKind.ALERT, alert.id, urgent=True)
    for post in ctx.store.outbox.about(MessageKind.ALERT, alert.id):
        # The copies that /review made.
        if post.serial and post.part == 0 and post.chat in ctx.roles.moderators():
            ctx.messenger.rewrite(post, alert_message(ctx, alert, post.chat))


def remind_moderators(ctx: WriteContext) -> None:
    for alert in ctx.store.alerts.due(ctx.clock()):
        gaps = ctx.policy.reminder_gaps
        gap = gaps[min(alert.reminders + 1, len(gaps) - 1)]
        ctx.store.alerts.update(alert, reminders=alert.reminders + 1, remind_at=ctx.clock() + gap)
        # Also gives the alert itself to anyone who has become a moderator since.
        show(ctx, alert)
        for post in ctx.store.outbox.about(MessageKind.ALERT, alert.id):
            if post.part == 0 and post.message and not post.failed and post.chat in ctx.roles.moderators():
                _ = ctx.i18n.for_reader(post.chat)
                lines: list[Line | str] = [
                    bold(alert_title(alert, _)),
                    _("Nobody has taken this yet."),
                    audience(alert, _),
                ]
                reminder = Message(lines, [[button(_("Take this"), "take", alert.id)]])
                ctx.messenger.send(
                    post.chat, reminder, MessageKind.REMINDER, alert.id, reply_to=post.message, urgent=True, anew=True
                )


def sync_alerts(ctx: WriteContext, thread: Thread) -> None:
    """Brings up to date the alerts about a thread, which show its answers."""
    for alert in ctx.store.alerts.of_thread(thread.id):
        for post in ctx.store.outbox.about(MessageKind.ALERT, alert.id):
            if post.part == 0 and post.chat in ctx.roles.moderators():
                ctx.messenger.rewrite(post, alert_message(ctx, alert, post.chat))
