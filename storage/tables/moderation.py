"""What moderators did, and their ways into the console."""

import hashlib
import json
import secrets
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from storage.tables.table import Row, Table

TokenKind = Literal["link", "session"]


@dataclass(kw_only=True)
class ModeratorAction(Row):
    moderator: int | None
    """None once they have been erased."""
    action: str
    at: datetime
    person: int | None = None
    member: str | None = None
    """The helper's record, which names them even if they have not started the bot."""
    thread: int | None = None
    detail: str = ""


class ModeratorActions(Table[ModeratorAction]):
    name = "moderator_actions"
    row = ModeratorAction

    def of_thread(self, thread: int) -> list[ModeratorAction]:
        return self._where("thread = ?", thread)

    def latest_of_kind(self, action: str, count: int) -> list[ModeratorAction]:
        return self._where("action = ?", action, order=f"id DESC LIMIT {count:d}")

    def last_about(self, person: int, actions: Sequence[str]) -> ModeratorAction | None:
        among = "action IN (SELECT value FROM json_each(?))"
        return self._first(f"person = ? AND {among}", person, json.dumps(actions), order="id DESC")

    def count(self, action: str, since: datetime | None) -> int:
        return self._table.count_where("action = ? AND coalesce(at >= ?, true)", [action, since])

    def latest(self, count: int, skip: int = 0) -> list[ModeratorAction]:
        return self._where("true", order=f"id DESC LIMIT {count:d} OFFSET {skip:d}")


@dataclass(kw_only=True)
class LoginToken(Row):
    digest: str
    kind: TokenKind
    moderator: int
    expires_at: datetime


def _digest(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


class LoginTokens(Table[LoginToken]):
    name = "login_tokens"
    row = LoginToken

    def issue(self, kind: TokenKind, moderator: int, expires_at: datetime) -> str:
        secret = secrets.token_urlsafe(32)
        self.keep(secret, kind, moderator, expires_at)
        return secret

    def keep(self, secret: str, kind: TokenKind, moderator: int, expires_at: datetime) -> None:
        self.add(LoginToken(digest=_digest(secret), kind=kind, moderator=moderator, expires_at=expires_at))

    def valid(self, kind: TokenKind, secret: str, now: datetime) -> LoginToken | None:
        return self._first("digest = ? AND kind = ? AND expires_at > ?", _digest(secret), kind, now)

    def end_all(self, moderator: int) -> None:
        self._database.execute("DELETE FROM login_tokens WHERE moderator = ?", [moderator])

    def drop_expired(self, now: datetime) -> None:
        self._database.execute("DELETE FROM login_tokens WHERE expires_at <= ?", [now])
