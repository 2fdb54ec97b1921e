"""The support graph at one cutoff: a node for each seeker, one for each helper, and an edge for each answer."""

from typing import Any, TypeVar

import numpy as np
from scipy import sparse

from engines.arrays import Places
from engines.helpers.activity import answers_since, fading
from engines.helpers.snapshot import Snapshot
from engines.ranking import Scores

LAYERS = 3
# Edges fade, so that whoever has left stops being offered, and the oldest can be dropped.
HALF_LIFE_IN_ANSWERS = 400
NEWEST_EDGES = 2_500

Table = TypeVar("Table", bound=Any)


def normalised(seekers: Places, helpers: Places, weights: Scores, nodes: int) -> sparse.csr_array:
    """The symmetric adjacency, with each edge divided by the roots of its ends' degrees."""
    rows, columns, both = np.r_[seekers, helpers], np.r_[helpers, seekers], np.r_[weights, weights]
    # Without the 1, a lone edge would be scaled back up however far it had faded.
    roots = np.sqrt(np.bincount(rows, both, nodes) + 1)
    values = (both / (roots[rows] * roots[columns])).astype(np.float32)
    return sparse.csr_array((values, (rows, columns)), (nodes, nodes))


def spread(adjacency: Any, layer: Table, layers: int = LAYERS) -> Table:
    """The sum of the layers after the first. It takes SciPy's and NumPy's arrays, or torch's."""
    total: Table = layer * 0
    for _ in range(layers):
        layer = adjacency @ layer
        total = total + layer
    return total


def layer_mean(own: Table, around: Table, layers: int = LAYERS) -> Table:
    mean: Table = (own + around) / (layers + 1)
    return mean


class SupportGraph:
    def __init__(self, snapshot: Snapshot) -> None:
        helps = snapshot.helps[-NEWEST_EDGES:]
        seekers, sources = np.unique(snapshot.ledger.askers[helps.threads], return_inverse=True)
        helpers, targets = np.unique(helps.people, return_inverse=True)
        self.people, self._seekers = np.r_[seekers, helpers], len(seekers)
        """Each node's person. One more node, which has no edges, stands for everyone else."""
        weights = fading(answers_since(helps), HALF_LIFE_IN_ANSWERS)
        self.adjacency = normalised(sources, targets + len(seekers), weights, len(self.people) + 1)

    @property
    def helpers(self) -> Places:
        return np.asarray(self.people[self._seekers :])

    def seeker_nodes(self, people: Places) -> Places:
        return self._nodes(people, 0, self._seekers)

    def helper_nodes(self, people: Places) -> Places:
        return self._nodes(people, self._seekers, len(self.people))

    def _nodes(self, people: Places, start: int, stop: int) -> Places:
        side = np.r_[self.people[start:stop], np.iinfo(np.intp).max]
        places = np.searchsorted(side, people)
        return np.where(side[places] == people, start + places, len(self.people))
