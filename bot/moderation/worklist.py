"""What needs a person now, the most pressing first."""

from dataclasses import dataclass
from typing import Literal

from bot.core.context import WriteContext
from bot.core.translation import N_
from storage.tables.alerts import Alert, Doubt
from storage.tables.threads import Thread

Need = Literal["emergency", "handled", "untaken", "office", "reported", "doubt", "low"]

NEEDS: dict[Need, str] = {
    "emergency": N_("🚨 Emergencies"),
    "handled": N_("🤝 Emergencies that a moderator has"),
    "untaken": N_("⏳ Nobody has taken these"),
    "office": N_("📮 Questions for the moderators"),
    "reported": N_("🚩 Reported answers"),
    "doubt": N_("❔ Doubtful messages"),
    "low": N_("📉 Only low-scoring answers"),
}


@dataclass(frozen=True)
class WorkItem:
    need: Need
    thread: Thread | None
    """None for an alert about group talk, and for a doubt."""
    alert: Alert | None = None
    doubt: Doubt | None = None


def worklist(ctx: WriteContext) -> list[WorkItem]:
    """Returns what needs a moderator. A thread appears once, under its most pressing need."""
    store = ctx.store
    items = [
        WorkItem("handled" if alert.taken_by else "emergency", store.threads.get(alert.thread or 0), alert)
        for alert in sorted(store.alerts.all_open(), key=lambda alert: alert.taken_by is not None)
    ]
    listed = {item.thread.id for item in items if item.thread}
    for item in (
        *(WorkItem("emergency" if thread.urgent else "untaken", thread) for thread in store.threads.untaken()),
        *(WorkItem("office", thread) for thread in store.threads.open_office_questions()),
        *(WorkItem("reported", store.threads[reply.thread]) for reply in store.replies.reported()),
        *(WorkItem("doubt", None, doubt=doubt) for doubt in store.doubts.newest_first()),
        *(WorkItem("low", thread) for thread in store.threads.scoring_below(ctx.policy.low_score)),
    ):
        if item.thread is None:
            items.append(item)
        elif item.thread.id not in listed:
            listed.add(item.thread.id)
            items.append(item)
    return items
