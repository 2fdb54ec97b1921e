"""Tells a file's format from how it begins, and from its name where that is not enough."""

import re
from pathlib import Path
from typing import IO, Literal

from engines.errors import CareRelayError
from storage.importers.files import head

Format = Literal["json-lines", "telegram-export", "xlsx", "csv"]

_RECORD = re.compile(rb'"type"\s*:\s*"\s*(department|member|question|answer|faq)\s*"', re.IGNORECASE)
_TELEGRAM = re.compile(rb'"(messages|chats|left_chats|personal_information)"\s*:\s*[\[{]')
_REFUSED = {
    b"\xd0\xcf\x11\xe0": "an old XLS workbook, or one with a password; save it as XLSX or CSV, without one",
    b"<": "HTML or XML; export a Telegram chat as JSON, and save a table as XLSX or CSV",
}


def format_of(stream: IO[bytes], path: Path) -> Format:
    start = head(stream, 2**20).removeprefix(b"\xef\xbb\xbf").lstrip()
    suffix = Path(path.name.lower().removesuffix(".gz")).suffix
    if start.startswith(b"PK\x03\x04"):
        return "xlsx"
    for signature, cause in _REFUSED.items():
        if start.startswith(signature):
            raise CareRelayError(f"{path}: this is {cause}")
    if suffix in (".jsonl", ".ndjson"):
        return "json-lines"
    if suffix != ".json" and not start.startswith(b"{"):
        return "csv"
    is_export = _TELEGRAM.search(start) and not _RECORD.search(start.partition(b"\n")[0])
    return "telegram-export" if is_export else "json-lines"
