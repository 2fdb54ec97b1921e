"""One question, with its answers and what moderators can do."""

from typing import Any

from bot.console.conversation import with_receipts
from bot.console.log import entries
from bot.console.masking import follow_up_words, question_words
from bot.console.request import ConsoleRequest, Page
from bot.core.translation import N_
from bot.emergencies import messages
from bot.moderation import direct_messages
from bot.moderation.chat_review import describe
from bot.moderation.question_actions import candidates
from bot.questions.harm_check import held_reason
from bot.questions.messages.answer import attribution
from bot.questions.messages.card import CLOSED
from bot.questions.messages.moderator_summary import caveat, ranked_replies, reasons
from bot.questions.messages.question_text import question_content
from storage.tables.replies import Reply
from storage.tables.threads import Thread

MOST_CANDIDATES = 100


def thread_page(request: ConsoleRequest) -> Page:
    ctx = request.ctx
    store = request.ctx.store
    _ = request.translate
    thread = store.threads.get(request.number("number"))
    if thread is None or thread.state == "withdrawn":
        return "missing", {}
    ranked = ranked_replies(ctx.store, thread)
    others = [
        one for one in store.replies.of_thread(thread.id) if one not in ranked and (one.hidden or not one.retracted)
    ]
    accepted = {answer.id for answer in store.history[thread.question].answers if answer.accepted}
    free = candidates(ctx, thread)[:MOST_CANDIDATES] if thread.state == "open" else []
    return "thread", {
        "thread": thread,
        "text": question_words(store, thread),
        "transcribed": question_content(store, thread).is_automatic,
        "asker": _asker(request, thread),
        "group": store.groups.get(thread.chat),
        "public": direct_messages.is_public(store, thread),
        "ending": CLOSED.get(thread.state, ""),
        "attachments": len(store.attachments.anchored_at(thread.chat, thread.message)),
        "follow_ups": follow_up_words(store, thread),
        "alerts": store.alerts.of_thread(thread.id),
        "messages": messages,
        "conversation": with_receipts(store, store.direct_messages.of_thread(thread.id)),
        "answers": [_answer(request, one, one.answer in accepted) for one in ranked + others],
        "caveat": caveat(ranked, _),
        "pings": store.pings.of_thread(thread.id),
        "candidates": [(one.person, describe(ctx, one.person, _)) for one in free],
        "departments": ctx.departments.ids,
        "log": entries(request, store.moderator_actions.of_thread(thread.id)),
    }


def _answer(request: ConsoleRequest, reply: Reply, is_accepted: bool) -> dict[str, Any]:
    _ = request.translate
    return {
        "reply": reply,
        "accepted": is_accepted,
        "credit": attribution(reply, _, signed=False),
        "reasons": reasons(reply, _) if reply.counts else [],
        "state": _state(reply),
        "why_held": reply.review == "held" and not reply.retracted and held_reason(reply.text, request.ctx),
    }


def _state(reply: Reply) -> str:
    """Returns why a reply is not among the scored answers, if it is not."""
    if reply.hidden:
        return N_("Rejected.") if reply.review == "rejected" else N_("Hidden. Only moderators can read it.")
    if reply.review == "held":
        return N_("✋ Held for review")
    if not reply.stands:
        return N_("On its way") if reply.delivery == "pending" else N_("Not delivered.")
    return "" if reply.counts else N_("A note or a question back")


def _asker(request: ConsoleRequest, thread: Thread) -> str | None:
    actions = request.ctx.store.moderator_actions.of_thread(thread.id)
    revealed = any((one.action, one.moderator) == ("reveal-asker", request.moderator) for one in actions)
    return request.name_of(thread.asker) if revealed or not thread.private else None
