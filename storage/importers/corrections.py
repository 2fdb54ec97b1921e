"""Recognises answers that have no id when a file gives them again, corrected or not."""

import hashlib
from collections import defaultdict
from collections.abc import Iterator
from difflib import SequenceMatcher
from sqlite3 import Connection
from typing import NamedTuple

from engines.records import Record

_ID_LENGTH = 16
_MADE_UP = "[0-9a-f]" * _ID_LENGTH
_COMPARED_CHARACTERS = 300
_MOST_COMPARED = 20

# An answer is the one here that agrees with it in all three fields, or else in two.
_AGREEMENTS = (
    ("author", "answered_at", "text"),
    ("author", "text"),
    ("answered_at", "text"),
    ("author", "answered_at"),
)

_UNSETTLED_QUESTIONS = """SELECT DISTINCT question, question IN (SELECT id FROM staged.questions)
    FROM staged.answers new WHERE unnamed AND EXISTS (SELECT 1 FROM main.answers WHERE question = new.question)
        AND NOT EXISTS (SELECT 1 FROM main.answers WHERE question = new.question AND id = new.id
            AND author IS new.author AND answered_at IS new.answered_at AND text = coalesce(new.text, ''))"""
_COLUMNS = "id, author, CAST(answered_at AS TEXT), coalesce(text, '')"


class _Answer(NamedTuple):
    id: str
    author: str | None
    answered_at: str | None
    text: str


def made_up_id(answer: Record) -> str:
    """Returns an id from what an answer says and not from its row, so that a sorted sheet adds no copies."""
    return _digest(answer.model_dump_json(include={"author", "answered_at", "text"}))


def match_unnamed_answers(connection: Connection) -> int:
    """Gives each staged answer that has no id the id that it has here. Returns how many of them are corrections."""
    corrected = 0
    for question, has_question in connection.execute(_UNSETTLED_QUESTIONS).fetchall():
        given = _answers(connection, "staged.answers WHERE question = ?1 AND unnamed", question)
        named = "SELECT id FROM staged.answers WHERE question = ?1 AND NOT unnamed"
        here = _answers(
            connection, f"main.answers WHERE question = ?1 AND id GLOB '{_MADE_UP}' AND id NOT IN ({named})", question
        )
        pairs = dict(_pairs(given, here, has_question))
        corrected += sum(new[1:] != old[1:] for new, old in pairs.items())
        taken = {old.id for old in here}
        # Out of the way first, since one answer may get the id that another has now.
        connection.execute("UPDATE staged.answers SET id = ' ' || id WHERE question = ? AND unnamed", [question])
        for new in given:
            id = pairs[new].id if new in pairs else _unused(new.id, taken)
            connection.execute(
                "UPDATE staged.answers SET id = ? WHERE question = ? AND id = ' ' || ?", [id, question, new.id]
            )
    return corrected


def _answers(connection: Connection, rows: str, question: str) -> list[_Answer]:
    return [_Answer(*row) for row in connection.execute(f"SELECT {_COLUMNS} FROM {rows} ORDER BY rowid", [question])]


def _pairs(given: list[_Answer], here: list[_Answer], has_question: bool) -> Iterator[tuple[_Answer, _Answer]]:
    paired_new: set[_Answer] = set()
    paired_old: set[_Answer] = set()
    for fields in _AGREEMENTS:
        groups: dict[tuple[object, ...], tuple[list[_Answer], list[_Answer]]] = defaultdict(lambda: ([], []))
        for side, (answers, paired) in enumerate([(given, paired_new), (here, paired_old)]):
            for answer in answers:
                if answer not in paired:
                    groups[tuple(getattr(answer, field) for field in fields)][side].append(answer)
        for values, (news, olds) in groups.items():
            # Two blanks are evidence only in a file that gives the whole thread.
            while news and olds and (has_question or any(values)):
                options = [(new, old) for new in news[:_MOST_COMPARED] for old in olds[:_MOST_COMPARED]]
                new, old = max(options, key=_likeness)
                news.remove(new)
                olds.remove(old)
                paired_new.add(new)
                paired_old.add(old)
                yield new, old


def _likeness(pair: tuple[_Answer, _Answer]) -> float:
    new, old = (answer.text[:_COMPARED_CHARACTERS] for answer in pair)
    return SequenceMatcher(None, new, old, autojunk=False).ratio()


def _unused(id: str, taken: set[str]) -> str:
    while id in taken:
        id = _digest(id)
    return id


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:_ID_LENGTH]
