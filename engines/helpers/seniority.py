"""One number for how far along a patient is, and the hard rule that a helper is senior to the asker."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import datetime
from typing import Literal

import numpy as np

from engines.arrays import Array, Indices
from engines.learning.timeline import DAY, Timeline, seconds
from engines.ranking import Match, Ranker, Request, Scores
from engines.records import Member

Part = Literal["threads", "stages", "tenure", "illness"]

# Above an asker with no record, and below anyone with a thread, a stage or a week in the community.
APPROVED_NEWCOMER = 0.1


def stages_reached(member: Member) -> dict[str, float]:
    """Returns when each stage was first reached. Going back to one, or naming it again, is not a further stage."""
    reached: dict[str, float] = {}
    for stage in member.stages:
        name = stage.stage.casefold()
        since = stage.since.timestamp() if stage.since else -np.inf
        reached[name] = min(since, reached.get(name, np.inf))
    return reached


class Seniority:
    def __init__(self, members: Sequence[Member], participations: Iterable[tuple[str, datetime | None]]) -> None:
        """Takes a member and a time for each thread that they took part in. An undated one is in the past."""
        indices = {member.id: index for index, member in enumerate(members)}
        posts = list(participations)
        people = np.array([indices[id] for id, _ in posts], np.intp)
        times = seconds((at for _, at in posts), -np.inf)
        self._threads = Timeline(people, times, len(members))
        stages = [(index, since) for index, member in enumerate(members) for since in stages_reached(member).values()]
        self._stages = Timeline([index for index, _ in stages], np.array([at for _, at in stages]), len(members))
        # Whoever has no joining date has been here since their first dated thread.
        first_seen = np.full(len(members), np.inf)
        dated = np.isfinite(times)
        np.minimum.at(first_seen, people[dated], times[dated])
        joined = seconds((member.joined_at for member in members), np.inf)
        self._joined = np.where(np.isfinite(joined), joined, first_seen)
        self._diagnosed = seconds((member.diagnosed_at for member in members), np.inf)
        self._least = APPROVED_NEWCOMER * np.array([member.role == "peer" and member.verified for member in members])

    def at(self, moment: datetime) -> Scores:
        """Returns every member's seniority at a moment, in the order of `members`."""
        return self.of(np.arange(len(self._joined)), moment.timestamp())

    def of(self, people: Indices, now: Array | float, known_until: float = np.inf) -> Scores:
        """Returns these people's seniority, as if the history of threads ended at `known_until`."""
        levels: Scores = np.maximum(sum(self.parts(people, now, known_until).values()), self._least[people])
        return levels

    def parts(self, people: Indices, now: Array | float, known_until: float = np.inf) -> dict[Part, Scores]:
        """Returns what each factor adds to these people's seniority."""

        def months_since(start: Array) -> Scores:
            # Whole days, so that joining an hour earlier makes nobody senior.
            return np.floor(np.maximum(now - start[people], 0) / DAY) / 30

        return {
            "threads": np.log1p(self._threads.count(people, np.minimum(now, known_until))),
            "stages": np.log1p(self._stages.count(people, now)),
            "tenure": np.log1p(months_since(self._joined)),
            "illness": np.log1p(months_since(self._diagnosed)),
        }


def rank_seniors(ranker: Ranker, request: Request, seniority: Scores, asker_seniority: float) -> list[Match]:
    """Returns the ranker's matches among those strictly senior to the asker. `seniority` is in the roster's order."""
    indices = ranker.roster.indices
    senior = request.eligible & (seniority > asker_seniority)
    if request.question.author in indices:
        senior[indices[request.question.author]] = False
    if not senior.any():
        return []
    # The ranker gets a copy, so that nothing it does can change what its list is checked against.
    matches = ranker.rank(replace(request, eligible=senior.copy()))
    return [match for match in matches if match.member.id in indices and senior[indices[match.member.id]]]
