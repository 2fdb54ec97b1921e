"""The community file: one record a line."""

from collections.abc import Iterator
from pathlib import Path
from typing import IO

from storage.importers.dates import Calendar
from storage.importers.entries import LocatedRecord, kind_named, record_of
from storage.importers.files import MAX_ROWS
from storage.importers.lines import BadLine, numbered_lines, parse_object


def read_json_lines(stream: IO[bytes], path: Path, calendar: Calendar) -> Iterator[LocatedRecord]:
    for number, line in numbered_lines(stream, path, MAX_ROWS):
        try:
            fields = parse_object(line)
            record = record_of(kind_named(fields.get("type")), fields, calendar)
        except ValueError as error:
            raise BadLine(path, number, error) from None
        yield LocatedRecord(f"{path}, line {number}", record)
