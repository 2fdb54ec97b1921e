"""Trains all of MINT together: the VAE, the graph, both regularisers, the constraint and BPR."""

from collections.abc import Sequence
from functools import partial

import numpy as np
import torch
from torch import Tensor

from engines.arrays import Matrix
from engines.helpers.paper.mint import Encode, SupportGraph, layer_mean, propagate
from engines.helpers.paper.sequences import REAL, THREADS, SequenceBuilder
from engines.helpers.training.examples import CutoffExamples
from engines.helpers.training.network import MintConfig, MintNetwork, bpr, constraint
from engines.learning.train_loop import TrainingConfig, sparse_tensor, train_network

# The paper's alpha, gamma and beta. Its lambda, on BPR, is 1.
ELBO_WEIGHT = 0.003
SMOOTHNESS_WEIGHT = 0.1
SENIORITY_WEIGHT = 0.01
EPOCHS = 6
LEARNING_RATE = 0.01
OTHER_PEERS = 200
# Most people have one thread, so reading everybody to the full length would mostly read padding.
LENGTHS = (2, 4, THREADS + 1)


class LengthBuckets:
    """Sequences grouped by length."""

    def __init__(self, sequences: Matrix, device: str) -> None:
        buckets = np.searchsorted(LENGTHS, sequences[..., REAL].sum(axis=1))
        self.groups = [
            torch.from_numpy(sequences[buckets == bucket, : LENGTHS[bucket]]).to(device)
            for bucket in np.unique(buckets)
        ]
        self.rows = torch.from_numpy(np.argsort(np.argsort(buckets, kind="stable"))).to(device)
        """Where each sequence is once the groups are joined."""

    def encode(self, network: MintNetwork) -> Tensor:
        return torch.cat([network.posterior(group).mean for group in self.groups])[self.rows]


class MintBatch:
    """One cutoff's examples, as the tensors that a step of training needs."""

    def __init__(
        self, group: CutoffExamples, sequences: SequenceBuilder, random: np.random.Generator, device: str
    ) -> None:
        tensor = partial(torch.as_tensor, device=device)
        snapshot = group.snapshot
        cases = group.cases
        graph = SupportGraph(snapshot)
        answered = np.concatenate([case.helpers for case in cases])
        others = random.permutation(np.flatnonzero(snapshot.history.known_peers(snapshot.cutoff)))[:OTHER_PEERS]
        peers = np.unique(np.r_[graph.helpers, answered, others])
        people, node_rows, peer_rows = graph.people_to_encode(peers)
        queries = [case.query for case in cases]
        self.people = LengthBuckets(sequences.of_people(people, snapshot.cutoff), device)
        self.node_rows, self.peer_rows = tensor(node_rows), tensor(peer_rows)
        self.adjacency = sparse_tensor(graph.adjacency, device)
        self.peer_nodes = tensor(graph.helper_nodes(peers))
        self.asker_nodes = tensor(graph.seeker_nodes(queries))

        questions = np.repeat(np.arange(len(cases)), [len(case.helpers) for case in cases])
        negatives = np.array([snapshot.seniors(query, peers) for query in queries])
        columns = np.searchsorted(peers, answered)
        negatives[questions, columns] = False
        # Each answer's row and column of the scores, and who could have answered instead.
        self.questions = tensor(questions)
        self.answered = tensor(columns)
        self.negatives = tensor(negatives)
        helpers, pairs = np.unique(columns, return_inverse=True)
        self.helpers = tensor(helpers)
        self.pairs = tensor(len(queries) + pairs)
        self.sequences = tensor(
            np.r_[sequences.of_askers(queries, snapshot.cutoff), sequences.of_people(peers[helpers], snapshot.cutoff)]
        )
        """The sequences that the VAE rebuilds: the askers', then the `helpers`'. `pairs` has each answer's row here."""


def train_mint(
    groups: Sequence[CutoffExamples], sequences: SequenceBuilder, config: MintConfig, seed: int, device: str
) -> MintNetwork:
    torch.manual_seed(seed)
    network = MintNetwork(config).to(device)
    random = np.random.default_rng(seed)
    if batches := [MintBatch(group, sequences, random, device) for group in groups]:
        training = TrainingConfig("MINT", EPOCHS, 1, LEARNING_RATE)
        train_network(network, lambda rows: batch_loss(network, batches[rows[0]]), [1] * len(batches), training, seed)
    return network


def batch_loss(network: MintNetwork, batch: MintBatch) -> Tensor:
    people = batch.people.encode(network)
    askers = len(batch.asker_nodes)
    around = propagate(batch.adjacency, people[batch.node_rows])
    studied = network.posterior(batch.sequences)
    seekers = layer_mean(studied.mean[:askers], around[batch.asker_nodes])
    helpers = layer_mean(people[batch.peer_rows], around[batch.peer_nodes])
    nodes = torch.cat([batch.asker_nodes, batch.peer_nodes[batch.helpers]])
    terms = network.terms(batch.sequences, studied, around[nodes])
    order = terms.monotonicity.mean() + constraint(terms.present[batch.questions], terms.present[batch.pairs])
    return (
        bpr(seekers @ helpers.T, batch.questions, batch.answered, batch.negatives)
        + ELBO_WEIGHT * terms.elbo.mean()
        + SMOOTHNESS_WEIGHT * terms.smoothness.mean()
        + SENIORITY_WEIGHT * network.config.seniority * order
    )


def encoder_of(network: MintNetwork) -> Encode:
    @torch.no_grad()
    def encode(sequences: Matrix) -> Matrix:
        return LengthBuckets(sequences, str(next(network.parameters()).device)).encode(network).cpu().numpy()

    return encode
