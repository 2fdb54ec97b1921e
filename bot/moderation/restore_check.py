"""After a restore that could not be checked, pings and training are held until a moderator confirms."""

from datetime import datetime

from bot.core.audit_log import log_action
from bot.core.clock import zone_from_name
from bot.core.context import ReadContext, WriteContext
from bot.core.outgoing import Line, Message, bold, button
from bot.core.translation import N_, Translate
from bot.questions import waves
from storage.tables.outbox import MessageKind
from storage.tables.table import UNCONFIRMED_RESTORE


def ask_moderators(ctx: WriteContext) -> None:
    """Tells each moderator, once."""
    if made_at := ctx.store.notes.get(UNCONFIRMED_RESTORE):
        subject = int(datetime.fromisoformat(made_at).timestamp())
        ctx.messenger.tell_moderators(lambda _: request_message(ctx, _), MessageKind.RESTORED, subject)


def explanation(ctx: ReadContext, _: Translate) -> str:
    made_at = datetime.fromisoformat(ctx.store.notes.get(UNCONFIRMED_RESTORE))
    words = _(
        "The bot was restored from a backup of {date}, and cannot tell what has happened since. No helper is pinged "
        "and nothing is trained until you confirm. First revoke or ban again anyone who was, and tell your members "
        "that a /forget, a /learning choice or a withdrawal since then has to be repeated."
    )
    return words.format(date=f"{made_at.astimezone(zone_from_name(ctx.policy.time_zone)):%Y-%m-%d %H:%M %Z}")


def request_message(ctx: ReadContext, _: Translate) -> Message:
    lines: list[Line | str] = [bold(_("⚠️ Questions are on hold")), explanation(ctx, _)]
    return Message(lines, [[button(_("I have checked: carry on"), "confirm-restore", 0)]])


def confirm(ctx: WriteContext, moderator: int, _id: int) -> str:
    outcome = N_("Confirmed. Pings and training go on.")
    if made_at := ctx.store.notes.get(UNCONFIRMED_RESTORE):
        ctx.store.notes.remove(UNCONFIRMED_RESTORE)
        log_action(ctx, moderator, "confirm-restore")
        subject = int(datetime.fromisoformat(made_at).timestamp())
        ctx.messenger.rewrite_all(MessageKind.RESTORED, subject, lambda chat: ctx.i18n.translate(outcome, chat))
        for thread in ctx.store.threads.needing_a_doctor():
            waves.restart(ctx, thread)
    return outcome
