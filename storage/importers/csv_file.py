"""A CSV file as a sheet, whatever its separator and encoding."""

import csv
import io
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import IO

from engines.errors import CareRelayError
from storage.importers.columns import HEADER_WITHIN, known_columns
from storage.importers.encoding import UNICODE, GivenEncoding, encoding_of
from storage.importers.files import head
from storage.importers.lines import MAX_LINE_BYTES, BadLine
from storage.importers.report import ImportReport
from storage.importers.sheet import Sheet

SEPARATORS = ",;\t|"
SAMPLE_BYTES = 4_000_000


def read_csv(stream: IO[bytes], path: Path, given: GivenEncoding | None, report: ImportReport) -> Sheet:
    try:
        encoding = encoding_of(_sample(stream), given)
    except ValueError as error:
        raise CareRelayError(f"{path}: {error}") from None
    if encoding not in UNICODE:
        report.encodings[str(path)] = encoding
    text = io.TextIOWrapper(stream, encoding, newline="")
    start = list(islice(_lines(text, path), HEADER_WITHIN))
    text.seek(0)
    separator = max(SEPARATORS, key=lambda one: max((len(known_columns(line.split(one))) for line in start), default=0))
    return Sheet(str(path), _rows(text, path, separator), separator)


def _sample(stream: IO[bytes]) -> bytes:
    sample = head(stream, SAMPLE_BYTES)
    if len(sample) < SAMPLE_BYTES:
        # DOS's end-of-file mark would make a short file look binary.
        return sample.removesuffix(b"\x1a")
    # Up to a line's end, which cuts no character in two. UTF-16 needs an even length too.
    end = max(sample.rfind(b"\n"), sample.rfind(b"\r"), 0)
    return sample[: end + end % 2]


def _lines(text: io.TextIOWrapper, path: Path) -> Iterator[str]:
    try:
        for number, line in enumerate(iter(lambda: text.readline(MAX_LINE_BYTES + 1), ""), 1):
            if len(line) > MAX_LINE_BYTES:
                raise BadLine(path, number, f"longer than the limit of {MAX_LINE_BYTES:,} characters")
            yield line.lstrip("\ufeff").rstrip("\x1a")
    except UnicodeError:
        advice = 'name its encoding with --encoding, or save it as "CSV UTF-8"'
        raise CareRelayError(f"{path}: not all of it is {text.encoding}; {advice}") from None


def _rows(text: io.TextIOWrapper, path: Path, separator: str) -> Iterator[tuple[int, list[str]]]:
    number = 0
    csv.field_size_limit(MAX_LINE_BYTES)
    try:
        rows = csv.reader(_lines(text, path), delimiter=separator, skipinitialspace=True, strict=True)
        for number, row in enumerate(rows, 1):
            yield number, row
    except csv.Error as error:
        advice = "look for a quotation mark that is not closed, or not doubled inside quotes"
        raise CareRelayError(f"{path}, row {number + 1}: not CSV ({error}); {advice}") from None
