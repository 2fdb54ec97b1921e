"""Co-attention features of a question and an answer, and nine numbers, into boosted trees and a calibration."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from engines.acceptance.features import FACTORS, nine_numbers
from engines.acceptance.scorer import AnswerScore, Effects, ScoringModel, ThreadInput, effects_by_factor, main_reasons
from engines.arrays import Array, sigmoid
from engines.learning.boosting import BoostedTrees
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


def calibration_terms(log_odds: Array, answers_since: Array) -> Array:
    """Returns the calibration's inputs. The trees do not see later answers, which lower an earlier one's chance."""
    return np.column_stack([log_odds, np.log1p(answers_since), np.ones(len(log_odds))])


@dataclass(frozen=True)
class PaperInputs:
    """What the trees read. An ablation leaves out the co-attention or the nine numbers."""

    coattention: CoAttention | None
    numbers: bool

    def read(self, thread: ThreadInput) -> tuple[Array, list[tuple[str, ...]]]:
        """Returns the trees' row for each answer, and the words that weighed most in it."""
        if self.coattention is None:
            return nine_numbers(thread), [()] * len(thread.records)
        text, words = self.coattention.encode(thread)
        return np.hstack([nine_numbers(thread), text]) if self.numbers else text, words

    def effects(self, contributions: Array) -> list[Effects]:
        factors = list(FACTORS.values()) if self.numbers else []
        factors.extend("wording" for _ in range(len(factors), contributions.shape[1]))
        return effects_by_factor(factors, contributions)


@dataclass(frozen=True)
class PaperAcceptance(ScoringModel):
    inputs: PaperInputs
    trees: BoostedTrees
    calibration: Array
    """The weights of `calibration_terms`."""

    def scores(self, thread: ThreadInput) -> list[AnswerScore]:
        features, words = self.inputs.read(thread)
        terms = calibration_terms(self.trees.scores(features), np.arange(len(features))[::-1])
        slope, crowding, _ = self.calibration
        effects = self.inputs.effects(slope * self.trees.contributions(features))
        for totals, (_, answers_since, _) in zip(effects, terms, strict=True):
            totals["rivals"] = float(crowding * answers_since)
        return list(map(AnswerScore, sigmoid(terms @ self.calibration).tolist(), map(main_reasons, effects), words))
