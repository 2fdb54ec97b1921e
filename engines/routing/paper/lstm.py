"""Routes by an LSTM over skip-gram word vectors."""

from dataclasses import dataclass

from engines.arrays import Array, softmax
from engines.onnx_model import OnnxModel
from engines.records import Question
from engines.routing.router import best_first
from engines.text.reading import Reading
from engines.text.segmenter import content_words
from engines.text.word_vectors import WordVectors


@dataclass(frozen=True)
class LstmRouter:
    ids: list[str]
    word_vectors: WordVectors
    network: OnnxModel

    def route(self, question: Question, reading: Reading) -> dict[str, float]:
        return best_first(self.ids, softmax(self.scores(reading)))

    def scores(self, reading: Reading) -> Array:
        return self.network.run(words=self.word_vectors.embed(content_words(reading.words)))[0]
