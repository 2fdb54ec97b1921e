"""What a moderator is asked for each setting, and what is made of the reply."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from bot.core.clock import zone_name
from bot.core.pickers import yes_or_no
from bot.core.translation import N_

NOTHING = ("none", "-", "无", "無", "ninguno", "ninguna", "nada", "no hay", "нет")


def _text(limit: int) -> Callable[[str], str]:
    def read(text: str) -> str:
        if len(text) > limit:
            raise ValueError("too long")
        return "" if text.lower() in NOTHING else text

    return read


def _phone(text: str) -> str:
    number = _text(200)(text)
    if number and not re.search(r"\d\d", number):
        raise ValueError("no number")
    return number


def _number(*allowed: range) -> Callable[[str], int]:
    def read(text: str) -> int:
        if not any(int(text) in span for span in allowed):
            raise ValueError("out of range")
        return int(text)

    return read


def _names(fewest: int, most: int) -> Callable[[str], list[str]]:
    def read(text: str) -> list[str]:
        names = list(dict.fromkeys(filter(None, re.split(r"\s*[,，、\n]\s*", text))))
        if not fewest <= len(names) <= most or any(len(name.rpartition("->")[2]) > 40 for name in names):
            raise ValueError("too few, too many or too long")
        return names

    return read


_BULLET = re.compile(r"^\s*(?:\d+[.)、]|[-•*](?!>))\s*")
_BEFORE_A_SENTENCE = re.compile("[:：]| [-\u2013\u2014] ")


def _departments(text: str) -> dict[str, str | None]:
    """Returns each name, and its sentence if it has one. A line holds `Name: sentence`, or names between commas."""
    entries: dict[str, str | None] = {}
    for line in filter(str.strip, text.splitlines()):
        names, *sentence = map(str.strip, _BEFORE_A_SENTENCE.split(_BULLET.sub("", line), maxsplit=1))
        entries |= dict.fromkeys(_names(1, 1 if sentence else 100)(names), _text(300)(*sentence) if sentence else None)
    if not 1 <= len(entries) <= 100:
        raise ValueError("too few or too many")
    return entries


@dataclass(frozen=True)
class Preference:
    name: str
    title: str
    prompt: str
    read: Callable[[str], Any]

    def is_surely(self, text: str) -> bool:
        """Returns whether a text is a valid value and no sentence, such as 999, yes, Europe/London or a list."""
        try:
            self.read(text)
        except ValueError:
            return False
        is_a_list = self.name == "departments" and len(text.strip().splitlines()) > 2
        return is_a_list or self.read in (yes_or_no, zone_name) or not any(map(str.isalpha, text))


# A prompt is stored by its place here, so new ones go at the end.
PREFERENCES = [
    Preference(
        "emergency_number",
        N_("Emergency number"),
        N_("Which number should people call in an emergency? For example 999, or 120. Write none to clear it."),
        _phone,
    ),
    Preference(
        "crisis_number",
        N_("Crisis line"),
        N_("Which crisis line should someone at risk of suicide call? Give its number. Write none to clear it."),
        _phone,
    ),
    Preference(
        "terms",
        N_("Terms"),
        N_("Write your community's own terms, in up to 2,000 characters. They follow mine. Write none to clear them."),
        _text(2000),
    ),
    Preference(
        "members_only",
        N_("Only group members may ask"),
        N_("May only members of your groups ask in private? Write yes or no. I must be an admin there to tell."),
        yes_or_no,
    ),
    Preference("time_zone", N_("Time zone"), N_("Write the time zone, like Europe/London or UTC+8."), zone_name),
    Preference(
        "departments",
        N_("Departments"),
        N_(
            "List 3 to 100 departments, one a line, each with a sentence on what it takes, like this:\n"
            "Money and work: benefits, sick pay and rights at work\n"
            "Names alone will do, with commas between them. To rename or merge, write Old -> New. "
            "Write none for the built-in list."
        ),
        lambda text: {} if text.lower() in NOTHING else _departments(text),
    ),
    Preference("stages", N_("Stages"), N_("List 2 to 12 stages in order, with commas between them."), _names(2, 12)),
    Preference(
        "wave_size",
        N_("Wave size"),
        N_("How many doctors, and as many peers, should each wave ping? Write 1 to 10."),
        _number(range(1, 11)),
    ),
    Preference(
        "wave_minutes",
        N_("Minutes between waves"),
        N_("How many minutes should pass between waves? Write 5 to 1440."),
        _number(range(5, 1441)),
    ),
    Preference(
        "questions_per_day",
        N_("Questions a person may ask a day"),
        N_("How many questions may one person ask in a day? Write 1 to 1000."),
        _number(range(1, 1001)),
    ),
    Preference(
        "retention_days",
        N_("Days that a question is kept"),
        N_("How many days after it ends should a question be erased for good? Write 30 to 3650, or 0 for never."),
        _number(range(1), range(30, 3651)),
    ),
    Preference(
        "watched_words",
        N_("Watched words"),
        N_(
            "A peer's answer with any of these waits for review. List up to 200, with commas. Write none to clear them."
        ),
        lambda text: [] if text.lower() in NOTHING else _names(1, 200)(text),
    ),
    Preference(
        "answer_goal_hours",
        N_("Hours within which a clinician should answer"),
        N_("What is your goal for a clinician's answer, in hours? The report measures it. Write 1 to 168."),
        _number(range(1, 169)),
    ),
]
