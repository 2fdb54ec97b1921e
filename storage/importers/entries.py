"""The records that a file can give, and how its fields become one."""

import unicodedata
from typing import Annotated, Any, Literal, NamedTuple, Self

from pydantic import Field, model_validator

from engines.records import Answer, Department, Id, Member, Question, Record
from storage.importers.dates import Calendar
from storage.importers.lines import validate
from storage.tables.history import Source


class MemberEntry(Member):
    revoked: bool = False
    source: Literal["import", "chat"] = "import"
    consent: bool | None = None


class QuestionEntry(Question):
    private: bool = False
    group_id: Annotated[int, Field(gt=-(2**53), lt=2**53)] | None = None
    source: Source = "import"

    @model_validator(mode="after")
    def _tells_answers_apart(self) -> Self:
        if len({answer.id for answer in self.answers}) < len(self.answers):
            raise ValueError("two of its answers have the same id")
        return self


class AnswerEntry(Answer):
    """An answer that is given apart from its question."""

    question_id: Id


KINDS: dict[str, type[Record]] = {
    "department": Department,
    "member": MemberEntry,
    "question": QuestionEntry,
    "answer": AnswerEntry,
}


class LocatedRecord(NamedTuple):
    place: str
    """The file and the line or row, for messages."""
    record: Record


def keyword(typed: object) -> str:
    return unicodedata.normalize("NFKC", str(typed)).strip().rstrip(".。").lower()


def kind_named(name: object) -> str:
    kind = keyword(name)
    if kind not in KINDS:
        raise ValueError("type must be department, member, question or answer")
    return kind


MOMENTS = frozenset({"joined_at", "diagnosed_at", "since", "asked_at", "answered_at"})
_NESTED = ("answers", "stages")
_KEYWORDS = ("role", "source")


def record_of(kind: str, fields: dict[str, Any], calendar: Calendar) -> Record:
    """Builds a record from a file's fields. Raises ValueError, naming the field."""
    for name in _KEYWORDS:
        if isinstance(fields.get(name), str):
            fields[name] = keyword(fields[name])
    _read_moments(fields, calendar)
    for name in _NESTED:
        if isinstance(parts := fields.get(name), list):
            for part in parts:
                if isinstance(part, dict):
                    _read_moments(part, calendar)
    return validate(KINDS[kind], fields)


def _read_moments(fields: dict[str, Any], calendar: Calendar) -> None:
    for name in sorted(MOMENTS.intersection(fields)):
        try:
            fields[name] = calendar.read(fields[name])
        except ValueError as error:
            raise ValueError(f"{name}: {error}") from None
