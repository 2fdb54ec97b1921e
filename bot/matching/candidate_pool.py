"""A ranker, and the members that it may choose among."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime

import numpy as np

from engines.helpers.seniority import Part, Seniority, rank_seniors
from engines.ranking import Match, Ranker, Request, Scores
from engines.records import Member, Question
from engines.text.reading import Reading
from engines.workload import Workload
from storage.store import Store


@dataclass(frozen=True)
class MatchQuery:
    question: Question
    reading: Reading
    moment: datetime
    departments: Mapping[str, float]
    is_urgent: Callable[[], bool]


class CandidatePool:
    def __init__(self, ranker: Ranker, members: Sequence[Member]) -> None:
        self._ranker = ranker
        self._places = np.array([ranker.roster.indices[member.id] for member in members], np.intp)
        self._present = np.zeros(len(ranker.roster.members), bool)
        self._present[self._places] = True

    def rank(
        self, query: MatchQuery, workload: Workload, count: int, pinged: int | None = None, explained: bool = True
    ) -> list[Match]:
        """Returns the best `count` members, never the asker. All of them get a ping, unless `pinged` says fewer."""
        roster = self._ranker.roster
        eligible = self._present.copy()
        if query.question.author in roster.indices:
            eligible[roster.indices[query.question.author]] = False
        request = Request(
            **vars(query),
            eligible=eligible,
            workload=workload,
            count=count,
            pinged=pinged or count,
            explained=explained,
        )
        return self._rank(request) if eligible.any() else []

    def _rank(self, request: Request) -> list[Match]:
        return self._ranker.rank(request)


class SeniorPool(CandidatePool):
    """A pool of peers that ranks only those more senior than the asker.

    The rule reads the store. The ranker's view is older, and lacks what may not be learned from.
    """

    def __init__(self, ranker: Ranker, members: Sequence[Member], store: Store) -> None:
        super().__init__(ranker, members)
        self._store = store
        self._seniority = seniority_of(store, members)
        self._looked_up: dict[tuple[str | None, datetime], tuple[Scores, float]] = {}

    def look_up(self, author: str | None, moment: datetime) -> tuple[Scores, float]:
        """Returns the roster's seniority, and the asker's. It needs no reading, so it may be done ahead of `rank`."""
        if (author, moment) not in self._looked_up:
            levels = np.zeros(len(self._present))
            levels[self._places] = self._seniority.at(moment)
            (asker,) = seniority_of(self._store, [asker_of(self._store, author)]).at(moment)
            self._looked_up = {(author, moment): (levels, asker)}
        return self._looked_up[author, moment]

    def _rank(self, request: Request) -> list[Match]:
        levels, asker = self.look_up(request.question.author, request.moment)
        self._looked_up.clear()
        return rank_seniors(self._ranker, request, levels, asker)


def asker_of(store: Store, author: str | None) -> Member:
    return store.members.get(author) or Member(id=author or "newcomer")


def seniority_of(store: Store, members: Sequence[Member]) -> Seniority:
    return Seniority(members, store.history.participations(member.id for member in members))


def furthest_ahead(store: Store, peer: Member, query: MatchQuery) -> Part | None:
    """Returns the part of their seniority in which a peer most exceeds the asker. None if only their approval does."""
    asker = asker_of(store, query.question.author)
    seniority = seniority_of(store, [peer, asker])
    leads = {
        name: own - askers for name, (own, askers) in seniority.parts(np.arange(2), query.moment.timestamp()).items()
    }
    # What the asker has not said is not known to be less.
    if asker.diagnosed_at is None:
        del leads["illness"]
    if not asker.stages:
        del leads["stages"]
    best = max(leads, key=leads.__getitem__)
    return best if leads[best] > 0 else None
