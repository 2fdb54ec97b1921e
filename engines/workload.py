"""How many pings and answers each helper has had."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from engines.arrays import Array, Mask

COST_OF_AN_OPEN_PING = 0.06
COST_OF_RECENT_PINGS = 0.08


@dataclass(frozen=True)
class PingCounts:
    """Each helper's pings, in the order of one roster."""

    open_pings: Array
    recent_pings: Array

    def penalty(self, spread: bool = True) -> Array:
        """Returns what to take off each score, so that busy people get less and nobody gets everything."""
        penalty = COST_OF_AN_OPEN_PING * self.open_pings
        return penalty + COST_OF_RECENT_PINGS * np.log1p(self.recent_pings) if spread else penalty


class Usage:
    """How many answers each member has given."""

    def __init__(self, answers: Mapping[str, int]) -> None:
        self._answers = answers
        self._last: tuple[Mapping[str, int], Mask] | None = None

    def less_used(self, indices: Mapping[str, int]) -> Mask:
        """Returns which members of a roster are at or below its median."""
        if self._last is None or self._last[0] is not indices:
            answers = _column(self._answers, indices)
            self._last = indices, answers <= (np.sort(answers)[(len(answers) - 1) // 2] if len(answers) else 0)
        return self._last[1]


class Workload:
    """Open and recent pings by member id, as they stand now."""

    def __init__(
        self,
        open_pings: Mapping[str, int] | None = None,
        recent_pings: Mapping[str, int] | None = None,
        usage: Usage | None = None,
    ) -> None:
        self.open_pings = Counter(open_pings)
        self._recent_pings = Counter(recent_pings)
        self.usage = usage or Usage({})
        self._last: tuple[Mapping[str, int], PingCounts] | None = None

    def count_ping(self, member: str, stays_open: bool) -> None:
        self.open_pings[member] += stays_open
        self._recent_pings[member] += 1
        if self._last and (index := self._last[0].get(member)) is not None:
            self._last[1].open_pings[index] += stays_open
            self._last[1].recent_pings[index] += 1

    def of(self, indices: Mapping[str, int]) -> PingCounts:
        """Returns the counts in a roster's order. The last roster's are kept, since looking members up is slow."""
        if self._last is None or self._last[0] is not indices:
            self._last = indices, PingCounts(_column(self.open_pings, indices), _column(self._recent_pings, indices))
        return self._last[1]


def _column(counts: Mapping[str, int], indices: Mapping[str, int]) -> Array:
    column = np.zeros(len(indices))
    for id in counts.keys() & indices.keys():
        column[indices[id]] = counts[id]
    return column
