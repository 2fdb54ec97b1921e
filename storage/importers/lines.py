"""Records from JSON Lines, with errors that name the line and the cause."""

import json
import math
from collections.abc import Iterator
from typing import IO, Any, TypeVar

from pydantic import ValidationError
from pydantic_core import ErrorDetails, from_json

from engines.errors import CareRelayError
from engines.records import Record
from storage.importers.faults import BadFields

MAX_LINE_BYTES = 4_000_000

# By the first word of pydantic's type of error.
_PLAIN_CAUSES = {
    "missing": "it is missing",
    "int": "write a whole number",
    "float": "write a number",
    "bool": "write true or false",
    "datetime": "write the date as YYYY-MM-DD",
    "tuple": "write a list",
}

AnyRecord = TypeVar("AnyRecord", bound=Record)


class BadLine(CareRelayError):
    def __init__(self, source: object, number: int, cause: object) -> None:
        super().__init__(f"{source}, line {number}: {cause}")


def numbered_lines(stream: IO[bytes], source: object, most: float = math.inf) -> Iterator[tuple[int, bytes]]:
    """Yields the lines that are not blank. It never reads ahead, so that a filter can answer each as it comes."""
    for number, line in enumerate(iter(lambda: stream.readline(MAX_LINE_BYTES + 1), b""), 1):
        if len(line) > MAX_LINE_BYTES:
            raise BadLine(source, number, f"longer than the limit of {MAX_LINE_BYTES:,} bytes")
        if number > most:
            raise BadLine(source, number, f"more than the limit of {most:,} lines; split the file")
        if line.strip(b" \t\r\n\x1a\xef\xbb\xbf"):
            yield number, line


def parse_object(line: bytes) -> dict[str, Any]:
    try:
        text = line.decode().removeprefix("\ufeff")
    except UnicodeDecodeError:
        raise ValueError("not UTF-8; save the file as UTF-8") from None
    try:
        fields = from_json(text)
    except ValueError as error:
        cause = str(error).replace("at line 1 column", "at column")
        raise ValueError(f"not JSON ({cause}); each line must be one whole object, in UTF-8") from None
    if not isinstance(fields, dict):
        raise ValueError("each line must be one JSON object, such as " + json.dumps({"type": "member", "id": "d7"}))
    return fields


def validate(record: type[AnyRecord], fields: dict[str, Any]) -> AnyRecord:
    try:
        return record.model_validate(fields)
    except ValidationError as error:
        # Not pydantic's own text, which quotes the value: that may be somebody's health question.
        raise BadFields(_cause(problem) for problem in error.errors()) from None


def _cause(problem: ErrorDetails) -> str:
    plain = _PLAIN_CAUSES.get(problem["type"].split("_")[0])
    cause = plain or problem["msg"].removeprefix("Value error, ").replace("Input should", "it must")
    field = ".".join(map(str, problem["loc"]))
    return f"{field}: {cause}" if field else cause
