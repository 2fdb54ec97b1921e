"""The public sets as the replay plays them: who is there, what is asked and when, and what is measured."""

import gzip
import json
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Literal, NamedTuple

from engines.records import Answer, Department, Member, Question

UNDATED_START = datetime(2026, 1, 1, tzinfo=UTC)
UNDATED_GAP = timedelta(hours=3)
DOCTORS_A_DEPARTMENT = 2

Measure = Literal["department", "first wave", "Brier"]


class Setup(NamedTuple):
    data_set: str
    measure: Measure
    helpers: Literal["doctor", "peer"] | None
    """Who is enrolled and pinged. With nobody, those who really answered do so unasked, in the group."""
    retrained: tuple[str, ...]
    most_questions: int | None = None


SETUPS = {
    "router": Setup("healthtap", "department", "doctor", ("router",)),
    "doctors": Setup("haodf-doctors", "first wave", "doctor", ("router", "doctors")),
    "helpers": Setup("cancer-chat", "first wave", "peer", ("helpers",)),
    "acceptance": Setup("osm-help", "Brier", None, ("acceptance",), most_questions=1000),
}


@dataclass(frozen=True)
class Scenario:
    setup: Setup
    departments: list[Department]
    helpers: list[Member]
    questions: list[Question]
    """Dated, and oldest first."""


def load_scenario(data: Path, engine: str, limit: int | None) -> Scenario:
    """Returns the first questions of an engine's set: its training file, and then its test file."""
    setup = SETUPS[engine]
    records = []
    for part in ("train", "test"):
        with gzip.open(data / setup.data_set / f"{part}.jsonl.gz", "rt", encoding="utf-8") as lines:
            records += map(json.loads, lines)
    departments, members, questions = (
        [kind.model_validate(one) for one in records if one["type"] == kind.__name__.lower()]
        for kind in (Department, Member, Question)
    )
    questions = [
        one.model_copy(update={"asked_at": one.asked_at or UNDATED_START + place * UNDATED_GAP})
        for place, one in enumerate(questions)
    ]
    questions = sorted(questions, key=lambda one: one.asked_at)[: limit or setup.most_questions]
    if not members:
        members = _placeholder_doctors(departments)
        questions = [_answered_by_its_department(question, members) for question in questions]
    return Scenario(setup, departments, [one for one in members if one.role == setup.helpers], questions)


def _placeholder_doctors(departments: list[Department]) -> list[Member]:
    return [
        Member(id=f"{department.id} {number}", role="doctor", departments=[department.id])
        for department in departments
        for number in range(DOCTORS_A_DEPARTMENT)
    ]


def _answered_by_its_department(question: Question, doctors: list[Member]) -> Question:
    return question.with_answers(
        Answer(id=doctor.id, author=doctor.id) for doctor in doctors if question.department in doctor.departments
    )
