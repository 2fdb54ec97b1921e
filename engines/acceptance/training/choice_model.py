"""Fits the blend's choice model by likelihood, on every thread as it stood at each arrival."""

from collections.abc import Sequence

import numpy as np

from engines.acceptance.blend import ChoiceModel, centred
from engines.acceptance.features import FeatureRow, feature_matrix
from engines.acceptance.priors import BIAS_PRIOR, STRENGTH_PRIOR, UTILITY_PRIORS, WINNER_PRESENT_PRIORS
from engines.acceptance.training.examples import AnswerTable
from engines.arrays import Array, sigmoid
from engines.learning.linear import fit_weights


def fit_choice_model(features: Sequence[FeatureRow], rows: AnswerTable) -> ChoiceModel:
    names = [*UTILITY_PRIORS, *WINNER_PRESENT_PRIORS]
    known = np.ma.masked_invalid(feature_matrix(features, names))
    means = dict(zip(names, known.mean(0).filled(0).tolist(), strict=True))
    columns = centred(features, names, means)
    width = len(UTILITY_PRIORS)
    loss = ChoiceLoss(columns[:, :width].copy(), columns[:, width:].copy(), rows)
    priors = [prior for _, prior in UTILITY_PRIORS.values()] + list(WINNER_PRESENT_PRIORS.values())
    *weights, strength, bias = fit_weights(loss, [*priors, STRENGTH_PRIOR, BIAS_PRIOR]).tolist()
    named = list(zip(names, weights, strict=True))
    return ChoiceModel(means, dict(named[:width]), dict(named[width:]), strength, bias)


class ChoiceLoss:
    """The loss of whether the winner had arrived at each stage and, if so, which it was."""

    def __init__(self, utility: Array, winner_present: Array, rows: AnswerTable) -> None:
        self._utility = utility
        self._winner_present = winner_present
        self._present = rows.present
        self._stage = rows.newest
        self._starts = np.flatnonzero(np.diff(self._stage, prepend=-1))
        # An import may mark several answers in a thread. They share one win.
        wins = rows.accepted / np.maximum(np.bincount(rows.threads, rows.accepted), 1)[rows.threads]
        self._wins = wins[self._present]
        self._won = np.bincount(self._stage, self._wins)
        # The asker chose once, however many stages show that choice.
        contested = (self._won > 0) & (rows.turns > 0)
        self._choice = contested / np.maximum(np.bincount(rows.threads, contested), 1)[rows.threads]

    def __call__(self, weights: Array) -> tuple[float, Array]:
        width = self._utility.shape[1]
        strength, bias = weights[-2:]
        utility = (self._utility @ weights[:width])[self._present]
        combined = np.logaddexp.reduceat(utility, self._starts)
        log_shares = utility - combined[self._stage]
        winner_present = self._winner_present @ weights[width:-2] + strength * combined + bias
        chosen = self._choice[self._stage] * self._wins
        loss = (np.logaddexp(0, winner_present) - self._won * winner_present).sum() - chosen @ log_shares

        errors = sigmoid(winner_present) - self._won
        gradients = (strength * errors + self._choice * self._won)[self._stage] * np.exp(log_shares) - chosen
        for_utility = np.bincount(self._present, gradients) @ self._utility
        return float(loss), np.r_[for_utility, errors @ self._winner_present, errors @ combined, errors.sum()]
