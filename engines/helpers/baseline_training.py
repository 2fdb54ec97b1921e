"""Trains LightGCN on who answered whom. With no layers it is BPR-MF."""

import math

import numpy as np
import torch
from torch import Tensor

from engines.arrays import Places
from engines.descent import Plan, descend
from engines.helpers.baselines import Tables
from engines.helpers.graph import layer_mean, normalised, spread
from engines.helpers.ledger import Ledger
from engines.helpers.mint_batches import sparse_tensor
from engines.helpers.mint_network import FIXED, bpr

BATCH = 256
STEPS = 300
RIVALS = 256
DECAY = 0.001


def train_tables(name: str, ledger: Ledger, layers: int, seed: int, device: str) -> Tables:
    torch.manual_seed(seed)
    people, askers, helpers = ledger.population, ledger.askers[ledger.helps.threads], ledger.helps.people
    adjacency = sparse_tensor(normalised(askers, people + helpers, np.ones(len(askers)), 2 * people), device)
    # Most askers are new. The last row is added to every seeker's, so that they get the usual helpers and not noise.
    table = torch.nn.Embedding(2 * people + 1, FIXED).to(device)
    torch.nn.init.normal_(table.weight, std=0.02)

    def embed() -> tuple[Tensor, Tensor]:
        nodes = layer_mean(table.weight[:-1], spread(adjacency, table.weight[:-1], layers), layers)
        return nodes[:people] + table.weight[-1], nodes[people:]

    def loss_of(rows: Places) -> Tensor:
        seekers, everyone = embed()
        answered = torch.as_tensor(helpers[rows], device=device)
        peers = torch.cat([answered, torch.randperm(len(ledger.peers), device=device)[:RIVALS]])
        asking, places = seekers[askers[rows]], torch.arange(len(rows), device=device)
        rivals = (peers != answered[:, None]) & (torch.arange(len(peers), device=device) >= len(rows))
        size = (asking**2).sum(1).mean() + (everyone[answered] ** 2).sum(1).mean()
        return bpr(asking @ everyone[peers].T, places, places, rivals) + DECAY * size

    plan = Plan(name, math.ceil(STEPS / math.ceil(len(askers) / BATCH)), BATCH, 0.02, mixed_precision=False)
    descend(table, loss_of, [1] * len(askers), plan, seed)
    return Tables(ledger.ids, *(part.detach().cpu().numpy() for part in embed()))
