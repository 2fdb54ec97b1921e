"""What each failure to send means for the message."""

import logging
from datetime import timedelta

import httpx
from telegram.error import BadRequest, ChatMigrated, Forbidden, NetworkError, RetryAfter

from bot.core.context import WriteContext
from bot.core.events import GroupMoved
from bot.questions import undelivered
from storage.tables.outbox import Post

log = logging.getLogger(__name__)

LONGEST_BACKOFF = 60
# A send that timed out may have arrived, and Telegram cannot be asked. So there are few such tries, far apart.
WAITS_AFTER_A_TIMEOUT = (2, 30, 600)
LONGEST_HOLD_AFTER_A_TIMEOUT = 5

_NEVER_LEFT = (httpx.ConnectError, httpx.ConnectTimeout, httpx.PoolTimeout)
_CHAT_IS_CLOSED = ("chat not found", "not enough rights", "have no rights", "chat_write_forbidden")
_TOPIC_IS_GONE = ("thread not found", "topic_closed", "topic_deleted")
_NOTHING_TO_EDIT = ("message is not modified", "message to edit not found", "message can't be edited")


def seconds_asked_for(error: RetryAfter) -> float:
    return error.retry_after.total_seconds() if isinstance(error.retry_after, timedelta) else error.retry_after


def record_failure(ctx: WriteContext, sent: Post, error: Exception) -> float:
    """Returns the seconds for which nothing else should go to the chat."""
    outbox = ctx.store.outbox
    post = ctx.store.outbox.get(sent.id)
    if post is None or post.chat != sent.chat:
        return 0
    cause = str(error).lower()
    # BadRequest is a NetworkError too, so the order matters.
    match error:
        case RetryAfter():
            return _retry(ctx, post, seconds_asked_for(error))
        case ChatMigrated():
            undelivered.follow_group(ctx, GroupMoved(post.chat, error.new_chat_id))
        case BadRequest() if "delete" in (sent.body or {}):
            # It is gone already, or over 48 hours old, or somebody else's in a group where the bot is no admin.
            outbox.mark_shown(sent, post.message)
        case BadRequest() if "to copy not found" in cause:
            outbox.mark_shown(sent, None)
        case BadRequest() if post.message and any(words in cause for words in _NOTHING_TO_EDIT):
            outbox.mark_shown(sent, post.message)
        case BadRequest() if post.topic and any(words in cause for words in _TOPIC_IS_GONE):
            outbox.update(post, topic=None, reply_to=None)
        case Forbidden() | BadRequest():
            log.warning("Telegram refused a %s: %s", post.kind, error)
            closed = isinstance(error, Forbidden) or any(words in cause for words in _CHAT_IS_CLOSED)
            undelivered.give_up_on(ctx, post, chat_is_closed=closed)
        case NetworkError() if not post.message and _may_have_arrived(error):
            if post.timeouts < len(WAITS_AFTER_A_TIMEOUT):
                outbox.update(post, timeouts=post.timeouts + 1)
                return min(_retry(ctx, post, WAITS_AFTER_A_TIMEOUT[post.timeouts - 1]), LONGEST_HOLD_AFTER_A_TIMEOUT)
            log.warning("A %s timed out %d times, and may not have arrived", post.kind, post.timeouts + 1)
            undelivered.give_up_on(ctx, post, chat_is_closed=False)
        case _:
            log.warning("A %s will be tried again: %s", post.kind, type(error).__name__)
            outbox.update(post, attempts=post.attempts + 1)
            return _retry(ctx, post, min(2.0 ** min(post.attempts - 2, 10), LONGEST_BACKOFF))
    return 0


def _may_have_arrived(error: NetworkError) -> bool:
    return isinstance(error.__cause__, httpx.HTTPError) and not isinstance(error.__cause__, _NEVER_LEFT)


def _retry(ctx: WriteContext, post: Post, seconds: float) -> float:
    ctx.store.outbox.update(post, retry_at=ctx.clock() + timedelta(seconds=seconds))
    return seconds
