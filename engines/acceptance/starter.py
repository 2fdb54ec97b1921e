"""Scores answers with no history, by weights that are set by judgement and fitted to nothing."""

import math

import numpy as np

from engines.acceptance.features import FACTORS, answer_features, feature_matrix
from engines.acceptance.scorer import AnswerScore, ScoringModel, ThreadInput, reasons_among_rivals

# Each feature's weight, and the value at which it adds nothing. A missing value adds nothing either.
STARTER_WEIGHTS = {
    "title": (0.4, 0.0),
    "reputation": (0.1, 0.0),
    # Together these two reward the share of answers that were thanked, more than their number.
    "patients_helped": (-0.2, 0.0),
    "thanks": (0.4, 0.0),
    "length": (0.6, math.log(300)),
    "delay": (-0.1, math.log(60)),
    "order": (-0.3, 0.0),
}
_WEIGHTS, _NEUTRAL = np.array(list(STARTER_WEIGHTS.values())).T


class StarterAcceptance(ScoringModel):
    def scores(self, thread: ThreadInput) -> list[AnswerScore]:
        """Returns shares of one acceptance, for which answers compete with each other and with accepting none."""
        contributions = np.nan_to_num(feature_matrix(answer_features(thread), STARTER_WEIGHTS) - _NEUTRAL) * _WEIGHTS
        odds = np.exp(contributions.sum(1))
        reasons = reasons_among_rivals([FACTORS[name] for name in STARTER_WEIGHTS], contributions)
        return list(map(AnswerScore, (odds / (1 + odds.sum())).tolist(), reasons))
