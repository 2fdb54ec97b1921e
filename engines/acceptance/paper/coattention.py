"""The co-attention encoder: a question's and an answer's words in, text features and the weightiest words out."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from engines.acceptance.scorer import ThreadInput
from engines.arrays import Array
from engines.onnx_model import OnnxModel
from engines.text.segmenter import content_words
from engines.text.word_vectors import WordVectors

QUESTION_WORDS, ANSWER_WORDS = 100, 200
WORDS_SHOWN = 5


class WordPair(NamedTuple):
    question: list[str]
    answer: list[str]


def word_pairs(vectors: WordVectors, thread: ThreadInput) -> list[WordPair]:
    """Returns the words that the network reads, for each answer."""
    texts = thread.reading.words, *thread.answer_words
    question, *answers = ([word for word in content_words(words) if word in vectors.rows] for words in texts)
    return [WordPair(question[:QUESTION_WORDS], answer[:ANSWER_WORDS]) for answer in answers]


@dataclass(frozen=True)
class CoAttention:
    vectors: WordVectors
    network: OnnxModel

    def encode(self, thread: ThreadInput) -> tuple[Array, list[tuple[str, ...]]]:
        """Returns a row of features for each answer, and its words that the question attended to most."""
        rows = []
        words = []
        for question, answer in word_pairs(self.vectors, thread):
            row, attention = self.network.run(question=self.vectors.embed(question), answer=self.vectors.embed(answer))
            order = np.argsort(-attention[: len(answer)], kind="stable")
            rows.append(row)
            words.append(tuple(dict.fromkeys(answer[index] for index in order))[:WORDS_SHOWN])
        return np.array(rows, np.float64), words
