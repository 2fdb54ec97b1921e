"""Ranks peers with no history: by how close their conditions are to the question."""

from engines.community import Community
from engines.helpers.seniority import Seniority
from engines.ranking import CLOSE_PROFILE, Match, Request, Roster, best_indices

# Small: it orders peers whose profiles say nothing, and otherwise only breaks near ties.
SENIORITY_WEIGHT = 0.03


class StarterPeers:
    def ranker(self, community: Community) -> "StarterPeerRanker":
        return StarterPeerRanker(community)


class StarterPeerRanker:
    def __init__(self, community: Community) -> None:
        self.roster = Roster(community, "peer")
        self._seniority = Seniority(self.roster.members, [])

    def rank(self, request: Request) -> list[Match]:
        similarity = self.roster.profiles @ request.reading.vector
        experience = SENIORITY_WEIGHT * self._seniority.at(request.moment)
        scores = similarity + experience - request.workload.of(self.roster.indices).penalty()
        return [
            Match(self.roster.members[at], float(scores[at]), ("profile",) if similarity[at] >= CLOSE_PROFILE else ())
            for at in best_indices(scores, request.eligible, request.count)
        ]
