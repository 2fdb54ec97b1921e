"""Where a database stands in its family. Each restore starts a branch, which lacks what came after its backup."""

from datetime import datetime
from sqlite3 import Connection
from typing import NamedTuple

from storage.store import Store

_NOTE = "restores"


class Lineage(NamedTuple):
    born: str
    """The moment at which the first database of the family was made."""
    restores: list[tuple[str, int]]
    """When each restore behind it was done, and the `progress` of that backup."""
    progress: int
    """Rises with every update and import."""

    def descends_from(self, earlier: "Lineage") -> bool:
        """Returns whether this database has been through all that the other has."""
        shared = len(earlier.restores)
        reached = self.restores[shared][1] if self.restores[shared:] else self.progress
        return (self.born, self.restores[:shared]) == (earlier.born, earlier.restores) and reached >= earlier.progress


def birth_of(connection: Connection) -> str:
    """Returns `Lineage.born`, which tells one community from another."""
    return str(connection.execute("SELECT min(applied_at) FROM _sqlite_migrations").fetchone()[0])


def lineage_of(store: Store) -> Lineage:
    (rows,) = store.database.execute("SELECT total(seq) FROM sqlite_sequence").fetchone()
    restores = [(at, progress) for at, progress in store.notes.get(_NOTE) or []]
    return Lineage(birth_of(store.database.conn), restores, int(rows) + store.history.revision())


def start_branch(store: Store, backup: Lineage, now: datetime) -> None:
    store.notes.set(_NOTE, [*backup.restores, (now.isoformat(), backup.progress)])
