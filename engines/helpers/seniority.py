"""One number for how far along a patient is, as of any moment."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import Literal

import numpy as np

from engines.arrays import Places
from engines.helpers.timeline import DAY, Timeline, Times, seconds
from engines.ranking import Scores
from engines.records import Member

Part = Literal["threads", "stages", "tenure", "illness"]

# Above an asker with no record, and below anyone with a thread, a stage or a week in the community.
APPROVED_NEWCOMER = 0.1


def stage_name(spelling: str) -> str:
    return spelling.casefold()


def stages_reached(member: Member) -> dict[str, float]:
    """When each was first reached. Going back to a stage, or naming it again, is not a further one."""
    reached: dict[str, float] = {}
    for stage in member.stages:
        name, since = stage_name(stage.stage), stage.since.timestamp() if stage.since else -np.inf
        reached[name] = min(since, reached.get(name, np.inf))
    return reached


class Seniority:
    def __init__(self, members: Sequence[Member], participations: Iterable[tuple[str, datetime | None]]) -> None:
        """`participations` holds a member and a time for each thread that they took part in. Undated is past."""
        places, turns = {member.id: place for place, member in enumerate(members)}, list(participations)
        people, times = np.array([places[id] for id, _ in turns], np.intp), seconds((at for _, at in turns), -np.inf)
        self._threads = Timeline(people, times, len(members))
        stages = [(place, since) for place, member in enumerate(members) for since in stages_reached(member).values()]
        self._stages = Timeline([place for place, _ in stages], np.array([at for _, at in stages]), len(members))
        # Whoever has no joining date has been here since their first dated thread.
        first_seen, dated = np.full(len(members), np.inf), np.isfinite(times)
        np.minimum.at(first_seen, people[dated], times[dated])
        joined = seconds((member.joined_at for member in members), np.inf)
        self._joined = np.where(np.isfinite(joined), joined, first_seen)
        self._diagnosed = seconds((member.diagnosed_at for member in members), np.inf)
        self._least = APPROVED_NEWCOMER * np.array([member.role == "peer" and member.verified for member in members])

    def at(self, moment: datetime) -> Scores:
        """In the order of `members`."""
        return self.of(np.arange(len(self._joined)), moment.timestamp())

    def of(self, people: Places, now: Times | float, known_until: float = np.inf) -> Scores:
        """Threads from `known_until` on are left out, as they are for a ranker whose history ends there."""
        levels: Scores = np.maximum(sum(self.parts(people, now, known_until).values()), self._least[people])
        return levels

    def parts(self, people: Places, now: Times | float, known_until: float = np.inf) -> dict[Part, Scores]:
        """What each factor adds."""

        def months_since(start: Times) -> Scores:
            # Whole days, so that joining an hour earlier makes nobody senior.
            return np.floor(np.maximum(now - start[people], 0) / DAY) / 30

        return {
            "threads": np.log1p(self._threads.count(people, np.minimum(now, known_until))),
            "stages": np.log1p(self._stages.count(people, now)),
            "tenure": np.log1p(months_since(self._joined)),
            "illness": np.log1p(months_since(self._diagnosed)),
        }
