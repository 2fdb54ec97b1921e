"""The library in community files and spreadsheets. All texts are model-written."""

import csv
import io
import json
from contextlib import closing
from datetime import timedelta
from pathlib import Path

import openpyxl
import pytest

from bot.cli.exporting import export_library
from bot.cli.importing import import_community
from engines.errors import CareRelayError
from storage.exporting import write_community
from storage.rich_text import RichText
from storage.store import Store
from storage.tables.library import LibraryEntry
from storage.tables.replies import columns_of
from tests.storage.importers.chat_state import NOW, meet

OWL = {"type": "member", "id": "owl", "role": "doctor", "name": "Dr Owl", "telegram_id": 7, "verified": True}
PENS = {
    "type": "faq",
    "id": "pens",
    "text": "Where do spare pens go?",
    "answer": "In the fridge.",
    "approved_by": "owl",
}
STYLED = RichText.of(
    [("Take ", [], ""), ("20", ["strikethrough"], ""), (" 10 mg, ", [], ""), ("see", ["bold"], "https://x.example")]
)
LATER = NOW + timedelta(days=1, microseconds=5)


@pytest.fixture(autouse=True)
def own_folder(store, monkeypatch):
    monkeypatch.setenv("CARERELAY_DATA", str(store.folder))


def exported(store):
    write_community(store, output := io.BytesIO())
    return output.getvalue()


def write_in_chat(store, key, question, content=STYLED, **fields):
    fields = {"state": "approved", "language": "en", "approved_by": "owl", "approved_at": LATER} | fields
    return store.library.add(LibraryEntry(key=key, question=question, **columns_of(content), **fields))


def edit_in_chat(store, key="pens"):
    store.library.update(store.library.with_key(key), text="In the fridge door.", approved_at=LATER)


def test_an_entry_needs_only_its_words_and_is_approved_at_once(load, store):
    load([{"type": "faq", "id": 2, "text": " May I\nswim?\0", "answer": "Yes.\nDry the sensor.", "views": 9}], now=NOW)
    (entry,) = store.library.offered()
    assert (entry.key, entry.question, entry.text) == ("2", "May I swim?", "Yes.\nDry the sensor.")
    assert (entry.approved_by, entry.approved_at) == (None, NOW)


@pytest.mark.parametrize("more", [{}, {"approved_at": "2023-05-01", "language": "English"}, {"retired": True}])
def test_importing_twice_changes_nothing(load, store, more):
    load([OWL, PENS | more], now=NOW)
    before = list(store.database.conn.iterdump())
    report = load([OWL, PENS | more])
    assert list(store.database.conn.iterdump()) == before
    assert (report.new, report.changed, report.entries_left_retired, report.entries_newer_here) == (0, 0, [], [])


def test_the_operator_can_correct_their_own_file_and_retire_by_id(load, store):
    load([OWL, PENS], now=NOW)
    assert load([PENS | {"answer": "In the fridge, never the freezer."}], now=LATER).changed == 1
    (entry,) = store.library.offered()
    assert (entry.text, entry.approved_at) == ("In the fridge, never the freezer.", LATER)
    load([{"type": "faq", "id": "pens", "retired": True}])
    assert store.library.offered() == []


@pytest.mark.parametrize("dated", [{}, {"approved_at": NOW.isoformat()}])
def test_an_older_file_does_not_overwrite_an_edit_even_in_another_folder(load, store, tmp_path, dated):
    load([OWL, PENS | dated], now=NOW)
    edit_in_chat(store)
    with closing(Store(tmp_path / "other")) as other:
        load(exported(store), into=other)
        for one in (store, other):
            assert load([PENS | dated], into=one).entries_newer_here == ["pens"]
            assert one.library.with_key("pens").text == "In the fridge door."


def test_a_later_approval_replaces_an_edit_and_is_reminded_afresh(load, store):
    write_in_chat(store, "pens", "Where do pens go?", reminded=True)
    load([PENS | {"approved_at": "2025-01-01"}])
    entry = store.library.with_key("pens")
    assert (entry.text, entry.formatting, entry.reminded) == ("In the fridge.", [], False)


@pytest.mark.parametrize("more", [{}, {"retired": False, "approved_at": "2026-01-01"}])
def test_no_file_brings_a_retired_entry_back(load, store, more):
    write_in_chat(store, "pens", "Where do pens go?", state="retired")
    assert load([PENS | more]).entries_left_retired == ["pens"] and store.library.offered() == []


def test_an_older_file_does_not_retire_an_entry_that_was_put_back(load, store):
    load([PENS | {"retired": True}], now=NOW)
    store.library.update(store.library.with_key("pens"), state="approved", approved_at=LATER)
    assert load([PENS | {"retired": True}]).entries_newer_here == ["pens"] and store.library.offered()
    load([{"type": "faq", "id": "pens", "retired": True}])
    assert store.library.offered() == []


@pytest.mark.parametrize("with_roster", [[], [OWL]])
def test_an_erased_approvers_entries_stay_erased(load, store, with_roster):
    load([OWL, PENS])
    with store.transaction():
        store.erasure.forget(7, NOW)
    assert load([*with_roster, PENS]).erased["faq"] == 1 and store.library.published() == []


def test_entries_follow_their_approver_to_a_rosters_id(load, store):
    write_in_chat(store, "dose", "How much?", approved_by=meet(store, 7).id)
    earlier = exported(store)
    load([OWL])
    assert store.library.with_key("dose").approved_by == "owl"
    assert load(earlier).changed == 0 and store.library.with_key("dose").approved_by == "owl"


def test_all_faults_come_in_one_report_and_nothing_is_imported(load, store):
    wrong = [
        {"text": "q" * 301, "answer": "a" * 3001},
        {"answer": None},
        {"language": "whatever suits"},
        {"approved_at": "2199-01-01"},
        {"approved_by": "dr owl"},
        {"formatting": [["In the fridge.", ["blink"], ""]]},
    ]
    with pytest.raises(CareRelayError, match="7 faults") as refusal:
        load([OWL, PENS, *(PENS | {"id": number} | fields for number, fields in enumerate(wrong))])
    for words in ("1 to 300", "1 to 3,000", "line 4: a new library entry needs its answer", "future", "id, owl,"):
        assert words in str(refusal.value)
    assert store.library.published() == []


def test_an_entry_at_the_limits_is_imported(load):
    assert load([PENS | {"text": "问" * 300, "answer": "答" * 3000}]).new == 1


def test_an_export_loses_nothing_and_leaves_out_drafts(load, store, tmp_path):
    load([OWL])
    write_in_chat(store, "dose", "How much do I take?")
    write_in_chat(store, "old", "胰岛素怎么保存？", RichText("放冰箱。"), state="retired", language="zh")
    write_in_chat(store, "draft", "Not approved yet", state="draft")
    with closing(Store(tmp_path / "other")) as other:
        load(exported(store), into=other)
        assert other.library.published() == store.library.published() and other.library.with_key("draft") is None
    assert load(exported(store)).changed == 0


def test_formatting_that_spells_other_words_is_dropped(load, store):
    load([PENS | {"formatting": [["In the freezer.", ["bold"], ""]]}])
    assert store.library.with_key("pens").content == RichText("In the fridge.", [])


def test_a_member_may_have_an_unknown_field_named_as_an_entrys_date(load):
    assert load([OWL | {"approved_at": "last spring"}]).new == 1


FORMULAS = ["=1+1", "- Rest.\n- Drink, then eat.", "+44 is the code", "@home", "'=quoted", "'Tis fine"]


@pytest.mark.parametrize("name", ["library.csv", "library.xlsx"])
def test_a_spreadsheet_comes_back_as_it_went(load, store, tmp_path, name):
    for number, text in enumerate(FORMULAS):
        write_in_chat(store, f"00{number}", " ".join(text.split()), RichText(text), approved_at=NOW)
    write_in_chat(store, "old", "能游泳吗？", RichText("可以。"), state="retired", language="zh", approved_at=NOW)
    export_library(Path(name))
    with closing(Store(tmp_path / "other")) as other:
        load(Path(name).read_bytes(), name, into=other)
        assert other.library.published() == store.library.published()


@pytest.mark.parametrize("name", ["library.csv", "library.xlsx"])
def test_a_spreadsheet_changes_nothing_in_its_own_folder(load, store, name):
    write_in_chat(store, "dose", "How much do I take?")
    write_in_chat(store, "spaces", "Cafe\u0301 au lait spots?", RichText("About 5\xa0mm. \nAsk."))
    export_library(Path(name))
    report = load(Path(name).read_bytes(), name)
    assert (report.new, report.changed, report.entries_newer_here, report.ignored) == (0, 0, [], [])


def test_no_exported_cell_is_a_formula(store):
    write_in_chat(store, "=id", "=1+1", RichText('=HYPERLINK("https://x.example")'))
    export_library(Path("l.csv"))
    export_library(Path("l.xlsx"))
    _, row = csv.reader(Path("l.csv").read_text(encoding="utf-8-sig").splitlines())
    assert [cell[:2] for cell in row[:3]] == ["'=", "'=", "'="]
    assert {cell.data_type for cell in openpyxl.load_workbook("l.xlsx").active[2]} == {"s"}


def test_an_exported_sheet_can_be_edited_and_added_to(load, store):
    write_in_chat(store, "dose", "How much do I take?", RichText("Ask your team."))
    export_library(Path("l.csv"))
    edited = Path("l.csv").read_text(encoding="utf-8").replace("your team", "your nurse") + ",May I swim?,Yes.,,,,\n"
    for new_and_changed in ((1, 1), (0, 0)):
        report = load(edited, "l.csv")
        assert (report.new, report.changed) == new_and_changed
    assert [entry.text for entry in store.library.offered()] == ["Ask your nurse.", "Yes."]


def test_a_row_with_no_id_is_known_by_its_question(load, store):
    write_in_chat(store, "swim", "May I swim?", state="retired")
    sheet = "Our answers\n\nQuestion;Answer;Reviewed by;Language\n"
    sheet += "may I swim?;Yes.;;\n¿Puedo volar?;Sí.;owl;Español.\n;;owl;\n"
    assert load(sheet, "l.csv", now=NOW).entries_left_retired == ["swim"]
    (entry,) = store.library.offered()
    assert entry.language == "es"
    store.library.update(entry, question="¿Puedo viajar en avión?", approved_at=LATER)
    assert load(sheet, "l.csv").entries_newer_here == [entry.key]


@pytest.mark.parametrize("header", ["id,question,answer,notes", "id,question,answer,author,approved by"])
def test_a_history_is_never_taken_for_the_library(load, store, header):
    report = load(f"{header}\nq1,My own story,An answer,p9\n", "h.csv")
    assert (report.counts["question"], store.library.published()) == (1, [])
    assert bool(report.read_as_history) == ("author" not in header)


def test_a_library_with_no_question_column_is_told_so(load):
    with pytest.raises(CareRelayError, match="row 2: a new library entry needs its question"):
        load("ID,Answer,Approved by\nswim,Yes.,\n", "l.csv")


def test_bare_questions_and_answers_are_told_what_to_add(load):
    with pytest.raises(CareRelayError, match='an "Approved by" column'):
        load("Question,Answer\nMay I swim?,Yes.\n", "l.csv")


def test_a_spreadsheet_is_replaced_only_by_force():
    export_library(path := Path("l.xlsx"))
    with pytest.raises(CareRelayError, match="may hold edits"):
        export_library(path)
    export_library(path, force=True)
    with pytest.raises(CareRelayError, match=r"\.csv or \.xlsx"):
        export_library(Path("l.jsonl"))


def test_the_report_names_what_it_left(store, capsys):
    write_in_chat(store, "pens", "Where do pens go?")
    write_in_chat(store, "gone", "May I swim?", state="retired")
    Path("l.jsonl").write_text("\n".join(json.dumps(PENS | {"id": id}) for id in ("pens", "gone", "new")))
    import_community([Path("l.jsonl")])
    printed = capsys.readouterr()
    assert [line.partition(". ")[0] for line in printed.out.splitlines()] == [
        "Imported 1 library entry.",
        "Skipped 1 library entry retired here (gone)",
        "Skipped 1 library entry with a newer approval here (pens)",
    ]
    assert "approvers" in printed.err
