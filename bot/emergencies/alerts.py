"""Opens an alert, shows it to the moderators on duty, and reminds them all until one takes it."""

from bot.core.context import ReadContext, WriteContext
from bot.core.events import IncomingMessage
from bot.core.outgoing import Line, Message, bold
from bot.emergencies import doubts, rota
from bot.emergencies.messages import alert_message, alert_title, owners_buttons, reminder_message
from engines.screening.screener import Screening
from storage.store import Store
from storage.tables.alerts import Alert
from storage.tables.outbox import MessageKind, Post, Priority
from storage.tables.threads import Thread

LONGEST_ALERT = 12_000
MOST_IN_A_REMINDER = 10


def new_dangers(alert: Alert | None, screening: Screening) -> list[str]:
    """Returns the kinds of danger and the reason that a screening shows, less those that the alert has."""
    found = ["emergency"] * screening.emergency + ["suicide"] * screening.crisis + [screening.reason]
    return [one for one in found if one and not (alert and one in (*alert.dangers, alert.reason))]


def open_about_sender(ctx: ReadContext, incoming: IncomingMessage) -> list[Alert]:
    """Returns the sender's open alerts in this chat, the newest first. Any anonymous message may be a stranger's."""
    here = ctx.store.alerts.open_in(incoming.chat, incoming.person)
    return here if incoming.sender else [alert for alert in here if incoming.message in alert.advised]


def find_open(ctx: ReadContext, incoming: IncomingMessage, screening: Screening, thread: Thread | None) -> Alert | None:
    """Returns the sender's open alert for the same emergency. Another question, or another danger, is another one."""
    here = open_about_sender(ctx, incoming)
    if thread:
        own = [alert for alert in ctx.store.alerts.of_thread(thread.id) if not alert.closed]
        if own:
            return own[-1]
        here = [alert for alert in here if alert.thread is None]
    for alert in here:
        news = set(new_dangers(alert, screening))
        is_more_detail = not news & {"emergency", "suicide"} and _was_just_announced(ctx, alert)
        if not news or is_more_detail or incoming.message in alert.advised:
            return alert
    return None


def open_alert(ctx: WriteContext, incoming: IncomingMessage, screening: Screening, thread: Thread | None) -> None:
    words = screening.conversation or incoming.content.text
    doubts.drop_quoted_in(ctx, incoming, words)
    alert = Alert(
        chat=incoming.chat,
        topic=incoming.topic,
        message=incoming.message,
        person=incoming.person,
        name=incoming.sender.name if incoming.sender else "",
        text=words,
        transcribed=incoming.content.is_automatic,
        crisis=screening.crisis,
        reason=screening.reason,
        dangers=new_dangers(None, screening),
        advised=[incoming.message] if incoming.message else [],
        thread=thread.id if thread else None,
        in_private=incoming.private,
        raised_at=ctx.clock(),
        remind_at=ctx.clock() + ctx.policy.reminder_gaps[0],
    )
    announce(ctx, ctx.store.alerts.add(alert))


def extend(
    ctx: WriteContext, alert: Alert, incoming: IncomingMessage, screening: Screening, thread: Thread | None
) -> None:
    """Adds an urgent message to an alert. A new danger always makes a new message to moderators."""
    words = screening.conversation or incoming.content.text
    doubts.drop_quoted_in(ctx, incoming, words)
    news = new_dangers(alert, screening)
    has_new_words = words not in alert.text
    add_words(ctx.store, alert, words)
    reasons = [alert.reason, screening.reason if screening.reason in news else ""]
    ctx.store.alerts.update(
        alert,
        crisis=alert.crisis or screening.crisis,
        dangers=alert.dangers + news,
        transcribed=alert.transcribed or incoming.content.is_automatic,
        reason=", ".join(filter(None, reasons)),
        thread=alert.thread or (thread.id if thread else None),
    )
    if incoming.chat == alert.chat and incoming.message and incoming.message not in alert.advised:
        ctx.store.alerts.update(alert, advised=[*alert.advised, incoming.message])
    # Screening often names no reason, so later words may be a new danger too. In a conversation they arrive anyway.
    is_passed_on = alert.is_conversation and incoming.private
    if news or (has_new_words and not is_passed_on and not _was_just_announced(ctx, alert)):
        announce(ctx, alert)
    else:
        show(ctx, alert)


def add_words(store: Store, alert: Alert, words: str) -> None:
    if words not in alert.text:
        text = f"{alert.text}\n\n{words}"[-LONGEST_ALERT:]
        store.alerts.update(alert, text=text, revision=alert.revision + 1)


def announce(ctx: WriteContext, alert: Alert) -> None:
    """Sends the alert as a new message: to its owner, or at first to those on duty, or else to every moderator."""
    ctx.store.alerts.update(alert, announced_at=ctx.clock())
    show(ctx, alert)
    on_duty = rota.on_duty(ctx) if alert.reminders == 0 else []
    for moderator in [alert.taken_by] if alert.taken_by else on_duty or ctx.roles.moderators():
        send_copy(ctx, alert, moderator)


def send_copy(ctx: WriteContext, alert: Alert, moderator: int) -> None:
    message = alert_message(ctx, alert, moderator)
    ctx.messenger.send(moderator, message, MessageKind.ALERT, alert.id, priority=Priority.EMERGENCY, anew=True)


def show(ctx: WriteContext, alert: Alert) -> None:
    """Brings every moderator's copies of an alert up to date."""
    moderators = ctx.roles.moderators()
    for post in ctx.store.outbox.about(MessageKind.ALERT, alert.id):
        if post.part == 0 and post.chat in moderators:
            ctx.messenger.rewrite(post, alert_message(ctx, alert, post.chat), Priority.EMERGENCY)


def sync_alerts(ctx: WriteContext, thread: Thread) -> None:
    for alert in ctx.store.alerts.of_thread(thread.id):
        show(ctx, alert)


def remind_moderators(ctx: WriteContext) -> None:
    """Reminds every moderator of all the untaken alerts in one message, and each owner of one that has gone quiet."""
    due = ctx.store.alerts.due(ctx.clock())
    for alert in due:
        if alert.taken_by:
            _remind_owner(ctx, alert, alert.taken_by)
    if all(alert.taken_by for alert in due):
        return
    # One that is still with those on duty alone has its own turn to come.
    waiting = [alert for alert in ctx.store.alerts.all_untaken() if alert.reminders or alert in due]
    gaps = ctx.policy.reminder_gaps
    next_at = ctx.clock() + min(gaps[min(alert.reminders + 1, len(gaps) - 1)] for alert in waiting)
    for alert in waiting:
        ctx.store.alerts.update(alert, reminders=alert.reminders + 1, remind_at=next_at)
    for moderator in ctx.roles.moderators():
        _remind(ctx, moderator, waiting)


def _remind(ctx: WriteContext, moderator: int, waiting: list[Alert]) -> None:
    known: list[tuple[Alert, Post]] = []
    for alert in waiting:
        copies = [post for post in ctx.store.outbox.about(MessageKind.ALERT, alert.id) if post.chat == moderator]
        if not copies:
            send_copy(ctx, alert, moderator)
        elif copies[-1].message and not copies[-1].failed:
            known.append((alert, copies[-1]))
    if known:
        first, post = known[0]
        ctx.messenger.send(
            moderator,
            reminder_message(ctx, [alert for alert, _ in known[:MOST_IN_A_REMINDER]], moderator),
            MessageKind.REMINDER,
            first.id if len(known) == 1 else None,
            reply_to=post.message,
            priority=Priority.EMERGENCY,
            anew=True,
        )


def _remind_owner(ctx: WriteContext, alert: Alert, owner: int) -> None:
    ctx.store.alerts.update(alert, remind_at=ctx.clock() + 2 * ctx.policy.owner_reminder_gap)
    _ = ctx.i18n.for_reader(owner)
    lines: list[Line | str] = [
        bold(alert_title(alert, _)),
        _("This is still open, so what you write here goes to them. Is it over?"),
    ]
    message = Message(lines, [owners_buttons(alert, _)], silent=True)
    ctx.messenger.send(owner, message, MessageKind.NOTE_TO_OWNER, alert.id, anew=True)


def _was_just_announced(ctx: ReadContext, alert: Alert) -> bool:
    return alert.announced_at is not None and ctx.clock() - alert.announced_at < ctx.policy.fragment_gap
