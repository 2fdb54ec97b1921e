"""Telegram's updates, kept from before they are confirmed until they are handled."""

import json
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from storage.tables.table import Row, Table

FLOOD = 30
_UNREAD = "payload IS NOT NULL AND skimmed = 0"


@dataclass(kw_only=True)
class Received(Row):
    update_id: int
    payload: dict[str, Any] | None
    """Dropped once handled. The row stays for a while, to recognise a repeat."""
    starts: int
    """How many runs of the bot began with this update."""
    pressing: bool
    """Somebody is waiting for the bot itself, as opposed to talking in a group."""
    skimmed: bool
    """It is talk in which the first look saw nothing, put off during a flood."""
    received_at: datetime
    sender: int | None
    plain: bool
    """It is a new message in a group, and neither a command nor a reply."""


class Inbox(Table[Received]):
    name = "inbox"
    row = Received

    def receive(
        self, update: dict[str, Any], now: datetime, pressing: bool, sender: int | None = None, plain: bool = False
    ) -> None:
        self._database.execute(
            """INSERT OR IGNORE INTO inbox (update_id, payload, pressing, received_at, sender, plain)
               VALUES (?, ?, ?, ?, ?, ?)""",
            [update["update_id"], json.dumps(update), pressing, now, sender, plain],
        )

    def seen_among(self, update_ids: list[int]) -> set[int]:
        """Returns those that have been handled, or skimmed."""
        rows = self._database.execute(
            f"SELECT update_id FROM inbox WHERE update_id IN (SELECT value FROM json_each(?)) AND NOT ({_UNREAD})",
            [json.dumps(update_ids)],
        )
        return {id for (id,) in rows}

    def next(self) -> Received | None:
        """Returns the next update: the oldest, but skimmed talk comes last, and a pressing update overtakes a flood.

        It overtakes nothing of its own sender's but plain talk, so that one person's acts stay in order.
        """
        oldest = self._first("payload IS NOT NULL", order="skimmed, id")
        pressing = self._first("payload IS NOT NULL AND pressing")
        if not (oldest and pressing and pressing.id - oldest.id > FLOOD):
            return oldest
        return self._first(f"{_UNREAD} AND sender = ? AND NOT plain", pressing.sender) or pressing

    def is_flooded(self) -> bool:
        return bool(self._where(_UNREAD, order=f"id LIMIT 1 OFFSET {FLOOD}"))

    def unread(self, count: int) -> list[Received]:
        return self._where(_UNREAD, order=f"id LIMIT {count:d}")

    def mark_skimmed(self, received: Received) -> None:
        self._database.execute("UPDATE inbox SET skimmed = 1 WHERE id = ?", [received.id])

    def mark_handled(self, received: Received) -> None:
        self._database.execute("UPDATE inbox SET payload = NULL, sender = NULL WHERE id = ?", [received.id])

    def forget_handled(self, before: datetime) -> None:
        """Drops the rows of handled updates.

        Update ids start again at random after a quiet week, so old ones must not be remembered for ever.
        """
        self._database.execute("DELETE FROM inbox WHERE payload IS NULL AND received_at < ?", [before])
