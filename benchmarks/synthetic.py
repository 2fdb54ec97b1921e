"""Grows a community with SYNTHETIC members and questions. It is seeded, and only its size and shape are realistic.

Texts are lists of the lexicon's terms, each one different. A vector is a subject's centre plus noise, since embedding
so many texts would take an hour.
"""

import random
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

import numpy as np

from engines.arrays import Vector, unit
from engines.ranking import profile_phrases, profile_text
from engines.records import Answer, Member, Question, Stage
from engines.resources import TextResources
from storage.community import directory_of
from storage.store import Store

LARGE = {"doctors": 50_000, "peers": 50_000, "questions": 200_000}
SPAN = timedelta(days=1000)
STAGES = ("diagnosis", "treatment", "recovery")
REPLIES_PER_SUBJECT = 200
NOISE = 0.03


@dataclass(frozen=True)
class SyntheticSubject:
    department: str
    terms: list[str]
    centre: Vector


class Generator:
    def __init__(self, store: Store, resources: TextResources, seed: int) -> None:
        self._store = store
        self._encoder = resources.reader.encoder
        self._chance = random.Random(seed)
        self._noise = np.random.default_rng(seed)
        self._start = datetime.now(UTC) - SPAN
        departments = directory_of(store, resources.lexicon).ids
        self._subjects = [
            SyntheticSubject(
                departments[number % len(departments)],
                [term for _, term in entry.terms()],
                self._encoder.embed_catalogue(entry.examples).mean(0),
            )
            for number, entry in enumerate(resources.lexicon.entries)
        ]
        self._replies = [[self._text(one, 20) for _ in range(REPLIES_PER_SUBJECT)] for one in self._subjects]
        self._embedded: set[str] = set()

    def members(self, role: str, count: int) -> Iterator[Member]:
        for number in range(count):
            subject = self._subjects[number % len(self._subjects)]
            joined_at = self._moment(self._chance.random() / 2)
            stages = [Stage(stage=name, since=joined_at) for name in STAGES[: self._chance.randrange(len(STAGES) + 1)]]
            details = {"departments": [subject.department]} if role == "doctor" else {"stages": stages}
            profile = self._text(subject, 6)
            member = Member(id=f"synthetic-{role}-{number}", role=role, joined_at=joined_at, profile=profile, **details)
            self._embed(subject, profile_text(member), *(profile_phrases(member) if role == "doctor" else ()))
            yield member

    def questions(self, count: int, doctors: int, peers: int) -> Iterator[Question]:
        """Each has a doctor's answer, and half have a peer's too. A few of each role give many of them."""
        for number in range(count):
            doctor, peer = (int(total * self._chance.random() ** 3) for total in (doctors, peers))
            subject, replies = (table[doctor % len(table)] for table in (self._subjects, self._replies))
            asked_at = self._moment(number / count)
            answers = [
                Answer(
                    id=author,
                    author=f"synthetic-{author}",
                    answered_at=asked_at + timedelta(minutes=self._chance.randrange(300)),
                    text=self._chance.choice(replies),
                    accepted=self._chance.random() < 0.3,
                )
                for author in [f"doctor-{doctor}", f"peer-{peer}"][: 1 + number % 2]
            ]
            question = Question(
                id=f"synthetic-{number}",
                author=f"synthetic-asker-{self._chance.randrange(count // 2)}",
                asked_at=asked_at,
                text=self._text(subject, 12),
                department=subject.department,
                answers=answers,
            )
            self._embed(subject, question.text, *(answer.text for answer in answers))
            yield question

    def _moment(self, share: float) -> datetime:
        return self._start + share * SPAN

    def _text(self, subject: SyntheticSubject, terms: int) -> str:
        return ", ".join(self._chance.choices(subject.terms, k=terms))

    def _embed(self, subject: SyntheticSubject, *texts: str) -> None:
        for text in texts:
            if text not in self._embedded:
                self._embedded.add(text)
                vector = unit(subject.centre + self._noise.normal(0, NOISE, len(subject.centre)))
                self._store.vectors.put(text, self._encoder.version, vector)


def grow(store: Store, resources: TextResources, doctors: int, peers: int, questions: int, seed: int = 0) -> None:
    """Adds so many of each, with their vectors."""
    generator = Generator(store, resources, seed)
    with store.transaction():
        for member in (*generator.members("doctor", doctors), *generator.members("peer", peers)):
            store.members.save(member)
        for question in generator.questions(questions, doctors, peers):
            store.history.save(question, "import")
