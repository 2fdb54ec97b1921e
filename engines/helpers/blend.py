"""MINT alone and the linear blend, as they are served. A score is the log odds that this peer answers."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from engines.arrays import Indices, Matrix
from engines.community import Community
from engines.helpers.features import Columns, PeerFeaturizer
from engines.helpers.paper.mint import GraphEmbeddings, Mint
from engines.helpers.paper.sequences import SequenceBuilder
from engines.helpers.snapshot import CommunitySnapshot, PeerQuery
from engines.ranking import Match, Reason, Request, Scores, best_indices

# The workload's penalty is on the scale of a cosine, and these scores are log odds.
PENALTY_SCALE = 4
# Fitting starts here and is drawn back here. So a history with no profiles, stages or pings still leaves them a say.
PRIOR_WEIGHTS = {
    "share of 200 answers": 0.2,
    "share of 120 days": 0.2,
    "share of visits": 0.2,
    "weeks active": 0.2,
    "newcomer": 1.0,
    "delay": -0.1,
    "pings declined": -2.0,
    "close meaning": 0.2,
    "meaning": 0.5,
    "wording": 0.2,
    "department": 0.5,
    "hour": 0.5,
    "stage": 0.5,
    "profile": 2.0,
    "helped before": 0.5,
    "reached the stage": 0.2,
    "MINT": 0.1,
}


def with_mint(columns: Columns, scores: Matrix) -> Columns:
    """Returns the columns and MINT's scores, standardised within the short list, since each fit has its own scale."""
    return columns | {"MINT": ((scores - scores.mean()) / (scores.std() + 1e-6)).astype(np.float64)}


@dataclass(frozen=True)
class LearnedPeers:
    mint: Mint
    weights: Mapping[str, float] | None = None
    """The blend's weight for each feature. Without them, MINT ranks alone."""

    def ranker(self, community: Community) -> "LearnedPeerRanker":
        snapshot = CommunitySnapshot.of(community)
        seen = community.activity_in_history.of(snapshot.roster.indices).responsiveness()
        return LearnedPeerRanker(self, snapshot, seen)


class LearnedPeerRanker:
    def __init__(self, model: LearnedPeers, snapshot: CommunitySnapshot, seen: Scores) -> None:
        """`seen` is each peer's responsiveness in the snapshot. What they have beyond it is added to their score."""
        self._seen = seen
        self.roster = snapshot.roster
        self._snapshot = snapshot
        self._weights = model.weights
        sequences = SequenceBuilder(snapshot, model.mint.encoding)
        self._embeddings = GraphEmbeddings(model.mint.encode, sequences, snapshot, snapshot.history.peers)
        self._features = PeerFeaturizer(snapshot)

    def rank(self, request: Request) -> list[Match]:
        if not request.eligible.any() or request.count < 1:
            return []
        asker = self._snapshot.history.person(request.question.author)
        query = self._snapshot.texts.query(request.question, request.reading, asker, request.moment.timestamp())
        unseen = self.roster.responsiveness - self._seen
        offsets = unseen - PENALTY_SCALE * request.workload.of(self.roster.indices).penalty()
        (seeker,) = self._embeddings.seekers([query])
        if self._weights is None:
            scores = self._embeddings.scores(seeker) + offsets
            peers = np.array(best_indices(scores, request.eligible, request.count), np.intp)
            columns = self._features.of(query, peers)
            scores = scores[peers]
        else:
            peers, columns = self._features.short_list(query, request.eligible, request.count, unseen)
            columns = with_mint(columns, self._embeddings.scores(seeker, peers))
            scores = sum(self._contributions(columns).values()) + offsets[peers]
        best = np.argsort(-scores, kind="stable")[: request.count]
        reasons = self._reasons(query, columns, best) if request.explained else [()] * len(best)
        return list(map(Match, [self.roster.members[peer] for peer in peers[best]], scores[best].tolist(), reasons))

    def _reasons(self, query: PeerQuery, columns: Columns, rows: Indices) -> Sequence[tuple[Reason, ...]]:
        chosen = {name: column[rows] for name, column in columns.items()}
        return self._features.reasons(query, chosen, self._contributions(chosen))

    def _contributions(self, columns: Columns) -> Columns:
        """Returns what each feature adds to each peer's score."""
        return {name: (self._weights or PRIOR_WEIGHTS).get(name, 0) * column for name, column in columns.items()}
