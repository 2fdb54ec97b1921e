"""What the doctors' and the peers' rankers share."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import ClassVar, Literal, Protocol

import numpy as np
from numpy.typing import NDArray

from engines.activity import Activity
from engines.arrays import Mask
from engines.community import Community
from engines.records import Member, Question, Role
from engines.text.reading import Reading
from engines.workload import Workload

Scores = NDArray[np.float64]
Reason = Literal["profile", "similar-cases", "active", "quick", "thorough", "helped-before", "turn"]
"""Why a helper was chosen. `turn` means that they are among the less used, who are owed a share."""

CLOSE_PROFILE = 0.4
_PHRASE_END = re.compile(r"[,;，、；。|\n]|\.\s")


@dataclass(frozen=True)
class Match:
    member: Member
    score: float
    reasons: tuple[Reason, ...] = ()
    """Why they were chosen, the strongest reason first."""


@dataclass(frozen=True)
class Request:
    question: Question
    reading: Reading
    moment: datetime
    """When the question was asked."""
    departments: Mapping[str, float]
    """The question's probability of each department. One that is missing has none."""
    is_urgent: Callable[[], bool]
    """Whether the question is urgent. Called only where that changes the list, since it may have to screen it."""
    eligible: Mask
    """Who may be returned, in the order of the ranker's roster."""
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
    """The members with one role, the vectors of their `profile_text`, and their habits."""

    def __init__(self, community: Community, role: Role) -> None:
        self.members = community.with_role(role)
        self.profiles = community.compact_vectors([profile_text(member) for member in self.members])
        self.indices = {member.id: index for index, member in enumerate(self.members)}
        self.follow(community.activity)

    def follow(self, activity: Activity) -> None:
        """Takes in the members' latest activity. It is quick, and may be done while another thread ranks."""
        self.habits = activity.of(self.indices)
        self.responsiveness = self.habits.responsiveness()


def best_indices(scores: Scores, eligible: Mask, count: int) -> Sequence[int]:
    indices = np.flatnonzero(eligible)
    if len(indices) > count > 0:
        # Only these can be among the best, ties included, and sorting everybody would take far longer.
        indices = indices[scores[indices] >= np.partition(scores[indices], -count)[-count]]
    best: list[int] = indices[np.argsort(-scores[indices], kind="stable")[:count]].tolist()
    return best


def strongest_reasons(grounds: Mapping[Reason, tuple[Mask, Scores]]) -> list[tuple[Reason, ...]]:
    """Returns each helper's reasons, strongest first, given of whom each is true and what it adds to their score."""
    strengths = np.array([is_true * added for is_true, added in grounds.values()]).T
    names = list(grounds)
    return [tuple(names[at] for at in np.argsort(-row, kind="stable") if row[at] > 0) for row in strengths]


class Ranker(Protocol):
    @property
    def roster(self) -> Roster: ...

    def rank(self, request: Request) -> list[Match]:
        """Returns the matches, best first. Nothing is kept from one request to the next."""


class RankingModel(Protocol):
    def ranker(self, community: Community) -> Ranker:
        """Returns a ranker, with all that does not depend on the question worked out ahead.

        The ranker runs on another thread, so it must not call the community's `read` or load its history later.
        """


class RankingEngine:
    """The labels of an engine that ranks the members with one role: which of them answered a question."""

    headline = "NDCG@10"
    favours_blend = False
    role: ClassVar[Role]
    min_questions: ClassVar[int]

    def __init__(self, community: Community) -> None:
        self._community = community
        self._ids = {member.id for member in community.with_role(self.role)}

    def is_labelled(self, question: Question) -> bool:
        return bool(self._answerers(question))

    def shortfall(self, questions: Sequence[Question]) -> str | None:
        if (count := len(questions)) < self.min_questions:
            return f"it needs {self.min_questions} questions that a {self.role} answered, and there are {count}"
        if len({id for question in questions for id in self._answerers(question)}) < 2:
            return f"only one {self.role} has answered"
        return None

    def _answerers(self, question: Question) -> set[str]:
        return self._ids.intersection(answer.author for answer in question.answers if answer.author != question.author)
