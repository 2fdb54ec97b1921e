"""Every answer is scored on arrival, and its rivals again."""

import logging

from bot.core.context import ReadContext
from bot.matching.live_engines import EngineContext
from storage.tables.threads import Thread

log = logging.getLogger(__name__)


def rescore(ctx: EngineContext, thread: Thread) -> None:
    ctx.changes.touch(thread.id)
    question = ctx.store.history[thread.question]
    trained = ctx.engines.models.kind("acceptance") != "starter"
    try:
        scores = dict(zip((answer.id for answer in question.answers), ctx.engines.score(question), strict=True))
    except Exception:  # an answer without a score is far better than no answer
        log.exception("The answers to #%d could not be scored", thread.id)
        return
    for reply in ctx.store.replies.answers_in(thread.id):
        score = scores[reply.answer]
        details = {"trained": trained, "reasons": list(score.reasons), "words": list(score.words)}
        ctx.store.replies.update(reply, score=score.probability, **details)


def all_score_low(ctx: ReadContext, thread: Thread) -> bool:
    """Returns whether a trained model gives every answer a low score."""
    replies = ctx.store.replies.answers_in(thread.id)
    return bool(replies) and all(reply.trained and (reply.score or 0) < ctx.policy.low_score for reply in replies)
