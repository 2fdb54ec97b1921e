"""The whole community as the lines of a community file."""

from collections import Counter
from collections.abc import Iterator
from typing import IO

from pydantic_core import to_json

from engines.records import Record
from storage.formulas import needs_escape
from storage.importers.entries import MemberEntry, QuestionEntry
from storage.importers.faq import FaqEntry
from storage.store import Store
from storage.tables.library import LibraryEntry
from storage.tables.table import select

OPENING = b'{"type":"'
"""How every export begins."""
# Written even at their defaults, so that a reader need not know those.
_ALWAYS = ("role", "source", "private")


def write_community(store: Store, output: IO[bytes]) -> Counter[str]:
    """Returns how many of each kind of record were written."""
    counts = Counter[str]()
    # One snapshot, which holds up no writer.
    store.database.execute("BEGIN")
    try:
        for kind, record in _records(store):
            stated = {name: getattr(record, name) for name in _ALWAYS if name in vars(record)}
            output.write(to_json({"type": kind} | record.model_dump(exclude_defaults=True) | stated) + b"\n")
            counts[kind] += 1
            counts["answer"] += len(vars(record).get("answers", ()))
    finally:
        store.database.rollback()
    return counts


def is_empty(store: Store) -> bool:
    return next(_records(store), None) is None


def _records(store: Store) -> Iterator[tuple[str, Record]]:
    database = store.database
    for department in store.departments.all():
        yield "department", department
    for row in select(
        database,
        "SELECT members.*, consent FROM members LEFT JOIN people ON people.id = telegram_id ORDER BY members.rowid",
    ):
        yield "member", MemberEntry.model_validate(row)
    for row in select(
        database,
        """SELECT questions.*, threads.private AS asked_in_private
           FROM questions LEFT JOIN threads ON question = questions.id
           WHERE state IS NOT 'withdrawn' AND office IS NOT 1 ORDER BY questions.rowid""",
    ):
        answers = list(select(database, "SELECT * FROM answers WHERE question = ? ORDER BY rowid", row["id"]))
        private = bool(row["private"] or row["asked_in_private"])
        yield "question", QuestionEntry.model_validate(row | {"answers": answers, "private": private})
    for entry in store.library.published():
        yield "faq", _faq_of(entry)


def _faq_of(entry: LibraryEntry) -> FaqEntry:
    """Returns an entry's record unchecked, so that no entry can stop an export."""
    return FaqEntry.model_construct(
        id=entry.key,
        text=entry.question,
        answer=entry.text,
        formatting=tuple((words, list(styles), url) for words, styles, url in entry.formatting),
        language=entry.language or None,
        approved_by=entry.approved_by,
        approved_at=entry.approved_at,
        retired=entry.state == "retired",
    )


def spreadsheet_text(cell: str) -> str:
    """Escapes a cell that begins like a formula, which a spreadsheet would run."""
    return "'" + cell if needs_escape(cell) else cell
