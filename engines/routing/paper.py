"""The guidance paper's model as it is served: words, their vectors, and an LSTM in ONNX."""

from collections.abc import Sequence
from pathlib import Path

from engines.arrays import softmax
from engines.records import Question
from engines.routing.router import Scores, best_first
from engines.text.encoder import open_network
from engines.text.reading import Reading
from engines.text.stop_words import content_words
from engines.text.word_vectors import WordVectors

LSTM = "lstm.onnx"


class PaperRouter:
    def __init__(self, ids: Sequence[str], folder: Path) -> None:
        self._ids = ids
        self.word_vectors = WordVectors.load(folder)
        self._network = open_network(folder / LSTM)

    def route(self, question: Question, reading: Reading) -> dict[str, float]:
        return best_first(self._ids, softmax(self.scores(reading)))

    def scores(self, reading: Reading) -> Scores:
        words = self.word_vectors.embed(content_words(reading.words))
        scores: Scores = self._network.run(None, {"words": words[None]})[0][0]
        return scores
