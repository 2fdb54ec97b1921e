"""The community file: one record a line."""

from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any

from storage.importers.dates import Calendar
from storage.importers.entries import LocatedRecord, kind_named, record_of
from storage.importers.faults import Faults
from storage.importers.files import MAX_ROWS
from storage.importers.lines import numbered_lines, parse_object


def read_json_lines(stream: IO[bytes], path: Path, calendar: Calendar, faults: Faults) -> Iterator[LocatedRecord]:
    for number, line in numbered_lines(stream, path, MAX_ROWS):
        place = f"{path}, line {number}"
        fields: dict[str, Any] = {}
        try:
            fields = parse_object(line)
            record = record_of(kind_named(fields.get("type")), fields, calendar)
        except ValueError as error:
            faults.refused_ids.add(str(fields.get("id")))
            faults.add(place, error)
        else:
            yield LocatedRecord(place, record)
