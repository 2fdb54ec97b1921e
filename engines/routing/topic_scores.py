"""Scores a text against each entry of the lexicon. These are the topics, whatever departments a community has."""

import math
from collections import Counter, defaultdict
from dataclasses import dataclass

import numpy as np

from engines.arrays import Array, Vector
from engines.lexicon import Lexicon
from engines.lexicon.entry import TermKind
from engines.text.encoder import Encoder

PAEDIATRICS = "paediatrics"

# Where it hurts and what it is called say more than a test that many departments order.
TERM_WEIGHTS: dict[TermKind, float] = {
    "conditions": 5,
    "symptoms": 4,
    "body_parts": 6,
    "tests": 2.5,
    "treatments": 3.5,
    "drugs": 2.5,
    "lay": 3,
    "hints": 2,
}
FIRST_TERM_BONUS = 0.4
TERMS_SCALE = 1.8
SIMILARITY_SCALE = 8
NEAREST_EXAMPLES = 3


@dataclass(frozen=True)
class TopicScores:
    keys: list[str]
    """The lexicon's terms in the text."""
    terms: Array
    similarity: Array
    total: Array
    """Each topic's log odds, from the terms, the similarity and how often it comes up."""


class TopicScorer:
    def __init__(self, lexicon: Lexicon, encoder: Encoder) -> None:
        self.ids = [entry.id for entry in lexicon.entries]
        self._finder = lexicon.finder
        self._weights = _term_weights(lexicon)
        self.prior = np.log([entry.frequency or 1 for entry in lexicon.entries])
        self.examples = [
            encoder.embed_catalogue([f"{entry.name or entry.id}. {entry.description}", *entry.examples])
            for entry in lexicon.entries
        ]

    def score(self, text: str, vector: Vector) -> TopicScores:
        counts = Counter(self._finder.find(text))
        weights = np.zeros(len(self.ids))
        for index, (key, count) in enumerate(counts.items()):
            # People lead with their main complaint, and come back to it.
            emphasis = 1 + math.log(count) + FIRST_TERM_BONUS * (index == 0)
            for topic, weight in self._weights[key]:
                weights[topic] += weight * emphasis
        terms = np.log1p(weights)
        nearest = [sorted((examples @ vector).tolist())[-NEAREST_EXAMPLES:] for examples in self.examples]
        similarity = np.array([sum(cosines) / len(cosines) for cosines in nearest])
        total = TERMS_SCALE * terms + SIMILARITY_SCALE * similarity + self.prior
        return TopicScores(list(counts), terms, similarity, total)


def _term_weights(lexicon: Lexicon) -> dict[str, list[tuple[int, float]]]:
    listed: dict[str, dict[int, float]] = defaultdict(dict)
    for topic, entry in enumerate(lexicon.entries):
        for kind, term in entry.terms():
            weights = listed[lexicon.finder.keys[term]]
            weights[topic] = max(weights.get(topic, 0), TERM_WEIGHTS[kind] * (entry.weight or 1))
    # A term that several topics list says less about each.
    return {
        key: [(topic, weight / math.sqrt(len(weights))) for topic, weight in weights.items()]
        for key, weights in listed.items()
    }
