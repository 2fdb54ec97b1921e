"""Co-attention features and nine numbers, into boosted trees and a calibration."""

from dataclasses import dataclass

import numpy as np

from engines.acceptance.features import FACTORS, nine_numbers
from engines.acceptance.paper.coattention import CoAttention
from engines.acceptance.reasons import Effects, effects_by_factor, main_reasons
from engines.acceptance.scorer import AnswerScore, Factor, ScoringModel, ThreadInput
from engines.arrays import Array, sigmoid
from engines.learning.boosting import BoostedTrees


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
        numbers = list(FACTORS.values()) if self.numbers else []
        text: list[Factor] = ["wording"] * (contributions.shape[1] - len(numbers))
        return effects_by_factor(numbers + text, contributions)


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
