"""How the blend turns its voters' scores into probabilities."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from engines.arrays import softmax
from engines.routing.router import Scores

STACK = "stack.npz"


@dataclass(frozen=True)
class Stack:
    weights: Scores
    """How much each voter counts, the starter first."""
    bias: Scores
    trust: Scores
    """The share of the starter's probability that each department hands over to what was learned."""

    def probabilities(self, ballots: Scores) -> Scores:
        """A department with no trust keeps the starter's probability exactly, so history cannot crowd it out."""
        learned = softmax(np.where(self.trust > 0, ballots @ self.weights + self.bias, -np.inf))
        starter = np.exp(ballots[..., 0])
        handed = starter * self.trust
        probabilities: Scores = starter - handed + handed.sum(-1, keepdims=True) * learned
        return probabilities

    def save(self, folder: Path) -> None:
        np.savez(folder / STACK, **vars(self))

    @classmethod
    def load(cls, folder: Path) -> Self:
        with np.load(folder / STACK) as arrays:
            return cls(**arrays)


def ballot(starter: Scores, votes: list[Scores]) -> Scores:
    """A row for each department and a column for each voter, the starter first."""
    return np.stack([np.log(starter), *votes], axis=-1)
