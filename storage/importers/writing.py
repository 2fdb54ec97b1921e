"""Writes the checked records in many short transactions, so that a running bot never waits long."""

import time
from collections import deque
from datetime import datetime
from typing import NamedTuple

from storage.importers.accounts import follow_moved_authors, has_aliases, move_claimed_records, settle_aliases
from storage.importers.erased import leave_out_erased
from storage.importers.merging import merge_consent, merges_of, replaced_texts, start_retention
from storage.importers.report import ImportReport
from storage.importers.staging import FIELDS
from storage.store import Store

BATCH_ROWS = 50
HOLD_SECONDS = 0.04
"""A transaction takes no further batch after this long."""


class _Batch(NamedTuple):
    table: str
    rows: str
    """A condition on the staged table, as `new`."""


class BatchWriter:
    """Writes members first, then each question with its answers, then the library.

    Importing again finishes an interrupted run. The bot works between transactions, so each begins by looking for
    what would put the staged rows out of date.
    """

    def __init__(self, store: Store, ledger: dict[str, datetime], now: datetime, report: ImportReport) -> None:
        self.has_written = False
        self._now = now
        self._store = store
        self._connection = store.database.conn
        self._ledger = ledger
        self._report = report
        self._merges = merges_of(store, now)
        self._log_size = 0

    def write(self) -> None:
        self._catch_up()
        for table in FIELDS:
            batches = self._batches(table)
            while batches:
                if self._write_some(batches):
                    continue
                self._catch_up()
                if table == "members":
                    # Settling their ids may have added rows. Those that were written already change nothing.
                    batches = self._batches(table)

    def _batches(self, table: str) -> deque[_Batch]:
        # Other answers are written with their questions.
        apart = "+new.question NOT IN (SELECT id FROM staged.questions)" if table == "answers" else "true"
        # Departments replace the built-in list, so the bot must never see only some of them.
        size = 2**40 if table == "departments" else BATCH_ROWS
        spans = self._connection.execute(
            f"SELECT min(rowid), max(rowid) FROM staged.{table} new WHERE {apart} GROUP BY rowid / ? ORDER BY 1", [size]
        )
        return deque(_Batch(table, f"new.rowid BETWEEN {first} AND {last} AND {apart}") for first, last in spans)

    def _write_some(self, batches: deque[_Batch]) -> bool:
        """Writes batches in one transaction. Returns False if it stopped because the staged rows are out of date."""
        written = 0
        with self._store.transaction():
            started = time.monotonic()
            # An erasure is logged under this same lock, so none can come between the look and the commit.
            is_current = self._size_of_log() == self._log_size
            while is_current and batches:
                table, rows = batches[0]
                is_current = table != "members" or not has_aliases(self._connection, rows)
                if is_current:
                    written += self._merge(*batches.popleft())
                if time.monotonic() - started >= HOLD_SECONDS:
                    break
            if written:
                self._connection.execute("UPDATE revision SET number = number + 1")
        self.has_written |= written > 0
        if batches and is_current:
            # SQLite has no queue. A waiting writer sleeps for up to half as long as it has waited, or 0.1 s at most.
            time.sleep(min((time.monotonic() - started) / 2, 0.1) + 0.01)
        return is_current

    def _merge(self, table: str, rows: str) -> int:
        connection = self._connection
        if table == "members":
            move_claimed_records(connection, self._store.members, rows)
        elif table != "departments":
            follow_moved_authors(connection, table, rows)
        if table in ("questions", "answers"):
            self._store.vectors.forget(replaced_texts(connection, table, rows))
        written = self._merges[table].merge(rows)
        if table == "members":
            written += merge_consent(connection, rows)
        elif table == "questions":
            start_retention(connection, rows, self._now)
            written += self._merge("answers", f"new.question IN (SELECT id FROM staged.questions new WHERE {rows})")
        return written

    def _catch_up(self) -> None:
        """Brings the staged rows up to date with the bot's erasures and new members, without the write lock."""
        log = self._store.erasure.log
        self._log_size = self._size_of_log()
        ledger = log.read()
        if later := {mark: at for mark, at in ledger.items() if self._ledger.get(mark) != at}:
            for id, erased_at in leave_out_erased(self._connection, later, self._report).items():
                log.record("member", id, erased_at)
        self._ledger = ledger
        settle_aliases(self._connection)
        self._connection.commit()

    def _size_of_log(self) -> int:
        path = self._store.erasure.log.path
        return path.stat().st_size if path.exists() else 0
