"""How much each helper has been given, and has done.

With tens of thousands of members, looking each up would be most of a rank's time, so the last roster's arrays are kept.
"""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from engines.arrays import Mask

Counts = NDArray[np.float64]

COST_OF_AN_OPEN_PING = 0.06
COST_OF_RECENT_PINGS = 0.08


@dataclass(frozen=True)
class Loads:
    """In the order of one roster."""

    open_pings: Counts
    recent_pings: Counts

    def burden(self, spread: bool = True) -> Counts:
        """What to take off each score, so that busy people get less and nobody gets everything."""
        burden = COST_OF_AN_OPEN_PING * self.open_pings
        return burden + COST_OF_RECENT_PINGS * np.log1p(self.recent_pings) if spread else burden


class Usage:
    """How many answers each member has given."""

    def __init__(self, answers: Mapping[str, int]) -> None:
        self._answers = answers
        self._last: tuple[Mapping[str, int], Mask] | None = None

    def less_used(self, places: Mapping[str, int]) -> Mask:
        """Those of a roster who are at or below its median."""
        if self._last is None or self._last[0] is not places:
            answers = _column(self._answers, places)
            self._last = places, answers <= (np.sort(answers)[(len(answers) - 1) // 2] if len(answers) else 0)
        return self._last[1]


class Workload:
    """Counts by member id, as they stand now."""

    def __init__(
        self,
        open_pings: Mapping[str, int] | None = None,
        recent_pings: Mapping[str, int] | None = None,
        usage: Usage | None = None,
    ) -> None:
        self.open_pings, self._recent_pings = Counter(open_pings), Counter(recent_pings)
        self.usage = usage or Usage({})
        self._last: tuple[Mapping[str, int], Loads] | None = None

    def count_ping(self, member: str, stays_open: bool) -> None:
        self.open_pings[member] += stays_open
        self._recent_pings[member] += 1
        if self._last and (place := self._last[0].get(member)) is not None:
            self._last[1].open_pings[place] += stays_open
            self._last[1].recent_pings[place] += 1

    def of(self, places: Mapping[str, int]) -> Loads:
        """`places` are a roster's."""
        if self._last is None or self._last[0] is not places:
            self._last = places, Loads(_column(self.open_pings, places), _column(self._recent_pings, places))
        return self._last[1]


def _column(counts: Mapping[str, int], places: Mapping[str, int]) -> Counts:
    column = np.zeros(len(places))
    for id in counts.keys() & places.keys():
        column[places[id]] = counts[id]
    return column
