"""What needs a person now, and one thread."""

from bot.console.people import ACTION_NAMES
from bot.console.visit import PAGE_SIZE, Page, Visit
from bot.review.actions import candidates
from bot.review.in_chat import describe
from bot.review.worklist import NEEDS, Item, worklist
from bot.views.alert import doubt_audience, doubt_title, flagged_for, source
from bot.views.answer import credit
from bot.views.brief import caveat, ranked_replies, reasons
from bot.views.card import CLOSED
from storage.store import Store
from storage.threads import Thread

MOST_CANDIDATES = 100


def worklist_page(visit: Visit) -> Page:
    items, start = worklist(visit.relay), visit.number("page") * PAGE_SIZE
    shown = [_row(visit.relay.store, item) for item in items[start : start + PAGE_SIZE]]
    return "review", {
        "needs": NEEDS,
        "flagged_for": flagged_for,
        "doubt_title": doubt_title,
        "doubt_audience": doubt_audience,
        "source": source,
        "items": shown,
        "total": len(items),
        "more": len(items) > start + PAGE_SIZE,
    }


def _row(store: Store, item: Item) -> dict[str, object]:
    thread = item.thread
    question = store.history[thread.question].full_text if thread else ""
    scores = [reply.score for reply in store.replies.standing_in(thread.id) if reply.score] if thread else []
    flagged = item.alert or item.doubt
    return vars(item) | {"text": flagged.text if flagged else question, "best": max(scores, default=None)}


def thread_page(visit: Visit) -> Page:
    relay, store, _ = visit.relay, visit.relay.store, visit.translate
    thread = store.threads.get(visit.number("number"))
    if thread is None or thread.state == "withdrawn":
        return "missing", {}
    question, replies = store.history[thread.question], ranked_replies(relay, thread)
    answers = {answer.id: answer for answer in question.answers}
    free = candidates(relay, thread)[:MOST_CANDIDATES] if thread.state == "open" else []
    return "thread", {
        "thread": thread,
        "question": question,
        "asker": _asker(visit, thread),
        "group": store.groups.get(thread.chat),
        "ending": CLOSED.get(thread.state, ""),
        "attachments": len(store.attachments.anchored_at(thread.chat, thread.message)),
        "follow_ups": store.follow_ups.of_thread(thread.id),
        "alerts": store.alerts.of_thread(thread.id),
        "answers": [(one, answers[one.answer], credit(one, _, signed=False), reasons(one, _)) for one in replies],
        "caveat": caveat(replies, _),
        "pings": store.pings.of_thread(thread.id),
        "candidates": [(one.person, describe(relay, one.person, _)) for one in free],
        "departments": relay.engines.directory.ids,
        "log": store.moderator_actions.of_thread(thread.id),
        "action_names": ACTION_NAMES,
    }


def _asker(visit: Visit, thread: Thread) -> str | None:
    actions = visit.relay.store.moderator_actions.of_thread(thread.id)
    revealed = any((one.action, one.moderator) == ("reveal-asker", visit.moderator) for one in actions)
    return visit.name_of(thread.asker) if revealed or not thread.private else None
