"""Records from the rows of a CSV file or a workbook."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Any

from engines.errors import CareRelayError
from engines.records import Record
from storage.formulas import unescaped
from storage.importers.cells import read_cell
from storage.importers.columns import (
    ANSWER_COLUMNS,
    HEADER_WITHIN,
    Header,
    header_of,
    known_columns,
    lacks_only_an_approver,
)
from storage.importers.corrections import made_up_id
from storage.importers.dates import Calendar
from storage.importers.entries import KINDS, LocatedRecord, UnnamedAnswer, kind_named, record_of
from storage.importers.faq import id_from_question
from storage.importers.faults import BadFields, Faults, causes_of
from storage.importers.files import MAX_ROWS
from storage.importers.report import ImportReport
from storage.importers.sheet import Cell, Sheet

_TOTALS = {"total", "totals", "grand total", "sum", "合计", "总计"}
_MOST_NOTES = 20


class _BadHeader(Exception):
    pass


def read_tables(
    sheets: Iterable[Sheet], path: Path, calendar: Calendar, report: ImportReport, faults: Faults
) -> Iterator[LocatedRecord]:
    found = False
    for sheet in sheets:
        try:
            header = _find_header(sheet)
        except _BadHeader as error:
            found = True
            faults.add_unread_file(str(error))
            continue
        if header:
            found = True
            yield from _Table(sheet, header, calendar, report, faults).entries()
        else:
            report.ignored.append(f"{sheet.name}: it has no header")
    if not found:
        example = "id, role and name, or id and text"
        raise CareRelayError(f"{path}: none of the first {HEADER_WITHIN} rows names columns such as {example}")


def _find_header(sheet: Sheet) -> Header | None:
    without_id = None
    for number, row in islice(sheet.rows, HEADER_WITHIN):
        try:
            if header := header_of(row):
                return header
        except ValueError as error:
            raise _BadHeader(f"{sheet.name}, row {number}: {error}") from None
        if without_id is None and len(known_columns(row)) >= 2:
            without_id = f"{sheet.name}, row {number}: add an id column, so that importing again adds no copies"
            if lacks_only_an_approver(known_columns(row).values()):
                without_id += '; or, if this is the library, an "Approved by" column'
    if without_id:
        raise _BadHeader(without_id)
    return None


class _Table:
    def __init__(self, sheet: Sheet, header: Header, calendar: Calendar, report: ImportReport, faults: Faults) -> None:
        self._sheet = sheet
        self._header = header
        self._calendar = calendar
        self._report = report
        self._faults = faults
        self._type_at = header.type_at
        self._columns = {kind: header.fields(kind) for kind in KINDS}
        self._question_above: str | None = None
        self._notes = 0

    def entries(self) -> Iterator[LocatedRecord]:
        if unused := self._header.unused():
            self._report.ignored.append(f"{self._sheet.name}: unknown columns {', '.join(unused)}")
        if lacks_only_an_approver(self._header.names.values()):
            self._report.read_as_history.append(self._sheet.name)
        for number, row in self._sheet.rows:
            place = f"{self._sheet.name}, row {number}"
            if number > MAX_ROWS:
                raise CareRelayError(f"{place}: more than the limit of {MAX_ROWS:,} rows; split the file")
            try:
                records = list(self._records(row, place))
            except ValueError as error:
                self._faults.add(place, error)
            else:
                yield from (LocatedRecord(place, record) for record in records)

    def _records(self, row: Sequence[Cell], place: str) -> Iterator[Record]:
        filled = {index: cell for index, cell in enumerate(row) if not isinstance(cell, str) or cell.strip()}
        if not filled:
            return
        if self._sheet.separator and max(filled) >= len(self._header.titles):
            self._faults.refused_ids.update(str(cell).strip() for cell in row if len(str(cell)) <= 200)
            raise ValueError("more cells than the header has; put a text that holds the separator in quotes")
        kind = kind_named(
            filled.get(self._type_at, self._header.kind) if self._type_at is not None else self._header.kind
        )
        if self._is_note(filled, kind, place):
            return
        fields, unread = self._fields(filled, kind)
        if kind == "question":
            yield from self._thread(fields, unread)
        elif kind == "answer":
            yield self._answer(fields, unread)
        elif kind == "faq":
            yield from self._library_entry(fields, unread)
        else:
            yield from self._listed(kind, fields, unread, place)

    def _listed(self, kind: str, fields: dict[str, Any], unread: list[str], place: str) -> Iterator[Record]:
        """Reads a member or a department. A faulty row still gives its sound fields, so that a clash of ids shows."""
        try:
            yield record_of(kind, fields, self._calendar, unread)
        except BadFields as error:
            self._faults.add(place, error)
            faulty = {re.split("[.:]", cause)[0] for cause in error.causes}
            with suppress(BadFields):
                yield record_of(kind, {name: fields[name] for name in fields.keys() - faulty}, self._calendar)

    def _is_note(self, filled: dict[int, Cell], kind: str, place: str) -> bool:
        """Returns whether a row is a footnote or a total, which would otherwise become a patient."""
        first = str(next(iter(filled.values()))).strip(" :：").lower()
        if not (first in _TOTALS or (kind == "member" and len(filled) == 1)):
            return False
        if first in _TOTALS and any(self._columns[kind].get(index) in ("role", "text") for index in list(filled)[1:]):
            return False
        self._notes += 1
        if self._notes > _MOST_NOTES:
            raise CareRelayError(
                f"{place}: more than {_MOST_NOTES} rows have one cell or a total; check the separator and the roles"
            )
        self._report.ignored.append(f"{place}: it looks like a note or a total")
        return True

    def _fields(self, filled: dict[int, Cell], kind: str) -> tuple[dict[str, Any], list[str]]:
        """Returns a row's fields, and the faults of the cells that gave none."""
        fields: dict[str, Any] = {}
        unread = []
        for index, field in self._columns[kind].items():
            if index not in filled:
                continue
            try:
                value = read_cell(ANSWER_COLUMNS.get(field, field), filled[index], self._sheet)
            except ValueError as error:
                unread.append(f"{field}: {error}")
                continue
            if value is not None and fields.setdefault(field, value) != value:
                unread.append(f"{field}: two columns give it, and they differ")
        return fields, unread

    def _thread(self, fields: dict[str, Any], unread: list[str]) -> list[Record]:
        """Reads a row with a question, an answer or both.

        An answer with no question id belongs to the question above.
        """
        answer = {name: fields.pop(column) for column, name in ANSWER_COLUMNS.items() if column in fields}
        # A column of "no" that was filled down says nothing about a question with no answer.
        answered = any(value not in (False, "0") or name == "id" for name, value in answer.items())
        self._question_above = fields.get("id", self._question_above)
        records = []
        causes = unread
        if fields.keys() - {"id"} or not (answered or unread):
            try:
                records.append(record_of("question", fields, self._calendar, unread))
            except ValueError as error:
                causes = causes_of(error)
        if answered:
            # Where the question's id is at fault, that is said once.
            question = self._question_above or ("unread" if causes else None)
            try:
                records.append(self._answer(answer | {"question_id": question}))
            except ValueError as error:
                causes += [f"the answer's {cause}" for cause in causes_of(error)]
        if causes:
            self._faults.refused_ids.add(str(self._question_above))
            raise BadFields(causes)
        return records

    def _library_entry(self, fields: dict[str, Any], unread: list[str]) -> Iterator[Record]:
        """Reads a row of the library. One with no id is known by its question."""
        if self._sheet.separator:
            fields = {name: unescaped(value) if isinstance(value, str) else value for name, value in fields.items()}
        # Columns that were filled down past the last entry say nothing.
        if fields.keys() & {"id", "text", "answer"} or unread:
            yield record_of("faq", {"id": id_from_question(fields.get("text", ""))} | fields, self._calendar, unread)

    def _answer(self, fields: dict[str, Any], unread: Sequence[str] = ()) -> Record:
        answer = record_of("answer", {"id": "unnamed"} | fields, self._calendar, unread)
        if "id" in fields:
            return answer
        return UnnamedAnswer.model_construct(answer.model_fields_set, **vars(answer) | {"id": made_up_id(answer)})
