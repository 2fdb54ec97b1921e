"""The records that a file can give, and how its fields become one."""

import unicodedata
from collections.abc import Collection, Iterator, Sequence
from typing import Annotated, Any, Literal, NamedTuple, Self

from pydantic import Field, model_validator

from engines.records import Answer, Department, Id, Member, Question, Record, Stage
from storage.importers.dates import Calendar
from storage.importers.faq import FaqEntry
from storage.importers.faults import BadFields, causes_of
from storage.importers.lines import validate
from storage.importers.roles import role_named, title_with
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


class UnnamedAnswer(AnswerEntry):
    """An answer whose row gives no id, so that its `id` is made up."""


KINDS: dict[str, type[Record]] = {
    "department": Department,
    "member": MemberEntry,
    "question": QuestionEntry,
    "answer": AnswerEntry,
    "faq": FaqEntry,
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
        raise ValueError("type must be department, member, question, answer or faq")
    return kind


MOMENTS = frozenset({"joined_at", "diagnosed_at", "since", "asked_at", "answered_at", "approved_at"})
_NESTED = {"answers": Answer.model_fields, "stages": Stage.model_fields}
_NO_WORDS = "a question needs a title or a text"


def record_of(kind: str, fields: dict[str, Any], calendar: Calendar, unread: Sequence[str] = ()) -> Record:
    """Builds a record from a file's fields. Raises BadFields, naming every field that will not do.

    `unread` are the faults of cells that could not be made into fields.
    """
    causes = [*unread, *_read_moments(fields, calendar, KINDS[kind].model_fields)]
    if isinstance(fields.get("source"), str):
        fields["source"] = keyword(fields["source"])
    if kind == "member":
        causes += _read_role(fields)
    for name in _NESTED:
        if isinstance(parts := fields.get(name), list):
            for index, part in enumerate(parts):
                if isinstance(part, dict):
                    causes += (f"{name}.{index}.{cause}" for cause in _read_moments(part, calendar, _NESTED[name]))
    try:
        record = validate(KINDS[kind], fields)
    except ValueError as error:
        # A field that could not be read is not also missing.
        named = {cause.partition(":")[0] for cause in causes}
        named |= {_NO_WORDS} if named & {"title", "text"} else set()
        raise BadFields(causes + [one for one in causes_of(error) if one.partition(":")[0] not in named]) from None
    if causes:
        raise BadFields(causes)
    return record


def _read_role(fields: dict[str, Any]) -> Iterator[str]:
    """Reads the role in place, and yields its fault if it has one."""
    if isinstance(typed := fields.get("role"), str) and typed.strip():
        try:
            fields["role"], profession = role_named(typed)
        except ValueError as error:
            yield f"role: {error}"
            return
        if profession:
            fields["title"] = title_with(profession, fields.get("title"))


def _read_moments(fields: dict[str, Any], calendar: Calendar, known: Collection[str]) -> Iterator[str]:
    """Reads the dates among the `known` fields in place, and yields the faults of those that it cannot."""
    for name in sorted(MOMENTS.intersection(fields, known)):
        try:
            fields[name] = calendar.read(fields[name])
        except ValueError as error:
            yield f"{name}: {error}"
