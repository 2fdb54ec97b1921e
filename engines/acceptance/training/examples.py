"""Training threads laid out as rows, one for each answer, and the ways that those rows are grouped."""

from collections.abc import Iterator, Sequence

import numpy as np
from sklearn.model_selection import PredefinedSplit

from engines.acceptance.scorer import ThreadInput
from engines.acceptance.thread import is_labelled, is_positive
from engines.arrays import Array, Indices

FOLDS = 5


class AnswerTable:
    def __init__(self, threads: Sequence[ThreadInput]) -> None:
        questions = [thread.question for thread in threads]
        sizes = np.array([len(question.answers) for question in questions])
        answers = [answer for question in questions for answer in question.answers]
        self.threads = np.repeat(np.arange(len(threads)), sizes)
        self.turns = np.concatenate([np.arange(size) for size in sizes])
        self.overtaken = self.turns + 1 < sizes[self.threads]
        self.labelled = np.array([is_labelled(question) for question in questions])[self.threads]
        self.accepted = np.array([answer.accepted for answer in answers])
        self.positive = np.array([is_positive(answer) for answer in answers])

    def folds(self) -> Iterator[tuple[Indices, Indices]]:
        """Yields each fold's seen and held-out rows. A thread stays together, since one verdict gives away the rest."""
        yield from PredefinedSplit(self.threads % FOLDS).split()

    def stages(self) -> tuple[Indices, Indices]:
        """Returns each thread as it stood at each arrival: the rows present, and beside each the newest row."""
        present = np.concatenate([np.arange(row - turn, row + 1) for row, turn in enumerate(self.turns)])
        return present, np.repeat(np.arange(len(self.turns)), self.turns + 1)

    def stage_weights(self) -> Array:
        """Returns a weight for each row of `stages`. Earlier answers count as one, or long threads would dominate."""
        present, newest = self.stages()
        return np.where(present == newest, 1, 1 / np.maximum(self.turns[newest], 1))
