"""One question, with its answers and what moderators can do."""

from bot.console.request import ConsoleRequest, Page
from bot.core.audit_log import ACTION_NAMES
from bot.moderation import direct_messages
from bot.moderation.chat_review import describe
from bot.moderation.question_actions import candidates
from bot.questions.messages.answer import attribution
from bot.questions.messages.card import CLOSED
from bot.questions.messages.moderator_summary import caveat, ranked_replies, reasons
from storage.tables.threads import Thread

MOST_CANDIDATES = 100


def thread_page(request: ConsoleRequest) -> Page:
    ctx = request.ctx
    store = request.ctx.store
    _ = request.translate
    thread = store.threads.get(request.number("number"))
    if thread is None or thread.state == "withdrawn":
        return "missing", {}
    question = store.history[thread.question]
    replies = ranked_replies(ctx.store, thread)
    accepted = {answer.id for answer in question.answers if answer.accepted}
    free = candidates(ctx, thread)[:MOST_CANDIDATES] if thread.state == "open" else []
    return "thread", {
        "thread": thread,
        "question": question,
        "asker": _asker(request, thread),
        "group": store.groups.get(thread.chat),
        "public": direct_messages.is_public(store, thread),
        "ending": CLOSED.get(thread.state, ""),
        "attachments": len(store.attachments.anchored_at(thread.chat, thread.message)),
        "follow_ups": store.follow_ups.of_thread(thread.id),
        "alerts": store.alerts.of_thread(thread.id),
        "answers": [
            (one, one.answer in accepted, attribution(one, _, signed=False), reasons(one, _)) for one in replies
        ],
        "caveat": caveat(replies, _),
        "pings": store.pings.of_thread(thread.id),
        "candidates": [(one.person, describe(ctx, one.person, _)) for one in free],
        "departments": ctx.departments.ids,
        "log": store.moderator_actions.of_thread(thread.id),
        "action_names": ACTION_NAMES,
    }


def _asker(request: ConsoleRequest, thread: Thread) -> str | None:
    actions = request.ctx.store.moderator_actions.of_thread(thread.id)
    revealed = any((one.action, one.moderator) == ("reveal-asker", request.moderator) for one in actions)
    return request.name_of(thread.asker) if revealed or not thread.private else None
