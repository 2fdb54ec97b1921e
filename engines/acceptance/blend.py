"""The blend as it is served: a choice model among a thread's answers, which small trees then correct."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from engines.acceptance.features import FeatureRow, basic_features, feature_matrix, merge_rows, similarity_features
from engines.acceptance.ngram_features import NgramRegression
from engines.acceptance.paper.model import PaperAcceptance
from engines.acceptance.priors import ANOTHER, ANOTHER_INPUTS, PAPER_FACTORS, UTILITY_PRIORS, WINNER_PRESENT_PRIORS
from engines.acceptance.scorer import AnswerScore, Effects, ScoringModel, ThreadInput, reasons_among_rivals
from engines.arrays import Array, sigmoid
from engines.learning.boosting import BoostedTrees

# The utility's features come first, so that the trees' contributions line up with the choice model's.
CORRECTION_INPUTS = tuple(dict.fromkeys([*UTILITY_PRIORS, *WINNER_PRESENT_PRIORS, *ANOTHER_INPUTS]))
MAX_TOTAL_PROBABILITY = 0.995
_FACTORS = [factor for factor, _ in UTILITY_PRIORS.values()]


def centred(rows: Sequence[FeatureRow], names: Sequence[str], means: FeatureRow) -> Array:
    """Returns the features less their means. A missing value counts as the mean."""
    return np.asarray(np.nan_to_num(feature_matrix(rows, names) - feature_matrix([means], names)))


@dataclass(frozen=True)
class ChoiceModel:
    """The answers present share, by a softmax of their utility, the chance that one of them is accepted."""

    means: FeatureRow
    utility: FeatureRow
    winner_present: FeatureRow
    strength: float
    bias: float

    def contributions(self, rows: Sequence[FeatureRow]) -> Array:
        """Returns what each feature adds to each answer's utility, against the community's usual answer."""
        return self._weighed(rows, self.utility)

    def chances(self, rows: Sequence[FeatureRow]) -> Array:
        """Returns each answer's chance. What they leave of 1 is the chance of a later answer, or of none accepted."""
        utility = self.contributions(rows).sum(1)
        combined = np.logaddexp.reduce(utility)
        winner_present = self._weighed(rows[-1:], self.winner_present).sum() + self.strength * combined + self.bias
        chances: Array = sigmoid(winner_present) * np.exp(utility - combined)
        return chances

    def correction_inputs(self, rows: Sequence[FeatureRow]) -> tuple[Array, Array]:
        """Returns the rows that the correcting trees read, and the log odds that they add to."""
        chances = self.chances(rows).clip(1e-9, MAX_TOTAL_PROBABILITY)
        log_odds = np.log(chances / (1 - chances))
        answers_since = np.arange(len(rows))[::-1]
        columns = [feature_matrix(rows, CORRECTION_INPUTS), log_odds, chances / chances.sum(), answers_since]
        return np.column_stack(columns), log_odds

    def _weighed(self, rows: Sequence[FeatureRow], weights: FeatureRow) -> Array:
        return centred(rows, list(weights), self.means) * feature_matrix([weights], weights)


@dataclass(frozen=True)
class BlendAcceptance(ScoringModel):
    paper: PaperAcceptance
    ngrams: NgramRegression
    another: BoostedTrees
    """Trees that predict whether another answer will come."""
    choice: ChoiceModel
    correction: BoostedTrees
    """Trees that correct the choice model where a feature's effect is not a straight line."""

    def scores(self, thread: ThreadInput) -> list[AnswerScore]:
        inputs, words = self.paper.inputs.read(thread)
        paper = list(map(paper_features, self.paper.inputs.effects(self.paper.trees.contributions(inputs))))
        rows = merge_rows(basic_features(thread), self.ngrams.features(thread), similarity_features(thread), paper)
        rows = merge_rows(rows, [{ANOTHER: one} for one in self.another.scores(feature_matrix(rows, ANOTHER_INPUTS))])
        features, log_odds = self.choice.correction_inputs(rows)
        chances = sigmoid(log_odds + self.correction.scores(features))
        # The trees correct each answer alone, and only one can be accepted.
        chances *= min(1, MAX_TOTAL_PROBABILITY / chances.sum())
        contributions = self.choice.contributions(rows) + self.correction.contributions(features)[:, : len(_FACTORS)]
        return list(map(AnswerScore, chances.tolist(), reasons_among_rivals(_FACTORS, contributions), words))


def paper_features(effects: Effects | None) -> FeatureRow:
    """Returns the paper's model's log odds in one part for each factor, so that the blend can still give reasons."""
    return {name: math.nan if effects is None else effects[factor] for name, factor in PAPER_FACTORS.items()}
