"""What each failure to send means for the message."""

import logging
from datetime import timedelta

import httpx
from telegram.error import BadRequest, ChatMigrated, Forbidden, NetworkError, RetryAfter, TelegramError

from bot.conversation import send_results
from bot.core.context import WriteContext
from bot.core.events import GroupMoved
from bot.matching.live_engines import EngineContext
from bot.members import reachability
from storage.tables.outbox import Post, Priority

log = logging.getLogger(__name__)

LONGEST_BACKOFF = 60
# A send that timed out may have arrived, and Telegram cannot be asked. So there are few such tries, far apart.
WAITS_AFTER_A_TIMEOUT = (2, 30, 600)
LONGEST_HOLD_AFTER_A_TIMEOUT = 5
# A repeat of advice or an alert does far less harm than a wait.
EMERGENCY_WAITS_AFTER_A_TIMEOUT = (0.2, 1, 2, 5, 10, 30, 60, 120)
LONGEST_EMERGENCY_BACKOFF = 2
# A try that does not get as far as Telegram costs it nothing.
SECONDS_BETWEEN_CONNECTS = 0.2

_NEVER_LEFT = (httpx.ConnectError, httpx.ConnectTimeout, httpx.PoolTimeout, httpx.ProxyError)
_CHAT_IS_CLOSED = ("chat not found", "not enough rights", "have no rights", "chat_write_forbidden")
_TOPIC_IS_GONE = ("thread not found", "topic_closed", "topic_deleted")
_NOTHING_TO_EDIT = ("message is not modified", "message to edit not found", "message can't be edited")


def seconds_asked_for(error: RetryAfter) -> float:
    return error.retry_after.total_seconds() if isinstance(error.retry_after, timedelta) else error.retry_after


def never_left(error: Exception) -> bool:
    """Returns whether a call failed before Telegram could have seen it."""
    return isinstance(error.__cause__, _NEVER_LEFT)


def record_failure(ctx: EngineContext, sent: Post, error: Exception) -> float:
    """Returns the seconds for which nothing else should go to the chat."""
    outbox = ctx.store.outbox
    post = outbox.get(sent.id)
    if post is None or post.chat != sent.chat:
        return 0
    cause = str(error).lower()
    body = sent.body or {}
    # BadRequest is a NetworkError too, so the order matters.
    match error:
        case RetryAfter():
            return _retry(ctx, post, seconds_asked_for(error))
        case ChatMigrated() | Forbidden() | BadRequest() if "copy" in body and not _is_about_the_topic(post, cause):
            _copy_failed(ctx, post, error)
        case ChatMigrated():
            reachability.follow_group(ctx, GroupMoved(post.chat, error.new_chat_id))
        case BadRequest() if "delete" in body:
            # It is gone already, or over 48 hours old, or somebody else's in a group where the bot is no admin.
            outbox.mark_shown(sent, post.message)
        case BadRequest() if post.message and any(words in cause for words in _NOTHING_TO_EDIT):
            outbox.mark_shown(sent, post.message)
        case BadRequest() if _is_about_the_topic(post, cause):
            outbox.update(post, topic=None, reply_to=None)
        case Forbidden() | BadRequest():
            log.warning("Telegram refused a %s: %s", post.kind, error)
            send_results.on_failed(ctx, post, "closed" if _says_closed(error) else "unknown")
        case NetworkError() if not post.message and _may_have_arrived(error):
            return _timed_out(ctx, post)
        case NetworkError() if post.priority == Priority.ADVICE and never_left(error):
            if not post.attempts:
                log.warning("Advice will be tried again until Telegram can be reached: %s", type(error).__name__)
                outbox.update(post, attempts=1)
            return SECONDS_BETWEEN_CONNECTS
        case _:
            log.warning("A %s will be tried again: %s", post.kind, type(error).__name__)
            outbox.update(post, attempts=post.attempts + 1)
            backoff = 2.0 ** min(post.attempts - 2, 10)
            if post.priority == Priority.ADVICE:
                return min(backoff / 4, LONGEST_EMERGENCY_BACKOFF)
            return _retry(ctx, post, min(backoff, LONGEST_BACKOFF))
    return 0


def _copy_failed(ctx: EngineContext, post: Post, error: TelegramError) -> None:
    """Handles a refused copy. Telegram checks the source chat first, and does not say which chat an error is about."""
    log.warning("Telegram refused a copy: %s", error)
    source = (post.body or {})["from"]
    cause = str(error).lower()
    if isinstance(error, ChatMigrated):
        # A copy goes from or to a private chat, and only a group can move.
        moved = source if source < 0 else post.chat
        reachability.follow_group(ctx, GroupMoved(moved, error.new_chat_id))
        if moved == source:
            send_results.on_failed(ctx, post, "source-gone")
    elif _says_closed(error) and ctx.store.outbox.is_closed(post.chat):
        send_results.on_failed(ctx, post, "closed")
    else:
        is_gone = isinstance(error, Forbidden) or "not found" in cause
        send_results.on_failed(ctx, post, "source-gone" if is_gone else "refused")


def _timed_out(ctx: EngineContext, post: Post) -> float:
    waits = EMERGENCY_WAITS_AFTER_A_TIMEOUT if post.priority <= Priority.EMERGENCY else WAITS_AFTER_A_TIMEOUT
    if post.timeouts >= len(waits):
        log.warning("A %s timed out %d times, and may not have arrived", post.kind, post.timeouts + 1)
        send_results.on_failed(ctx, post, "unknown")
        return 0
    ctx.store.outbox.update(post, timeouts=post.timeouts + 1)
    return min(_retry(ctx, post, waits[post.timeouts - 1]), LONGEST_HOLD_AFTER_A_TIMEOUT)


def _says_closed(error: TelegramError) -> bool:
    return isinstance(error, Forbidden) or any(words in str(error).lower() for words in _CHAT_IS_CLOSED)


def _is_about_the_topic(post: Post, cause: str) -> bool:
    return bool(post.topic) and any(words in cause for words in _TOPIC_IS_GONE)


def _may_have_arrived(error: NetworkError) -> bool:
    return isinstance(error.__cause__, httpx.HTTPError) and not never_left(error)


def _retry(ctx: WriteContext, post: Post, seconds: float) -> float:
    ctx.store.outbox.update(post, retry_at=ctx.clock() + timedelta(seconds=seconds))
    return seconds
