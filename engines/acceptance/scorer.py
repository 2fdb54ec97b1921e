"""What every acceptance model is given, and the probabilities and reasons that it returns."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple, Self

import numpy as np

from engines.acceptance.history import TrackRecord, TrackRecords, arrival_order, in_arrival_order, texts_of
from engines.arrays import Array
from engines.community import Community, Read
from engines.records import Member, Question
from engines.text.reading import Reading

Factor = Literal["length", "speed", "order", "record", "standing", "relevance", "wording", "rivals", "asker"]

Effects = dict[Factor, float]

MOST_REASONS = 3
SMALLEST_EFFECT = 0.1
"""The smallest effect that is a reason, in log odds: at most two and a half points of probability."""


class Influence(NamedTuple):
    factor: Factor
    helps: bool


@dataclass(frozen=True)
class AnswerScore:
    probability: float
    reasons: tuple[Influence, ...] = ()
    """The main reasons for it, strongest first."""
    words: tuple[str, ...] = ()
    """The answer's words that the co-attention weighed most, in lower case."""


@dataclass(frozen=True)
class ThreadInput:
    """A thread as the models read it. Its texts are read on first use, which the starter never makes."""

    question: Question
    """The question, with its answers in order of arrival."""
    authors: Mapping[str, Member]
    records: Sequence[TrackRecord]
    read: Read

    @classmethod
    def of(cls, question: Question, authors: Mapping[str, Member], records: TrackRecords, read: Read) -> Self:
        question = in_arrival_order(question)
        return cls(question, authors, records.at_arrivals(question), read)

    @cached_property
    def readings(self) -> list[Reading]:
        return self.read(texts_of(self.question))

    @property
    def reading(self) -> Reading:
        return self.readings[0]

    @cached_property
    def answer_readings(self) -> list[Reading | None]:
        """Each answer's reading, or None if it has no text."""
        readings = iter(self.readings[1:])
        return [next(readings) if answer.text else None for answer in self.question.answers]

    @property
    def answer_words(self) -> list[list[str]]:
        return [reading.words if reading else [] for reading in self.answer_readings]


class ScoringModel(ABC):
    def scorer(self, community: Community) -> "Scorer":
        """Returns a scorer that knows the community's history. Called again as members and answers arrive."""
        return Scorer(self, TrackRecords(community.history))

    @abstractmethod
    def scores(self, thread: ThreadInput) -> list[AnswerScore]:
        """Returns the scores in order of arrival, for a thread with at least one answer."""


@dataclass(frozen=True)
class Scorer:
    model: ScoringModel
    records: TrackRecords

    def score(self, question: Question, authors: Mapping[str, Member], read: Read) -> list[AnswerScore]:
        """Returns a score for each answer, in their order, given the thread as it stands. Verdicts are not read.

        `authors` and `read` are current. The community's own may be older, or belong to another thread.
        """
        if not question.answers:
            return []
        scores = self.model.scores(ThreadInput.of(question, authors, self.records, read))
        return [scores[turn] for turn in np.argsort(arrival_order(question))]


def effects_by_factor(factors: Iterable[Factor], contributions: Array) -> list[Effects]:
    """Returns each answer's contributions, summed by factor. `factors` names the columns of `contributions`."""
    effects: list[Effects] = [defaultdict(float) for _ in contributions]
    for factor, column in zip(factors, contributions.T.tolist(), strict=True):
        for totals, contribution in zip(effects, column, strict=True):
            totals[factor] += contribution
    return effects


def main_reasons(effects: Effects) -> tuple[Influence, ...]:
    strongest = sorted(effects.items(), key=lambda pair: -abs(pair[1]))[:MOST_REASONS]
    return tuple(Influence(factor, effect > 0) for factor, effect in strongest if abs(effect) >= SMALLEST_EFFECT)


def reasons_among_rivals(factors: Iterable[Factor], contributions: Array) -> list[tuple[Influence, ...]]:
    """Returns the reasons of answers that compete by their summed contributions. `rivals` is the lead over the next."""
    effects = effects_by_factor(factors, contributions)
    utility = contributions.sum(1)
    if len(utility) > 1:
        for index, totals in enumerate(effects):
            totals["rivals"] += float(utility[index] - np.delete(utility, index).max())
    return [main_reasons(totals) for totals in effects]
