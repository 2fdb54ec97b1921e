"""MINT's input: a person's last threads with the stage that they were in, and then a step for the present."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from engines.arrays import Array, Indices, Matrix, principal_axes
from engines.helpers.snapshot import CommunitySnapshot, PeerQuery, sampled
from engines.int8_vectors import Int8Vectors

THREADS = 10
TOPIC_WIDTH = 32
STAGE_WIDTH = 12
# A step is a topic, a stage and what the person did, which the VAE rebuilds; then their seniority, and a mask.
ASKED, ANSWERED, APPLIED, SENIORITY, REAL = range(TOPIC_WIDTH + STAGE_WIDTH, TOPIC_WIDTH + STAGE_WIDTH + 5)
STEP_WIDTH = REAL + 1
# These bring seniority and a stage to about the size of a topic, or the larger would drown the others.
SENIORITY_SCALE = 0.2
STAGE_SCALE = 2.5


@dataclass(frozen=True)
class StepEncoding:
    """How a model reads topics and stages. It is fixed when the model is fitted."""

    centre: Matrix
    axes: Matrix
    stages: list[str]

    @classmethod
    def fit(cls, snapshot: CommunitySnapshot) -> Self:
        vectors = snapshot.texts.vectors
        centre = vectors.mean(axis=0)
        axes = principal_axes(sampled(vectors) - centre, TOPIC_WIDTH)
        spread = max(float(((vectors - centre) @ axes).std()), 0.01)
        return cls(centre, axes / (2 * spread), snapshot.history.stages.names[:STAGE_WIDTH])

    def topics(self, vectors: Matrix | Int8Vectors) -> Matrix:
        """Returns the topics of encoder vectors. A text that is empty has none."""
        projected = vectors @ self.axes
        return np.asarray((projected - self.centre @ self.axes) * projected.any(axis=-1, keepdims=True))


class SequenceBuilder:
    """Builds arrays of shape (people, steps, `STEP_WIDTH`), padded at the end."""

    def __init__(self, whole: CommunitySnapshot, encoding: StepEncoding) -> None:
        self._history = whole.history
        self._first = whole.texts.first
        self._encoding = encoding
        # Each table ends with a row of zeros, for an older thread, for somebody who is no peer, and for no stage.
        self._threads = np.pad(encoding.topics(whole.texts.vectors), ((0, 1), (0, 0)))
        self._profiles = np.pad(encoding.topics(whole.roster.profiles), ((0, 1), (0, 0)))
        self._stages = np.zeros((len(whole.history.stages.names) + 1, STAGE_WIDTH), np.float32)
        for number, name in enumerate(whole.history.stages.names):
            if name in encoding.stages:
                self._stages[number, encoding.stages.index(name)] = STAGE_SCALE

    def of_people(self, people: Indices, cutoff: float) -> Matrix:
        """Returns people's sequences. The present is their application, which is all that a new peer has."""
        now = np.full(len(people), min(cutoff, self._history.end))
        profiles = self._profiles[np.minimum(people, len(self._profiles) - 1)]
        return self._ending_with(self._steps(people, now, cutoff, profiles, APPLIED), people, now)

    def step_times(self, people: Indices, cutoff: float) -> Array:
        """Returns the time of each step of `of_people`. Padding is infinitely late."""
        now = min(cutoff, self._history.end)
        rows, events = self._history.timeline.latest(people, now, THREADS)
        times = np.full((len(people), THREADS + 1), np.inf)
        times[rows, np.arange(len(rows)) - np.searchsorted(rows, rows)] = self._history.posts.times[events]
        times[np.arange(len(people)), np.bincount(rows, minlength=len(people))] = now
        return times

    def of_askers(self, queries: list[PeerQuery], cutoff: float) -> Matrix:
        """Returns askers' sequences. The present is the question, which is all that a new asker has."""
        people = np.array([query.asker for query in queries])
        now = np.array([query.moment for query in queries])
        topics = self._encoding.topics(np.array([query.vector for query in queries]))
        return self._ending_with(self._steps(people, now, cutoff, topics, ASKED), people, np.minimum(now, cutoff))

    def _ending_with(self, present: Matrix, people: Indices, known_until: Array) -> Matrix:
        rows, events = self._history.timeline.latest(people, known_until, THREADS)
        sequences = np.zeros((len(people), THREADS + 1, STEP_WIDTH), np.float32)
        if len(rows):
            posts = self._history.posts[events]
            topics = self._threads[np.maximum(posts.threads - self._first, -1)]
            acts = np.where(self._history.is_asking(posts), ASKED, ANSWERED)
            positions = np.arange(len(rows)) - np.searchsorted(rows, rows)
            sequences[rows, positions] = self._steps(posts.people, posts.times, np.inf, topics, acts)
        sequences[np.arange(len(people)), np.bincount(rows, minlength=len(people))] = present
        return sequences

    def _steps(self, people: Indices, times: Array, cutoff: float, topics: Matrix, acts: Indices | int) -> Matrix:
        steps = np.zeros((len(people), STEP_WIDTH), np.float32)
        steps[:, :TOPIC_WIDTH] = topics
        steps[:, TOPIC_WIDTH:ASKED] = self._stages[self._history.stages.current(people, times)]
        steps[np.arange(len(people)), acts] = 1
        steps[:, SENIORITY] = SENIORITY_SCALE * self._history.seniority.of(people, times, cutoff)
        steps[:, REAL] = 1
        return steps
