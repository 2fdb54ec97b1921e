"""Finds questions and people by any part of their text. That needs no word boundaries, and leaves no index to erase."""

import re
from dataclasses import dataclass
from datetime import datetime

from sqlite_utils import Database

from storage.tables.table import select

MOST_WORDS = 8


def _all_words_in(words: str, *columns: str) -> tuple[str, list[str]]:
    patterns = ["%" + re.sub(r"[%_\\]", r"\\\g<0>", word) + "%" for word in words.split()[:MOST_WORDS]]
    each = [" OR ".join(rf"{column} LIKE ?{at} ESCAPE '\'" for column in columns) for at in range(1, len(patterns) + 1)]
    return " AND ".join(f"({condition})" for condition in each) or "true", patterns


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
    answers: int
    accepted: int


def find_questions(database: Database, words: str, count: int, before: int | None = None) -> list[Found]:
    """Returns the questions with all the words, newest first, but none that was withdrawn.

    `before` is the `row` at which the last page ended.
    """
    condition, patterns = _all_words_in(words, "title", "text")
    rows = select(
        database,
        f"""SELECT questions.rowid AS row, threads.id AS thread, asked_at, title, text, questions.private, state,
                   coalesce(threads.department, questions.department) AS department,
                   (SELECT count(*) FROM answers WHERE question = questions.id) AS answers,
                   (SELECT count(*) FROM answers WHERE question = questions.id AND accepted) AS accepted
            FROM questions LEFT JOIN threads ON question = questions.id
            WHERE questions.rowid < {before or 2**62:d} AND {condition} AND state IS NOT 'withdrawn'
            ORDER BY questions.rowid DESC LIMIT {count:d}""",
        *patterns,
    )
    return [Found(**row) for row in rows]


def question_in_row(database: Database, row: int) -> str | None:
    return next((id for (id,) in database.execute("SELECT id FROM questions WHERE rowid = ?", [row])), None)


def find_helpers(
    database: Database, words: str, owner: int | None, count: int, skip: int
) -> list[tuple[str | None, int | None]]:
    """Returns the member and Telegram ids of helpers and moderators. Patients are not listed."""
    condition, patterns = _all_words_in(words, "name", "details")
    rows = database.execute(
        f"""SELECT member, person FROM (
                SELECT id AS member, telegram_id AS person, coalesce(nullif(name, ''), id) AS name,
                       title || departments || conditions AS details FROM members WHERE role IN ('doctor', 'peer')
                UNION ALL
                SELECT NULL, id, name, '' FROM people WHERE (moderator OR id = {owner or 0:d})
                    AND id NOT IN (SELECT telegram_id FROM members WHERE role != 'patient' AND telegram_id NOT NULL)
            ) WHERE {condition} ORDER BY person IS NULL, name LIMIT {count:d} OFFSET {skip:d}""",
        patterns,
    )
    return list(rows)
