"""Which field each column of a table holds, and which kind of record its rows are."""

import re
import unicodedata
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from storage.importers.entries import KINDS
from storage.importers.sheet import MAX_COLUMNS, Cell

HEADER_WITHIN = 50

ANSWER_COLUMNS = {
    "answer_id": "id",
    "answer_author": "author",
    "answer_text": "text",
    **{name: name for name in ("answered_at", "voice_seconds", "accepted", "followed_up")},
}
"""Those that give an answer in its question's row."""

_FIELDS = {kind: {name: name for name in record.model_fields} for kind, record in KINDS.items()}
_SINGULARS = {name.removesuffix("s"): name for name in ("departments", "conditions", "languages", "stages")}
FIELDS = {
    "department": _FIELDS["department"],
    "member": _FIELDS["member"] | _SINGULARS,
    "question": _FIELDS["question"]
    | {name: name for name in ANSWER_COLUMNS}
    | {"question_id": "id", "question": "text", "question_text": "text", "answer": "answer_text", "tag": "tags"},
    "answer": _FIELDS["answer"] | ANSWER_COLUMNS | {"answer": "text"},
}
"""By kind, the field that each column's name stands for."""

_BY_LETTERS = {name.replace("_", ""): name for names in (["type"], *FIELDS.values()) for name in names}


def known_columns(row: Sequence[Cell]) -> dict[int, str]:
    """Returns the fields of the columns, by position. `Telegram ID` and `telegramId` are both `telegram_id`."""
    cells = (str(cell)[:100] for cell in row[:MAX_COLUMNS])
    letters = (re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", cell).casefold()) for cell in cells)
    return {index: _BY_LETTERS[name] for index, name in enumerate(letters) if name in _BY_LETTERS}


@dataclass(frozen=True)
class Header:
    titles: Sequence[str]
    names: dict[int, str]
    kind: str | None
    """Of rows that give no `type`."""

    @property
    def type_at(self) -> int | None:
        return next((index for index, name in self.names.items() if name == "type"), None)

    def fields(self, kind: str) -> dict[int, str]:
        return {index: FIELDS[kind][name] for index, name in self.names.items() if name in FIELDS[kind]}

    def unused(self) -> list[str]:
        used = self.fields(self.kind) if self.kind and self.type_at is None else self.names
        return [title for index, title in enumerate(self.titles) if title and index not in used]


def header_of(row: Sequence[Cell]) -> Header | None:
    """Returns the header that a row is, or None. Raises ValueError for a header that will not do."""
    names = known_columns(row)
    present = set(names.values())
    if len(names) < 2 or not present & {"id", "question_id"}:
        return None
    header = Header([str(cell).strip() for cell in row], names, _kind(present))
    if header.kind is None and header.type_at is None:
        raise ValueError("add a role column for members, a text column for questions, or a type column")
    return header


def _kind(names: Collection[str]) -> str | None:
    if "role" in names:
        return "member"
    asks = any(name in names for name in ("title", "question", "question_text", "asked_at", "answer_text", "answer"))
    if "question_id" in names and ("id" in names or ("answered_at" in names and not asks)):
        return "answer"
    # A doctor has a title too, but a question has no name.
    if "text" in names or (asks and "name" not in names) or "question_id" in names or "question" in names:
        return "question"
    return "department" if "description" in names else None
