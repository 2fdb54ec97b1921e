"""Which health stage each person was in at any moment. Stages are the community's to name."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from engines.arrays import Mask, Places
from engines.helpers.seniority import stage_name
from engines.helpers.timeline import Timeline, Times, seconds
from engines.records import Member

NO_STAGE = -1
# Nobody's journey is longer than this, short of pressing buttons for fun.
LONGEST_JOURNEY = 16


class Stages:
    def __init__(self, members: Sequence[Member]) -> None:
        entries = [(place, stage) for place, member in enumerate(members) for stage in member.stages]
        self.names = [name for name, _ in Counter(stage_name(stage.stage) for _, stage in entries).most_common()]
        """The commonest first. A stage is its place here."""
        numbers = {name: number for number, name in enumerate(self.names)}
        # The last is what a timeline's -1 picks.
        self._stages = np.array([*(numbers[stage_name(stage.stage)] for _, stage in entries), NO_STAGE])
        times = seconds((stage.since for _, stage in entries), -np.inf)
        self._timeline = Timeline([place for place, _ in entries], times, len(members))

    def current(self, people: Places, now: Times | float) -> Places:
        return self._stages[self._timeline.latest(people, now, 1)[:, 0]]

    def have_reached(self, people: Places, now: float, stage: int) -> Mask:
        if stage == NO_STAGE:
            return np.zeros(len(people), bool)
        return np.asarray((self._stages[self._timeline.latest(people, now, LONGEST_JOURNEY)] == stage).any(axis=1))
