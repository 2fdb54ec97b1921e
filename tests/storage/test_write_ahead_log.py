import sqlite3
import time
from contextlib import closing

import pytest

from storage.store import Store
from storage.write_ahead_log import LONG_BYTES


@pytest.fixture
def other(store):
    with closing(Store(store.folder)) as other:
        yield other


def stored(store, name="carerelay.db*"):
    return b"".join(path.read_bytes() for path in store.folder.glob(name))


def test_erased_text_leaves_the_log_and_the_database(store, other):
    for _ in range(2):
        store.notes.set("note", "zyx" * 5000)
        assert b"zyx" in stored(store)
        store.notes.set("note", "")
        store.scrub()
        assert b"zyx" not in stored(store) and other.notes.get("note") == ""


def test_an_idle_database_is_not_written_to(store):
    store.scrub()
    before = stored(store, "*-wal")
    store.scrub()
    assert stored(store, "*-wal") == before


def test_nothing_is_checkpointed_while_another_connection_writes(store, other):
    store.notes.set("note", "zyx")
    with other.transaction():
        started = time.monotonic()
        store.scrub()
        assert time.monotonic() - started < 5 and b"zyx" not in stored(store, "*.db")
    store.scrub()
    assert b"zyx" in stored(store, "*.db")


def test_no_connection_can_write_during_a_checkpoint(store, other, monkeypatch):
    other.database.execute("PRAGMA busy_timeout = 0")
    refusals = []

    class Watched(sqlite3.Connection):
        def execute(self, sql, *arguments):
            if "wal_checkpoint" in sql:
                with pytest.raises(sqlite3.OperationalError, match="locked") as refusal:
                    other.database.execute("BEGIN IMMEDIATE")
                refusals.append(refusal)
            return super().execute(sql, *arguments)

    connect = sqlite3.connect
    monkeypatch.setattr(sqlite3, "connect", lambda *names, **options: connect(*names, factory=Watched, **options))
    store.scrub()
    assert refusals and store.database.execute("PRAGMA wal_autocheckpoint").fetchone() == (0,)


def test_a_reader_only_puts_the_scrub_off(store, other):
    store.notes.set("note", "zyx")
    other.database.execute("BEGIN")
    other.notes.all()
    store.notes.set("note", "")
    store.scrub()
    assert other.notes.get("note") == "zyx"
    other.database.rollback()
    store.scrub()
    assert b"zyx" not in stored(store)


def test_the_log_stays_short_with_no_bot_to_scrub_it(store):
    for number in range(12):
        with store.transaction():
            store.notes.set(str(number), "x" * 2**20)
        assert (store.folder / "carerelay.db-wal").stat().st_size <= LONG_BYTES
    store.check_soundness()
