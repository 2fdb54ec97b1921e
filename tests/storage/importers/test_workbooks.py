import io
import zipfile
from datetime import UTC, date, datetime

import openpyxl
import pytest
from openpyxl.utils.datetime import CALENDAR_MAC_1904

from engines.errors import CareRelayError
from storage.importers import workbook


def book(**sheets):
    made = openpyxl.Workbook()
    made.remove(made.active)
    for title, rows in sheets.items():
        sheet = made.create_sheet(title)
        for row in rows:
            sheet.append(row)
    return made


def saved(made, old=b"", new=b""):
    """With a replacement in its XML, for what openpyxl cannot write."""
    first, second = io.BytesIO(), io.BytesIO()
    made.save(first)
    with zipfile.ZipFile(first) as source, zipfile.ZipFile(second, "w", zipfile.ZIP_DEFLATED) as target:
        for name in source.namelist():
            target.writestr(name, source.read(name).replace(old, new))
    return second.getvalue()


def test_each_sheet_is_a_table_of_its_own(load, store):
    made = book(
        Notes=[["Fill in the other sheets"]],
        Answers=[["Question ID", "ID", "Author", "Text", "Accepted"], [1, 1, 7, "Cream", True]],
        Questions=[["Our forum"], [], [None, "id", "text"], [None, 1, "Itch"]],
        Departments=[["id", "name", "description"], ["skin", "Skin", None]],
        Helpers=[["id", "role", "department"], [7, "doctor", "skin"]],
        Former=[["id", "role"], [8, "doctor"]],
    )
    made["Former"].sheet_state = "hidden"
    report = load(saved(made), "all.xlsx")
    assert report.counts == {"department": 1, "member": 1, "question": 1, "answer": 1}
    assert [(answer.author, answer.accepted) for answer in store.history["1"].answers] == [("7", True)]
    assert store.members.get("7").departments == ("skin",)
    assert [note.partition("sheet ")[2] for note in report.ignored] == [
        "Notes: it has no header",
        "Former: it is hidden",
    ]


def test_numbers_and_dates_are_read_as_the_sheet_shows_them(load, store):
    header = ["id", "role", "telegram_id", "joined_at", "diagnosed_at", "reputation"]
    made = book(Helpers=[header, [7, "peer", 7000000007.0, date(2021, 3, 1), 42794, 1.234]])
    made.epoch, made["Helpers"]["A2"].number_format = CALENDAR_MAC_1904, "000"
    load(saved(made), "helpers.xlsx")
    (member,) = store.members.all()
    assert (member.id, member.telegram_id, member.reputation) == ("007", 7000000007, 1.234)
    assert member.joined_at == member.diagnosed_at == datetime(2021, 3, 1, tzinfo=UTC)


@pytest.mark.parametrize("format", ["General", "yyyy-mm-dd"])
def test_a_year_alone_is_a_year_even_in_a_column_of_dates(load, store, format):
    made = book(Helpers=[["id", "role", "diagnosed_at"], ["a", "Peer mentor", 2009]])
    made["Helpers"]["C2"].number_format = format
    load(saved(made), "helpers.xlsx")
    assert store.members.get("a").diagnosed_at == datetime(2009, 1, 1, tzinfo=UTC)


def test_a_formula_gives_its_saved_result_and_is_refused_without_one(load, store):
    made = book(Helpers=[["id", "role", "thanks"], ["a", "peer", 1], ["b", "peer", "=C2+2"], ["c", "peer", 5]])
    with pytest.raises(CareRelayError, match="sheet Helpers, row 3: thanks: a formula with no saved result"):
        load(saved(made), "helpers.xlsx")
    load(saved(made, b"</f><v />", b"</f><v>3</v>"), "helpers.xlsx")
    assert [member.thanks for member in store.members.all()] == [1, 3, 5]


def test_an_id_that_lost_digits_is_refused(load):
    with pytest.raises(CareRelayError, match=r"row 2: id: .*15 digits"):
        load(saved(book(Helpers=[["id", "role"], [1.1010119900307e17, "peer"]])), "helpers.xlsx")


def test_damaged_old_and_oversized_workbooks_are_refused(load, monkeypatch):
    made = book(Helpers=[["id", "role"], ["a", "peer"]])
    for content in (saved(made)[:-40], saved(made, b"</sheetData>", b"")):
        with pytest.raises(CareRelayError, match="not a readable XLSX"):
            load(content, "helpers.xlsx")
    with pytest.raises(CareRelayError, match="old XLS"):
        load(b"\xd0\xcf\x11\xe0" + bytes(99), "helpers.xls")
    monkeypatch.setattr(workbook, "MAX_UNPACKED_BYTES", 1000)
    with pytest.raises(CareRelayError, match="limit of 1,000 bytes once unpacked"):
        load(saved(made), "helpers.xlsx")
