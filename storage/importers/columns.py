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

_APPROVAL_COLUMNS = {
    **dict.fromkeys(("approved_by", "approver", "reviewed_by"), "approved_by"),
    **dict.fromkeys(("approved_at", "approved_on", "approval_date", "date_approved", "last_reviewed"), "approved_at"),
}
# A table with one of these holds somebody's own question, whoever approved its answer.
_HISTORY_COLUMNS = {"question_id", "author", "asked_at", "private", "age", "gender", *ANSWER_COLUMNS} - {"answer_text"}

_FIELDS = {kind: {name: name for name in record.model_fields} for kind, record in KINDS.items()}
_SINGULARS = {name.removesuffix("s"): name for name in ("departments", "conditions", "languages", "stages")}
FIELDS = {
    "department": _FIELDS["department"],
    "member": _FIELDS["member"] | _SINGULARS | {"approved": "verified", "full_name": "name"},
    "question": _FIELDS["question"]
    | {name: name for name in ANSWER_COLUMNS}
    | {"question_id": "id", "question": "text", "question_text": "text", "answer": "answer_text", "tag": "tags"},
    "answer": _FIELDS["answer"] | ANSWER_COLUMNS | {"answer": "text"},
    "faq": {name: name for name in _FIELDS["faq"] if name != "formatting"}
    | _APPROVAL_COLUMNS
    | {"question": "text", "question_text": "text", "answer_text": "answer"},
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
    if len(names) < 2 or not (present & {"id", "question_id"} or _kind(present) == "faq"):
        return None
    header = Header([str(cell).strip() for cell in row], names, _kind(present))
    if header.kind is None and header.type_at is None:
        raise ValueError("add a role column for members, a text column for questions, or a type column")
    return header


def lacks_only_an_approver(names: Collection[str]) -> bool:
    """Returns whether a table of questions and answers would be the library, had it a column for who approved them."""
    return _could_be_library(names) and _kind(names) == "question" and "type" not in names


def _could_be_library(names: Collection[str]) -> bool:
    return any(FIELDS["faq"].get(name) == "answer" for name in names) and _HISTORY_COLUMNS.isdisjoint(names)


def _kind(names: Collection[str]) -> str | None:
    if "role" in names:
        return "member"
    if _could_be_library(names) and any(name in _APPROVAL_COLUMNS for name in names):
        return "faq"
    asks = any(name in names for name in ("title", "question", "question_text", "asked_at", "answer_text", "answer"))
    if "question_id" in names and ("id" in names or ("answered_at" in names and not asks)):
        return "answer"
    # A doctor has a title too, but a question has no name.
    if (
        "text" in names
        or (asks and {"name", "full_name"}.isdisjoint(names))
        or "question_id" in names
        or "question" in names
    ):
        return "question"
    return "department" if "description" in names else None
