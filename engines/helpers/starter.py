"""Ranks peers with no training: by how close their conditions are to the question, and how readily they answer."""

from engines.community import Community
from engines.helpers.seniority import Seniority
from engines.ranking import CLOSE_PROFILE, Match, Request, Roster, best_indices

# Ten recent answers are worth about as much as a close profile.
ACTIVITY_WEIGHT = 0.15
# Small: it orders peers of whom nothing else is known, and otherwise only breaks near ties.
SENIORITY_WEIGHT = 0.005


class StarterPeers:
    def ranker(self, community: Community) -> "StarterPeerRanker":
        return StarterPeerRanker(community)


class StarterPeerRanker:
    def __init__(self, community: Community) -> None:
        self.roster = Roster(community, "peer")
        self._seniority = Seniority(self.roster.members, [])
        self._responsiveness = community.activity.of(self.roster.indices).responsiveness()

    def rank(self, request: Request) -> list[Match]:
        similarity = self.roster.profiles @ request.reading.vector
        experience = ACTIVITY_WEIGHT * self._responsiveness + SENIORITY_WEIGHT * self._seniority.at(request.moment)
        scores = similarity + experience - request.workload.of(self.roster.indices).penalty()
        return [
            Match(self.roster.members[at], float(scores[at]), ("profile",) if similarity[at] >= CLOSE_PROFILE else ())
            for at in best_indices(scores, request.eligible, request.count)
        ]
