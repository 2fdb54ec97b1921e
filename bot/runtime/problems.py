"""Faults that last until somebody mends them. `doctor` and `/healthz` list them, and moderators hear of each once."""

from datetime import timedelta
from typing import Any

from babel.dates import format_timedelta

from bot.core.translation import N_
from storage.store import Store
from storage.tables.alerts import SystemEvent

CLOCK = "clock"
WEBHOOK = "webhook"
_NOTE = "problems"

WORDS = {
    "clock-wrong": N_(
        "⚠️ The server's clock is wrong: it said {machine} UTC when Telegram said {telegram} UTC. I am going by "
        "Telegram's time. Please tell whoever runs the server."
    ),
    "clock-mended": N_("✅ The server's clock is right again."),
    "webhook-failing": N_(
        "⚠️ I am not receiving anybody's messages, not even emergencies, because Telegram cannot deliver them to my "
        "webhook. Please tell whoever runs the server now. {reason}"
    ),
    "webhook-mended": N_("✅ I am receiving messages again."),
    "daily-failed": N_("⚠️ The daily {job} failed. {reason}"),
    "daily-mended": N_("✅ The daily {job} works again."),
}


def current(store: Store) -> dict[str, dict[str, Any]]:
    """Returns the details of each problem by its subject: `clock`, `webhook` or a daily job's name."""
    return store.notes.get(_NOTE) or {}


def report(store: Store, subject: str, kind: str, **details: str) -> None:
    known = current(store)
    if subject not in known:
        store.events.add(SystemEvent(kind=kind, details=details))
    if known.get(subject) != details:
        store.notes.set(_NOTE, known | {subject: details})


def clear(store: Store, subject: str, kind: str) -> None:
    known = current(store)
    if subject in known:
        store.events.add(SystemEvent(kind=kind, details=known.pop(subject)))
        store.notes.set(_NOTE, known)


def describe_clock_error(error: timedelta) -> str:
    return f"{format_timedelta(error, locale='en')} {'ahead of' if error > timedelta() else 'behind'} Telegram's"
