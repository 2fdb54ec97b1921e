"""Tables whose rows are dataclasses, or JSON values by name."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, ClassVar, Generic, TypeVar

from sqlite_utils import Database

UNCONFIRMED_RESTORE = "unconfirmed restore"
"""The note that holds pings and training. Its value is the date of the backup that was restored."""


def select(database: Database, sql: str, *parameters: Any) -> Iterator[dict[str, Any]]:
    cursor = database.execute(sql, parameters)
    names = [column[0] for column in cursor.description]
    return (dict(zip(names, row, strict=True)) for row in cursor)


@dataclass(kw_only=True)
class Row:
    id: int = 0


R = TypeVar("R", bound=Row)


class Table(Generic[R]):
    name: ClassVar[str]
    row: type[R]

    def __init__(self, database: Database) -> None:
        self._database = database
        self._table = database.table(self.name)

    def __getitem__(self, id: int) -> R:
        (row,) = self._where("id = ?", id)
        return row

    def get(self, id: int) -> R | None:
        return self._first("id = ?", id)

    def add(self, row: R) -> R:
        self._table.insert(vars(row) | {"id": row.id or None})
        row.id = self._table.last_rowid or row.id
        return row

    def update(self, row: R, **changes: Any) -> None:
        self._table.update(row.id, changes)
        vars(row).update(changes)

    def remove(self, row: R) -> None:
        self._table.delete(row.id)

    def _where(self, condition: str, *parameters: Any, order: str = "id") -> list[R]:
        sql = f"SELECT * FROM {self.name} WHERE {condition} ORDER BY {order}"
        return [self.row(**fields) for fields in select(self._database, sql, *parameters)]

    def _first(self, condition: str, *parameters: Any, order: str = "id") -> R | None:
        return next(iter(self._where(condition, *parameters, order=f"{order} LIMIT 1")), None)


class KeyValueTable:
    """A table of JSON values by name."""

    def __init__(self, database: Database, table: str) -> None:
        self._database = database
        self._table = table

    def all(self) -> dict[str, Any]:
        return dict(self._database.execute(f"SELECT name, value FROM {self._table}"))

    def get(self, name: str) -> Any:
        return self.all().get(name)

    def remove(self, name: str) -> None:
        self._database.execute(f"DELETE FROM {self._table} WHERE name = ?", [name])

    def set(self, name: str, value: Any) -> None:
        self._database.execute(f"INSERT OR REPLACE INTO {self._table} VALUES (?, ?)", [name, json.dumps(value)])
