"""Telegram's updates, kept from before they are confirmed until they are handled."""

import json
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from storage.tables.table import Row, Table

FLOOD = 30
_TRANSCRIPT = "transcript"
_AWAITS_TRANSCRIPT = "payload IS NOT NULL AND recording IS NOT NULL"
_READY = f"""payload IS NOT NULL AND recording IS NULL AND coalesce(sender, 0) NOT IN (
    SELECT sender FROM inbox INDEXED BY inbox_recordings
    WHERE {_AWAITS_TRANSCRIPT} AND holds_sender AND sender NOT NULL)"""
_UNREAD = f"{_READY} AND skimmed = 0"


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
    recording: str | None
    """Telegram's id of the file whose transcript it is waiting for."""
    holds_sender: bool
    """Its sender's later updates wait with it, so that they stay in order."""

    @property
    def transcript(self) -> str | None:
        """The recording's words, once it has been listened to. Empty if none were made out."""
        return (self.payload or {}).get(_TRANSCRIPT)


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
            """SELECT update_id FROM inbox WHERE update_id IN (SELECT value FROM json_each(?))
               AND (payload IS NULL OR skimmed)""",
            [json.dumps(update_ids)],
        )
        return {id for (id,) in rows}

    def next(self) -> Received | None:
        """Returns the next update: the oldest, but skimmed talk comes last, and a pressing update overtakes a flood.

        It overtakes nothing of its own sender's but plain talk, so that one person's acts stay in order.
        """
        oldest = self._first(_READY, order="skimmed, id")
        pressing = self._first(f"{_READY} AND pressing")
        if not (oldest and pressing and pressing.id - oldest.id > FLOOD):
            return oldest
        return self._first(f"{_UNREAD} AND sender = ? AND NOT plain", pressing.sender) or pressing

    def is_flooded(self) -> bool:
        return bool(self._where(_UNREAD, order=f"id LIMIT 1 OFFSET {FLOOD}"))

    def unread(self, count: int) -> list[Received]:
        return self._where(_UNREAD, order=f"id LIMIT {count:d}")

    def put_off(self, count: int) -> list[Received]:
        """Returns the oldest of the talk that was skimmed."""
        return self._where(f"{_READY} AND skimmed = 1", order=f"id LIMIT {count:d}")

    def mark_skimmed(self, received: Received) -> None:
        self._database.execute("UPDATE inbox SET skimmed = 1 WHERE id = ?", [received.id])

    def next_recording(self) -> Received | None:
        """Returns the update to transcribe next. Group talk comes last, and so does a sender with many waiting."""
        waiting = f"SELECT count(*) FROM inbox AS own WHERE {_AWAITS_TRANSCRIPT} AND own.sender = inbox.sender"
        return self._first(_AWAITS_TRANSCRIPT, order=f"plain, ({waiting}), id")

    def add_transcript(self, received: Received, words: str) -> None:
        """Makes the update ready. The words go in its payload, so that whatever drops that drops them."""
        self._database.execute(
            f"UPDATE inbox SET payload = json_set(payload, '$.{_TRANSCRIPT}', ?), recording = NULL WHERE id = ?",
            [words, received.id],
        )

    def release_senders(self, received_before: datetime) -> None:
        self._database.execute(
            f"UPDATE inbox SET holds_sender = 0 WHERE {_AWAITS_TRANSCRIPT} AND received_at < ?", [received_before]
        )

    def mark_handled(self, received: Received) -> None:
        self._database.execute("UPDATE inbox SET payload = NULL, sender = NULL WHERE id = ?", [received.id])

    def forget_handled(self, before: datetime) -> None:
        """Drops the rows of handled updates.

        Update ids start again at random after a quiet week, so old ones must not be remembered for ever.
        """
        self._database.execute("DELETE FROM inbox WHERE payload IS NULL AND received_at < ?", [before])
