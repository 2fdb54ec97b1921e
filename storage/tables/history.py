"""Questions and their answers, as the engines read them."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from typing import Any, Literal, NamedTuple

from sqlite_utils import Database

from engines.activity import Response
from engines.community import Contact
from engines.records import Answer, Question
from storage.tables.members import upsert
from storage.tables.table import select
from storage.tables.vectors import Vectors

Source = Literal["import", "chat", "telegram-export"]

_CONSENTING = "(SELECT members.id FROM members JOIN people ON people.id = telegram_id WHERE consent)"
_SECONDS = "(julianday({}) - julianday('1970-01-01')) * 86400"
_FOR_HELPERS = "id NOT IN (SELECT question FROM threads WHERE state = 'withdrawn' OR office)"
# A helper who asked something back and heard nothing has not ignored the ping.
_IGNORED = """(pings.state = 'released'
    AND NOT EXISTS (SELECT 1 FROM replies WHERE replies.thread = pings.thread AND sender = helper))"""


class Learnable(NamedTuple):
    """How much of what was said in Telegram may be learned from."""

    questions: int
    learnable_questions: int
    answers: int
    learnable_answers: int
    """Those whose author and whose asker both agreed."""


class History:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._vectors = Vectors(database)

    def __getitem__(self, id: str) -> Question:
        (row,) = select(self._database, "SELECT * FROM questions WHERE id = ?", id)
        answers = select(self._database, "SELECT * FROM answers WHERE question = ? ORDER BY rowid", id)
        return Question.model_validate(row | {"answers": list(answers)})

    def count(self) -> int:
        return self._database.table("questions").count

    def save(self, question: Question, source: Source, private: bool = False, group: int | None = None) -> None:
        fields = question.model_dump(exclude_unset=True, exclude={"answers"})
        upsert(self._database, "questions", fields | {"source": source, "private": private, "group_id": group})
        for answer in question.answers:
            self.save_answer(question.id, answer)

    def amend(self, id: str, **changes: Any) -> None:
        if "text" in changes:
            self._vectors.forget([self[id].full_text])
        self._database.table("questions").update(id, changes)

    def relabel(self, spellings: Sequence[str], department: str) -> None:
        """Moves the questions that are labelled with any spelling of a department to another."""
        for table in ("questions", "threads"):
            for spelling in spellings:
                sql = f"UPDATE {table} SET department = ? WHERE department = ? COLLATE NOCASE"
                self._database.execute(sql, [department, spelling])

    def has_asked_in_private(self, member: str | None) -> bool:
        return bool(self._database.table("questions").count_where("author = ? AND private", [member]))

    def is_private(self, id: str) -> bool:
        return bool(self._database.table("questions").count_where("id = ? AND private", [id]))

    def expired_imports(self, before: datetime, count: int) -> list[str]:
        """Returns the questions from Telegram that have no thread here, and have been kept since before a moment."""
        rows = self._database.execute(
            """SELECT id FROM questions
               WHERE source != 'import' AND kept_since < ? AND id NOT IN (SELECT question FROM threads) LIMIT ?""",
            [before, count],
        )
        return [id for (id,) in rows]

    def get(self, id: str) -> Question | None:
        return self[id] if self._database.table("questions").count_where("id = ?", [id]) else None

    def save_answer(self, question: str, answer: Answer) -> None:
        """Adds an answer, or amends the fields that are set on it."""
        upsert(
            self._database, "answers", answer.model_dump(exclude_unset=True) | {"question": question}, "question, id"
        )

    def remove_answer(self, question: str, answer: str) -> None:
        self.reword_answer(question, answer, "")
        self._database.table("answers").delete((question, answer))

    def reword_answer(self, question: str, answer: str, text: str) -> None:
        self._vectors.forget([self._database.table("answers").get((question, answer))["text"]])
        self.save_answer(question, Answer(id=answer).model_copy(update={"text": text}))

    def learnable(self, newest: int | None = None) -> list[Question]:
        """Returns imported history, and what was said in the chat with consent to learning and not withdrawn.

        `newest` limits it to so many questions. Undated ones count as the oldest.
        """
        chosen = f"""SELECT rowid FROM questions WHERE (source = 'import' OR author IN {_CONSENTING})
            AND {_FOR_HELPERS} ORDER BY asked_at DESC LIMIT {newest or -1:d}"""
        answers = defaultdict(list)
        for row in select(
            self._database,
            f"""SELECT answers.* FROM questions JOIN answers ON questions.id = question
                WHERE questions.rowid IN ({chosen}) AND (source = 'import' OR answers.author IN {_CONSENTING})
                ORDER BY answers.rowid""",
        ):
            answers[row["question"]].append(row)
        rows = select(self._database, f"SELECT * FROM questions WHERE rowid IN ({chosen}) ORDER BY rowid")
        return [Question.model_validate(row | {"answers": answers[row["id"]]}) for row in rows]

    def count_learnable(self, since: datetime | None, newest: int) -> Learnable:
        """Counts the newest questions since a moment, and their answers. Imports need no consent, and are left out."""
        counts = self._database.execute(
            f"""WITH recent AS (
                    SELECT id, source, author IN {_CONSENTING} AS agreed FROM questions
                    WHERE {"asked_at >= ?1" if since else "?1 IS NULL"} ORDER BY asked_at DESC LIMIT ?2),
                asked AS (SELECT id AS question, agreed FROM recent WHERE source != 'import' AND {_FOR_HELPERS})
                SELECT (SELECT count(*) FROM asked), (SELECT total(agreed) FROM asked),
                       count(*), total(agreed AND author IN {_CONSENTING})
                FROM asked JOIN answers USING (question)""",
            [since, newest],
        ).fetchone()
        return Learnable(*map(int, counts))

    def participations(self, members: Iterable[str]) -> list[tuple[str, datetime | None]]:
        """Returns when each member first took part in each thread."""
        rows = self._database.execute(
            """WITH wanted AS (SELECT value FROM json_each(?))
               SELECT author, min(at) FROM (
                   SELECT author, id AS question, asked_at AS at FROM questions WHERE author IN wanted
                   UNION ALL
                   SELECT answers.author, question, coalesce(answered_at, asked_at)
                   FROM answers JOIN questions ON questions.id = question WHERE answers.author IN wanted
               ) GROUP BY author, question""",
            [json.dumps(list(members))],
        )
        return [(member, datetime.fromisoformat(at) if at else None) for member, at in rows]

    def unanswered_by_the_library(self, since: datetime, count: int) -> list[tuple[str, str]]:
        """Returns the asker and the text of the newest chat questions that found no entry, from those who consent."""
        rows = self._database.execute(
            f"""SELECT author, text FROM questions JOIN threads ON question = questions.id
                WHERE opened_at > ? AND entry IS NULL AND NOT (office OR urgent) AND state != 'withdrawn' AND text != ''
                    AND author IN {_CONSENTING} ORDER BY threads.id DESC LIMIT ?""",
            [since, count],
        )
        return list(rows)

    def answer_counts(self) -> dict[str, int]:
        return dict(
            self._database.execute("SELECT author, count(*) FROM answers WHERE author NOT NULL GROUP BY author")
        )

    def contacts(self) -> list[Contact]:
        """Returns the finished pings whose asker and helper both agreed to learning."""
        rows = self._database.execute(
            f"""SELECT question, members.id, iif({_IGNORED}, 'ignored', pings.state)
                FROM pings JOIN threads ON threads.id = thread JOIN members ON telegram_id = helper
                WHERE (pings.state IN ('answered', 'passed', 'covered', 'closed') OR {_IGNORED})
                    AND threads.state != 'withdrawn' AND (SELECT consent FROM people WHERE id = helper)
                    AND (SELECT consent FROM people WHERE id = asker)
                ORDER BY pings.id"""
        )
        return [Contact(*row) for row in rows]

    def responses(self) -> Iterator[Response]:
        """Returns everybody's answers and missed pings, as ids and times alone, whether or not they agreed to learning.

        When a ping ended is not kept, so a miss is dated a day after it was sent.
        """
        pinged_at = """(SELECT min(pings.sent_at) FROM threads JOIN pings ON thread = threads.id
            JOIN members ON telegram_id = helper WHERE threads.question = questions.id AND members.id = answerer)"""
        rows = self._database.execute(
            f"""SELECT question, answerer, true, {_SECONDS.format("coalesce(at, asked_at)")},
                    (julianday(at) - julianday(coalesce(iif(source = 'chat', {pinged_at}, NULL), asked_at))) * 86400
                FROM (SELECT question, author AS answerer, min(answered_at) AS at FROM answers NOT INDEXED
                      WHERE author NOT NULL GROUP BY question, author)
                JOIN questions ON questions.id = question WHERE answerer IS NOT author
                UNION ALL
                SELECT question, members.id, false, {_SECONDS.format("pings.sent_at, '+1 day'")}, NULL
                FROM pings JOIN threads ON threads.id = thread JOIN members ON telegram_id = helper
                WHERE pings.state = 'passed' OR {_IGNORED}"""
        )
        return map(Response._make, rows)

    def revision(self) -> int:
        """Returns a number that rises whenever something that the engines read changes."""
        revision: int = self._database.execute("SELECT number FROM revision").fetchone()[0]
        return revision
