"""A community as it was known at one cutoff. Serving has one snapshot, and training steps through many."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from engines.arrays import Indices, Mask
from engines.community import Community
from engines.helpers.history import Posts, ThreadHistory
from engines.helpers.text_similarity import PeerQuery, ProfileIndex, ThreadTexts
from engines.ranking import Roster, Scores


@dataclass(frozen=True)
class CommunitySnapshot:
    roster: Roster
    profiles: ProfileIndex
    history: ThreadHistory
    texts: ThreadTexts
    cutoff: float = np.inf

    @classmethod
    def of(cls, community: Community) -> Self:
        roster = Roster(community, "peer")
        return cls(roster, ProfileIndex(roster.profiles), ThreadHistory(community), ThreadTexts(community))

    @property
    def peer_answers(self) -> Posts:
        return self.history.peer_answers.before(self.cutoff)

    def seniority(self, peers: Indices, query: PeerQuery) -> tuple[Scores, float]:
        """Returns the seniority of these peers, and the asker's."""
        levels = self.history.seniority.of(np.append(peers, query.asker), query.moment, self.cutoff)
        return levels[:-1], levels[-1]

    def seniors(self, query: PeerQuery, peers: Indices) -> Mask:
        """Returns which of these peers could have been offered this question."""
        levels, asker = self.seniority(peers, query)
        return np.asarray(self.history.known_peers(self.cutoff)[peers] & (levels > asker))
