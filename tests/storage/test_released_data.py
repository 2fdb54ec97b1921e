import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from engines.errors import CareRelayError
from storage.database import FILE_NAME
from storage.store import Store

RELEASES = sorted(Path(__file__).parent.glob("release-*.sql"))
RENAMED = {"passes": "login_tokens", "quotations": "mentions"}


def counts(connection):
    tables = [name for (name,) in connection.execute("SELECT name FROM sqlite_master WHERE type = 'table'")]
    return {name: connection.execute(f"SELECT count(*) FROM [{name}]").fetchone()[0] for name in tables}


@pytest.mark.parametrize("dump", RELEASES, ids=lambda path: path.stem)
def test_a_released_database_opens_whole(dump, tmp_path):
    with closing(sqlite3.connect(tmp_path / FILE_NAME)) as connection:
        connection.executescript(dump.read_text(encoding="utf-8"))
        before = counts(connection)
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
