from collections.abc import Sequence
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from engines.records import Question
from engines.text.reading import Reading

Scores = NDArray[np.floating]
"""One number for each department along the last axis."""
Labels = NDArray[np.int64]
"""Each question's department, by its place in the list of departments."""


class Router(Protocol):
    def route(self, question: Question, reading: Reading) -> dict[str, float]:
        """Every department's probability, best first. `reading` is of `question.full_text`."""


def best_first(ids: Sequence[str], probabilities: Scores) -> dict[str, float]:
    return {ids[place]: float(probabilities[place]) for place in np.argsort(-probabilities, kind="stable")}
