"""The blend as it is served."""

from pathlib import Path

from engines.records import Question
from engines.routing.clues import gather_clues
from engines.routing.linear import LinearVoters
from engines.routing.paper import PaperRouter
from engines.routing.router import best_first
from engines.routing.stack import Stack, ballot
from engines.routing.starter import StarterRouter
from engines.routing.tuned import HEAD, TunedVoter
from engines.text.reading import Reading


class BlendRouter:
    def __init__(self, starter: StarterRouter, folder: Path) -> None:
        self._starter = starter
        self._paper = PaperRouter(starter.ids, folder)
        self._linear = LinearVoters.load(folder)
        self._tuned = TunedVoter(folder) if (folder / HEAD).exists() else None
        self._stack = Stack.load(folder)

    def route(self, question: Question, reading: Reading) -> dict[str, float]:
        votes = [self._paper.scores(reading)]  # first, since it does not wait for the encoder
        clues = gather_clues(self._starter, self._paper.word_vectors, question, reading)
        votes += self._linear.scores(clues)
        if self._tuned:
            votes.append(self._tuned.scores(reading.text))
        return best_first(self._starter.ids, self._stack.probabilities(ballot(clues.starter, votes)))
