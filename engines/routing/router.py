"""The interface of every router."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np

from engines.arrays import Array
from engines.records import Question
from engines.text.reading import Reading


class Router(Protocol):
    def route(self, question: Question, reading: Reading) -> dict[str, float]:
        """Returns every department's probability, best first. `reading` is of `question.full_text`."""


def best_first(ids: Sequence[str], probabilities: Array) -> dict[str, float]:
    return {ids[index]: float(probabilities[index]) for index in np.argsort(-probabilities, kind="stable")}
