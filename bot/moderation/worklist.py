"""What needs a person now, the most pressing first."""

from dataclasses import dataclass
from typing import Literal

from bot.core.context import ReadContext
from bot.core.translation import N_
from storage.tables.accounts import Application
from storage.tables.alerts import Alert, Doubt
from storage.tables.library import LibraryEntry
from storage.tables.replies import Reply
from storage.tables.threads import Thread

Need = Literal["emergency", "handled", "untaken", "office", "held", "reported", "doubt", "application", "low", "entry"]

NEEDS: dict[Need, str] = {
    "emergency": N_("🚨 Emergencies"),
    "handled": N_("🤝 Emergencies that a moderator has"),
    "untaken": N_("⏳ Nobody has taken these"),
    "office": N_("📮 Questions for the moderators"),
    "held": N_("✋ Held answers"),
    "reported": N_("🚩 Reported answers"),
    "doubt": N_("❔ Doubtful messages"),
    "application": N_("🙋 Applications"),
    "low": N_("📉 Only low-scoring answers"),
    "entry": N_("📚 Library entries that are due for review"),
}


@dataclass(frozen=True)
class WorkItem:
    need: Need
    thread: Thread | None
    """None for an alert about group talk, and for a doubt."""
    alert: Alert | None = None
    doubt: Doubt | None = None
    reply: Reply | None = None
    application: Application | None = None
    entry: LibraryEntry | None = None


def worklist(ctx: ReadContext) -> list[WorkItem]:
    """Returns what needs a moderator. A thread appears once for itself, and once more for each answer in question."""
    store = ctx.store
    items = [
        WorkItem("handled" if alert.taken_by else "emergency", store.threads.get(alert.thread or 0), alert)
        for alert in store.alerts.all_open()
    ]
    items += [WorkItem("held", store.threads[one.thread], reply=one) for one in store.replies.held()]
    items += [WorkItem("reported", store.threads[one.thread], reply=one) for one in store.replies.reported()]
    items = [item for item in items if item.alert or (item.thread and item.thread.state != "withdrawn")]
    with_an_alert = {item.thread.id for item in items if item.alert and item.thread}
    untaken = [thread for thread in store.threads.untaken() if thread.id not in with_an_alert]
    items += [WorkItem("untaken", thread) for thread in untaken]
    items += [WorkItem("office", thread) for thread in store.threads.open_office_questions()]
    listed = {item.thread.id for item in items if item.thread}
    items += [WorkItem("low", one) for one in store.threads.scoring_below(ctx.policy.low_score) if one.id not in listed]
    items += [WorkItem("doubt", None, doubt=doubt) for doubt in store.doubts.newest_first()]
    items += [WorkItem("application", None, application=one) for one in store.applications.submitted()]
    items += [WorkItem("entry", None, entry=entry) for entry in store.library.due_for_review(ctx.clock())]
    return sorted(items, key=lambda item: list(NEEDS).index(item.need))
