"""What needs a person now, the most pressing first."""

from dataclasses import dataclass
from typing import Literal

from bot.language import N_
from bot.relay import Relay
from storage.alerts import Alert, Doubt
from storage.threads import Thread

Need = Literal["emergency", "untaken", "reported", "doubt", "low"]

NEEDS: dict[Need, str] = {
    "emergency": N_("🚨 Emergencies"),
    "untaken": N_("⏳ Nobody has taken these"),
    "reported": N_("🚩 Reported answers"),
    "doubt": N_("❔ Doubtful messages"),
    "low": N_("📉 Only low-scoring answers"),
}


@dataclass(frozen=True)
class Item:
    need: Need
    thread: Thread | None
    """None for an alert about group talk, and for a doubt."""
    alert: Alert | None = None
    doubt: Doubt | None = None


def worklist(relay: Relay) -> list[Item]:
    """A thread appears once, under its most pressing need."""
    store = relay.store
    items = [Item("emergency", store.threads.get(alert.thread or 0), alert) for alert in store.alerts.all_untaken()]
    listed = {item.thread.id for item in items if item.thread}
    for item in (
        *(Item("emergency" if thread.urgent else "untaken", thread) for thread in store.threads.untaken()),
        *(Item("reported", store.threads[reply.thread]) for reply in store.replies.reported()),
        *(Item("doubt", None, doubt=doubt) for doubt in store.doubts.newest_first()),
        *(Item("low", thread) for thread in store.threads.scoring_below(relay.policy.low_score)),
    ):
        if item.thread is None:
            items.append(item)
        elif item.thread.id not in listed:
            listed.add(item.thread.id)
            items.append(item)
    return items
