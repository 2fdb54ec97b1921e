"""MINT's scores over the support graph, from an encoder in ONNX or, while the blend is fitted, in torch."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np
from scipy import sparse

from engines.arrays import Indices, Matrix
from engines.helpers.paper.sequences import SequenceBuilder, StepEncoding
from engines.helpers.past_threads import answers_since, decay
from engines.helpers.snapshot import CommunitySnapshot, PeerQuery
from engines.onnx_model import OnnxModel
from engines.ranking import Scores

LAYERS = 3
CHANGING = 8
"""The width of the changing part, which ends each person's vector."""
# Edges fade, so that whoever has left stops being offered, and the oldest can be dropped.
HALF_LIFE_IN_ANSWERS = 400
NEWEST_EDGES = 2_500

Embedded = TypeVar("Embedded", bound=Any)

Encode = Callable[[Matrix], Matrix]
"""A function from people's sequences to a vector for each: the fixed part, then the changing one as it is now."""
PEOPLE_AT_ONCE = 1_000


def normalised(seekers: Indices, helpers: Indices, weights: Scores, nodes: int) -> sparse.csr_array:
    """Returns the symmetric adjacency, with each edge divided by the roots of its ends' degrees."""
    rows = np.r_[seekers, helpers]
    columns = np.r_[helpers, seekers]
    both = np.r_[weights, weights]
    # Without the 1, a lone edge would be scaled back up however far it had faded.
    roots = np.sqrt(np.bincount(rows, both, nodes) + 1)
    values = (both / (roots[rows] * roots[columns])).astype(np.float32)
    return sparse.csr_array((values, (rows, columns)), (nodes, nodes))


def propagate(adjacency: Any, layer: Embedded, layers: int = LAYERS) -> Embedded:
    """Returns the sum of the layers after the first. It takes SciPy's and NumPy's arrays, or torch's."""
    total: Embedded = layer * 0
    for _ in range(layers):
        layer = adjacency @ layer
        total = total + layer
    return total


def layer_mean(own: Embedded, around: Embedded, layers: int = LAYERS) -> Embedded:
    mean: Embedded = (own + around) / (layers + 1)
    return mean


class SupportGraph:
    """The graph at one cutoff: a node for each seeker, one for each helper, and an edge for each answer."""

    def __init__(self, snapshot: CommunitySnapshot) -> None:
        peer_answers = snapshot.peer_answers[-NEWEST_EDGES:]
        seekers, sources = np.unique(snapshot.history.askers[peer_answers.threads], return_inverse=True)
        self.helpers, targets = np.unique(peer_answers.people, return_inverse=True)
        self.people = np.r_[seekers, self.helpers]
        """Each node's person. One more node, which has no edges, stands for everyone else."""
        self._seekers = len(seekers)
        self._stranger = snapshot.history.stranger
        self.edges = sources, targets + len(seekers)
        """Each answer's seeker node, and its helper node."""
        self.times = peer_answers.times
        weights = decay(answers_since(peer_answers), HALF_LIFE_IN_ANSWERS)
        self.adjacency = normalised(*self.edges, weights, len(self.people) + 1)

    def people_to_encode(self, peers: Indices) -> tuple[Indices, Indices, Indices]:
        """Returns everybody in the graph or among `peers` once, then each node's row there, then each peer's."""
        people, rows = np.unique(np.r_[self.people, self._stranger, peers], return_inverse=True)
        return people, rows[: len(self.people) + 1], rows[len(self.people) + 1 :]

    def seeker_nodes(self, queries: Sequence[PeerQuery]) -> Indices:
        return self._nodes(np.array([query.asker for query in queries]), 0, self._seekers)

    def helper_nodes(self, people: Indices) -> Indices:
        return self._nodes(people, self._seekers, len(self.people))

    def _nodes(self, people: Indices, start: int, stop: int) -> Indices:
        side = np.r_[self.people[start:stop], np.iinfo(np.intp).max]
        indices = np.searchsorted(side, people)
        return np.where(side[indices] == people, start + indices, len(self.people))


@dataclass(frozen=True)
class Mint:
    encoding: StepEncoding
    network: OnnxModel

    def encode(self, sequences: Matrix) -> Matrix:
        return self.network.run(sequences=sequences)[0]


class GraphEmbeddings:
    """The peers' and the askers' vectors at one cutoff, propagated over the support graph."""

    def __init__(self, encode: Encode, sequences: SequenceBuilder, snapshot: CommunitySnapshot, peers: Indices) -> None:
        """Embeds `peers`, which must be sorted. Nobody else can be scored."""
        self._encode = encode
        self._sequences = sequences
        self._cutoff = snapshot.cutoff
        self._peers = peers
        self._graph = graph = SupportGraph(snapshot)
        people, node_rows, peer_rows = graph.people_to_encode(peers)
        batches = np.array_split(people, len(people) // PEOPLE_AT_ONCE + 1)
        own = np.concatenate([encode(sequences.of_people(batch, snapshot.cutoff)) for batch in batches])
        self._around = propagate(graph.adjacency, own[node_rows, :-CHANGING])
        self._helpers = self._propagated(own[peer_rows], graph.helper_nodes(peers))

    def seekers(self, queries: list[PeerQuery]) -> Matrix:
        own = self._encode(self._sequences.of_askers(queries, self._cutoff))
        return self._propagated(own, self._graph.seeker_nodes(queries))

    def scores(self, seeker: Matrix, peers: Indices | None = None) -> Matrix:
        """Returns the fixed parts' dot product, plus the log probability that the helper leads in the changing one."""
        helpers = self._helpers if peers is None else self._helpers[np.searchsorted(self._peers, peers)]
        behind = np.logaddexp(0, seeker[-CHANGING:] - helpers[:, -CHANGING:]).sum(1)
        return np.asarray(helpers[:, :-CHANGING] @ seeker[:-CHANGING] - behind)

    def _propagated(self, own: Matrix, nodes: Indices) -> Matrix:
        return np.hstack([layer_mean(own[:, :-CHANGING], self._around[nodes]), own[:, -CHANGING:]])
