"""The bot catches up after a restore. After one that could not be checked, it waits for a moderator to confirm."""

from datetime import datetime

from bot.core.audit_log import log_action
from bot.core.clock import zone_from_name
from bot.core.context import ReadContext, WriteContext
from bot.core.outgoing import Line, Message, bold, button
from bot.core.permissions import is_on_hold
from bot.core.translation import N_, Translate
from bot.emergencies import alerts
from bot.matching.live_engines import EngineContext
from bot.questions import answering, waves
from storage.restoring import RESTORED_THREADS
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
        "and nothing is trained until you confirm. First repeat any revocation or ban since the backup. "
        "Tell your members that a /forget, a /learning choice or a withdrawal since then has to be repeated."
    )
    return words.format(date=f"{made_at.astimezone(zone_from_name(ctx.policy.time_zone)):%Y-%m-%d %H:%M %Z}")


def request_message(ctx: ReadContext, _: Translate) -> Message:
    lines: list[Line | str] = [bold(_("⚠️ Questions are on hold")), explanation(ctx, _)]
    return Message(lines, [[button(_("I have checked: carry on"), "confirm-restore", 0)]])


def confirm(ctx: EngineContext, moderator: int, _id: int) -> str:
    outcome = N_("Confirmed. Pings and training go on.")
    if made_at := ctx.store.notes.get(UNCONFIRMED_RESTORE):
        ctx.store.notes.remove(UNCONFIRMED_RESTORE)
        log_action(ctx, moderator, "confirm-restore")
        subject = int(datetime.fromisoformat(made_at).timestamp())
        ctx.messenger.rewrite_all(MessageKind.RESTORED, subject, lambda chat: ctx.i18n.translate(outcome, chat))
        for thread in ctx.store.threads.needing_a_doctor():
            waves.restart(ctx, thread)
        catch_up(ctx)
    return outcome


def catch_up(ctx: EngineContext) -> None:
    """Sets the open questions going again, and brings their messages into line with the restored data."""
    store = ctx.store
    if (blanked := store.notes.get(RESTORED_THREADS)) is None or is_on_hold(store):
        return
    store.notes.remove(RESTORED_THREADS)
    ctx.changes.threads |= {number for number in blanked if store.threads.get(number)}
    for thread in store.threads.all_open():
        for ping in store.pings.open_in(thread.id):
            if not ctx.roles.may_help(ping.helper, thread):
                waves.replace_ping(ctx, ping, "cancelled")
        for reply in store.replies.of_thread(thread.id):
            answering.update_delivery(ctx, reply)
        thread = store.threads[thread.id]
        # Its answer has been erased or retracted since the backup.
        if not (thread.needs_doctor or thread.office or store.replies.has_doctors_answer(thread.id)):
            waves.restart(ctx, thread, with_peers=False)
        ctx.changes.touch(thread.id)
    for alert in store.alerts.all_open():
        alerts.show(ctx, alert)
