"""Finds the library entry that asks the same question as a patient."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from engines.arrays import Matrix
from engines.resources import TextResources
from engines.text.reading import Reading

SHOWN_FROM = 0.8
CLOSE_FROM = 0.9
RELATED_FROM = 0.6


@dataclass(frozen=True)
class Suggestion:
    index: int
    score: float
    close: bool
    """Whether the match is sure enough that pings may wait for the asker's tap."""


class LibraryMatcher:
    @classmethod
    def load(cls, resources: TextResources) -> Self:
        return cls()

    def suggest(self, question: Reading, texts: Sequence[str], vectors: Matrix) -> list[Suggestion]:
        """Returns the entries that the asker is shown, best first: usually none or one."""
        index = self.closest(question, texts, vectors)
        if index is None:
            return []
        score = float(vectors[index] @ question.vector)
        return [Suggestion(index, score, score >= CLOSE_FROM)] if score >= SHOWN_FROM else []

    def closest(self, question: Reading, texts: Sequence[str], vectors: Matrix) -> int | None:
        """Returns the index of an entry that a doctor could adapt, though it may not ask quite the same."""
        if not texts:
            return None
        cosines = vectors @ question.vector
        return int(cosines.argmax()) if cosines.max() >= RELATED_FROM else None
