"""The baselines BPR-MF and LightGCN, which read no text. Only `evaluate` shows them."""

import math
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from engines.arrays import Indices, Matrix
from engines.community import Community
from engines.helpers.history import ThreadHistory
from engines.helpers.paper.mint import LAYERS, layer_mean, normalised, propagate
from engines.helpers.training.network import FIXED, bpr
from engines.learning.train_loop import TrainingConfig, sparse_tensor, train_network
from engines.ranking import Match, Request, Roster, best_indices

BASELINE_LAYERS = {"BPR-MF": 0, "LightGCN": LAYERS}
BATCH = 256
STEPS = 300
NEGATIVES = 256
DECAY = 0.001


@dataclass(frozen=True)
class IdEmbeddings:
    """A vector for each seeker and each helper. Both tables have a last row for anybody who is not in `ids`."""

    ids: list[str]
    seekers: Matrix
    helpers: Matrix

    def ranker(self, community: Community) -> "IdEmbeddingRanker":
        return IdEmbeddingRanker(self, Roster(community, "peer"))


class IdEmbeddingRanker:
    def __init__(self, embeddings: IdEmbeddings, roster: Roster) -> None:
        self.roster = roster
        self._seekers = embeddings.seekers
        self._rows = {id: row for row, id in enumerate(embeddings.ids)}
        self._helpers = embeddings.helpers[[self._rows.get(peer.id, -1) for peer in roster.members]]

    def rank(self, request: Request) -> list[Match]:
        seeker = self._seekers[self._rows.get(request.question.author or "", -1)]
        scores = (self._helpers @ seeker).astype(np.float64)
        best = best_indices(scores, request.eligible, request.count)
        return [Match(self.roster.members[at], float(scores[at])) for at in best]


def train_id_embeddings(name: str, history: ThreadHistory, layers: int, seed: int, device: str) -> IdEmbeddings:
    """Trains LightGCN on who answered whom. With no layers it is BPR-MF."""
    torch.manual_seed(seed)
    people = history.population
    askers = history.askers[history.peer_answers.threads]
    helpers = history.peer_answers.people
    adjacency = sparse_tensor(normalised(askers, people + helpers, np.ones(len(askers)), 2 * people), device)
    # Most askers are new. The last row is added to every seeker's, so that they get the usual helpers and not noise.
    table = torch.nn.Embedding(2 * people + 1, FIXED).to(device)
    torch.nn.init.normal_(table.weight, std=0.02)

    def embed() -> tuple[Tensor, Tensor]:
        nodes = layer_mean(table.weight[:-1], propagate(adjacency, table.weight[:-1], layers), layers)
        return nodes[:people] + table.weight[-1], nodes[people:]

    def batch_loss(rows: Indices) -> Tensor:
        seekers, everyone = embed()
        answered = torch.as_tensor(helpers[rows], device=device)
        peers = torch.cat([answered, torch.randperm(len(history.peers), device=device)[:NEGATIVES]])
        asking = seekers[askers[rows]]
        indices = torch.arange(len(rows), device=device)
        negatives = (peers != answered[:, None]) & (torch.arange(len(peers), device=device) >= len(rows))
        size = (asking**2).sum(1).mean() + (everyone[answered] ** 2).sum(1).mean()
        return bpr(asking @ everyone[peers].T, indices, indices, negatives) + DECAY * size

    config = TrainingConfig(name, math.ceil(STEPS / math.ceil(len(askers) / BATCH)), BATCH, 0.02)
    train_network(table, batch_loss, [1] * len(askers), config, seed)
    return IdEmbeddings(list(history.indices), *(part.detach().cpu().numpy() for part in embed()))
