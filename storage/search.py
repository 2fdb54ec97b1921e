"""Finds questions and people by any part of their text, which needs no word boundaries."""

import json
import re
import unicodedata
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime

from sqlite_utils import Database

from engines.arrays import Array
from engines.departments import GENERAL
from storage.question_facts import ids_where
from storage.tables.table import select

MOST_WORDS = 8

DepartmentNames = Mapping[str, Collection[str]]
"""Each name that a department is shown or stored under, with the spellings that it is stored under."""

_APOSTROPHES = re.compile("[’‘ʼ`´]")
_ACCENTS = re.compile("[\u0300-\u036f]")
_BETWEEN_WORDS = re.compile(r"""[\s\0,;:!?"()。、،؛؟“”„«»「」『』【】《》·]+""")
# SQLite lowers ASCII several times as fast as Python is called.
_FOLDED_DETAILS = "iif(length(details) = length(CAST(details AS BLOB)), lower(details), fold(details))"
_NUMBER = re.compile(r"#([0-9]{1,16})")


def fold(text: str) -> str:
    """Returns text without what search ignores: case, accents, letters' width and the shape of apostrophes."""
    apart = unicodedata.normalize("NFKD", _APOSTROPHES.sub("'", text)).casefold()
    return unicodedata.normalize("NFC", _ACCENTS.sub("", apart)).replace("ı", "i").replace("\0", " ")


def words_of(query: str) -> list[str]:
    return [word for piece in _BETWEEN_WORDS.split(fold(query)) if (word := piece.strip(".'"))][:MOST_WORDS]


def _anywhere(word: str) -> str:
    """Returns a GLOB pattern for text that holds a word."""
    return "*" + re.sub(r"[*?[]", r"[\g<0>]", word) + "*"


def matching_questions(database: Database, query: str, departments: DepartmentNames) -> Array:
    """Returns the index's ids of the questions that have every word of a query.

    `#12` is that question's number. A department's whole name also finds the questions in it.
    """
    words = words_of(query)
    named = [(parts, stored) for name, stored in departments.items() if (parts := set(words_of(name))) <= set(words)]
    conditions = ["true"]
    parameters: list[object] = []
    for word in words:
        if number := _NUMBER.fullmatch(word):
            conditions.append("question = (SELECT question FROM threads WHERE id = ?)")
            parameters.append(int(number[1]))
        else:
            spellings = [spelling for parts, stored in named if word in parts for spelling in stored]
            conditions.append(f"(department IN ({', '.join('?' * len(spellings))}) OR words GLOB ?)")
            parameters += [*spellings, _anywhere(word)]
    return ids_where(database, " AND ".join(conditions), parameters)


@dataclass(frozen=True)
class Found:
    row: int
    thread: int | None
    asked_at: datetime | None
    title: str
    text: str
    department: str | None
    private: bool
    state: str | None
    office: bool | None
    advert: bool | None
    answers: int
    accepted: int


def questions_in_rows(database: Database, rows: Sequence[int]) -> list[Found]:
    """Returns the questions in the order given, less any that has since been withdrawn or erased."""
    found = select(
        database,
        """SELECT questions.rowid AS row, threads.id AS thread, asked_at, title, text, questions.private, state,
                  office, advert, coalesce(threads.department, questions.department) AS department,
                  (SELECT count(*) FROM answers WHERE question = questions.id) AS answers,
                  (SELECT count(*) FROM answers WHERE question = questions.id AND accepted) AS accepted
           FROM json_each(?) wanted CROSS JOIN questions ON questions.rowid = wanted.value
           LEFT JOIN threads ON question = questions.id WHERE state IS NOT 'withdrawn' ORDER BY wanted.key""",
        json.dumps(rows),
    )
    return [Found(**row) for row in found]


def question_in_row(database: Database, row: int) -> str | None:
    return next((id for (id,) in database.execute("SELECT id FROM questions WHERE rowid = ?", [row])), None)


def find_helpers(
    database: Database, query: str, departments: DepartmentNames, owner: int | None, count: int, skip: int
) -> list[tuple[str | None, int | None]]:
    """Returns the member and Telegram ids of the helpers and moderators that have every word of a query."""
    database.register_function(fold, deterministic=True)
    conditions = ["true"]
    parameters: list[str] = []
    for word in words_of(query):
        spellings = sorted({one for name, stored in departments.items() if word in fold(name) for one in stored})
        conditions.append(f"({_FOLDED_DETAILS} GLOB ? {'OR departments LIKE ? ' * len(spellings)})")
        parameters += [_anywhere(word), *(f'%"{spelling}"%' for spelling in spellings)]
    # With no words, only the first few by an index can be on the page.
    first = f"""(SELECT * FROM members INDEXED BY helpers_by_name WHERE role IN ('doctor', 'peer')
                 ORDER BY telegram_id IS NULL, coalesce(nullif(name, ''), id) LIMIT {skip + count:d})"""
    rows = database.execute(
        f"""SELECT member, person FROM (
                SELECT id AS member, telegram_id AS person, coalesce(nullif(name, ''), id) AS name,
                       coalesce(nullif(name, ''), id) || ' ' || title || conditions AS details,
                       iif(role = 'doctor' AND departments = '[]', '"{GENERAL}"', departments) AS departments
                FROM {"members NOT INDEXED" if parameters else first} WHERE role IN ('doctor', 'peer')
                UNION ALL
                SELECT NULL, id, name, name, '' FROM people WHERE (moderator OR id = {owner or 0:d})
                    AND NOT EXISTS (SELECT 1 FROM members WHERE telegram_id = people.id AND role != 'patient')
                LIMIT -1 OFFSET 0 -- Keeps SQLite from working out `details` again for each use.
            ) WHERE {" AND ".join(conditions)} ORDER BY person IS NULL, name LIMIT {count:d} OFFSET {skip:d}""",
        parameters,
    )
    return list(rows)
