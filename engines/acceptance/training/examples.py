"""Training threads laid out as rows, one for each answer, and the ways that those rows are grouped."""

from collections.abc import Iterator, Sequence

import numpy as np
from sklearn.model_selection import PredefinedSplit

from engines.acceptance.history import is_labelled, is_positive
from engines.acceptance.scorer import ThreadInput
from engines.arrays import Indices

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
        # Each thread as it stood at each arrival: the rows present, and beside each the newest row.
        self.present = np.concatenate([np.arange(row - turn, row + 1) for row, turn in enumerate(self.turns)])
        self.newest = np.repeat(np.arange(len(self.turns)), self.turns + 1)
        # A stage's earlier answers count as one, or long threads would dominate.
        self.stage_weights = np.where(self.present == self.newest, 1, 1 / np.maximum(self.turns[self.newest], 1))

    def folds(self) -> Iterator[tuple[Indices, Indices]]:
        """Yields each fold's seen and held-out rows. A thread stays together, since one verdict gives away the rest."""
        yield from PredefinedSplit(self.threads % FOLDS).split()
