"""Compares a message with example sentences, for the wordings and languages that the rules do not know."""

import math
import re
from dataclasses import dataclass

import numpy as np

from engines.screening.knowledge import read_table
from engines.text.encoder import Encoder, Matrix, Vector
from engines.text.reading import Reading

KINDS = ("emergency", "crisis", "health", "chatter")
_SHARPNESS = 2.0
_RIDGE = 0.3
_LUCK = 0.05
_LONG_TEXT = 240
_SHORTEST_SENTENCE = 10
_SENTENCE_END = re.compile(r"[.!?]\s|[。！？\n]")


@dataclass(frozen=True)
class Resemblance:
    score: float
    """About 1 for a typical example of the kind, and about 0 for anything else."""
    topic: str


@dataclass(frozen=True)
class Comparison:
    emergency: Resemblance
    crisis: Resemblance
    """Both are of the passage that is most alike."""
    chatter: float
    """Of the message as a whole."""


class Likeness:
    """Kernel ridge regression, which is solved in a moment and so needs no stored weights."""

    def __init__(self, encoder: Encoder) -> None:
        table = read_table("examples")
        rows = [
            (kind, topic, text) for kind in KINDS for topic in table[kind] for text in table[kind][topic].splitlines()
        ]
        kinds, self._topics, texts = zip(*rows, strict=True)
        self._encoder = encoder
        self._examples = encoder.embed_catalogue(texts)
        self._is_kind = np.array(kinds)[:, None] == np.array(KINDS)
        kernel = _kernel(self._examples @ self._examples.T)
        self._weights = np.linalg.solve(kernel + _RIDGE * np.eye(len(rows)), self._is_kind)

    def compare(self, reading: Reading) -> Comparison:
        # One by one: for so few rows, a product of matrices spends most of its time copying the examples.
        passages = reading.windows if len(reading.windows) > 1 else ()
        vectors = reading.vector, *passages, *self._closing(reading.text)
        kernel = _kernel(np.array([self._examples @ vector for vector in vectors]))
        scores = kernel @ self._weights
        nearest = (kernel[scores.argmax(0)] * self._is_kind.T).argmax(1)
        # The best of many windows is high by chance alone.
        best = scores.max(0) - _LUCK * min(3, math.log2(len(reading.windows)))
        emergency, crisis = (Resemblance(float(best[n]), self._topics[nearest[n]]) for n in (0, 1))
        return Comparison(emergency, crisis, chatter=float(scores[0, KINDS.index("chatter")]))

    def _closing(self, text: str) -> list[Vector]:
        """People often leave the worst to the last sentence, where a window's other words would drown it."""
        if len(text) < _LONG_TEXT:
            return []
        sentences = [
            part for part in _SENTENCE_END.split(text[-_LONG_TEXT:]) if len(part.strip()) >= _SHORTEST_SENTENCE
        ]
        return [self._encoder.embed(sentence) for sentence in sentences[-1:]]


def _kernel(cosines: Matrix) -> Matrix:
    kernel: Matrix = np.exp(_SHARPNESS * (cosines - 1))
    return kernel
