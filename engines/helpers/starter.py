"""Ranks peers with no training: by their conditions, what they have answered, and how readily they answer."""

import numpy as np

from engines.community import Community
from engines.helpers.history import ThreadHistory
from engines.helpers.past_threads import CLEAR_LIFT, AnsweredThreads, Wording, first_thread_read, terms_of
from engines.helpers.seniority import Seniority
from engines.ranking import CLOSE_PROFILE, Match, Request, Roster, best_indices, strongest_reasons

# Ten recent answers are worth about as much as a close profile.
ACTIVITY_WEIGHT = 0.15
WORDING_WEIGHT = 0.12
# Small: it orders peers of whom nothing else is known, and otherwise only breaks near ties.
SENIORITY_WEIGHT = 0.015


class StarterPeers:
    def ranker(self, community: Community) -> "StarterPeerRanker":
        return StarterPeerRanker(community)


class StarterPeerRanker:
    def __init__(self, community: Community) -> None:
        self.roster = Roster(community, "peer")
        self._seniority = Seniority(self.roster.members, [])
        first = first_thread_read(community)
        self._answered = AnsweredThreads(ThreadHistory(community).peer_answers, len(self.roster.members), first)
        questions = community.history[first : first + self._answered.rows]
        readings = community.read([question.full_text for question in questions])
        self._wording = Wording(list(map(terms_of, questions, readings)))

    def rank(self, request: Request) -> list[Match]:
        cosines = self._wording.cosines(terms_of(request.question, request.reading))
        (lift,) = self._answered.lifts(self._answered.relative(cosines[None] ** 2), np.arange(len(request.eligible)))
        similarity = (self.roster.profiles @ request.reading.vector).astype(np.float64)
        seniority = self._seniority.at(request.moment)
        experience = ACTIVITY_WEIGHT * self.roster.responsiveness + SENIORITY_WEIGHT * seniority
        scores = similarity + WORDING_WEIGHT * lift + experience - request.workload.of(self.roster.indices).penalty()
        best = list(best_indices(scores, request.eligible, request.count))
        reasons = strongest_reasons(
            {
                "profile": (similarity[best] >= CLOSE_PROFILE, similarity[best]),
                "similar-cases": (lift[best] >= CLEAR_LIFT, WORDING_WEIGHT * lift[best]),
            }
        )
        return list(map(Match, [self.roster.members[at] for at in best], scores[best].tolist(), reasons))
