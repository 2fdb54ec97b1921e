"""A community as it was known at one cutoff. Serving has one snapshot, and training steps through many."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from engines.arrays import Mask, Places
from engines.community import Community
from engines.helpers.ledger import Ledger, Turns
from engines.helpers.profiles import Profiles
from engines.helpers.topics import Subject, Topics
from engines.ranking import Request, Roster, Scores


@dataclass(frozen=True)
class Ask:
    """A question, as the models read it."""

    asker: int
    moment: float
    subject: Subject


@dataclass(frozen=True)
class Snapshot:
    roster: Roster
    profiles: Profiles
    ledger: Ledger
    topics: Topics
    cutoff: float = np.inf

    @classmethod
    def of(cls, community: Community) -> Self:
        roster = Roster(community, "peer")
        return cls(roster, Profiles(roster.profiles), Ledger(community), Topics(community))

    @property
    def helps(self) -> Turns:
        return self.ledger.helps.before(self.cutoff)

    def ask(self, request: Request) -> Ask:
        asker = self.ledger.person(request.question.author)
        return Ask(asker, request.moment.timestamp(), self.topics.subject(request.question, request.reading))

    def seniority(self, people: ArrayLike, ask: Ask) -> Scores:
        return self.ledger.seniority.of(np.asarray(people, np.intp), ask.moment, self.cutoff)

    def seniors(self, ask: Ask, peers: Places) -> Mask:
        """Which of them could have been offered this question."""
        levels, (asker,) = self.seniority(peers, ask), self.seniority([ask.asker], ask)
        return np.asarray(self.ledger.known_peers(self.cutoff)[peers] & (levels > asker))
