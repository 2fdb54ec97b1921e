"""Questions and their answers, as the engines read them."""

import json
from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import Any, Literal

from sqlite_utils import Database

from engines.community import Contact
from engines.records import Answer, Question
from storage.tables.members import upsert
from storage.tables.table import select
from storage.tables.vectors import Vectors

Source = Literal["import", "chat", "telegram-export"]

_CONSENTING = "(SELECT members.id FROM members JOIN people ON people.id = telegram_id WHERE consent)"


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

    def learnable(self) -> list[Question]:
        """Returns imported history, and what was said in the chat with consent to learning and not withdrawn."""
        answers = defaultdict(list)
        for row in select(
            self._database,
            f"""SELECT answers.* FROM answers JOIN questions ON questions.id = question
                WHERE source = 'import' OR answers.author IN {_CONSENTING} ORDER BY answers.rowid""",
        ):
            answers[row["question"]].append(row)
        rows = select(
            self._database,
            f"""SELECT * FROM questions WHERE (source = 'import' OR author IN {_CONSENTING})
                AND id NOT IN (SELECT question FROM threads WHERE state = 'withdrawn' OR office) ORDER BY rowid""",
        )
        return [Question.model_validate(row | {"answers": answers[row["id"]]}) for row in rows]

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
            """SELECT question, members.id, iif(pings.state = 'released', 'ignored', pings.state)
               FROM pings JOIN threads ON threads.id = thread JOIN members ON telegram_id = helper
               WHERE pings.state IN ('answered', 'passed', 'released') AND threads.state != 'withdrawn'
                   AND (SELECT consent FROM people WHERE id = helper) AND (SELECT consent FROM people WHERE id = asker)
               ORDER BY pings.id"""
        )
        return [Contact(*row) for row in rows]

    def revision(self) -> int:
        """Returns a number that rises whenever something that the engines read changes."""
        revision: int = self._database.execute("SELECT number FROM revision").fetchone()[0]
        return revision
