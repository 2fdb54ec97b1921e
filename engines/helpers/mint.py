"""MINT's scores, from an encoder in ONNX or, while the blend is fitted, in torch."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from engines.arrays import Places
from engines.helpers.graph import SupportGraph, layer_mean, spread
from engines.helpers.journeys import Journeys, Vocabulary
from engines.helpers.snapshot import Ask, Snapshot
from engines.text.encoder import Matrix, open_network

Encode = Callable[[Matrix], Matrix]
"""From journeys to a vector for each."""

NETWORK = "mint.onnx"
PEOPLE_AT_ONCE = 1_000


@dataclass(frozen=True)
class Mint:
    vocabulary: Vocabulary
    encode: Encode

    @classmethod
    def load(cls, folder: Path) -> Self:
        network = open_network(folder / NETWORK)
        return cls(Vocabulary.load(folder), lambda journeys: network.run(None, {"journeys": journeys[None]})[0])


class Embeddings:
    """Of the peers and the askers at one cutoff."""

    def __init__(self, encode: Encode, journeys: Journeys, snapshot: Snapshot, peers: Places) -> None:
        """Only `peers`, which is sorted, can be scored."""
        self._encode, self._journeys, self._cutoff, self._peers = encode, journeys, snapshot.cutoff, peers
        self._graph = graph = SupportGraph(snapshot)
        people, rows = np.unique(np.r_[graph.people, snapshot.ledger.stranger, peers], return_inverse=True)
        batches = np.array_split(people, len(people) // PEOPLE_AT_ONCE + 1)
        own = np.concatenate([encode(journeys.of_people(batch, snapshot.cutoff)) for batch in batches])
        nodes = len(graph.people) + 1
        self._around = spread(graph.adjacency, own[rows[:nodes]])
        self._helpers = layer_mean(own[rows[nodes:]], self._around[graph.helper_nodes(peers)])

    def seekers(self, asks: list[Ask]) -> Matrix:
        around = self._around[self._graph.seeker_nodes(np.array([ask.asker for ask in asks]))]
        return layer_mean(self._encode(self._journeys.of_askers(asks, self._cutoff)), around)

    def scores(self, seeker: Matrix, peers: Places | None = None) -> Matrix:
        return (self._helpers if peers is None else self._helpers[np.searchsorted(self._peers, peers)]) @ seeker
