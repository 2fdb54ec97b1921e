"""Empties the write-ahead log without ever running a checkpoint beside a write.

Before 3.51.3, SQLite can lose commits when one connection restarts the log while another begins a checkpoint. Its
automatic checkpoints take no write lock, and a TRUNCATE checkpoint that cannot get one goes on without it. So neither
is used. The checkpoint at the close of the last connection is safe, since it locks the whole database.
"""

import sqlite3
from contextlib import closing, suppress
from pathlib import Path

PRAGMAS = ("wal_autocheckpoint = 0", "journal_size_limit = 0")
"""For every connection. With the second, the first commit after a complete checkpoint cuts off the old log."""
LONG_BYTES = 4 * 2**20

_HEADERS_BYTES = 32 + 24


class WriteAheadLog:
    def __init__(self, database: Path) -> None:
        self._database = database.resolve()
        self._path = Path(f"{self._database}-wal")

    def size(self) -> int:
        try:
            return self._path.stat().st_size
        except FileNotFoundError:
            return 0

    def empty(self) -> None:
        """Moves the log into the database, leaving at most one current page in it.

        It waits for nobody. If a writer, a reader or a full disk is in the way, the next call does the work.
        """
        if not self.size():
            return
        with suppress(sqlite3.OperationalError), closing(self._connect()) as writer, closing(self._connect()) as copier:
            writer.execute("BEGIN IMMEDIATE")
            busy, logged, copied = copier.execute("PRAGMA wal_checkpoint(PASSIVE)").fetchone()
            writer.execute("ROLLBACK")
            (page_size,) = writer.execute("PRAGMA page_size").fetchone()
            if not busy and copied == logged and self.size() > _HEADERS_BYTES + page_size:
                # A write that changes nothing, to restart the log.
                writer.execute("BEGIN IMMEDIATE")
                (version,) = writer.execute("PRAGMA user_version").fetchone()
                writer.execute(f"PRAGMA user_version = {version}")
                writer.execute("COMMIT")

    def _connect(self) -> sqlite3.Connection:
        connection = sqlite3.connect(f"{self._database.as_uri()}?mode=rw", timeout=0, isolation_level=None, uri=True)
        try:
            for pragma in (*PRAGMAS, "synchronous = FULL"):
                connection.execute(f"PRAGMA {pragma}")
        except sqlite3.Error:
            connection.close()
            raise
        return connection
