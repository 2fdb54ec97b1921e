"""The interface through which every engine is trained and compared."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, Protocol

from engines.records import Question
from engines.text.reading import Reading

Kind = Literal["starter", "paper", "blend"]
Figures = dict[str, float]

WITHOUT_PAPER = "blend without paper"
"""The study that shows what a paper's model adds: the blend, fitted afresh without its scores."""


def tabled_measures(figures: Mapping[str, Figures]) -> list[str]:
    """Returns the names of the figures to show in a table, without those that are points of the calibration plot."""
    measures = dict.fromkeys(measure for row in figures.values() for measure in row)
    return [measure for measure in measures if not re.match(r"calibration \d", measure)]


@dataclass(frozen=True)
class Example:
    question: Question
    reading: Reading


@dataclass(frozen=True)
class Candidate:
    name: str
    kind: Kind
    memory_mb: int
    """The memory that fitting is expected to need, beyond what the process already holds."""
    study: bool = False
    """Whether it is an ablation or a baseline, which `evaluate` shows and which never goes live."""


class Fitting(Protocol):
    """Fits candidates on one set of examples. Parts that they share are fitted once."""

    def candidates(self) -> Sequence[Candidate]:
        """Returns the models that it can fit, simplest first, without the starter. Studies may stand anywhere."""

    def fit(self, candidate: Candidate, folder: Path) -> None:
        """Writes the model's files into an empty folder."""


class Trainable(Protocol):
    """An engine, bound to one community. Only `fitting` may import torch."""

    headline: str
    """The figure that decides a comparison. Higher is better."""
    favours_blend: bool
    """Whether the blend replaces the starter unless the starter leads by more than chance."""

    def is_labelled(self, question: Question) -> bool: ...

    def shortfall(self, questions: Sequence[Question]) -> str | None:
        """Returns a clause that says why these labelled questions are too few to train and compare on, or None."""

    def fitting(self, examples: Sequence[Example], seed: int, device: str) -> Fitting: ...

    def starter(self) -> Any: ...

    def load(self, kind: Kind, folder: Path) -> Any:
        """Returns the model that `fit` wrote. The starter has no files."""

    def figures(self, model: Any, examples: Sequence[Example]) -> Figures: ...
