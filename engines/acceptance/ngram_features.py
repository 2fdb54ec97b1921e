"""What the words of a thread say about its outcome, by linear models over hashed words and pairs of words."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from engines.acceptance.features import FeatureRow
from engines.acceptance.scorer import ThreadInput
from engines.arrays import Matrix
from engines.text.ngrams import Hashes, TfIdf, hashed
from engines.text.segmenter import content_words

WINS, INVITES, QUESTION_INVITES = "wording wins", "wording invites more", "question invites more"


def phrases(words: Sequence[str]) -> Hashes:
    """Returns hashed words and pairs, with `^` for the opening. Stop words stay: "I think" marks a guess."""
    return hashed([*words, *(f"{first} {second}" for first, second in pairwise(["^", *words]))])


def coverage(tf_idf: TfIdf, thread: ThreadInput) -> list[FeatureRow]:
    """Returns how much of the question's words each answer takes up, by rarity, and how much of that is new."""
    columns, weights = tf_idf.weigh(hashed(content_words(thread.reading.words)))
    asked = tf_idf.known[columns].tolist()
    shares = weights / max(weights.sum(), 1e-9)
    covered = np.zeros(len(asked), bool)
    rows = []
    for words in thread.answer_words:
        said = set(hashed(words).tolist())
        taken = np.array([word in said for word in asked], bool)
        rows.append({"coverage": float(shares @ taken), "new coverage": float(shares @ (taken & ~covered))})
        covered |= taken
    return rows


@dataclass(frozen=True)
class NgramRegression:
    tf_idf: TfIdf
    weights: Matrix
    """What each phrase adds to a probability, in a row each for `WINS`, `INVITES` and `QUESTION_INVITES`."""

    def features(self, thread: ThreadInput) -> list[FeatureRow]:
        question = self._scores(thread.reading.words)[2]
        rows = coverage(self.tf_idf, thread)
        for row, (wins, invites, _) in zip(rows, map(self._scores, thread.answer_words), strict=True):
            row |= {WINS: wins, INVITES: invites, QUESTION_INVITES: question}
        return rows

    def _scores(self, words: Sequence[str]) -> list[float]:
        columns, values = self.tf_idf.weigh(phrases(words))
        return [float(values @ weights[columns]) for weights in self.weights]
