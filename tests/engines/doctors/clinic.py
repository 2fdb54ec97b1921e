"""A small community, put together from model-written phrases."""

import random
from datetime import UTC, datetime, timedelta

import numpy as np

from engines.community import Community
from engines.departments import Directory
from engines.ranking import Request
from engines.records import Answer, Member, Question
from engines.workload import Usage, Workload

START = datetime(2026, 1, 1, tzinfo=UTC)
# Their profiles say nothing, so only a model that reads the history can tell a department's doctors apart.
TAKES = {
    ("dermatology", "rash"): ["an itchy red rash", "eczema on my elbows", "dry flaky skin"],
    ("dermatology", "hair"): ["hair loss", "a bald patch on my scalp", "thinning hair"],
    ("orthopaedics", "knee"): ["a sore knee", "a swollen knee after running", "a clicking kneecap"],
    ("orthopaedics", "back"): ["lower back pain", "a slipped disc in my spine", "sciatica"],
}


def doctor(id, department="dermatology", **fields):
    return Member(id=id, role="doctor", departments=[department], **fields)


DOCTORS = [
    *(doctor(id, department) for department, id in TAKES),
    *(doctor(f"idle {number}", department) for number, (department, _) in enumerate([*TAKES] * 2)),
]


def question(number, text, *authors, **fields):
    moment = START + timedelta(hours=number)
    answers = [
        Answer(id=author, author=author, answered_at=moment + timedelta(minutes=20), text=f"{author} care")
        for author in authors
    ]
    return Question(id=f"q{number}", text=text, asked_at=moment, answers=answers, **fields)


def history(count):
    chance = random.Random(0)
    chosen = [chance.choice(list(TAKES)) for _ in range(count)]
    return [
        question(number, f"I have had {chance.choice(TAKES[key])} for a week.", key[1], department=key[0])
        for number, key in enumerate(chosen)
    ]


class Reads:
    """Remembers what it was asked for."""

    def __init__(self, reader):
        self._reader, self._readings, self.asked = reader, {}, []

    def __call__(self, texts):
        self.asked += texts
        return [self._readings.setdefault(text, self._reader.read(text)) for text in texts]


def community(resources, members=DOCTORS, questions=(), contacts=()):
    directory, width = Directory(resources.lexicon.departments), resources.reader.encoder.width
    return Community(directory, members, lambda: list(questions), contacts, Reads(resources.reader), width)


def request(ranker, reading, department="dermatology", count=2, pinged=None, urgent=False, only=None, **workload):
    eligible = np.array([only is None or member.id in only for member in ranker.roster.members], bool)
    asked = Question(id="new", text=reading.text)
    load = Workload(usage=Usage(workload.pop("answers", {})), **workload)
    return Request(asked, reading, START, {department: 1}, lambda: urgent, eligible, load, count, pinged or count)


def ids(matches):
    return [match.member.id for match in matches]
