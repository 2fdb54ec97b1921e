"""An answer's features: the paper's nine numbers, and those that the blend adds. None looks past its own answer."""

import math
import re
from collections.abc import Collection, Sequence
from datetime import datetime

import numpy as np

from engines.acceptance.history import AnswerCounts
from engines.acceptance.scorer import Factor, ThreadInput
from engines.arrays import Array
from engines.records import Member
from engines.text.length import answer_length, count_letters

FeatureRow = dict[str, float]
"""An answer's features by name. Counts and spans are logarithms, as in the paper; what is unknown is NaN."""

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
_MARKS = {
    "question marks": re.compile(r"[?？]"),
    "figures": re.compile(r"\d+"),
    "structure": re.compile(r"[:：(（\"“=/<>\[\]•*_]"),
}
_USUAL_LENGTH = math.log(300)


def answer_features(thread: ThreadInput) -> list[FeatureRow]:
    """Returns seven of the paper's nine numbers for each answer: all but the patient's."""
    rows = []
    for turn, (answer, record) in enumerate(zip(thread.question.answers, thread.records, strict=True), start=1):
        member = thread.authors.get(answer.author or "", NEWCOMER)
        row = {
            "title": (member.role == "doctor") * (1.0 + bool(_SENIOR_TITLE.search(member.title))),
            "reputation": math.log1p(max(member.reputation, 0)),
            "patients_helped": math.log1p(member.patients_helped + record.author.answers),
            "thanks": math.log1p(member.thanks + record.author.accepted),
            "length": answer_length(answer),
            "delay": log_duration(thread.question.asked_at, answer.answered_at, unit_seconds=60),
            "order": math.log(turn),
        }
        rows.append(row)
    return rows


def nine_numbers(thread: ThreadInput) -> Array:
    """Returns the paper's numerical features, with a row for each answer and a column for each of `FACTORS`."""
    patient = thread.reading.patient.given(thread.question)
    age = math.nan if patient.age is None else patient.age
    female = math.nan if patient.sex is None else float(patient.sex == "female")
    return feature_matrix([{"age": age, "female": female} | row for row in answer_features(thread)], FACTORS)


def basic_features(thread: ThreadInput) -> list[FeatureRow]:
    """Returns the features that need no model and no vector, and so are cheap enough for the whole history."""
    question = thread.question
    answers = thread.question.answers
    asked = {f"question's {name}": count for name, count in _marks(question.full_text).items()}
    asked["question's length"] = math.log1p(count_letters(question.full_text))
    rows = answer_features(thread)
    for turn, (row, answer, record) in enumerate(zip(rows, answers, thread.records, strict=True)):
        joined_at = thread.authors.get(answer.author or "", NEWCOMER).joined_at
        row |= asked | _marks(answer.text) | _author_features(record.author)
        row |= {
            "first": turn == 0,
            "gap": log_duration(answers[turn - 1].answered_at, answer.answered_at, unit_seconds=60) if turn else 0,
            "tenure": log_duration(joined_at or answer.answered_at, answer.answered_at, unit_seconds=86_400),
            "again": bool(answer.author) and any(earlier.author == answer.author for earlier in answers[:turn]),
            "own question": bool(answer.author) and answer.author == question.author,
            "accepted by this asker": math.log1p(record.pair.accepted),
            "asker's crowding": _smoothed_mean(record.asker.late, record.asker.answers, usual=0.3, weight=5),
            "crowding": _smoothed_mean(record.community.late, record.community.answers, usual=0.3, weight=10),
        }
    return rows


def similarity_features(thread: ThreadInput) -> list[FeatureRow]:
    """Returns each answer's cosine with the question, and with the most alike of the earlier answers."""
    rows = []
    for turn, reading in enumerate(thread.answer_readings):
        earlier = filter(None, thread.answer_readings[:turn])
        likeness = [float(reading.vector @ other.vector) for other in earlier] if reading else []
        relevance = float(reading.vector @ thread.reading.vector) if reading else math.nan
        rows.append({"relevance": relevance, "echo": max(likeness, default=math.nan)})
    return rows


def merge_rows(*parts: Sequence[FeatureRow]) -> list[FeatureRow]:
    return [{name: value for row in rows for name, value in row.items()} for rows in zip(*parts, strict=True)]


def log_duration(start: datetime | None, end: datetime | None, unit_seconds: int) -> float:
    return math.log1p(max((end - start).total_seconds(), 0) / unit_seconds) if start and end else math.nan


def feature_matrix(rows: Sequence[FeatureRow], names: Collection[str]) -> Array:
    return np.array([[row[name] for name in names] for row in rows], np.float64)


def _author_features(author: AnswerCounts) -> FeatureRow:
    return {
        "accepted share": math.log(_smoothed_mean(author.accepted, author.answers, usual=0.125, weight=8)),
        "win rate": _smoothed_mean(author.accepted, author.judged, usual=0.5, weight=5),
        "edge": _smoothed_mean(author.edge, author.contested, usual=0, weight=8),
        "overtaken": _smoothed_mean(author.overtaken, author.answers, usual=0.3, weight=10),
        "usual length": _smoothed_mean(author.length, author.answers, usual=_USUAL_LENGTH, weight=3),
    }


def _smoothed_mean(total: float, count: float, usual: float, weight: float) -> float:
    """Returns a mean that starts as if `weight` usual cases had been seen, so that one lucky answer proves little."""
    return (total + usual * weight) / (count + weight)


def _marks(text: str) -> FeatureRow:
    return {name: math.log1p(len(pattern.findall(text))) for name, pattern in _MARKS.items()}
