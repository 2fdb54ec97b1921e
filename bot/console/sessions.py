"""Sign-in links, sessions, and the token that shows a form to be the console's own."""

import hmac
import secrets
from dataclasses import dataclass
from datetime import timedelta

from bot.core.audit_log import log_action
from bot.core.context import ReadContext, WriteContext
from storage.tables.moderation import LoginToken, TokenKind

SESSION_LIFETIME = timedelta(hours=12)
SECOND_CLICK_WITHIN = timedelta(seconds=30)
_CSRF_KEY_NOTE = "console csrf key"


@dataclass(frozen=True)
class Session:
    moderator: int
    csrf: str
    """The same in all of a moderator's sessions, so that an open form outlives a new sign-in."""


def find_session(secret: str, ctx: ReadContext) -> Session | None:
    token = _valid("session", secret, ctx)
    key = ctx.store.notes.get(_CSRF_KEY_NOTE)
    if not (token and key):
        return None
    return Session(token.moderator, hmac.new(key.encode(), str(token.moderator).encode(), "sha256").hexdigest())


def find_link(secret: str, ctx: ReadContext) -> LoginToken | None:
    return _valid("link", secret, ctx)


def redeem(secret: str, page_id: str, ctx: WriteContext) -> str | None:
    """Uses up a link, and returns a new session's secret.

    For a moment it still works from the page that used it, since a double click loses the first response.
    """
    tokens = ctx.store.login_tokens
    second_click = f"{secret}/{page_id}"
    if link := find_link(secret, ctx):
        tokens.remove(link)
        log_action(ctx, link.moderator, "sign-in")
        if page_id:
            tokens.keep(second_click, "link", link.moderator, ctx.clock() + SECOND_CLICK_WITHIN)
    elif (link := find_link(second_click, ctx)) is None:
        return None
    if not ctx.store.notes.get(_CSRF_KEY_NOTE):
        ctx.store.notes.set(_CSRF_KEY_NOTE, secrets.token_hex())
    return tokens.issue("session", link.moderator, ctx.clock() + SESSION_LIFETIME)


def _valid(kind: TokenKind, secret: str, ctx: ReadContext) -> LoginToken | None:
    found = ctx.store.login_tokens.valid(kind, secret, ctx.clock())
    return found if found and found.moderator in ctx.roles.moderators() else None
