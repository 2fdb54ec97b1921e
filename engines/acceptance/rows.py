"""Training threads laid out as rows, one for each answer, and the ways that those rows are grouped."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engines.acceptance.thread import Thread, is_labelled, is_positive
from engines.acceptance.track_records import Past
from engines.arrays import Mask, Places

FOLDS = 5


class Case(NamedTuple):
    thread: Thread
    pasts: Sequence[Past]


class Rows:
    def __init__(self, cases: Sequence[Case]) -> None:
        questions = [case.thread.question for case in cases]
        sizes = np.array([len(question.answers) for question in questions])
        answers = [answer for question in questions for answer in question.answers]
        self.threads = np.repeat(np.arange(len(cases)), sizes)
        self.turns = np.concatenate([np.arange(size) for size in sizes])
        self.overtaken = self.turns + 1 < sizes[self.threads]
        self.labelled = np.array([is_labelled(question) for question in questions])[self.threads]
        self.accepted = np.array([answer.accepted for answer in answers])
        self.positive = np.array([is_positive(answer) for answer in answers])

    def folds(self) -> Iterator[Mask]:
        """Each fold's held-out rows. A thread's answers stay together, since one's verdict gives away the others'."""
        return (self.threads % FOLDS == fold for fold in range(min(FOLDS, self.threads[-1] + 1)))

    def stages(self) -> tuple[Places, Places]:
        """Each thread as it stood at each arrival: the rows present, and beside each the row that had just arrived."""
        present = np.concatenate([np.arange(row - turn, row + 1) for row, turn in enumerate(self.turns)])
        return present, np.repeat(np.arange(len(self.turns)), self.turns + 1)

    def stage_weights(self) -> NDArray[np.float64]:
        """For the rows of `stages`. A stage's earlier answers count as one, or long threads would outweigh the rest."""
        present, newest = self.stages()
        return np.where(present == newest, 1, 1 / np.maximum(self.turns[newest], 1))
