"""What an applicant is asked, and what is made of each reply."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import UTC, datetime

from bot.core.permissions import Refusal
from bot.core.quiet_hours import parse_quiet_hours
from bot.core.translation import N_
from bot.matching.languages import parse_languages
from bot.members.availability import HOURS_EXAMPLE
from storage.tables.accounts import HelperRole


def _text_up_to(limit: int, complaint: str) -> Callable[[str, datetime], str]:
    def read(text: str, _now: datetime) -> str:
        if len(text) > limit:
            raise Refusal(complaint)
        return " ".join(text.split())

    return read


def start_of_illness(text: str, now: datetime) -> str:
    match = re.fullmatch(r"(?:since\s+)?(19\d\d|20\d\d)(?:[-/.](0?[1-9]|1[0-2])(?:[-/.]\d\d?)?)?", text.lower())
    if not match or (start := datetime(int(match[1]), int(match[2] or 1), 1, tzinfo=UTC)) > now:
        raise Refusal(N_("Please write a year that has begun, like 2019, or a year and month, like 2019-06."))
    return start.date().isoformat()


def _hours(text: str, _now: datetime) -> str:
    try:
        return parse_quiet_hours(text)
    except ValueError:
        raise Refusal(HOURS_EXAMPLE) from None


_SHORT = _text_up_to(60, N_("Please keep that to 60 characters."))
_LONG = _text_up_to(1000, N_("Please keep that to 1,000 characters."))


@dataclass(frozen=True)
class FormField:
    name: str
    caption: str
    """What moderators see beside the reply."""
    prompt: str
    read: Callable[[str, datetime], object] | None = None
    """None where only a button will do."""
    choices: dict[str, object] = field(default_factory=dict)


DEPARTMENTS = FormField("departments", N_("Departments"), N_("Which departments can you answer for? Pick one or more."))
STAGE = FormField("stage", N_("Stage"), N_("Which stage fits best now?"))
_LANGUAGES = FormField(
    "languages",
    N_("Languages"),
    N_("Which languages do you read? Choose, or write them with commas between."),
    lambda text, _now: parse_languages(text),
    {
        "English": ["en"],
        "中文": ["zh"],
        "English + 中文": ["en", "zh"],
        "Español": ["es"],
        "English + Español": ["en", "es"],
        "Русский": ["ru"],
        "English + Русский": ["en", "ru"],
    },
)
_QUIET_HOURS = FormField(
    "quiet_hours",
    N_("Quiet hours"),
    N_("When should I leave you in peace? Write hours and a time zone, like 22:00-07:00 Europe/London."),
    _hours,
    {N_("No quiet hours"): None},
)
_NAMED = FormField(
    "named",
    N_("Named in answers"),
    N_("Should your answers carry your name?"),
    choices={N_("Show my name"): True, N_("Keep me unnamed"): False},
)

FORMS: dict[HelperRole, tuple[FormField, ...]] = {
    "doctor": (
        FormField(
            "title",
            N_("Profession"),
            N_("What is your profession? Patients see it on your answers. For example: GP, diabetes nurse, dietitian."),
            _SHORT,
        ),
        DEPARTMENTS,
        FormField(
            "credentials",
            N_("Credentials"),
            N_("How can a moderator check you? Give your registration number and workplace. Only moderators see it."),
            _LONG,
        ),
        FormField(
            "profile",
            N_("Special interests"),
            N_("Which conditions do you know best? This helps me choose your questions."),
            _LONG,
            {N_("Skip"): ""},
        ),
        _LANGUAGES,
        _QUIET_HOURS,
        _NAMED,
    ),
    "peer": (
        FormField(
            "carer",
            N_("Carer"),
            N_("Is the experience your own, or as someone's carer?"),
            choices={N_("My own"): False, N_("As a carer"): True},
        ),
        FormField("conditions", N_("Conditions"), N_("Which conditions? Separate them with commas."), _LONG),
        FormField("diagnosed_at", N_("Since"), N_("Since when? Write the year, like 2019."), start_of_illness),
        STAGE,
        _LANGUAGES,
        _QUIET_HOURS,
        _NAMED,
    ),
}
