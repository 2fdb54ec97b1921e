import json
import sqlite3
import zipfile
from contextlib import closing
from datetime import timedelta
from pathlib import Path

import pytest

from bot.core.clock import wall_clock
from bot.core.permissions import is_on_hold
from engines.errors import CareRelayError
from storage.database import FILE_NAME
from storage.restoring import restore
from storage.store import Store
from tests.bot.privacy.traces import tables_with

RELEASES = sorted(Path(__file__).parent.glob("release-*.sql"))
BEFORE_RETENTION_OF_EXPORTS = RELEASES[:2]
RENAMED = {"passes": "login_tokens", "quotations": "mentions"}


def counts(connection):
    tables = [name for (name,) in connection.execute("SELECT name FROM sqlite_master WHERE type = 'table'")]
    return {name: connection.execute(f"SELECT count(*) FROM [{name}]").fetchone()[0] for name in tables}


def write_released(dump, folder, changes=""):
    """Writes a release's database into a folder, and returns its counts of rows."""
    folder.mkdir(exist_ok=True)
    with closing(sqlite3.connect(folder / FILE_NAME)) as connection:
        connection.executescript(dump.read_text(encoding="utf-8") + changes)
        return counts(connection)


@pytest.mark.parametrize("dump", RELEASES, ids=lambda path: path.stem)
def test_a_released_database_opens_whole(dump, tmp_path):
    before = write_released(dump, tmp_path)
    with closing(Store(tmp_path)) as store:
        after = counts(store.database.conn)
        assert all(after[RENAMED.get(table, table)] >= count for table, count in before.items())
        solved, waiting = store.threads[1], store.threads[2]
        assert [(one.text, one.accepted) for one in store.history[solved.question].answers] == [
            ("Oat baths helped me.", False),
            ("Avoid soap.", True),
        ]
        assert (waiting.private, store.history[waiting.question].text) == (True, "手肘上的湿疹很痒")
        assert store.preferences.get("emergency_number") == "999" and store.outbox.count_waiting() == 1
        (alert,) = store.alerts._where("true")
        assert (alert.advised, alert.false_alarm) == ([alert.message], False)
        # Every kind of row can still be read.
        rows = [table._where("true") for table in vars(store).values() if hasattr(table, "row")]
        assert sum(map(bool, rows)) >= 15


def test_a_database_from_a_newer_release_is_refused(store):
    store.database.execute("UPDATE _sqlite_migrations SET name = '999_from_the_future' WHERE name = '001_first'")
    with pytest.raises(CareRelayError, match="newer CareRelay"):
        Store(store.folder)


@pytest.mark.parametrize("dump", BEFORE_RETENTION_OF_EXPORTS, ids=lambda path: path.stem)
def test_an_upgrade_starts_the_retention_of_exports_and_taken_alerts_and_drops_erased_ids(dump, tmp_path):
    write_released(
        dump,
        tmp_path,
        """INSERT INTO questions (id, asked_at, source) VALUES ('old', '2001-01-01T00:00:00+00:00', 'telegram-export');
           UPDATE alerts SET taken_by = 7000000001;
           UPDATE outbox SET chat = 555000111 WHERE id = 1;""",
    )
    now, minute = wall_clock(), timedelta(minutes=1)
    with closing(Store(tmp_path)) as store:
        assert [store.history.expired_imports(cutoff, 9) for cutoff in (now - minute, now + minute)] == [[], ["old"]]
        (alert,) = store.alerts._where("true")
        assert store.alerts.expired(alert.raised_at, 9) == []
        assert store.alerts.expired(alert.raised_at + minute, 9) == [alert]
        assert not tables_with(store, 555000111)


@pytest.mark.parametrize("dump", RELEASES, ids=lambda path: path.stem)
@pytest.mark.parametrize("new_machine", [False, True])
def test_a_released_backup_restores(dump, new_machine, tmp_path):
    patient, doctor, folder, now = 7000000002, 7000000003, tmp_path / "data", wall_clock()
    write_released(dump, folder)
    with zipfile.ZipFile(backup := tmp_path / "released.zip", "w") as archive:
        archive.writestr("backup.json", json.dumps({"made_at": now.isoformat()}))
        archive.write(folder / FILE_NAME, FILE_NAME)
    with closing(Store(folder)) as store, store.transaction():
        store.erasure.forget(patient, now + timedelta(hours=1))
        store.members.revoke(store.members.of_person(doctor))
    folder = tmp_path / "new" / "data" if new_machine else folder

    assert restore(backup, folder, now + timedelta(hours=2))[:2] == (0 if new_machine else 1, not new_machine)
    with closing(Store(folder)) as store:
        assert bool(tables_with(store, "湿疹")) == store.members.of_person(doctor).verified == new_machine
        assert is_on_hold(store) == new_machine and store.people.is_banned(7000000006)
        assert store.database.execute("PRAGMA foreign_key_check").fetchall() == []
