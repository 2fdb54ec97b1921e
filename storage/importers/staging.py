"""Checked records, waiting in a temporary database. Filling it takes no lock that the bot needs."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from sqlite3 import Connection
from typing import Any

from pydantic_core import to_json

from engines.records import Answer, Department, Record
from storage.importers.entries import AnswerEntry, LocatedRecord, MemberEntry, QuestionEntry, UnnamedAnswer
from storage.importers.faq import FaqEntry
from storage.importers.faults import Faults

KEYS = {**dict.fromkeys(("departments", "members", "questions", "faqs"), ("id",)), "answers": ("question", "id")}
FIELDS = {
    "departments": tuple(Department.model_fields),
    "members": tuple(MemberEntry.model_fields),
    "questions": tuple(name for name in QuestionEntry.model_fields if name != "answers"),
    "answers": ("question", *Answer.model_fields),
    "faqs": tuple(FaqEntry.model_fields),
}
"""NULL stands for a field that the file does not give."""

# Types as in the real tables, or SQLite could not use an index to join the two.
_TYPES = {"id": "TEXT", "question": "TEXT", "author": "TEXT", "approved_by": "TEXT", "telegram_id": "INTEGER"}


@contextmanager
def staging_area(connection: Connection) -> Iterator[None]:
    # With no name it is a file that SQLite unlinks at once, so not even a crash leaves text behind.
    connection.execute("ATTACH '' AS staged")
    try:
        for table, fields in FIELDS.items():
            columns = ", ".join(f"{name} {_TYPES.get(name, '')}" for name in fields)
            key = ", ".join(KEYS[table])
            connection.execute(f"CREATE TABLE staged.{table} ({columns}, place, PRIMARY KEY ({key}))")
        # An implied member has no record in any file, and is known only as the sender of a message.
        connection.execute("ALTER TABLE staged.members ADD implied NOT NULL DEFAULT false")
        connection.execute("CREATE INDEX staged.members_by_account ON members (telegram_id)")
        connection.execute("ALTER TABLE staged.answers ADD unnamed NOT NULL DEFAULT false")
        # The account behind each id that the bot made up, since its record may move or go while the import writes.
        connection.execute("CREATE TABLE staged.accounts (id TEXT PRIMARY KEY, telegram_id INTEGER)")
        yield
    finally:
        connection.rollback()
        connection.execute("DETACH staged")


def stage(connection: Connection, entries: Iterable[LocatedRecord], faults: Faults) -> None:
    for place, record in entries:
        for table, fields in _rows(record):
            try:
                _add(connection, table, fields, place)
            except ValueError as error:
                faults.add(place, error)
        if isinstance(record, UnnamedAnswer):
            connection.execute(
                "UPDATE staged.answers SET unnamed = true WHERE question = ? AND id = ?",
                [record.question_id, record.id],
            )


def _rows(record: Record) -> Iterator[tuple[str, dict[str, Any]]]:
    match record:
        case QuestionEntry():
            yield "questions", _given(record)
            for answer in record.answers:
                yield "answers", _given(answer) | {"question": record.id}
        case AnswerEntry():
            yield "answers", _given(record) | {"question": record.question_id}
        case FaqEntry():
            yield "faqs", _given(record)
        case _:
            yield "members" if isinstance(record, MemberEntry) else "departments", _given(record)


def departments_listed(connection: Connection) -> list[Department]:
    rows = connection.execute("SELECT id, coalesce(name, '') FROM staged.departments")
    return [Department(id=id, name=name) for id, name in rows]


def departments_named(connection: Connection) -> set[str]:
    rows = connection.execute(
        """SELECT department FROM staged.questions WHERE department NOT NULL
           UNION SELECT value FROM staged.members, json_each(departments)"""
    )
    return {name for (name,) in rows}


def _given(record: Record) -> dict[str, Any]:
    fields = vars(record)
    return {
        name: to_json(fields[name], exclude_none=True).decode() if isinstance(fields[name], tuple) else fields[name]
        for name in record.model_fields_set - {"answers"}
    }


def _add(connection: Connection, table: str, fields: dict[str, Any], place: str) -> None:
    row = list(map(fields.get, FIELDS[table]))
    if connection.execute(_insert(table), [*row, place]).rowcount:
        return
    # Within one import, a second record with the same id would silently overwrite the first.
    key = " AND ".join(f"{name} = :{name}" for name in KEYS[table])
    same = ", ".join(f"{name} IS :{name}" for name in FIELDS[table])
    named = dict(zip(FIELDS[table], row, strict=True))
    first, *agreed = connection.execute(f"SELECT place, {same} FROM staged.{table} WHERE {key}", named).fetchone()
    if not all(agreed):
        other = f"{table.removesuffix('s')} with a different {FIELDS[table][agreed.index(False)]}"
        raise ValueError(f"the id {fields['id']} was already used by another {other} ({first})")


@cache
def _insert(table: str) -> str:
    columns = (*FIELDS[table], "place")
    return f"INSERT OR IGNORE INTO staged.{table} ({', '.join(columns)}) VALUES ({', '.join('?' * len(columns))})"
