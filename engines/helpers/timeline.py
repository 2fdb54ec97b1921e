"""Dated events, each of which belongs to one person, for asking what somebody had behind them at a moment."""

from collections.abc import Iterable
from datetime import datetime

import numpy as np
from numpy.typing import ArrayLike, NDArray

from engines.arrays import Places

Times = NDArray[np.float64]
"""Seconds since 1970."""

HOUR = 3_600
DAY = 24 * HOUR
# For so many people, counting everybody is quicker than a search for each.
MANY = 2_000


def seconds(moments: Iterable[datetime | None], unknown: float) -> Times:
    return np.array([moment.timestamp() if moment else unknown for moment in moments], dtype=np.float64)


def _keys(people: Places, times: Times | float) -> NDArray[np.complex128]:
    # NumPy orders complex numbers by their real part first, so one search finds a person and a time.
    keys = people.astype(np.complex128)
    keys.imag = times
    return keys


class Timeline:
    def __init__(self, people: ArrayLike, times: Times, population: int) -> None:
        keys = _keys(np.asarray(people, np.intp), times)
        self._order = np.argsort(keys, kind="stable")
        self._keys = keys[self._order]
        self._starts = np.searchsorted(self._keys.real, np.arange(population + 1))
        by_time = np.argsort(times)
        self._times, self._people = times[by_time], np.asarray(people, np.intp)[by_time]
        self._newest = times.max(initial=-np.inf)

    def count(self, people: Places, before: Times | float) -> Places:
        if np.ndim(before) or len(people) < MANY:
            return self._stops(people, before) - self._starts[people]
        later = self._people[np.searchsorted(self._times, before) :]
        counts: Places = np.diff(self._starts) - np.bincount(later, minlength=len(self._starts) - 1)
        return counts[people]

    def latest(self, people: Places, before: Times | float, most: int) -> Places:
        """A row for each person: their last events as places in the input, oldest first, and then -1."""
        stops = self._stops(people, before)
        spots = np.maximum(self._starts[people], stops - most)[:, None] + np.arange(most)
        events, real = np.full(spots.shape, -1), spots < stops[:, None]
        events[real] = self._order[spots[real]]
        return events

    def _stops(self, people: Places, before: Times | float) -> Places:
        if np.all(before > self._newest):
            return self._starts[people + 1]
        return np.searchsorted(self._keys, _keys(people, before))
