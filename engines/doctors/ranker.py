"""What every doctors' ranker does: a model scores the roster, and the ping-sharing rule makes the list."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from engines.arrays import Indices, Vector
from engines.community import Community
from engines.departments import GENERAL
from engines.doctors.ping_sharing import PingSharing
from engines.ranking import Match, Reason, Request, Roster, Scores

GENERALIST_FIT = 0.15


class DoctorRoster(Roster):
    def __init__(self, community: Community) -> None:
        super().__init__(community, "doctor")
        self.directory = directory = community.directory
        general = directory.find(GENERAL) or GENERAL
        own = [directory.of_doctor(doctor) for doctor in self.members]
        works_in = [[id in departments for id in directory.ids] for departments in own]
        self.works_in = np.array(works_in, np.float32).reshape(len(own), len(directory.ids))
        self._least_fit = np.array([GENERALIST_FIT * (general in departments) for departments in own], np.float32)

    def chances(self, departments: Mapping[str, float]) -> Vector:
        return np.array([departments.get(id, 0) for id in self.directory.ids], np.float32)

    def department_fit(self, chances: Vector) -> Vector:
        """Returns, for each doctor, the chance that the question belongs to one of their departments."""
        fit: Vector = np.maximum(self.works_in @ chances, self._least_fit)
        return fit


@dataclass(frozen=True)
class ShortListScores:
    indices: Indices
    """The eligible doctors whom the model looked at."""
    scores: Scores
    reasons: Callable[[list[int]], Sequence[tuple[Reason, ...]]]
    """A function that gives the reasons for some rows of `indices`."""

    def best_first(self) -> Indices:
        return self.indices[np.argsort(-self.scores, kind="stable")]


class DoctorRanker(ABC):
    evenly = False

    def __init__(self, roster: DoctorRoster) -> None:
        self.roster = roster

    @abstractmethod
    def score(self, request: Request, sharing: PingSharing) -> ShortListScores: ...

    def ping_sharing(self, request: Request) -> PingSharing:
        return PingSharing(self.roster, request, self.evenly)

    def rank(self, request: Request) -> list[Match]:
        if not request.eligible.any():
            return []
        sharing = self.ping_sharing(request)
        short_list = self.score(request, sharing)
        choices = sharing.choose(short_list.indices, short_list.scores)
        whys = short_list.reasons([one.row for one in choices]) if request.explained else [()] * len(choices)
        return [
            Match(self.roster.members[short_list.indices[row]], score, ("turn", *reasons) if by_turn else reasons)
            for (row, score, by_turn), reasons in zip(choices, whys, strict=True)
        ]


class DoctorsModel(Protocol):
    def ranker(self, community: Community) -> DoctorRanker: ...
