"""What happens between the short transactions of an import."""

import json
import sqlite3
from contextlib import closing
from datetime import timedelta
from types import SimpleNamespace

import pytest

from engines.errors import CareRelayError
from engines.records import Member
from storage.importers import writing
from storage.store import Store
from tests.storage.importers.chat_state import NOW, meet
from tests.storage.importers.test_telegram_exports import chat, said

MEMBERS = [{"type": "member", "id": f"m{n}", "telegram_id": n} for n in range(1, 5)]
QUESTIONS = [
    {"type": "question", "id": f"q{n}", "author": f"m{n % 2 + 1}", "text": "Itch"}
    | {"answers": [{"id": "a", "author": "m3"}, {"id": "b", "author": "m4"}]}
    for n in range(6)
]
EXPORT = json.dumps(
    chat(
        *[post for n in (10, 20, 30) for post in (said(n, 5, "Why?"), said(n + 1, 6, "So", to=n))], said(40, 7, "A", 30)
    )
)


@pytest.fixture
def between(store, monkeypatch):
    """Writes one row in each transaction, and acts as the bot in the pause with the given number."""
    monkeypatch.setattr(writing, "BATCH_ROWS", 1)
    monkeypatch.setattr(writing, "HOLD_SECONDS", 0)
    with closing(Store(store.folder)) as bot:
        bot.database.execute("PRAGMA busy_timeout = 0")

        def at_pause(number, act):
            pauses = []

            def sleep(seconds):
                pauses.append(seconds)
                with bot.transaction():
                    if len(pauses) == number:
                        act(bot)

            monkeypatch.setattr(writing, "time", SimpleNamespace(sleep=sleep, monotonic=lambda: 0))
            return pauses

        yield at_pause


def authors(store):
    rows = store.database.execute("SELECT author FROM questions UNION SELECT author FROM answers")
    return {author for (author,) in rows}


def forget(person):
    return lambda bot: bot.erasure.forget(person, NOW + timedelta(days=1))


def test_the_bot_can_write_all_through_an_import(load, store, between):
    pauses = between(0, None)
    load(MEMBERS + QUESTIONS)
    assert len(pauses) == 8 and store.history.count() == 6


def test_a_dry_run_takes_no_write_lock(load, store):
    store.database.execute("PRAGMA busy_timeout = 0")
    with closing(Store(store.folder)) as bot, bot.transaction():
        assert load(MEMBERS + QUESTIONS, dry_run=True).new == 22


@pytest.mark.parametrize("pause", range(1, 9))
def test_an_interrupted_import_leaves_whole_threads_and_the_next_finishes_it(load, store, between, pause):
    def interrupt(bot):
        raise KeyboardInterrupt

    between(pause, interrupt)
    with pytest.raises(CareRelayError, match="Interrupted"):
        load(MEMBERS + QUESTIONS)
    assert all(len(question.answers) == 2 for question in store.history.learnable())
    load(MEMBERS + QUESTIONS)
    assert [len(question.answers) for question in store.history.learnable()] == [2] * 6 and store.members.count() == 4


def test_a_full_disk_part_of_the_way_through_says_how_to_finish(load, between):
    def fill(bot):
        error = sqlite3.OperationalError("database or disk is full")
        error.sqlite_errorcode = sqlite3.SQLITE_FULL
        raise error

    between(4, fill)
    with pytest.raises(CareRelayError, match=r"part of the way through: .*full.* same files again"):
        load(MEMBERS + QUESTIONS)


@pytest.mark.parametrize("pause", range(1, 9))
@pytest.mark.parametrize("person", [2, 4])
def test_somebody_who_is_erased_during_an_import_stays_erased(load, store, between, pause, person):
    between(pause, forget(person))
    for records in (MEMBERS + QUESTIONS, QUESTIONS):
        load(records)
        assert (
            authors(store) == {member.id for member in store.members.all()} == {"m1", "m2", "m3", "m4"} - {f"m{person}"}
        )


@pytest.mark.parametrize("pause", [1, 2, 3])
@pytest.mark.parametrize("known", [True, False])
def test_a_sender_who_is_erased_while_their_group_is_imported_stays_erased(load, store, between, pause, known):
    if known:
        meet(store, 6)
    between(pause, forget(6))
    load(EXPORT, "result.json")
    assert {store.members.get(author).telegram_id for author in authors(store)} == {5, 7}
    assert store.members.count() == 2


def test_a_sender_who_first_writes_to_the_bot_meanwhile_keeps_one_record(load, store, between):
    met = []
    between(1, lambda bot: met.append(meet(bot, 7)))
    load(EXPORT, "result.json")
    assert store.members.of_person(7) == met[0] and met[0].id in authors(store) and store.members.count() == 3


@pytest.mark.parametrize("erased", [True, False])
def test_a_sender_who_takes_up_an_invitation_meanwhile_is_followed(load, store, between, erased):
    def join(bot):
        bot.members.save(Member(id="owl", role="doctor", telegram_id=6))
        if erased:
            forget(6)(bot)

    meet(store, 6)
    between(2, join)
    load(EXPORT, "result.json")
    assert authors(store) == {member.id for member in store.members.all()} and ("owl" in authors(store)) != erased


def test_answers_to_a_question_that_is_deleted_meanwhile_are_dropped(load, store, between):
    load(QUESTIONS)
    between(1, lambda bot: bot.erasure.erase_question("q1"))
    load([{"type": "answer", "id": "c", "question_id": f"q{n}"} for n in range(3)])
    assert [len(question.answers) for question in store.history.learnable()] == [3, 3, 2, 2, 2]
