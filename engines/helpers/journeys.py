"""MINT's input: a person's last threads with the stage that they were in, and then a step for the present."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from engines.arrays import Places
from engines.helpers.profiles import principal_axes
from engines.helpers.snapshot import Ask, Snapshot
from engines.helpers.timeline import Times
from engines.text.encoder import Matrix

THREADS = 10
TOPIC_WIDTH = 32
STAGE_WIDTH = 12
# A step is a topic, a stage and what the person did, which the VAE rebuilds; then their seniority, and a mask.
ASKED, ANSWERED, APPLIED, SENIORITY, REAL = range(TOPIC_WIDTH + STAGE_WIDTH, TOPIC_WIDTH + STAGE_WIDTH + 5)
STEP_WIDTH = REAL + 1
# These bring seniority and a stage to about the size of a topic, or the larger would drown the others.
SENIORITY_SCALE = 0.2
STAGE_SCALE = 2.5
VOCABULARY = "vocabulary.npz"


@dataclass(frozen=True)
class Vocabulary:
    """How a model reads topics and stages. It is fixed when the model is fitted."""

    centre: Matrix
    axes: Matrix
    stages: list[str]

    @classmethod
    def fit(cls, snapshot: Snapshot) -> Self:
        vectors = snapshot.topics.vectors
        centre = vectors.mean(axis=0)
        axes = principal_axes(vectors - centre, TOPIC_WIDTH)
        spread = max(float(((vectors - centre) @ axes).std()), 0.01)
        return cls(centre, axes / (2 * spread), snapshot.ledger.stages.names[:STAGE_WIDTH])

    def topics(self, vectors: Matrix) -> Matrix:
        """No text gives no topic."""
        return np.asarray((vectors @ self.axes - self.centre @ self.axes) * vectors.any(axis=-1, keepdims=True))

    def save(self, folder: Path) -> None:
        np.savez(folder / VOCABULARY, centre=self.centre, axes=self.axes, stages=np.array(self.stages, np.str_))

    @classmethod
    def load(cls, folder: Path) -> Self:
        with np.load(folder / VOCABULARY) as arrays:
            return cls(arrays["centre"], arrays["axes"], arrays["stages"].tolist())


class Journeys:
    """Each method gives (people, steps, `STEP_WIDTH`), padded at the end."""

    def __init__(self, whole: Snapshot, vocabulary: Vocabulary) -> None:
        self._ledger, self._first, self._vocabulary = whole.ledger, whole.topics.first, vocabulary
        # Each table ends with a row of zeros, for an older thread, for somebody who is no peer, and for no stage.
        self._threads = np.pad(vocabulary.topics(whole.topics.vectors), ((0, 1), (0, 0)))
        self._profiles = np.pad(vocabulary.topics(whole.roster.profiles), ((0, 1), (0, 0)))
        self._stages = np.zeros((len(whole.ledger.stages.names) + 1, STAGE_WIDTH), np.float32)
        for number, name in enumerate(whole.ledger.stages.names):
            if name in vocabulary.stages:
                self._stages[number, vocabulary.stages.index(name)] = STAGE_SCALE

    def of_people(self, people: Places, cutoff: float) -> Matrix:
        """The present is their application, which is all that a new peer has."""
        now = np.full(len(people), min(cutoff, self._ledger.end))
        profiles = self._profiles[np.minimum(people, len(self._profiles) - 1)]
        return self._ending_with(self._steps(people, now, cutoff, profiles, APPLIED), people, now)

    def of_askers(self, asks: list[Ask], cutoff: float) -> Matrix:
        """The present is the question, which is all that a new asker has."""
        people, now = np.array([ask.asker for ask in asks]), np.array([ask.moment for ask in asks])
        topics = self._vocabulary.topics(np.array([ask.subject.vector for ask in asks]))
        return self._ending_with(self._steps(people, now, cutoff, topics, ASKED), people, np.minimum(now, cutoff))

    def _ending_with(self, present: Matrix, people: Places, known_until: Times) -> Matrix:
        events = self._ledger.timeline.latest(people, known_until, THREADS)
        rows, places = np.nonzero(events >= 0)
        journeys = np.zeros((len(people), THREADS + 1, STEP_WIDTH), np.float32)
        if len(rows):
            turns = self._ledger.turns[events[rows, places]]
            topics = self._threads[np.maximum(turns.threads - self._first, -1)]
            acts = np.where(self._ledger.is_asking(turns), ASKED, ANSWERED)
            journeys[rows, places] = self._steps(turns.people, turns.times, np.inf, topics, acts)
        journeys[np.arange(len(people)), (events >= 0).sum(axis=1)] = present
        return journeys

    def _steps(self, people: Places, times: Times, cutoff: float, topics: Matrix, acts: Places | int) -> Matrix:
        steps = np.zeros((len(people), STEP_WIDTH), np.float32)
        steps[:, :TOPIC_WIDTH] = topics
        steps[:, TOPIC_WIDTH:ASKED] = self._stages[self._ledger.stages.current(people, times)]
        steps[np.arange(len(people)), acts] = 1
        steps[:, SENIORITY] = SENIORITY_SCALE * self._ledger.seniority.of(people, times, cutoff)
        steps[:, REAL] = 1
        return steps
