"""What happens because time has passed. Every deadline is in the database, so a restart misses none."""

from datetime import timedelta

from bot.language import N_
from bot.life import closing, doubts, drafts, emergencies, waves
from bot.relay import Relay

# Telegram repeats an unconfirmed update for one day, and may reuse its id after seven.
REMEMBER_UPDATES = timedelta(days=2)
KEEP_UNDELIVERED = timedelta(days=30)

EVENTS = {
    "model-corrupt": N_("⚠️ A trained {engine} model is damaged, so I am using the last good one. Send /retrain."),
    "run-promoted": N_("🎓 {engine}: a new model is live. {reason}"),
    "run-rejected": N_("🎓 {engine}: the live model stays. {reason}"),
    "run-skipped": N_("🎓 {engine}: not retrained. {reason}"),
    "run-failed": N_("⚠️ {engine}: retraining failed. {reason}"),
    "daily-failed": N_("⚠️ The daily {job} failed. {reason}"),
}


def _send_waves(relay: Relay) -> None:
    for thread in relay.store.threads.due_a_wave(relay.clock()):
        waves.advance(relay, thread)
    # Quiet hours and pauses end without anything being written.
    relay.dispatch_due = True


def _tell_events(relay: Relay) -> None:
    for event in relay.store.events.untold():
        for moderator in relay.moderators():
            relay.say(moderator, relay.language_of(moderator)(EVENTS[event.kind]).format(**event.details))
        relay.store.events.remove(event)


def _tidy(relay: Relay) -> None:
    relay.store.inbox.forget_handled(relay.clock() - REMEMBER_UPDATES)
    relay.store.outbox.drop_failed(relay.clock() - KEEP_UNDELIVERED)
    relay.recent.drop_old(relay.clock())
    relay.store.passes.drop_expired(relay.clock())


CHORES = (
    emergencies.remind_moderators,
    doubts.drop_old,
    drafts.place_overdue,
    closing.close_idle,
    waves.release_expired,
    _send_waves,
    _tell_events,
    _tidy,
)
