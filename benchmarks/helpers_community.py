"""A SIMULATED community with health stages, which no public data set has. Nothing in it comes from a real person.

Each peer has a subject and moves through the stages at their own pace. They are likeliest to answer a question on their
subject from somebody one stage behind them. A question's words give its subject away, and never its asker's stage.
"""

import zlib
from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from functools import cache
from types import SimpleNamespace
from typing import Any

import numpy as np

from engines.arrays import Vector, unit
from engines.community import Community
from engines.departments import Directory
from engines.records import Answer, Member, Question, Stage
from engines.trainable import Example

START = datetime(2024, 1, 1, tzinfo=UTC)
DAYS = 600
STAGES = ("diagnosis", "surgery", "chemotherapy", "radiotherapy", "recovery")
SUBJECTS = ("sleep", "food", "work", "pain")
WIDTH = 384
SAME_SUBJECT_ODDS = 6
NEXT_STAGE_ODDS = 12


@cache
def word_vector(word: str) -> Vector:
    return unit(np.random.default_rng(zlib.crc32(word.encode())).normal(size=WIDTH))


def read(texts: Sequence[str]) -> list[Any]:
    """Stands in for the encoder: a text is the mean of a random vector for each of its words."""
    split = [text.split() for text in texts]
    return [SimpleNamespace(words=words, vector=unit(sum(map(word_vector, words)))) for words in split]


def community_of(members: Sequence[Member], history: Sequence[Question]) -> Community:
    return Community(Directory([]), members, lambda: history, [], read, WIDTH)


def examples_of(questions: Sequence[Question]) -> list[Example]:
    return [Example(question, read([question.full_text])[0]) for question in questions]


def without_stages(community: Community) -> Community:
    return replace(community, members=[member.model_copy(update={"stages": ()}) for member in community.members])


def simulate(seed: int, peers: int = 60, questions: int = 1_000) -> Community:
    random = np.random.default_rng(seed)
    subjects, keenness = random.integers(len(SUBJECTS), size=peers), random.lognormal(0, 0.5, peers)
    # The day on which each peer reaches each stage. Most are part of the way along on the first day.
    days = np.cumsum(random.uniform(250, 650, (peers, len(STAGES))), axis=1)
    days -= days[:, :1] + random.uniform(100, 1_900, (peers, 1))
    members = [
        Member(
            id=f"peer{number}",
            role="peer",
            verified=True,
            joined_at=_day(-random.uniform(300, 900)),
            conditions=(SUBJECTS[subjects[number]],),
            stages=_stages([day for day in days[number] if day < DAYS]),
        )
        for number in range(peers)
    ]
    history = []
    for number, day in enumerate(np.sort(random.uniform(0, DAYS, questions))):
        subject, stage = random.integers(len(SUBJECTS)), random.integers(len(STAGES) - 1)
        asker = Member(
            id=f"asker{number}", joined_at=_day(day - 1), stages=_stages(day - 30 * np.arange(stage, -1, -1) - 1)
        )
        odds = (
            keenness
            * SAME_SUBJECT_ODDS ** (subjects == subject)
            * NEXT_STAGE_ODDS ** ((days < day).sum(1) == stage + 2)
        )
        answers = tuple(
            Answer(id=f"a{peer}", author=f"peer{peer}", answered_at=_day(day + random.exponential(0.2)))
            for peer in random.choice(peers, random.integers(1, 4), replace=False, p=odds / odds.sum())
        )
        text = " ".join([SUBJECTS[subject], *(f"word{word}" for word in random.integers(200, size=2))])
        members.append(asker)
        history.append(Question(id=f"q{number}", author=asker.id, asked_at=_day(day), text=text, answers=answers))
    return community_of(members, history)


def _day(number: float) -> datetime:
    return START + timedelta(days=float(number))


def _stages(days: Sequence[float] | np.ndarray) -> tuple[Stage, ...]:
    return tuple(Stage(stage=name, since=_day(day)) for name, day in zip(STAGES, days, strict=False))
