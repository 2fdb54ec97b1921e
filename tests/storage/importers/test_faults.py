import json

import pytest

from engines.errors import CareRelayError
from storage.importers import faults
from storage.importers.import_files import import_files
from tests.storage.importers.chat_state import tables
from tests.storage.importers.test_telegram_exports import chat, said
from tests.storage.importers.test_workbooks import book, saved


def refusal(call, *arguments):
    with pytest.raises(CareRelayError) as error:
        call(*arguments)
    return [line.strip().rpartition("/")[2] for line in str(error.value).splitlines()]


def test_every_fault_of_every_file_is_in_one_report(store, tmp_path):
    files = {
        "r.csv": b"id,role,verified,joined_at,thanks\na,wizard,perhaps,soon,many\nb,peer,,,\nb,doctor,,,\n",
        "w.xlsx": saved(book(First=[["name", "role"]], Second=[["id", "role"], ["w", "wizard"]])),
        "c.jsonl": b'[1]\n{"type": "member", "id": "c", "telegram_id": 7}\n'
        b'{"type": "member", "id": "d", "telegram_id": 7}\n',
        "result.json": json.dumps(chat(*[said(id, 5, date_unixtime="x") for id in (1, 2)])).encode(),
        "empty.csv": b"",
    }
    for name, content in files.items():
        (tmp_path / name).write_bytes(content)
    before = tables(store)
    heading, *lines = refusal(import_files, store, [tmp_path / name for name in files])
    starts = [
        *[f"r.csv, row 2: {field}" for field in ("verified", "joined_at", "role", "thanks")],
        "r.csv, row 3)",
        "w.xlsx, sheet First, row 1: add an id",
        "w.xlsx, sheet Second, row 2: role",
        "c.jsonl, line 1",
        *[f"result.json, chat 1, message {number}: date" for number in (1, 2)],
        "empty.csv: the file is empty",
        "c.jsonl, line 3: telegram_id 7",
    ]
    assert [line[: len(start)] for line, start in zip(lines, starts, strict=True)] == starts
    assert heading == "Nothing was imported, because of 12 faults:" and tables(store) == before


def test_a_bad_question_is_not_blamed_on_its_answers_too(load):
    lines = refusal(load, "id,text,age,answer,accepted\nq1,Itch,old,Cream,perhaps\nq1,,,Rest,\nq9,,,Stray,\n", "h.csv")
    assert [line.split(": ")[1][:10] for line in lines[1:]] == ["accepted", "age", "it answers"]


def test_a_column_of_one_mistake_does_not_hide_the_others(load):
    rows = "".join(f"m{row},wizard,\n" for row in range(500))
    *lines, last = refusal(load, f"id,role,verified\n{rows}z,peer,perhaps\n", "r.csv")
    assert len(lines) == faults.MOST_ALIKE + 2 and "row 502: verified" in lines[-1] and last == "… and 480 more."


def test_reading_stops_when_nearly_everything_is_wrong(load, monkeypatch):
    monkeypatch.setattr(faults, "MOST_FOUND", 30)
    assert "at least 30 faults" in refusal(load, "nonsense\n" * 100)[0]


@pytest.mark.parametrize(
    ("column", "cell", "cause"),
    [
        ("telegram_id", "07700900123", "not a phone number"),
        ("telegram_id", "+447700900123", "not a phone number"),
        ("thanks", "many", "write a whole number"),
        ("thanks", "-1", "it must be greater"),
        ("joined_at", "31/02/2024", "no such day"),
        ("joined_at", "2023-02-29", "no such day"),
    ],
)
def test_a_fault_is_in_plain_words(load, column, cell, cause):
    with pytest.raises(CareRelayError, match=f"{column}: .*{cause}"):
        load(f"id,role,{column}\na,peer,{cell}", "r.csv")


@pytest.mark.parametrize("rows", ["a,peer,perhaps\na,doctor,yes", "a,peer,yes\na,doctor,perhaps"])
def test_a_reused_id_is_reported_with_its_rows_other_faults(load, rows):
    with pytest.raises(CareRelayError, match=r"write yes or no\n.*already used"):
        load(f"id,role,verified\n{rows}", "r.csv")
