"""What happens because time has passed. Every deadline is in the database, so a restart misses none."""

from collections.abc import Callable, Sequence
from datetime import timedelta

from bot.conversation import handled, moving
from bot.core.context import THREADS_AT_ONCE, WriteContext
from bot.core.translation import N_
from bot.emergencies import alerts, doubts
from bot.library import editing
from bot.matching.live_engines import EngineContext
from bot.members import role_changes
from bot.moderation import restore_check
from bot.moderation.retraining import ENGINE_TITLES
from bot.questions import answering, closing, waves
from bot.questions.dispatch import dispatch
from bot.runtime import problems
from bot.runtime.imported_entries import follow_imported_entries

Chore = Callable[[EngineContext], bool | None]
"""It runs in a transaction of its own, and again for as long as it returns True."""

# Telegram repeats an unconfirmed update for one day, and may reuse its id after seven.
REMEMBER_UPDATES = timedelta(days=2)
KEEP_UNDELIVERED = timedelta(days=30)
HOLD_BEHIND_A_RECORDING = timedelta(seconds=20)

EVENTS = {
    "model-corrupt": N_("⚠️ {engine}: the trained model is damaged, so I am using the last good one. Send /retrain."),
    "run-promoted": N_("🎓 {engine}: a new model is in use. The console's Models page has its figures."),
    "run-rejected": N_("🎓 {engine}: nothing changed, since no new model did clearly better."),
    "run-skipped": N_("🎓 {engine}: not retrained. {reason}"),
    "run-failed": N_("⚠️ {engine}: retraining failed. {reason}"),
    **problems.WORDS,
}


def _send_waves(ctx: WriteContext) -> bool:
    threads = ctx.store.threads.due_a_wave(ctx.clock(), THREADS_AT_ONCE)
    for thread in threads:
        waves.advance(ctx, thread)
    return len(threads) == THREADS_AT_ONCE


def _tell_events(ctx: WriteContext) -> None:
    for event in ctx.store.events.untold():
        for moderator in ctx.roles.moderators():
            _ = ctx.i18n.for_reader(moderator)
            title = _(ENGINE_TITLES[event.details["engine"]]) if "engine" in event.details else ""
            ctx.messenger.send(moderator, _(EVENTS[event.kind]).format(**event.details | {"engine": title}))
        ctx.store.events.remove(event)


def _tidy(ctx: WriteContext) -> None:
    ctx.store.inbox.forget_handled(ctx.clock() - REMEMBER_UPDATES)
    ctx.store.inbox.release_senders(ctx.clock() - HOLD_BEHIND_A_RECORDING)
    ctx.store.outbox.drop_failed(ctx.clock() - KEEP_UNDELIVERED)
    ctx.recent.drop_old(ctx.clock())
    ctx.store.login_tokens.drop_expired(ctx.clock())


DEADLINES: Sequence[Chore] = (
    alerts.remind_moderators,
    restore_check.catch_up,
    doubts.drop_old,
    moving.place_overdue,
    answering.remind_clinicians,
    handled.drop_old,
    editing.drop_old_drafts,
    follow_imported_entries,
    restore_check.ask_moderators,
    role_changes.follow_owner,
    closing.close_idle,
    waves.release_expired,
    _send_waves,
    # Quiet hours and pauses end without anything being written.
    dispatch,
    _tell_events,
    _tidy,
)
