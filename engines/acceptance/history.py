"""Threads as their answers arrived: the labels, and what was known of each author and asker at that moment."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from engines.learning.timeline import Timeline, day_of
from engines.records import Answer, Question
from engines.text.length import answer_length

VERDICT_DAYS = 1
"""How long after an answer its verdict counts as known. The history does not say when an asker responded."""
RECENT_ANSWERS = 400
_EVERYONE = "everyone"
_BEFORE_ANY_DATE = -1e9
_NOT_IN_HISTORY = -1


def is_positive(answer: Answer) -> bool:
    """Returns the paper's label. The probability that moderators see is of acceptance alone."""
    return answer.accepted or answer.followed_up


def is_labelled(question: Question) -> bool:
    """Returns whether the asker responded. Without that, nothing says that an answer failed."""
    return any(map(is_positive, question.answers))


def in_arrival_order(question: Question) -> Question:
    return question.with_answers([question.answers[index] for index in arrival_order(question)])


def texts_of(question: Question) -> list[str]:
    return [question.full_text, *(answer.text for answer in question.answers if answer.text)]


def arrival_order(question: Question) -> list[int]:
    """Returns the answers' indices by time if every answer has one, and otherwise as given."""
    times = [answer.answered_at for answer in question.answers if answer.answered_at]
    indices = list(range(len(question.answers)))
    return sorted(indices, key=times.__getitem__) if len(times) == len(indices) else indices


class AnswerCounts(NamedTuple):
    answers: float = 0
    length: float = 0
    """The sum of the answers' `length` features."""
    late: float = 0
    """Answers that were not the first in their thread."""
    overtaken: float = 0
    """Answers that another one came after."""
    judged: float = 0
    """Answers in threads where the asker responded."""
    accepted: float = 0
    contested: float = 0
    """Judged answers that had rivals."""
    edge: float = 0
    """Contests won, less what drawing lots would have won."""


class AnswerEvent(NamedTuple):
    day: float
    """The day on which it became known."""
    thread: int
    asker: str | None
    author: str | None
    counts: AnswerCounts


class TrackRecord(NamedTuple):
    """Totals over other threads, up to an answer's arrival."""

    author: AnswerCounts
    asker: AnswerCounts
    """The answers that this asker was given."""
    pair: AnswerCounts
    """This author's judged answers to this asker."""
    community: AnswerCounts
    """The community's latest answers, so that it holds however long ago the history ended."""


class RunningTotals:
    """The sum of each key's events, as it stood on any day. An event without a key is left out."""

    def __init__(self, events: Iterable[AnswerEvent], key_of: Callable[[AnswerEvent], str | None]) -> None:
        # In the timeline's own order, so that its spans are spans of these totals too.
        kept = sorted((key, one.day, one.thread, one.counts) for one in events if (key := key_of(one)))
        self._owners: dict[str | None, int] = {}
        owners = [self._owners.setdefault(key, len(self._owners)) for key, *_ in kept]
        self._timeline = Timeline(owners, np.array([day for _, day, _, _ in kept], float), len(self._owners) + 1)
        self._threads = np.array([thread for _, _, thread, _ in kept], np.int32)
        self._totals = np.cumsum([AnswerCounts(), *(counts for *_, counts in kept)], axis=0, dtype=np.float64)

    def total(self, key: str | None, before: float, except_thread: int, latest: int | None = None) -> AnswerCounts:
        """Returns the sum over a key's earlier events in other threads, or over only the `latest` of them."""
        span = self._timeline.span(self._owners.get(key, len(self._owners)), before)
        own = span.start + np.flatnonzero(self._threads[span] == except_thread)
        start = span.start if latest is None else max(span.start, span.stop - latest - len(own))
        total = self._totals[span.stop] - self._totals[start]
        for index in own[own >= start]:
            total -= self._totals[index + 1] - self._totals[index]
        return AnswerCounts(*total.tolist())


class TrackRecords:
    def __init__(self, history: Sequence[Question]) -> None:
        self._indices = {question.id: index for index, question in enumerate(history)}
        events = [event for index, one in enumerate(history) for event in _events(in_arrival_order(one), index)]
        self._authors = RunningTotals(events, lambda event: event.author)
        self._askers = RunningTotals(events, lambda event: event.asker)
        self._pairs = RunningTotals(events, lambda one: _pair(one.asker, one.author) if one.counts.judged else None)
        self._community = RunningTotals(events, lambda event: _EVERYONE if event.counts.answers else None)

    def at_arrivals(self, question: Question) -> list[TrackRecord]:
        """Returns a record for each answer, given in order of arrival. The thread's own events never count."""
        index = self._indices.get(question.id, _NOT_IN_HISTORY)
        return [
            TrackRecord(
                self._authors.total(answer.author, day, index),
                self._askers.total(question.author, day, index),
                self._pairs.total(_pair(question.author, answer.author), day, index),
                self._community.total(_EVERYONE, day, index, RECENT_ANSWERS),
            )
            for answer, day in zip(question.answers, _arrival_days(question, index), strict=True)
        ]


def _events(question: Question, index: int) -> Iterator[AnswerEvent]:
    answers = question.answers
    days = _arrival_days(question, index)
    judged = is_labelled(question)
    accepted_days = [day for answer, day in zip(answers, days, strict=True) if answer.accepted]
    for turn, answer in enumerate(answers):
        events = [(days[turn], AnswerCounts(answers=1, length=answer_length(answer), late=turn > 0))]
        if turn + 1 < len(answers):
            events.append((days[turn + 1], AnswerCounts(overtaken=1)))
        if judged:
            # An answer has not lost before the winner has arrived.
            decided = max([days[turn], *accepted_days])
            events.append((decided + VERDICT_DAYS, AnswerCounts(judged=1, accepted=answer.accepted)))
        if accepted_days and len(answers) > 1:
            edge = answer.accepted - len(accepted_days) / len(answers)
            events.append((max(days) + VERDICT_DAYS, AnswerCounts(contested=1, edge=edge)))
        yield from (AnswerEvent(day, index, question.author, answer.author, counts) for day, counts in events)


def _arrival_days(question: Question, index: int) -> list[float]:
    """Returns each answer's day. Undated threads keep their order, before all dated ones, but a new one comes last."""
    undated = math.inf if index == _NOT_IN_HISTORY else _BEFORE_ANY_DATE + index * (VERDICT_DAYS + 1)
    return [day_of(answer.answered_at or question.asked_at, undated) for answer in question.answers]


def _pair(asker: str | None, author: str | None) -> str | None:
    return f"{asker}\n{author}" if asker and author else None
