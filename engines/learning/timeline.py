"""History as of a time: dated events read up to a moment, and a community with its future hidden."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from datetime import datetime

import numpy as np
from numpy.typing import ArrayLike

from engines.arrays import Array, Indices
from engines.community import Community
from engines.records import Member, Question
from engines.trainable import Example

HOUR = 3_600
DAY = 24 * HOUR
# For so many owners, counting everybody is quicker than a search for each.
MANY = 2_000


def seconds(moments: Iterable[datetime | None], unknown: float) -> Array:
    """Returns seconds since 1970, and `unknown` for a missing date."""
    return np.array([moment.timestamp() if moment else unknown for moment in moments], dtype=np.float64)


def day_of(moment: datetime | None, unknown: float = np.nan) -> float:
    """Returns days since 1970, or `unknown` for a missing date."""
    return moment.timestamp() / DAY if moment else unknown


class Timeline:
    """Finds what owners, who are numbered from 0, had behind them at a moment. An event is its index in the input."""

    def __init__(self, owners: ArrayLike, times: Array, population: int) -> None:
        owners = np.asarray(owners, np.intp)
        keys = _keys(owners, times)
        self.order = np.argsort(keys, kind="stable")
        """The events by owner, and then by time."""
        self._keys = keys[self.order]
        self._starts = np.searchsorted(self._keys.real, np.arange(population + 1))
        by_time = np.argsort(times)
        self._times = times[by_time]
        self._owners = owners[by_time]
        self._newest = times.max(initial=-np.inf)

    def span(self, owner: int, before: float = np.inf) -> slice:
        """Returns where in `order` one owner's earlier events are."""
        stop = self._starts[owner + 1] if before > self._newest else self._keys.searchsorted(complex(owner, before))
        return slice(self._starts[owner], stop)

    def count(self, owners: Indices, before: Array | float) -> Indices:
        if np.ndim(before) or len(owners) < MANY:
            return self._stops(owners, before) - self._starts[owners]
        later = self._owners[np.searchsorted(self._times, before) :]
        counts: Indices = np.diff(self._starts) - np.bincount(later, minlength=len(self._starts) - 1)
        return counts[owners]

    def latest(self, owners: Indices, before: Array | float, most: int) -> tuple[Indices, Indices]:
        """Returns, for each owner's last events, the owner's index in `owners` and the event. Oldest first."""
        stops = self._stops(owners, before)
        counts = np.minimum(stops - self._starts[owners], most)
        positions = np.repeat(stops - np.cumsum(counts), counts) + np.arange(counts.sum())
        return np.repeat(np.arange(len(owners)), counts), self.order[positions]

    def _stops(self, owners: Indices, before: Array | float) -> Indices:
        if np.all(before > self._newest):
            return self._starts[owners + 1]
        return np.searchsorted(self._keys, _keys(owners, before))


def _keys(owners: Indices, times: Array | float) -> Array:
    # NumPy orders complex numbers by their real part first, so one search finds an owner and a time.
    keys = owners.astype(np.complex128)
    keys.imag = times
    return keys


def training_split(
    community: Community, examples: Sequence[Example], is_labelled: Callable[[Question], bool]
) -> Community:
    """Returns the community with only the examples, and the unlabelled questions that came before the last of them."""
    given = {example.question.id for example in examples}
    history = community.history
    last = max(index for index, question in enumerate(history) if question.id in given)
    return community.without(
        {one.id for index, one in enumerate(history) if one.id not in given and (index > last or is_labelled(one))}
    )


def before_evaluation(community: Community, examples: Sequence[Example]) -> Community:
    """Returns the community without the examples, and without anything that happened once the first was asked.

    A late answer to an older thread would otherwise show who is still around.
    """
    rest = community.without({example.question.id for example in examples})
    start = min(filter(None, (example.question.asked_at for example in examples)), default=None)
    if start is None:
        return rest
    rest = rest.without({question.id for question in rest.history if not _is_before(question.asked_at, start)})
    return replace(
        rest,
        members=[_stages_before(member, start) if member.role == "peer" else member for member in rest.members],
        load_history=lambda: [answered_before(question, start) for question in rest.history],
        activity=rest.activity.without(set(), since=start.timestamp()),
    )


def answered_before(question: Question, moment: datetime) -> Question:
    """Returns the thread as it stood just before a moment. Undated answers stay."""
    answers = [answer for answer in question.answers if _is_before(answer.answered_at, moment)]
    return question if len(answers) == len(question.answers) else question.with_answers(answers)


def _is_before(moment: datetime | None, start: datetime) -> bool:
    return moment is None or moment < start


def _stages_before(peer: Member, start: datetime) -> Member:
    return peer.model_copy(update={"stages": tuple(stage for stage in peer.stages if _is_before(stage.since, start))})
