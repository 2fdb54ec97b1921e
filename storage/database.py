"""Opens the database, and brings its schema up to date."""

import json
import sqlite3
from collections.abc import Callable
from datetime import datetime
from pathlib import Path
from typing import Any

from filelock import FileLock
from sqlite_utils import Database, Migrations

from engines.errors import CareRelayError
from storage import write_ahead_log

FILE_NAME = "carerelay.db"
OPENING_LOCK = "migration.lock"
_HEADER_BYTES = 100
SCRIPTS = sorted((Path(__file__).parent / "schema").glob("*.sql"))

# The schema names these as the first word of a column's type.
sqlite3.register_converter("BOOLEAN", lambda stored: stored != b"0")
sqlite3.register_converter("JSON", json.loads)
sqlite3.register_converter("MOMENT", lambda stored: datetime.fromisoformat(stored.decode()))
sqlite3.register_adapter(datetime, datetime.isoformat)


def is_unavailable(error: Exception) -> bool:
    """Returns whether the database is locked or its disk is full or failing, so that a later try may succeed."""
    passing = sqlite3.SQLITE_BUSY, sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_READONLY
    return getattr(error, "sqlite_errorcode", 0) & 0xFF in passing


def is_damaged(error: Exception) -> bool:
    return type(error) is sqlite3.DatabaseError


def check_soundness(connection: sqlite3.Connection) -> None:
    if connection.execute("PRAGMA integrity_check(1)").fetchone() != ("ok",):
        raise sqlite3.DatabaseError("the database is damaged")


def explain(error: Exception) -> str | None:
    """Returns one line for a fault of the machine's, or None for one of ours. These errors quote nobody's words."""
    if is_damaged(error):
        return f"The database cannot be read ({error}). Put a backup in its place with `carerelay restore FILE`."
    if is_unavailable(error):
        return f"The database cannot be used just now ({error})."
    return f"{error.filename}: {error.strerror}." if isinstance(error, OSError) and error.filename else None


def open_database(folder: Path) -> Database:
    path = folder / FILE_NAME
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        if folder.stat().st_mode & 0o077:
            folder.chmod(0o700)
        # Under the lock, no other process is between making the file and writing its header.
        with FileLock(folder / OPENING_LOCK):
            if not path.exists():
                path.touch(mode=0o600)
            elif path.stat().st_size < _HEADER_BYTES:
                # SQLite would take it for a new database, and delete its write-ahead log.
                raise sqlite3.DatabaseError("the file is empty or cut short")
            # The bot opens it on one thread, then uses it from one other.
            connection = sqlite3.connect(
                path, timeout=30, detect_types=sqlite3.PARSE_DECLTYPES, check_same_thread=False
            )
            database = Database(connection, execute_plugins=False)
            for pragma in write_ahead_log.PRAGMAS:
                connection.execute(f"PRAGMA {pragma}")
            # secure_delete: text that is dropped, such as group talk, is overwritten and not merely unlinked.
            for pragma in ("journal_mode = WAL", "synchronous = FULL", "foreign_keys = ON", "secure_delete = ON"):
                connection.execute(f"PRAGMA {pragma}")
            _migrate(database)
    except (OSError, sqlite3.DatabaseError) as error:
        cause = explain(error) if is_damaged(error) else f"{error}. Check CARERELAY_DATA."
        raise CareRelayError(f"Cannot open {path}: {cause}") from error
    return database


def _migrate(database: Database) -> None:
    migrations = Migrations("carerelay")
    for script in SCRIPTS:
        migrations(name=script.stem)(_migration(script))
    if {applied.name for applied in migrations.applied(database)} - {script.stem for script in SCRIPTS}:
        raise CareRelayError("This data folder was written by a newer CareRelay. Upgrade to open it.")
    migrations.apply(database)


def _migration(script: Path) -> Callable[[Database], Any]:
    return lambda database: database.executescript(script.read_text(encoding="utf-8"))
