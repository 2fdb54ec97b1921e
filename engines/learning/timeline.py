"""History as of a time: dated events that each have an owner, such as a member."""

from collections.abc import Iterable
from datetime import datetime

import numpy as np
from numpy.typing import ArrayLike

from engines.arrays import Array, Indices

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
