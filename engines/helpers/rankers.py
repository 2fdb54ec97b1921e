"""MINT alone, and the blend, as they are served."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from engines.arrays import Places
from engines.community import Community
from engines.helpers.features import Columns, Features
from engines.helpers.journeys import Journeys
from engines.helpers.mint import Embeddings, Mint
from engines.helpers.reasons import reasons
from engines.helpers.snapshot import Ask, Snapshot
from engines.helpers.weights import COMMON_SENSE, Weights
from engines.ranking import Match, Reason, Request, Scores, best_places
from engines.text.encoder import Matrix

# A roster's burden is on the scale of a cosine, and these scores are log odds.
BURDEN_SCALE = 4


def with_mint(columns: Columns, scores: Matrix) -> Columns:
    """Standardised within the short list, since each fit of MINT has its own scale."""
    return columns | {"MINT": ((scores - scores.mean()) / (scores.std() + 1e-6)).astype(np.float64)}


@dataclass(frozen=True)
class LearnedPeers:
    mint: Mint
    blend: Weights | None = None

    def ranker(self, community: Community) -> "LearnedRanker":
        return LearnedRanker(self, Snapshot.of(community))


class LearnedRanker:
    def __init__(self, model: LearnedPeers, snapshot: Snapshot) -> None:
        self.roster, self._snapshot, self._blend = snapshot.roster, snapshot, model.blend
        journeys = Journeys(snapshot, model.mint.vocabulary)
        self._embeddings = Embeddings(model.mint.encode, journeys, snapshot, snapshot.ledger.peers)
        self._features = Features(snapshot)

    def rank(self, request: Request) -> list[Match]:
        if not request.eligible.any() or request.count < 1:
            return []
        ask, burden = self._snapshot.ask(request), BURDEN_SCALE * request.workload.of(self.roster.places).burden()
        (seeker,) = self._embeddings.seekers([ask])
        if self._blend is None:
            scores = self._embeddings.scores(seeker) - burden
            peers = np.array(best_places(scores, request.eligible, request.count), np.intp)
            return self._matches(request, ask, peers, scores[peers], self._features.of(ask, peers))
        peers, columns = self._features.short_list(ask, request.eligible, request.count)
        columns = with_mint(columns, self._embeddings.scores(seeker, peers))
        return self._matches(request, ask, peers, self._blend.scores(columns) - burden[peers], columns)

    def _matches(self, request: Request, ask: Ask, peers: Places, scores: Scores, columns: Columns) -> list[Match]:
        best = np.argsort(-scores, kind="stable")[: request.count]
        whys = self._reasons(ask, columns, best) if request.explained else [()] * len(best)
        return [
            Match(self.roster.members[peers[at]], float(scores[at]), why) for at, why in zip(best, whys, strict=True)
        ]

    def _reasons(self, ask: Ask, columns: Columns, rows: Places) -> Sequence[tuple[Reason, ...]]:
        chosen = {name: column[rows] for name, column in columns.items()}
        pulls = (self._blend or COMMON_SENSE).pulls(chosen)
        return reasons(chosen, pulls, self._features.days_since_answering(ask, chosen))
