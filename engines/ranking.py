"""What the doctors' and the peers' rankers share."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Literal, Protocol

import numpy as np
from numpy.typing import NDArray

from engines.arrays import Mask
from engines.community import Community
from engines.records import Member, Question, Role
from engines.text.reading import Reading
from engines.workload import Workload

Scores = NDArray[np.float64]
Reason = Literal["profile", "similar-cases", "active", "quick", "thorough", "helped-before", "turn"]
"""`turn`: they are among the less used, who are owed a share."""

CLOSE_PROFILE = 0.4
_PHRASE_END = re.compile(r"[,;，、；。|\n]|\.\s")


@dataclass(frozen=True)
class Match:
    member: Member
    score: float
    reasons: tuple[Reason, ...] = ()
    """Strongest first."""


@dataclass(frozen=True)
class Request:
    question: Question
    reading: Reading
    moment: datetime
    """When it was asked."""
    departments: Mapping[str, float]
    """The chance that it belongs to each. One that is missing has none."""
    is_urgent: Callable[[], bool]
    """Asked only where it would change the list, since it may have to screen the question."""
    eligible: Mask
    """In the order of the ranker's roster. Nobody else may be returned."""
    workload: Workload
    count: int
    pinged: int
    """How many of the first places get a ping."""
    explained: bool = True
    """Whether the matches' reasons are wanted."""


def profile_text(member: Member) -> str:
    return ". ".join(filter(None, [", ".join(member.conditions), member.profile]))


def profile_phrases(member: Member) -> list[str]:
    phrases = member.title, member.hospital_tier, *_PHRASE_END.split(profile_text(member))
    return list(filter(None, map(str.strip, phrases)))


class Roster:
    """The members with one role, and the vectors of their `profile_text`."""

    def __init__(self, community: Community, role: Role) -> None:
        self.members = community.with_role(role)
        self.profiles = community.vectors([profile_text(member) for member in self.members])
        self.places = {member.id: place for place, member in enumerate(self.members)}


def best_places(scores: Scores, eligible: Mask, count: int) -> Sequence[int]:
    places = np.flatnonzero(eligible)
    if len(places) > count > 0:
        # Only these can be among the best, ties included, and sorting everybody would take far longer.
        places = places[scores[places] >= np.partition(scores[places], -count)[-count]]
    best: list[int] = places[np.argsort(-scores[places], kind="stable")[:count]].tolist()
    return best


class Ranker(Protocol):
    @property
    def roster(self) -> Roster: ...

    def rank(self, request: Request) -> list[Match]:
        """Best first. It keeps nothing from one request to the next."""


class RankingModel(Protocol):
    def ranker(self, community: Community) -> Ranker:
        """Works out ahead what does not depend on the question. Called again as members and answers arrive.

        The ranker runs on another thread, so it must not call the community's `read` or load its history later.
        """
