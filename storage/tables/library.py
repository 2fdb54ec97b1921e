"""The library of approved answers."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Literal

from storage.tables.replies import Written
from storage.tables.table import Table

REVIEW_EVERY = timedelta(days=365)
LONGEST = {"question": 300, "answer": 3000}
CHANGED_BY_IMPORT = "library entries changed by an import"
"""The note that lists the entries whose messages the bot has yet to bring up to date."""

# An entry is only as good as its approver, so it is held back while they are revoked.
_VOUCHED_FOR = "coalesce(approved_by NOT IN (SELECT id FROM members WHERE revoked), true)"


@dataclass(kw_only=True)
class LibraryEntry(Written):
    """A general question, and as its `text` the answer."""

    key: str
    question: str
    state: Literal["draft", "approved", "retired"] = "draft"
    language: str = ""
    approved_by: str | None = None
    approved_at: datetime | None = None
    reminded: bool = False
    """Whether its approver has been asked to review it since."""
    replaces: int | None = None
    source_thread: int | None = None
    drafted_at: datetime | None = None
    imported_at: datetime | None = None
    """When an import last dated it, for want of a date in the file. It equals `approved_at` until the next approval."""


class Library(Table[LibraryEntry]):
    name = "library"
    row = LibraryEntry

    def offered(self) -> list[LibraryEntry]:
        """Returns the entries that patients may be shown."""
        return self._where(f"state = 'approved' AND {_VOUCHED_FOR}")

    def get_offered(self, id: int | None) -> LibraryEntry | None:
        return self._first(f"id = ? AND state = 'approved' AND {_VOUCHED_FOR}", id)

    def with_key(self, key: str) -> LibraryEntry | None:
        return self._first("key = ?", key)

    def published(self) -> list[LibraryEntry]:
        """Returns every entry but the drafts."""
        return self._where("state != 'draft'")

    def by_member(self, member: str) -> list[LibraryEntry]:
        return self._where("approved_by = ?", member)

    def due_for_review(self, now: datetime) -> list[LibraryEntry]:
        """Returns those that were last approved a year ago, or by somebody who has since been revoked."""
        return self._where(f"state = 'approved' AND (approved_at <= ? OR NOT {_VOUCHED_FOR})", now - REVIEW_EVERY)

    def drop_drafts(self, before: datetime) -> None:
        self._database.execute("DELETE FROM library WHERE state = 'draft' AND drafted_at < ?", [before])
