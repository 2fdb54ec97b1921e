import asyncio
import gzip
import json

import pytest

from bot.sandbox import Sandbox
from engines.errors import CareRelayError
from storage.importers.import_files import import_files
from storage.importers.lines import MAX_LINE_BYTES
from tests.bot.cli.command import json_lines

COMMUNITY = json_lines(
    [
        {"type": "department", "id": "skin", "name": "皮肤科"},
        {"type": "member", "id": "007", "role": "doctor", "telegram_id": 7, "departments": ["skin"], "extra": 1},
        {"type": "member", "id": "p3", "role": "peer", "stages": [{"stage": "treatment", "since": "2021-04-01"}]},
        {"type": "question", "id": "q1", "title": "Itch", "department": "eyes", "answers": [{"id": "a1", "author": 9}]},
    ]
)


def contents(store):
    return store.departments.all(), store.members.all(), store.history.learnable()


def load(store, tmp_path, content):
    path = tmp_path / "community.jsonl"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return import_files(store, [path])


def test_the_command_reports_what_it_loaded_and_departments_that_it_does_not_know(carerelay, tmp_path):
    (tmp_path / "c.jsonl").write_text(COMMUNITY, encoding="utf-8")
    result = carerelay("import", "c.jsonl")
    assert result.stdout.splitlines() == [
        "Imported 1 department, 2 members, 1 question and 1 answer.",
        "2 helpers are not approved, and will get no questions. To approve a helper, write yes under verified.",
        "1 helper has no telegram_id: `carerelay invitations` gives each a one-time link.",
    ]
    assert result.stderr.endswith(": eyes\n")
    (status,) = carerelay("status", "--json").records
    assert status["counts"]["members"] == 2 and status["runs"] == []
    assert {name: model["kind"] for name, model in status["models"].items()} == dict.fromkeys(
        ["router", "doctors", "helpers", "acceptance"], "starter"
    )


def test_the_command_takes_an_encoding_and_groups(carerelay, store, tmp_path):
    (tmp_path / "r.csv").write_bytes("id,role,name\nd1,Nurse,王醫師\n".encode("big5"))
    chats = [{"type": "private_group", "id": id, "name": f"Group\x1b{id}", "messages": []} for id in (1, 2, 3)]
    (tmp_path / "result.json").write_text(json.dumps({"chats": {"list": chats}}))
    refused = carerelay("import", "r.csv", "result.json")
    assert refused.returncode == 1 and all(words in refused.stderr for words in ("--encoding", "--group", "Group 3"))
    result = carerelay("import", "r.csv", "result.json", "--encoding", "big5", "--group", "-1", "--group", "2")
    assert "Skipped 1 group that --group does not name." in result.stdout and "Read r.csv as big5." in result.stderr
    assert store.members.get("d1").name == "王醫師"


async def test_invitations_work_straight_after_an_import(carerelay, store, tmp_path):
    load(store, tmp_path, COMMUNITY)
    async with Sandbox() as sandbox:
        asked = await asyncio.to_thread(carerelay, "invitations", api_url=sandbox.url, token=sandbox.token)
        rejected = await asyncio.to_thread(carerelay, "invitations", api_url=sandbox.url, token="9:wrong")
    assert "p3,,https://t.me/carerelay_bot?start=join_" in asked.stdout
    assert carerelay("invitations", "--bot", "@carerelay_bot").stdout == asked.stdout
    for result in (rejected, carerelay("invitations"), carerelay("invitations", "--bot", "9:wrong")):
        assert result.returncode == 1 and "--bot" in result.stderr and "9:wrong" not in result.stderr


def test_a_missing_file_is_one_clear_line(carerelay):
    result = carerelay("import", "absent.jsonl")
    assert (result.returncode, result.stderr) == (1, "carerelay: absent.jsonl: No such file or directory\n")


@pytest.mark.parametrize(
    "saved",
    [COMMUNITY, gzip.compress(COMMUNITY.encode()), "\ufeff" + COMMUNITY.replace("\n", "\r\n\r\n"), COMMUNITY * 2],
    ids=["again", "gzip", "windows", "doubled"],
)
def test_the_same_community_saved_another_way_changes_nothing(store, tmp_path, saved):
    load(store, tmp_path, COMMUNITY)
    first = contents(store)
    assert [len(part) for part in first] == [1, 2, 1] and first[1][0].id == "007"
    load(store, tmp_path, saved)
    assert contents(store) == first


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"type": "member"', "not JSON"),
        ("[1]", "one JSON object"),
        ('{"id": "x"}', "type must be"),
        ('{"type": "member"}', "id: it is missing"),
        ('{"type": "member", "id": "x", "role": "wizard"}', "role"),
        ('{"type": "member", "id": "x", "joined_at": 15}', "YYYY-MM-DD"),
        ('{"type": "member", "id": "x", "telegram_id": 7}', "already belongs to member 007"),
        ('{"type": "member", "id": "p3", "role": "doctor"}', "already used"),
        ('{"type": "question", "id": "x"}', "needs a title or a text"),
        ('{"type": "question", "id": "x", "text": "t", "answers": [{"id": 1}, {"id": 1}]}', "same id"),
        pytest.param("[" * 5000, "not JSON", id="nested"),
        pytest.param("x" * (MAX_LINE_BYTES + 1), "longer than the limit", id="long"),
    ],
)
def test_a_bad_line_is_named_and_nothing_is_kept(store, tmp_path, line, cause):
    with pytest.raises(CareRelayError, match=f"community.jsonl, line 5: .*{cause}"):
        load(store, tmp_path, COMMUNITY + line)
    assert contents(store) == ([], [], [])


def test_a_cut_off_gzip_is_refused_whole(store, tmp_path):
    with pytest.raises(CareRelayError, match="ended before"):
        load(store, tmp_path, gzip.compress(COMMUNITY.encode())[:-9])
    assert contents(store) == ([], [], [])
