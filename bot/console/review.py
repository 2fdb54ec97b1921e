"""What needs a person now."""

from typing import Any

from bot.console.conversation import with_receipts
from bot.console.masking import question_words
from bot.console.request import PAGE_SIZE, ConsoleRequest, Page
from bot.core.permissions import is_on_hold
from bot.emergencies import messages
from bot.library.messages import approval
from bot.members import approving
from bot.moderation import direct_messages, restore_check
from bot.moderation.worklist import NEEDS, WorkItem, worklist
from bot.questions.messages.answer import attribution


def worklist_page(request: ConsoleRequest) -> Page:
    ctx = request.ctx
    items = worklist(ctx)
    start = request.number("page") * PAGE_SIZE
    on_hold = is_on_hold(ctx.store)
    return "review", {
        "needs": NEEDS,
        "on_hold": on_hold and restore_check.explanation(ctx, request.translate),
        "messages": messages,
        "items": [_row(request, item) for item in items[start : start + PAGE_SIZE]],
        "total": len(items) + on_hold,
        "more": len(items) > start + PAGE_SIZE,
    }


def _row(request: ConsoleRequest, item: WorkItem) -> dict[str, Any]:
    ctx = request.ctx
    store = ctx.store
    _ = request.translate
    subject = item.alert or item.doubt or item.reply or item.application or item.entry or item.thread
    assert subject
    row = vars(item) | {"key": f"{type(subject).__name__.lower()}-{subject.id}"}
    if item.alert:
        return row | {"conversation": with_receipts(store, store.direct_messages.of_alert(item.alert.id))}
    if item.application:
        details = list(approving.replies_in(ctx, item.application, _))
        return row | {"title": approving.title_of(item.application, _), "details": details}
    if item.entry:
        return row | {"approval": approval(store, item.entry, _)}
    if item.thread:
        scores = [reply.score for reply in store.replies.visible_in(item.thread.id) if reply.score]
        row |= {
            "text": question_words(store, item.thread),
            "best": max(scores, default=None),
            "public": item.need == "office" and direct_messages.is_public(store, item.thread),
            "credit": item.reply and attribution(item.reply, _, signed=False),
        }
    return row
