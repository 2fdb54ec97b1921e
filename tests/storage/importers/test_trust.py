import gzip
import sqlite3
from contextlib import closing

import pytest

from engines.errors import CareRelayError
from storage.database import FILE_NAME
from storage.importers import files, json_lines
from tests.storage.importers.chat_state import NOW, ask, meet, tables


def member(id, **fields):
    return {"type": "member", "id": id} | fields


def question(id, **fields):
    return {"type": "question", "id": id, "text": f"Text of {id}"} | fields


@pytest.mark.parametrize("source", ["chat", "telegram-export"])
@pytest.mark.parametrize("loosened", [{}, {"private": False, "source": "import", "group_id": -2, "author": "other"}])
def test_a_file_cannot_loosen_a_question(load, store, source, loosened):
    load([question("q", author="asker", private=True, source=source, group_id=-1)])
    before = tables(store)
    load([question("q", **loosened)])
    assert tables(store) == before and store.history.learnable() == []


def test_a_file_can_tighten_a_question(load, store):
    load([question("q")])
    load([question("q", private=True, source="chat")])
    assert tables(store)["questions"][0]["private"] and store.history.learnable() == []


def test_a_revocation_stands(load, store):
    load([member("d", role="doctor", verified=True)])
    store.members.revoke(store.members.get("d"))
    store.members.revoke(meet(store, 5))
    load([member("d", verified=True, revoked=False), member("e", role="peer", verified=True, telegram_id=5)])
    assert [(one.id, one.verified) for one in store.members.all()] == [("d", False), ("e", False)]


def test_consent_is_taken_from_a_file_unless_the_person_chose_here(load, store):
    for person, choice in {1: False, 2: True, 3: None}.items():
        meet(store, person, choice)
    load([member(f"m{n}", telegram_id=n, consent=n != 2) for n in (1, 2, 3, 4)])
    assert [store.people[n].consent for n in (1, 2, 3, 4)] == [False, True, True, True]
    load([member("m4", consent=False)])
    assert not store.people[4].consent and not store.people[4].reachable


def test_a_thread_of_this_bot_is_left_as_it_is(load, store):
    ask(store, meet(store, 5), "q")
    before = tables(store)
    report = load([question("q", text="Before the edit", answers=[{"id": "a", "text": "Retracted since"}])])
    assert tables(store) == before and report.left_to_the_bot == 1


def test_an_id_that_the_bot_made_up_gives_way_to_the_rosters(load, store):
    load([member("owl", role="doctor", telegram_id=5)])
    load([member("f00d", role="patient", source="chat", telegram_id=5, consent=True), question("q", author="f00d")])
    assert [(one.id, one.role) for one in store.members.all()] == [("owl", "doctor")]
    assert store.history["q"].author == "owl" and store.people[5].consent
    with pytest.raises(CareRelayError, match="line 1: telegram_id 5 already belongs to member owl"):
        load([member("hare", telegram_id=5)])


def test_erased_people_stay_erased(load, store):
    store.erasure.log.record("member", "by-id", NOW)
    store.erasure.log.record("telegram", 5, NOW)
    answers = [{"id": author, "author": author} for author in ("by-id", "by-account", "kept")]
    history = [question(author, author=author, answers=answers) for author in ("by-id", "by-account", "kept")]
    report = load([*history, member("by-id"), member("by-account", telegram_id=5, consent=True), member("kept")])
    assert +report.erased == {"member": 2, "question": 2, "answer": 8}
    load(history)
    assert [(q.id, [a.id for a in q.answers]) for q in store.history.learnable()] == [("kept", ["kept"])]
    assert [one.id for one in store.members.all()] == ["kept"] and store.people.get(5) is None


def test_a_dry_run_reports_the_same_and_leaves_no_trace(load, store):
    meet(store, 5)
    records, before = [member("owl", telegram_id=5, consent=True), question("q", author="owl")], tables(store)
    rehearsal = load(records, dry_run=True)
    assert tables(store) == before
    assert not any(b"Text of q" in path.read_bytes() for path in store.folder.iterdir() if path.is_file())
    assert rehearsal == load(records) and store.history.count() == 1


def test_the_bot_can_write_while_files_are_read_and_hears_of_the_import(load, store, monkeypatch):
    read, written = json_lines.record_of, []

    def write_as_the_bot(*arguments):
        with closing(sqlite3.connect(store.folder / FILE_NAME, timeout=0)) as bot, bot:
            written.append(bot.execute("INSERT INTO bans VALUES (NULL)").rowcount)
        return read(*arguments)

    monkeypatch.setattr(json_lines, "record_of", write_as_the_bot)
    revision = store.history.revision()
    load([question("q1"), question("q2")])
    assert written == [1, 1] and store.history.revision() > revision


def test_limits_on_size_and_length(load, monkeypatch):
    monkeypatch.setattr(files, "MAX_FILE_BYTES", 5_000_000)
    monkeypatch.setattr(json_lines, "MAX_ROWS", 100)
    for content, name, cause in [
        (bytes(5_000_001), "big.csv", "limit of 5,000,000 bytes;"),
        (gzip.compress(bytes(20_000_000), 1), "bomb.jsonl.gz", "limit of 5,000,000 bytes once unpacked"),
        ("\n" * 101, "blank.jsonl", "limit of 100 lines"),
        ("id,text\n" + "x" * 4_000_001, "long.csv", "line 2: longer than the limit"),
        (b"", "empty.csv", "the file is empty"),
    ]:
        with pytest.raises(CareRelayError, match=cause):
            load(content, name)
