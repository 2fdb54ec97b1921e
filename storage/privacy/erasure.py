"""Removes a person, or an old thread, from every table."""

import json
from collections.abc import Iterable
from datetime import datetime
from pathlib import Path
from typing import Any

from sqlite_utils import Database

from engines.ranking import profile_phrases, profile_text
from storage.privacy.erasure_log import ErasureLog, fingerprint
from storage.tables.history import History
from storage.tables.members import Members
from storage.tables.outbox import DELETION, Body
from storage.tables.vectors import Vectors

_ALERT_POSTS = "kind IN ('alert', 'reminder', 'to-patient', 'to-moderator')"
_ANSWER_POSTS = "kind IN ('answer', 'correction', 'receipt')"
_REPLIES_OF_MEMBER = """(SELECT replies.id FROM answers JOIN threads USING (question)
    JOIN replies ON replies.thread = threads.id AND replies.id = answers.id WHERE author = ?1)"""


class Erasure:
    """Erases people and questions.

    `blank` replaces what the bot relayed into other chats. With None, those messages are left as they are.
    """

    def __init__(self, database: Database, folder: Path) -> None:
        self._database = database
        self._members = Members(database)
        self._history = History(database)
        self._vectors = Vectors(database)
        self.log = ErasureLog(folder)

    def forget(self, person: int, now: datetime, blank: Body) -> set[int]:
        """Returns the threads in which they had a part, or that may quote them."""
        self.log.record("telegram", person, now)
        if member := self._members.of_person(person):
            self.log.record("member", member.id, now)
        return self._erase_person(person, blank)

    def repeat_since(self, moment: datetime, erased: dict[str, datetime], blank: Body) -> int:
        """Repeats the erasures since `moment` in a database copied then. Returns how many people it still held."""
        later = {mark for mark, at in erased.items() if at >= moment}
        known = self._column("SELECT id FROM people UNION SELECT telegram_id FROM members WHERE telegram_id NOT NULL")
        people = [person for person in known if fingerprint("telegram", person) in later]
        for person in people:
            for thread in self._erase_person(person, blank):
                # They may quote the person. Each is written again when its thread next changes.
                self._run("UPDATE outbox SET body = NULL, digest = '' WHERE thread = ?1 AND body NOT NULL", thread)
        members = [id for id in self._column("SELECT id FROM members") if fingerprint("member", id) in later]
        for id in members:
            self._erase_member(id, blank)
        return len(people) + len(members)

    def erase_question(self, id: str, blank: Body | None) -> None:
        for thread in self._column("SELECT id FROM threads WHERE question = ?1", id):
            self._erase_thread(thread, blank)
        self._take_back("id IN (SELECT post FROM quotations WHERE question = ?1)", id, blank)
        self._run("DELETE FROM quotations WHERE question = ?1", id)
        question = self._history[id]
        self._vectors.forget([question.full_text, question.title, question.text, *(a.text for a in question.answers)])
        self._run("DELETE FROM answers WHERE question = ?1", id)
        self._run("DELETE FROM questions WHERE id = ?1", id)

    def _erase_person(self, person: int, blank: Body) -> set[int]:
        self._run("DELETE FROM outbox WHERE chat = ?1", person)
        # Talk that a flood put off would otherwise be stored afresh after this.
        self._run(
            "UPDATE inbox SET payload = NULL, sender = NULL WHERE payload NOT NULL AND plain AND sender = ?1", person
        )
        # A note to a chat that is closed could wait for days, and may quote them.
        self._database.execute("UPDATE outbox SET body = NULL WHERE body NOT NULL AND failed AND kind = 'note'")
        self._take_back(f"{_ANSWER_POSTS} AND subject IN (SELECT id FROM replies WHERE sender = ?1)", person, blank)
        self._take_back("kind = 'media' AND subject IN (SELECT id FROM attachments WHERE sender = ?1)", person, blank)
        self._take_back(
            "kind = 'application' AND subject IN (SELECT id FROM applications WHERE person = ?1)", person, blank
        )
        self._take_back("kind IN ('departure', 'bound', 'ask-prompt') AND subject = ?1", person, blank)
        self._erase_direct_messages("sender = ?1", person, blank)
        self._erase_alerts("person = ?1", person, blank)
        self._take_back("kind = 'doubt' AND subject IN (SELECT id FROM doubts WHERE person = ?1)", person, blank)
        parts = """SELECT thread FROM replies WHERE sender = ?1 UNION SELECT thread FROM pings WHERE helper = ?1
            UNION SELECT id FROM threads WHERE state = 'open' AND similar != '[]'"""
        threads = set(self._column(parts, person))
        if member := self._members.of_person(person):
            self._erase_member(member.id, blank)
        for table, column in (
            ("replies", "sender"),
            ("pings", "helper"),
            ("attachments", "sender"),
            ("drafts", "person"),
            ("handled_messages", "sender"),
            ("doubts", "person"),
            ("applications", "person"),
            ("login_tokens", "moderator"),
            ("people", "id"),
        ):
            self._run(f"DELETE FROM {table} WHERE {column} = ?1", person)
        for column in ("moderator", "person"):
            self._run(f"UPDATE moderator_actions SET {column} = NULL WHERE {column} = ?1", person)
        self._run("UPDATE alerts SET taken_by = -1 WHERE taken_by = ?1", person)
        return threads

    def _erase_member(self, id: str, blank: Body) -> None:
        for question in self._column("SELECT id FROM questions WHERE author = ?1", id):
            self.erase_question(question, blank)
        self._vectors.forget(self._column("SELECT text FROM answers WHERE author = ?1", id))
        if member := self._members.get(id):
            self._vectors.forget([profile_text(member), *profile_phrases(member)])
        # An import may have moved the record from the account that wrote these.
        self._take_back(f"{_ANSWER_POSTS} AND subject IN {_REPLIES_OF_MEMBER}", id, blank)
        self._run(f"DELETE FROM replies WHERE id IN {_REPLIES_OF_MEMBER}", id)
        self._run("DELETE FROM answers WHERE author = ?1", id)
        self._run("DELETE FROM members WHERE id = ?1", id)

    def _erase_thread(self, thread: int, blank: Body | None) -> None:
        self._take_back("thread = ?1", thread, blank)
        self._erase_direct_messages("thread = ?1", thread, blank)
        self._erase_alerts("thread = ?1", thread, blank)
        self._run(
            """DELETE FROM attachments WHERE (chat, anchor) IN (
                   SELECT chat, message FROM threads WHERE id = ?1
                   UNION SELECT chat, message FROM fragments WHERE thread = ?1
                   UNION SELECT chat, message FROM replies WHERE thread = ?1
                   UNION SELECT chat, message FROM follow_ups WHERE thread = ?1)""",
            thread,
        )
        for table in ("pings", "replies", "follow_ups", "fragments"):
            self._run(f"DELETE FROM {table} WHERE thread = ?1", thread)
        self._run("DELETE FROM threads WHERE id = ?1", thread)

    def _erase_alerts(self, condition: str, value: int, blank: Body | None) -> None:
        self._take_back(f"{_ALERT_POSTS} AND subject IN (SELECT id FROM alerts WHERE {condition})", value, blank)
        self._erase_direct_messages(f"alert IN (SELECT id FROM alerts WHERE {condition})", value, blank)
        self._run(f"DELETE FROM alerts WHERE {condition}", value)

    def _erase_direct_messages(self, condition: str, value: int, blank: Body | None) -> None:
        rows = f"FROM direct_messages WHERE {condition}"
        media = f"FROM attachments WHERE (chat, anchor) IN (SELECT chat, message {rows})"
        self._take_back(f"kind LIKE 'direct%' AND subject IN (SELECT id {rows})", value, blank)
        self._take_back(f"kind = 'media' AND subject IN (SELECT id {media})", value, blank)
        self._run(f"DELETE {media}", value)
        self._run(f"DELETE {rows}", value)

    def _take_back(self, condition: str, value: int | str, blank: Body | None) -> None:
        if blank is None:
            self._run(f"DELETE FROM outbox WHERE {condition}", value)
            return
        self._database.execute(
            f"""UPDATE outbox SET body = iif(kind = 'media', ?2, ?3), digest = 'erased', edit_only = 1,
                kind = 'erased', subject = 0, serial = id, thread = NULL WHERE {condition}""",
            [value, json.dumps(DELETION), json.dumps(blank)],
        )

    def _run(self, sql: str, value: int | str) -> None:
        self._database.execute(sql, [value])

    def _column(self, sql: str, *parameters: Any) -> Iterable[Any]:
        return [value for (value,) in self._database.execute(sql, parameters)]
