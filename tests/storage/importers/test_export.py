import gzip
import io
import json
from contextlib import closing
from pathlib import Path

import pytest

from bot.cli import exporting
from bot.cli.importing import import_community
from engines.errors import CareRelayError
from storage.exporting import write_community
from storage.store import Store
from tests.storage.importers.chat_state import GROUP, ask, meet, tables

STAGES = [{"stage": "diagnosis"}, {"stage": "treatment", "since": "2021-04-01"}]


@pytest.fixture(autouse=True)
def community(load, store, monkeypatch):
    monkeypatch.setenv("CARERELAY_DATA", str(store.folder))
    answers = [{"id": "z", "author": "owl", "accepted": True, "voice_seconds": 2.5}, {"id": "b", "text": "多喝水"}]
    load(
        [
            {"type": "department", "id": "skin", "name": "皮肤科"},
            {"type": "member", "id": "owl", "role": "doctor", "verified": True, "departments": ["skin"]},
            {"type": "member", "id": "007", "role": "peer", "verified": True, "revoked": True, "stages": STAGES},
            {"type": "question", "id": "old", "title": "Itch\u2028", "age": 0, "tags": ["a", "b"], "answers": answers},
        ]
    )
    willing, unwilling, unasked = meet(store, 1, True), meet(store, 2, False), meet(store, 3)
    store.members.amend(willing, stages=STAGES, conditions=["asthma", "湿疹"])
    ask(store, willing, "private", helper=unwilling)
    ask(store, willing, "public", helper=willing, group=GROUP)
    ask(store, unasked, "unlearned", helper=willing)
    ask(store, willing, "withdrawn", state="withdrawn")
    store.members.invitations()


def exported(store):
    output = io.BytesIO()
    write_community(store, output)
    return output.getvalue()


def test_an_export_says_what_is_private_and_holds_no_secrets(store):
    records = {record["id"]: record for record in map(json.loads, exported(store).splitlines())}
    assert (records["private"]["private"], records["private"]["source"]) == (True, "chat")
    assert records["public"]["group_id"] == GROUP and records["007"]["revoked"] and "withdrawn" not in records
    assert [records[store.members.of_person(n).id]["consent"] for n in (1, 2, 3)] == [True, False, False]
    ((_, invitation),) = store.members.invitations()
    assert invitation.encode() not in exported(store)


def test_an_export_gives_the_same_community_in_an_empty_folder(load, store, tmp_path):
    with closing(Store(tmp_path / "other")) as other:
        load(exported(store), into=other)
        assert other.departments.all() == store.departments.all() and other.members.all() == store.members.all()
        assert other.history.learnable() == store.history.learnable()
        assert [question.id for question in other.history.learnable()] == ["old", "private", "public"]
        assert exported(other) == exported(store)


def test_an_export_changes_nothing_in_its_own_folder(load, store):
    before = tables(store)
    report = load(exported(store))
    assert tables(store) == before and (report.new, report.changed) == (0, 0)


def test_the_file_is_its_owners_alone_and_gzipped_by_its_name(store, capfdbinary):
    for name, unpack in (("c.jsonl", bytes), ("c.jsonl.gz", gzip.decompress)):
        exporting.export_community(Path(name))
        assert unpack(Path(name).read_bytes()) == exported(store) and Path(name).stat().st_mode & 0o777 == 0o600
    exporting.export_community(Path("-"))
    assert capfdbinary.readouterr().out == exported(store)


def test_a_failed_export_leaves_the_earlier_file(store, tmp_path, monkeypatch):
    def fill_the_disk(_store, output):
        output.write(b"half")
        raise OSError(28, "No space left on device")

    (folder := tmp_path / "exports").mkdir()
    (folder / "c.jsonl").write_text(earlier := exported(store).decode())
    monkeypatch.setattr(exporting, "write_community", fill_the_disk)
    with pytest.raises(CareRelayError, match="No space left"):
        exporting.export_community(folder / "c.jsonl")
    assert [path.read_text() for path in folder.iterdir()] == [earlier]


@pytest.mark.parametrize(("name", "cause"), [("c.csv", "JSON Lines"), ("data", "ordinary file"), ("no/c", "No such")])
def test_a_wrong_destination_is_one_clear_line(name, cause):
    with pytest.raises(CareRelayError, match=cause):
        exporting.export_community(Path(name))


@pytest.mark.parametrize("name", ["c.jsonl", "c.jsonl.gz"])
def test_an_export_replaces_the_last_one(store, name):
    exporting.export_community(Path(name))
    before = Path(name).read_bytes()
    meet(store, 4)
    store.database.execute("UPDATE departments SET name = 'Skin'")
    exporting.export_community(Path(name))
    assert Path(name).read_bytes() != before


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("backup.zip", b"PK\x03\x04"),
        ("notes.gz", b"Not gzipped"),
        ("notes.txt.gz", gzip.compress(b"Mine", mtime=0)),
        ("written-by-hand.jsonl", b'{"type": "member", "id": "owl"}'),
    ],
)
def test_any_other_file_is_replaced_only_by_force(name, content):
    (path := Path(name)).write_bytes(content)
    with pytest.raises(CareRelayError, match="not an export"):
        exporting.export_community(path)
    assert path.read_bytes() == content
    exporting.export_community(path, force=True)
    assert path.read_bytes() != content


@pytest.mark.parametrize("name", ["erasures.log", "carerelay.db-wal", "serve.lock"])
def test_not_even_force_replaces_the_bots_own_files(store, name):
    with pytest.raises(CareRelayError, match="own files"):
        exporting.export_community(store.folder / name, force=True)


@pytest.mark.parametrize("name", ["c.jsonl", "c.jsonl.gz"])
def test_an_export_from_the_wrong_folder_keeps_the_last_one(monkeypatch, name):
    exporting.export_community(path := Path(name))
    good = path.read_bytes()
    monkeypatch.setenv("CARERELAY_DATA", "wrong")
    with pytest.raises(CareRelayError, match="nothing to export"):
        exporting.export_community(path)
    assert not Path("wrong").exists()
    Store(Path("wrong")).close()
    for _ in range(2):
        exporting.export_community(Path(f"empty-{name}"))
    Path("r.csv").write_text("id,role\nowl,doctor\n")
    import_community([Path("r.csv")])
    with pytest.raises(CareRelayError, match="not an export of the community in"):
        exporting.export_community(path)
    assert path.read_bytes() == good


def test_a_dry_run_of_an_export_says_what_it_would_skip(store, capsys):
    exporting.export_community(Path("c.jsonl"))
    import_community([Path("c.jsonl")], dry_run=True)
    assert capsys.readouterr().out.splitlines() == [
        "Would import 1 department, 5 members, 1 question and 2 answers.",
        "0 new, 9 already here, 0 changed.",
        "Skipped 3 questions that this bot handled and keeps as it has them.",
        "1 helper has no telegram_id: `carerelay invitations` gives each a one-time link.",
        "This was a dry run, and nothing was changed.",
    ]


def test_an_empty_community_replaces_no_export_however_new(store, monkeypatch):
    Store(Path("wrong")).close()
    exporting.export_community(path := Path("c.jsonl"))
    monkeypatch.setenv("CARERELAY_DATA", "wrong")
    with pytest.raises(CareRelayError, match="not an export of the community in"):
        exporting.export_community(path)
    assert path.read_bytes() == exported(store)
