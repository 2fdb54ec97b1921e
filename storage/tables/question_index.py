"""What search and the report need to know of each question, worked out once.

Triggers drop a question's row and queue the question whenever it changes, so no row outlives what it was made from.
"""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from sqlite_utils import Database

from storage.question_facts import FactCache, Facts
from storage.tables.table import KeyValueTable, select

_VERSION = "question index"

Kind = Literal["health", "office", "advert"]
Outcome = Literal["clinician", "peer", "library", "waiting", "unanswered"]


@dataclass(frozen=True)
class SourceAnswer:
    answered_at: datetime | None
    accepted: bool
    role: str | None
    """Its author's, when they answered in the chat, or else as their record has it."""
    member: int | None
    """The row of its author's record."""


@dataclass(frozen=True)
class SourceQuestion:
    """A question as the other tables hold it. The fields from `thread` on are empty for an import."""

    id: str
    row: int
    author: str | None
    asked_at: datetime | None
    title: str
    text: str
    private: bool
    department: str | None
    answers: list[SourceAnswer]
    """Without the asker's own."""
    thread: int | None
    state: str | None
    language: str | None
    office: bool | None
    advert: bool | None


@dataclass(frozen=True)
class IndexRow:
    question: str
    row: int
    asked_at: int
    """In Unix time."""
    asker: int
    """A digest, which only tells askers apart."""
    accepted: bool
    first_minutes: float | None
    clinician_minutes: float | None
    kind: Kind
    state: str
    outcome: Outcome
    department: str
    language: str
    subject: str
    volunteers: str
    """The member rows of those who answered, between spaces. 0 stands for everybody who is no volunteer."""
    words: str


class QuestionIndex:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._notes = KeyValueTable(database, "notes")
        self._cache = FactCache(database)

    def facts(self) -> Facts:
        return self._cache.current()

    def version(self) -> str | None:
        version: str | None = self._notes.get(_VERSION)
        return version

    def start_again(self, version: str) -> None:
        """Queues every question."""
        self._database.execute("INSERT OR IGNORE INTO unindexed_questions SELECT id FROM questions ORDER BY asked_at")
        self._notes.set(_VERSION, version)

    def count_queued(self) -> int:
        return self._database.table("unindexed_questions").count

    def take_queued(self) -> SourceQuestion | None:
        """Takes the question that changed last off the queue."""
        found = select(
            self._database,
            """SELECT questions.id, questions.rowid AS row, author, asked_at, title, text, questions.private,
                      coalesce(threads.department, questions.department) AS department,
                      threads.id AS thread, state, language, office, advert
               FROM questions LEFT JOIN threads ON question = questions.id
               WHERE questions.id = (SELECT question FROM unindexed_questions ORDER BY rowid DESC LIMIT 1)""",
        )
        for fields in list(found):
            self._database.execute("DELETE FROM unindexed_questions WHERE question = ?", [fields["id"]])
            return SourceQuestion(**fields, answers=self._answers(fields["id"], fields["author"]))
        return None

    def add(self, row: IndexRow) -> None:
        fields = vars(row)
        self._database.execute(
            f"INSERT INTO question_index ({', '.join(fields)}) VALUES ({', '.join('?' * len(fields))})",
            list(fields.values()),
        )

    def _answers(self, question: str, asker: str | None) -> list[SourceAnswer]:
        rows = self._database.execute(
            """SELECT answered_at, accepted, coalesce(replies.role, members.role), members.rowid
               FROM answers LEFT JOIN members ON members.id = author LEFT JOIN threads USING (question)
               LEFT JOIN replies ON replies.thread = threads.id AND CAST(replies.id AS TEXT) = answers.id
               WHERE answers.question = ? AND coalesce(author != ?, true)""",
            [question, asker],
        )
        return [SourceAnswer(*row) for row in rows]
