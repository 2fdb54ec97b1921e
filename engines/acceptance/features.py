"""The acceptance paper's nine numerical features, from what was known when an answer arrived."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime

import numpy as np
from numpy.typing import NDArray

from engines.acceptance.scorer import Factor
from engines.acceptance.size import answer_length
from engines.acceptance.track_records import Past
from engines.records import Member, Question
from engines.text.patient import Patient

Row = dict[str, float]
"""An answer's features by name. Counts and spans are logarithms, as in the paper; what is unknown is NaN."""
Numbers = NDArray[np.float64]

FACTORS: dict[str, Factor] = {
    "age": "asker",
    "female": "asker",
    "title": "standing",
    "reputation": "standing",
    "patients_helped": "record",
    "thanks": "record",
    "length": "length",
    "delay": "speed",
    "order": "order",
}
NEWCOMER = Member(id="newcomer")

_SENIOR_TITLE = re.compile(r"chief|consultant|professor|director|senior|主任|教授", re.IGNORECASE)


def patient_features(patient: Patient) -> Row:
    return {
        "age": math.nan if patient.age is None else patient.age,
        "female": math.nan if patient.sex is None else float(patient.sex == "female"),
    }


def answer_features(question: Question, authors: Mapping[str, Member], pasts: Sequence[Past]) -> list[Row]:
    """The other seven, for a question whose answers are in order of arrival."""
    rows = []
    for turn, (answer, past) in enumerate(zip(question.answers, pasts, strict=True), start=1):
        member = authors.get(answer.author or "", NEWCOMER)
        rows.append(
            {
                "title": (member.role == "doctor") * (1.0 + bool(_SENIOR_TITLE.search(member.title))),
                "reputation": math.log1p(max(member.reputation, 0)),
                "patients_helped": math.log1p(member.patients_helped + past.author.answers),
                "thanks": math.log1p(member.thanks + past.author.accepted),
                "length": answer_length(answer),
                "delay": span(question.asked_at, answer.answered_at, unit_seconds=60),
                "order": math.log(turn),
            }
        )
    return rows


def span(start: datetime | None, end: datetime | None, unit_seconds: int) -> float:
    return math.log1p(max((end - start).total_seconds(), 0) / unit_seconds) if start and end else math.nan


def table(rows: Sequence[Row], names: Iterable[str]) -> Numbers:
    names = list(names)
    return np.array([[row[name] for name in names] for row in rows], np.float64).reshape(len(rows), len(names))
