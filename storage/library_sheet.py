"""The library as a spreadsheet, which `carerelay import` reads back."""

import csv
import io
from collections.abc import Sequence
from typing import IO

import openpyxl  # type: ignore[import-untyped]
from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE  # type: ignore[import-untyped]
from openpyxl.styles import Alignment, Font  # type: ignore[import-untyped]

from storage.exporting import spreadsheet_text
from storage.tables.library import LibraryEntry

WIDTHS = {"ID": 18, "Question": 45, "Answer": 80, "Language": 11, "Approved by": 18, "Approved on": 26, "Retired": 9}


def write_csv(entries: Sequence[LibraryEntry], output: IO[bytes]) -> None:
    text = io.StringIO()
    csv.writer(text).writerows([spreadsheet_text(cell) for cell in row] for row in _rows(entries))
    # Without the byte-order mark, Excel reads it in the machine's own code page.
    output.write(text.getvalue().encode("utf-8-sig"))


def write_workbook(entries: Sequence[LibraryEntry], output: IO[bytes]) -> None:
    book = openpyxl.Workbook()
    sheet = book.active
    sheet.title = "Library"
    sheet.freeze_panes = "A2"
    wrapped = Alignment(wrap_text=True, vertical="top")
    for number, row in enumerate(_rows(entries), 1):
        for column, text in enumerate(row, 1):
            cell = sheet.cell(number, column, ILLEGAL_CHARACTERS_RE.sub(" ", text))
            # openpyxl takes text that begins with = for a formula. The prefix keeps it text after an edit too.
            cell.data_type = "s"
            cell.quotePrefix = True
            cell.alignment = wrapped
    for title in sheet[1]:
        title.font = Font(bold=True)
        sheet.column_dimensions[title.column_letter].width = WIDTHS[title.value]
    book.save(output)


def _rows(entries: Sequence[LibraryEntry]) -> list[list[str]]:
    return [list(WIDTHS)] + [
        [
            entry.key,
            entry.question,
            entry.text,
            entry.language,
            entry.approved_by or "",
            # In a form that spreadsheets leave alone. They would drop a date's zone and its seconds.
            entry.approved_at.isoformat(timespec="seconds") if entry.approved_at else "",
            "yes" if entry.state == "retired" else "no",
        ]
        for entry in entries
    ]
