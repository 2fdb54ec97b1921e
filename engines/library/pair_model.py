"""Scores how likely two wordings are to ask the same thing."""

from dataclasses import dataclass, fields
from pathlib import Path
from typing import Self

import numpy as np

from engines.arrays import Array, sigmoid, softmax
from engines.library.wording import Wording

MODEL = Path(__file__).with_name("pair_model.npz")
TOKEN_BUCKETS = 32_749
WORST_TOKENS = 3


def pair_features(asked: Wording, entry: Wording, intents: tuple[Array, Array], rarity: Array) -> list[float]:
    """Returns the pair's features. `intents` has each side's chances of asking for a cause, a dose and so on."""
    similarities = asked.tokens @ entry.tokens.T
    entry_found, asked_found = similarities.max(0), similarities.max(1)
    weights = rarity[entry.ids % TOKEN_BUCKETS].astype(np.float32)
    return [
        float(asked.vector @ entry.vector),
        float(np.sqrt(intents[0] * intents[1]).sum()),
        float(np.log(intents[0] @ intents[1] + 0.01)),
        float(entry_found @ weights / weights.sum()),
        float(np.sort(entry_found)[:WORST_TOKENS].mean()),
        float(np.sort(asked_found)[:WORST_TOKENS].mean()),
        float(np.log(len(entry.ids))),
    ]


@dataclass(frozen=True)
class PairModel:
    intent_weights: Array
    intent_bias: Array
    rarity: Array
    """The inverse document frequency of each bucket of token ids."""
    weights: Array
    bias: Array
    encoder_digest: Array
    """The digest of the encoder that it was fitted on, as an array of one string."""

    def intents(self, wording: Wording) -> Array:
        return softmax(self.intent_weights @ wording.intent_features + self.intent_bias)

    def score(self, asked: Wording, entry: Wording) -> float:
        """Returns a score between 0 and 1. It ranks pairs, and is not a calibrated chance."""
        features = pair_features(asked, entry, (self.intents(asked), self.intents(entry)), self.rarity)
        return float(sigmoid(self.weights @ features + self.bias))

    def save(self, path: Path = MODEL) -> None:
        np.savez_compressed(path, allow_pickle=False, **{one.name: getattr(self, one.name) for one in fields(self)})

    @classmethod
    def load(cls, path: Path = MODEL) -> Self:
        with np.load(path) as arrays:
            return cls(**arrays)
