"""How any model's scores, in log odds, become a list in which less-used doctors get a share of the pings."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np

from engines.arrays import Indices, Vector
from engines.community import Community
from engines.departments import GENERAL
from engines.ranking import Match, Reason, Request, Roster, Scores

LESS_USED_SHARE = 0.3
PENALTY_IN_LOG_ODDS = 6
TIE_BREAK = 0.005
MOST_FOR_REPEATS = 3
"""The most that a less-used doctor's recent pings count against them, when a turn is given."""
USUAL_LOSS = 1.5
"""How much worse than the doctor they replace one may be, while the share is just met."""
SLACK_PER_PING = 0.006
MOST_SLACK = 8
"""How many pings the share may run ahead or behind, so that turns can wait for a question that suits."""

GENERALIST_FIT = 0.15


class ListedDoctor(NamedTuple):
    row: int
    score: float
    by_turn: bool


class PingSharing:
    """The rule that shares the pings: who is owed what, at one request."""

    def __init__(self, roster: Roster, request: Request, evenly: bool) -> None:
        """Counts what is owed. With `evenly`, recent pings count against everyone, as suits rough scores."""
        self._request = request
        counts = request.workload.of(roster.indices)
        self._pings = counts.recent_pings
        self.less_used = request.eligible & request.workload.usage.less_used(roster.indices)
        penalty = counts.penalty(spread=evenly and not request.is_urgent())
        self.costs: Scores = PENALTY_IN_LOG_ODDS * penalty + TIE_BREAK * np.log1p(self._pings)
        self._taken = self._pings @ self.less_used
        usual = self._taken / max(1, int(self.less_used.sum()))
        self.repeats: Scores = MOST_FOR_REPEATS * self._pings / (self._pings + 1 + usual)

    def choose(self, indices: Indices, model_scores: Scores) -> list[ListedDoctor]:
        """Returns the list as rows of `indices`, best first."""
        scores = model_scores - self.costs[indices]
        order: list[int] = np.argsort(-scores, kind="stable")[: self._request.count].tolist()
        pinged = order[: self._request.pinged]
        if (swaps := self._swaps(indices, scores, pinged)) and self._request.is_urgent():
            swaps = {}
        first = sorted((swaps.get(row, row) for row in pinged), key=lambda row: -scores[row])
        rows = [*first, *(row for row in order if row not in first)][: len(order)]
        # One who has a turn scores at least as much as those they stand before.
        shown = np.maximum.accumulate(scores[rows][::-1])[::-1]
        return [ListedDoctor(row, float(score), row in swaps.values()) for row, score in zip(rows, shown, strict=True)]

    def _swaps(self, indices: Indices, scores: Scores, pinged: list[int]) -> dict[int, int]:
        """Returns which rows give their ping to which less-used doctors."""
        less_used = self.less_used[indices]
        # Counted among the eligible, so that a department with no less-used doctor runs up no debt for the others.
        total = self._pings @ self._request.eligible + len(pinged)
        owed = LESS_USED_SHARE * total - self._taken - less_used[pinged].sum() - 0.5
        slack = min(0.5 + SLACK_PER_PING * float(total), MOST_SLACK)
        order = np.argsort(self.repeats[indices] - scores, kind="stable")
        queue: list[int] = order[less_used[order]].tolist()
        waiting = [row for row in queue if row not in pinged]
        if owed <= -slack:
            # They have more than their share on merit. It must still be spread among them.
            passed_over = [row for row in queue[less_used[pinged].sum() :] if row in pinged]
            return dict(zip(passed_over, waiting, strict=False))
        giving = [row for row in reversed(pinged) if not less_used[row]][: max(1, 2 * len(pinged) // 3)]
        swaps: dict[int, int] = {}
        for giver, taker in zip(giving, waiting, strict=False):
            if scores[giver] - scores[taker] > _tolerated_loss((owed - len(swaps)) / slack):
                break
            swaps[giver] = taker
        return swaps


def _tolerated_loss(debt: float) -> float:
    """Returns how much score a turn may cost: nothing at a debt of -1, and anything at 1."""
    return np.inf if debt >= 1 else USUAL_LOSS * (1 + debt) / (1 - debt)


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
