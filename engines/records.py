"""The plain records that engines read. They are also the lines of the community file."""

import unicodedata
from collections.abc import Iterable
from datetime import UTC, datetime
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, model_validator

MAX_TEXT_LENGTH = 1_000_000


def _in_utc(moment: datetime) -> datetime:
    if not 1900 <= moment.year <= 2200:
        raise ValueError("the year must be between 1900 and 2200")
    return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)


def _reject_bare_year(value: Any) -> Any:
    # pydantic would read 2015 or 20150601 as seconds since 1970.
    if not isinstance(value, datetime) and str(value).replace(".", "", 1).isdigit() and float(value) < 100_000_000:
        raise ValueError("write the date as YYYY-MM-DD")
    return value


def _composed(text: str) -> str:
    # macOS writes an accent as a character of its own, and such an id would match no other spelling of itself.
    return unicodedata.normalize("NFC", text)


def _folded(value: Any) -> Any:
    return value.strip().lower() if isinstance(value, str) else value


def _gender(value: Any) -> Any:
    return {"f": "female", "女": "female", "m": "male", "男": "male"}.get(str(_folded(value)), _folded(value))


Moment = Annotated[datetime, BeforeValidator(_reject_bare_year), AfterValidator(_in_utc)]
Id = Annotated[str, Field(min_length=1, max_length=200), AfterValidator(_composed)]
Text = Annotated[str, Field(max_length=MAX_TEXT_LENGTH), AfterValidator(_composed)]
Count = Annotated[int, Field(ge=0, lt=2**53)]
Role = Literal["patient", "peer", "doctor"]


class Record(BaseModel):
    model_config = ConfigDict(frozen=True, coerce_numbers_to_str=True, str_strip_whitespace=True, allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def _drop_blanks(cls, fields: Any) -> Any:
        """Drops the null or "" that exporters write for a value that they do not have."""
        if isinstance(fields, dict):
            return {name: value for name, value in fields.items() if value is not None and value != ""}
        return fields


class Department(Record):
    id: Id
    name: Text = ""
    description: Text = ""

    @property
    def label(self) -> str:
        return self.name or self.id


class Stage(Record):
    stage: Id
    since: Moment | None = None


class Member(Record):
    SELF_DESCRIPTION: ClassVar = ("title", "profile", "conditions", "diagnosed_at", "stages", "carer")

    id: Id
    role: Annotated[Role, BeforeValidator(_folded)] = "patient"
    name: Text = ""
    telegram_id: Annotated[int, Field(gt=0, lt=2**53)] | None = None
    verified: bool = False
    departments: tuple[Id, ...] = ()
    title: Text = ""
    hospital: Text = ""
    hospital_tier: Text = ""
    profile: Text = ""
    reputation: float = 0
    patients_helped: Count = 0
    thanks: Count = 0
    joined_at: Moment | None = None
    diagnosed_at: Moment | None = None
    conditions: tuple[Text, ...] = ()
    stages: tuple[Stage, ...] = ()
    carer: bool = False
    languages: tuple[Annotated[Id, BeforeValidator(_folded)], ...] = ()
    """The languages that a helper reads, as tags such as `en`."""


class Answer(Record):
    id: Id
    author: Id | None = None
    answered_at: Moment | None = None
    text: Text = ""
    voice_seconds: Annotated[float, Field(ge=0)] = 0
    accepted: bool = False
    followed_up: bool = False


class Question(Record):
    id: Id
    author: Id | None = None
    asked_at: Moment | None = None
    title: Text = ""
    text: Text = ""
    department: Id | None = None
    """A label that a person gave, or that a clinician confirmed by answering. Never the router's guess alone."""
    tags: tuple[Text, ...] = ()
    age: Annotated[float, Field(ge=0, le=150)] | None = None
    gender: Annotated[str, BeforeValidator(_gender)] | None = None
    """`female` or `male` where it is one of those; anything else is kept, and counts as not given."""
    answers: tuple[Answer, ...] = ()

    @model_validator(mode="after")
    def _says_something(self) -> Self:
        if not (self.title or self.text):
            raise ValueError("a question needs a title or a text")
        return self

    @property
    def full_text(self) -> str:
        return f"{self.title}\n{self.text}".strip()

    def with_answers(self, answers: Iterable[Answer]) -> Self:
        return self.model_copy(update={"answers": tuple(answers)})
