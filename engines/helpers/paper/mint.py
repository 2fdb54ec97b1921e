"""MINT's scores, from an encoder in ONNX or, while the blend is fitted, in torch."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from engines.arrays import Indices, Matrix
from engines.helpers.paper.graph import SupportGraph, layer_mean, propagate
from engines.helpers.paper.sequences import SequenceBuilder, StepEncoding
from engines.helpers.snapshot import CommunitySnapshot
from engines.helpers.text_similarity import PeerQuery
from engines.onnx_model import OnnxModel

Encode = Callable[[Matrix], Matrix]
"""A function from people's sequences to a vector for each."""
PEOPLE_AT_ONCE = 1_000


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
        self._around = propagate(graph.adjacency, own[node_rows])
        self._helpers = layer_mean(own[peer_rows], self._around[graph.helper_nodes(peers)])

    def seekers(self, queries: list[PeerQuery]) -> Matrix:
        around = self._around[self._graph.seeker_nodes(queries)]
        return layer_mean(self._encode(self._sequences.of_askers(queries, self._cutoff)), around)

    def scores(self, seeker: Matrix, peers: Indices | None = None) -> Matrix:
        return (self._helpers if peers is None else self._helpers[np.searchsorted(self._peers, peers)]) @ seeker
