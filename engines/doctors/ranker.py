"""What every doctors' ranker does: a model gives merits, and the spread rule makes the list."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol

from engines.arrays import Places
from engines.community import Community
from engines.doctors.roster import DoctorRoster
from engines.doctors.spread import Turns
from engines.ranking import Match, Reason, Request, Scores


@dataclass(frozen=True)
class Merits:
    places: Places
    """The eligible doctors whom the model looked at."""
    scores: Scores
    reasons: Callable[[list[int]], Sequence[tuple[Reason, ...]]]
    """For some rows of `places`."""


class DoctorRanker(ABC):
    evenly = False

    def __init__(self, roster: DoctorRoster) -> None:
        self.roster = roster

    @abstractmethod
    def merits(self, request: Request, turns: Turns) -> Merits: ...

    def turns(self, request: Request) -> Turns:
        return Turns(self.roster, request, self.evenly)

    def rank(self, request: Request) -> list[Match]:
        if not request.eligible.any():
            return []
        turns = self.turns(request)
        merits = self.merits(request, turns)
        choices = turns.choose(merits.places, merits.scores)
        whys = merits.reasons([one.row for one in choices]) if request.explained else [()] * len(choices)
        return [
            Match(self.roster.members[merits.places[row]], score, ("turn", *reasons) if by_turn else reasons)
            for (row, score, by_turn), reasons in zip(choices, whys, strict=True)
        ]


class DoctorsModel(Protocol):
    def ranker(self, community: Community) -> DoctorRanker: ...
