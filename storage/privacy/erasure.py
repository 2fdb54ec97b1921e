"""Takes words back from every chat that shows them, and removes a person or a question from every table."""

import json
from collections.abc import Iterable, Set
from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple

from sqlite_utils import Database

from engines.ranking import profile_phrases, profile_text
from storage.privacy.erasure_log import ErasureLog, fingerprint
from storage.privacy.owners import NAMING_A_PERSON, ROWS_OF_A_PERSON, ROWS_OF_A_THREAD
from storage.tables.history import History
from storage.tables.members import Members
from storage.tables.outbox import DELETION, Body, Mention, MessageKind, mention
from storage.tables.vectors import Vectors

ERASED_MARK = "🗑"
# One body for every reader, so it is in each language.
NOTICE: Body = {"lines": [[f"{ERASED_MARK} Erased · 已删除 · Borrado · Удалено", "plain"]], "silent": True}

_MAY_HAVE_MEDIA = ("replies", "follow_ups", "fragments", "direct_messages")
_MENTIONING = "id IN (SELECT post FROM mentions WHERE source = ?1)"
_QUOTING = "id IN (SELECT post FROM mentions)"
_BEING_EDITED = "(body NOT NULL AND message NOT NULL)"
# The bot writes these afresh when their thread or their alert next changes.
_KEPT_UP_TO_DATE = "(thread NOT NULL OR kind = 'alert')"
# A record that was made for a sender in a Telegram export, and has nothing left but their id.
_ONLY_AN_ID = """source = 'chat' AND role = 'patient' AND telegram_id NOT IN (SELECT id FROM people)
    AND NOT EXISTS (SELECT 1 FROM questions WHERE author = ?1)
    AND NOT EXISTS (SELECT 1 FROM answers WHERE author = ?1)"""
_OWN_BUSINESS = """
    (coalesce(thread IN (SELECT id FROM threads WHERE asker = ?1), false) AND kind NOT IN ('brief', 'scores'))
    OR kind IN ('advice', 'to-moderator', 'file', 'erased')
    OR (kind IN ('direct', 'media') AND id IN (
        SELECT post FROM mentions JOIN alerts ON source = 'alert:' || alerts.id WHERE person = ?1))"""


class Repeated(NamedTuple):
    people: int
    threads: set[int]
    """Those whose messages have to be written again."""


class Erasure:
    def __init__(self, database: Database, folder: Path) -> None:
        self._database = database
        self._members = Members(database)
        self._history = History(database)
        self._vectors = Vectors(database)
        self.log = ErasureLog(folder)

    def forget(self, person: int, now: datetime) -> set[int]:
        """Erases a person. Returns the threads whose messages have to be written again without them."""
        self.log.record("telegram", person, now)
        if member := self._members.of_person(person):
            self.log.record("member", member.id, now)
        return self._erase_person(person)

    def repeat(self, fingerprints: Set[str], unlogged: Iterable[int], now: datetime) -> Repeated:
        """Erases from a backup the people with these fingerprints, and others whom the log may have lost."""
        columns = [*ROWS_OF_A_PERSON.items(), *NAMING_A_PERSON, ("members", "telegram_id"), ("outbox", "chat")]
        known = self._column(
            " UNION ".join(f"SELECT {column} FROM {table}" for table, column in columns)
            + " UNION SELECT CAST(substr(source, 8) AS INTEGER) FROM mentions WHERE source GLOB 'person:*'"
        )
        people = {person for person in known if fingerprint("telegram", person) in fingerprints}
        threads: set[int] = set()
        for person in (lost := set(unlogged) - people):
            threads |= self.forget(person, now)
        for person in people:
            threads |= self._erase_person(person)
        members = [id for id in self._column("SELECT id FROM members") if fingerprint("member", id) in fingerprints]
        for id in members:
            threads |= self._erase_member(id)
        return Repeated(len(people) + len(lost) + len(members), threads)

    def _erase_person(self, person: int) -> set[int]:
        threads = set(self._column("SELECT thread FROM replies WHERE sender = ?1", person))
        threads.update(self._column("SELECT thread FROM pings WHERE helper = ?1", person))
        if member := self._members.of_person(person):
            threads |= self._erase_member(member.id)
        # An import may have moved the member record from the account that asked these.
        for question in self._column("SELECT question FROM threads WHERE asker = ?1", person):
            threads |= self.erase_question(question)
        for alert in self._column("SELECT id FROM alerts WHERE person = ?1", person):
            self.erase_alert(alert)
        threads |= self._take_back_mentions(mention("person", person))
        # What they were shown of others goes too, since nothing will be left to take it back by.
        self._erase_posts(f"chat = ?1 AND (thread NOT NULL OR {_QUOTING} OR {_BEING_EDITED})", person)
        self._run(
            "DELETE FROM outbox WHERE chat = ?1 AND kind != 'farewell' AND (kind != 'erased' OR message IS NULL)",
            person,
        )
        # Talk that a flood put off, or that waits for its transcript, would otherwise be stored afresh after this.
        self._run(
            """UPDATE inbox SET payload = NULL, sender = NULL, recording = NULL
               WHERE payload NOT NULL AND (plain OR skimmed OR recording NOT NULL) AND sender = ?1""",
            person,
        )
        for table, column in ROWS_OF_A_PERSON.items():
            self._run(f"DELETE FROM {table} WHERE {column} = ?1", person)
        for table, column in NAMING_A_PERSON:
            # An alert that loses its owner must still count as one that had been taken.
            self._run(
                f"UPDATE {table} SET {column} = {-1 if table == 'alerts' else 'NULL'} WHERE {column} = ?1", person
            )
        return threads

    def erase_question(self, id: str) -> set[int]:
        """Erases a question with its answers. Returns the other threads that quoted it."""
        for thread in self._column("SELECT id FROM threads WHERE question = ?1", id):
            self._erase_thread(thread)
        question = self._history[id]
        self._vectors.forget([question.full_text, question.title, question.text, *(a.text for a in question.answers)])
        self._run("DELETE FROM answers WHERE question = ?1", id)
        self._run("DELETE FROM questions WHERE id = ?1", id)
        for author in filter(None, {question.author, *(answer.author for answer in question.answers)}):
            self._run(f"DELETE FROM members WHERE id = ?1 AND {_ONLY_AN_ID}", author)
        return self._take_back_mentions(mention("question", id))

    def erase_alert(self, id: int) -> None:
        self._erase_posts(_MENTIONING, mention("alert", id))
        self._erase_attachments("SELECT chat, message FROM direct_messages WHERE alert = ?1", id)
        self._run("DELETE FROM direct_messages WHERE alert = ?1", id)
        self._run("DELETE FROM alerts WHERE id = ?1", id)

    def take_back_question(self, id: str) -> set[int]:
        """Takes a withdrawn question's words out of every chat. Returns the threads whose messages held them."""
        return self._take_back_mentions(mention("question", id))

    def take_back_from(self, reader: int) -> None:
        """Takes out of somebody's chat all that they were shown of others, and drops what is still on its way."""
        others = "id IN (SELECT post FROM mentions WHERE source != 'person:' || ?1)"
        self._erase_posts(f"chat = ?1 AND {others} AND NOT ({_OWN_BUSINESS})", reader)
        self._run(
            f"""UPDATE outbox SET body = NULL
                WHERE chat = ?1 AND body NOT NULL AND message IS NULL AND NOT edit_only AND NOT ({_OWN_BUSINESS})""",
            reader,
        )

    def take_back_doubts(self) -> None:
        """Blanks moderators' copies of doubtful messages, which a backup does not hold."""
        self._erase_posts(f"kind = ?1 AND {_QUOTING}", MessageKind.DOUBT)

    def take_back_orphans(self, before: datetime) -> None:
        """Blanks the old messages that quote something that a restore has lost."""
        self._erase_posts(
            f"kind IN ('orphan', 'media') AND subject = 0 AND {_QUOTING} AND written_at < ?1", before.isoformat()
        )

    def _erase_member(self, id: str) -> set[int]:
        threads = self._take_back_mentions(mention("member", id))
        for question in self._column("SELECT id FROM questions WHERE author = ?1", id):
            threads |= self.erase_question(question)
        self._vectors.forget(self._column("SELECT text FROM answers WHERE author = ?1", id))
        if member := self._members.get(id):
            self._vectors.forget([profile_text(member), *profile_phrases(member)])
        # An import may have moved the record from the account that wrote these.
        replies = """(SELECT replies.id FROM answers JOIN threads USING (question)
            JOIN replies ON replies.thread = threads.id AND replies.id = answers.id WHERE author = ?1)"""
        for sender in self._column(f"SELECT DISTINCT sender FROM replies WHERE id IN {replies}", id):
            threads |= self._take_back_mentions(mention("person", sender))
        self._run(f"DELETE FROM replies WHERE id IN {replies}", id)
        self._run("DELETE FROM answers WHERE author = ?1", id)
        self._vectors.forget(self._column("SELECT question FROM library WHERE approved_by = ?1", id))
        self._run("DELETE FROM library WHERE approved_by = ?1", id)
        self._run("DELETE FROM members WHERE id = ?1", id)
        return threads

    def _erase_thread(self, thread: int) -> None:
        self._erase_posts("thread = ?1", thread)
        for alert in self._column("SELECT id FROM alerts WHERE thread = ?1", thread):
            self.erase_alert(alert)
        holders = (f"SELECT chat, message FROM {table} WHERE thread = ?1" for table in _MAY_HAVE_MEDIA)
        self._erase_attachments(" UNION ".join([*holders, "SELECT chat, message FROM threads WHERE id = ?1"]), thread)
        for table in ROWS_OF_A_THREAD:
            self._run(f"DELETE FROM {table} WHERE thread = ?1", thread)
        self._run("DELETE FROM threads WHERE id = ?1", thread)

    def _erase_attachments(self, holders: str, value: int) -> None:
        self._run(f"DELETE FROM attachments WHERE (chat, anchor) IN ({holders})", value)

    def _take_back_mentions(self, source: Mention) -> set[int]:
        """Blanks every message that mentions something. Returns the threads of those that can be written again."""
        self._erase_posts(f"{_MENTIONING} AND NOT {_KEPT_UP_TO_DATE}", source)
        threads = self._column(
            f"""SELECT coalesce(thread, (SELECT thread FROM alerts WHERE alerts.id = subject))
                FROM outbox WHERE {_MENTIONING}""",
            source,
        )
        self._blank(_MENTIONING, source)
        return set(filter(None, threads))

    def _erase_posts(self, condition: str, value: int | str) -> None:
        """Blanks messages for good."""
        self._blank(condition, value, ", kind = 'erased', subject = 0, serial = id, thread = NULL")

    def _blank(self, condition: str, value: int | str, further_changes: str = "") -> None:
        posts = json.dumps(self._column(f"SELECT id FROM outbox WHERE kind != 'erased' AND ({condition})", value))
        self._database.execute(
            f"""UPDATE outbox SET body = iif(kind IN ('media', 'file'), ?2, ?3), edit_only = 1, digest = 'erased'
                {further_changes}
                WHERE id IN (SELECT value FROM json_each(?1))""",
            [posts, json.dumps(DELETION), json.dumps(NOTICE)],
        )
        self._run("DELETE FROM mentions WHERE post IN (SELECT value FROM json_each(?1))", posts)

    def _run(self, sql: str, value: int | str) -> None:
        self._database.execute(sql, [value])

    def _column(self, sql: str, *parameters: Any) -> list[Any]:
        return [value for (value,) in self._database.execute(sql, parameters)]
