"""Trains all of MINT together: the VAE, the graph, both regularisers, the constraint and BPR."""

from collections.abc import Sequence
from functools import partial

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import pad

from engines.arrays import Matrix
from engines.helpers.paper.mint import CHANGING, Encode, SupportGraph, layer_mean, propagate
from engines.helpers.paper.sequences import REAL, SENIORITY, THREADS, SequenceBuilder
from engines.helpers.training.examples import CutoffExamples
from engines.helpers.training.network import MintConfig, MintNetwork, behind, bpr, constraint, monotonicity
from engines.helpers.training.step_pairs import step_pairs
from engines.learning.train_loop import TrainingConfig, sparse_tensor, train_network

# The paper's alpha, gamma and beta. Its lambda, on BPR, is 1.
ELBO_WEIGHT = 0.05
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

    def encode(self, network: MintNetwork) -> tuple[Tensor, Tensor]:
        """Returns each person's vector, and their changing part at every step."""
        parts = list(map(network.posterior, self.groups))
        steps = [pad(one.changing.mean, (0, 0, 0, THREADS + 1 - one.changing.mean.shape[1])) for one in parts]
        return torch.cat([one.mean for one in parts])[self.rows], torch.cat(steps)[self.rows]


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
        steps = sequences.of_people(people, snapshot.cutoff)
        self.people = LengthBuckets(steps, device)
        levels, times = steps[..., SENIORITY], sequences.step_times(people, snapshot.cutoff)
        self.rises = tensor(np.diff(levels) * steps[:, 1:, REAL])
        seekers, helpers = (node_rows[nodes] for nodes in graph.edges)
        self.step_pairs = tensor(step_pairs(times, levels, seekers, helpers, graph.times))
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
        helpers = np.unique(columns)
        self.helpers = tensor(helpers)
        self.sequences = tensor(
            np.r_[sequences.of_askers(queries, snapshot.cutoff), sequences.of_people(peers[helpers], snapshot.cutoff)]
        )
        """The sequences that the VAE rebuilds: the askers', then the `helpers`'."""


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
    people, steps = batch.people.encode(network)
    fixed, present = people[:, :-CHANGING], people[batch.peer_rows, -CHANGING:]
    askers = len(batch.asker_nodes)
    around = propagate(batch.adjacency, fixed[batch.node_rows])
    studied = network.posterior(batch.sequences)
    seekers = layer_mean(studied.fixed.mean[:askers], around[batch.asker_nodes])
    helpers = layer_mean(fixed[batch.peer_rows], around[batch.peer_nodes])
    asking = studied.mean[:askers, -CHANGING:]
    nodes = torch.cat([batch.asker_nodes, batch.peer_nodes[batch.helpers]])
    terms = network.terms(batch.sequences, studied, around[nodes])
    order = (
        monotonicity(steps, batch.rises)
        + constraint(*steps.flatten(0, 1)[batch.step_pairs])
        + constraint(asking[batch.questions], present[batch.answered])
    )
    return (
        bpr(seekers @ helpers.T - behind(asking, present), batch.questions, batch.answered, batch.negatives)
        + ELBO_WEIGHT * terms.elbo.mean()
        + SMOOTHNESS_WEIGHT * terms.smoothness.mean()
        + SENIORITY_WEIGHT * network.config.seniority * order
    )


def encoder_of(network: MintNetwork) -> Encode:
    @torch.no_grad()
    def encode(sequences: Matrix) -> Matrix:
        return LengthBuckets(sequences, str(next(network.parameters()).device)).encode(network)[0].cpu().numpy()

    return encode
