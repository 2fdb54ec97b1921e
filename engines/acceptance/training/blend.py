"""Fits the blend. Whatever its choice model reads from another model comes from one that did not see that thread."""

from collections.abc import Sequence
from itertools import compress

import numpy as np
from sklearn.linear_model import Ridge

from engines.acceptance import priors
from engines.acceptance.blend import BlendAcceptance, ChoiceModel, centred, paper_features
from engines.acceptance.features import FeatureRow, basic_features, feature_matrix, merge_rows, similarity_features
from engines.acceptance.history import is_labelled
from engines.acceptance.ngram_features import INVITES, QUESTION_INVITES, WINS, NgramRegression, coverage, phrases
from engines.acceptance.paper.model import PaperAcceptance
from engines.acceptance.scorer import Effects, ThreadInput
from engines.acceptance.training.examples import AnswerTable
from engines.arrays import Array, Sparse, Vector, sigmoid
from engines.learning.boosting import BoostedTrees, fit_trees
from engines.learning.linear import fit_weights
from engines.progress import with_progress
from engines.text.ngrams import TfIdf, hashed

SETTINGS = {
    "objective": "binary",
    "num_iterations": 150,
    "learning_rate": 0.05,
    "num_leaves": 8,
    "min_data_in_leaf": 40,
    "feature_fraction": 0.4,
    "lambda_l2": 20,
}
# Random thresholds and short steps, since little is left to learn and most of it is noise.
CORRECTION_SETTINGS = SETTINGS | {"learning_rate": 0.03, "num_leaves": 6, "feature_fraction": 0.3, "extra_trees": True}
CONFOUNDERS = ("first", "order", "length", "delay", "crowding")
"""The features that the n-gram models control for, so that wording does not stand in for them."""
WINS_PENALTY, INVITES_PENALTY = 4, 8


def fit_blend(
    threads: Sequence[ThreadInput], paper: PaperAcceptance, effects: Sequence[Effects | None], seed: int
) -> BlendAcceptance:
    """Returns the blend. `threads` has unlabelled ones too, and `effects` an item for each labelled answer."""
    rows = AnswerTable(threads)
    basic = [row for thread in with_progress(threads, "Gathering features") for row in basic_features(thread)]
    ngrams, ngram_features = _fit_ngrams(threads, basic, rows)
    features = merge_rows(basic, ngram_features)
    another, another_features = _fit_another(feature_matrix(features, priors.ANOTHER_INPUTS), rows, seed)

    labelled = [thread for thread in threads if is_labelled(thread.question)]
    similarity = [row for thread in labelled for row in similarity_features(thread)]
    features = list(compress(merge_rows(features, another_features), rows.labelled))
    features = merge_rows(features, similarity, list(map(paper_features, effects)))
    rows = AnswerTable(labelled)
    choice = fit_choice_model(features, rows)
    return BlendAcceptance(paper, ngrams, another, choice, _fit_correction(choice, features, rows, seed))


def _fit_ngrams(
    threads: Sequence[ThreadInput], basic: Sequence[FeatureRow], rows: AnswerTable
) -> tuple[NgramRegression, list[FeatureRow]]:
    """Returns the n-gram models, and each answer's features from models that did not see its thread."""
    questions = [phrases(thread.reading.words) for thread in threads]
    answers = [phrases(words) for thread in threads for words in thread.answer_words]
    # The extra text keeps one column in a history that has no word at all.
    tf_idf = TfIdf.fit([*questions, *answers, hashed(["^"])])
    answered = tf_idf.rows(answers)
    confounders = np.column_stack([np.nan_to_num(feature_matrix(basic, CONFOUNDERS)), np.ones(len(basic))])
    everything = np.ones(len(basic), bool)
    features = [row for thread in threads for row in coverage(tf_idf, thread)]
    weights = []
    for name, texts, outcomes, known, penalty in (
        (WINS, answered, rows.accepted, rows.labelled, WINS_PENALTY),
        (INVITES, answered, rows.overtaken, everything, INVITES_PENALTY),
        (QUESTION_INVITES, tf_idf.rows(questions)[rows.threads], rows.overtaken, everything, INVITES_PENALTY),
    ):
        residuals = outcomes - confounders @ np.linalg.lstsq(confounders[known], outcomes[known].astype(float))[0]
        weights.append(_ridge(texts[known], residuals[known], penalty))
        for seen, held in rows.folds():
            scores = texts[held] @ _ridge(texts[seen[known[seen]]], residuals[seen[known[seen]]], penalty)
            for row, score in zip(held, scores.tolist(), strict=True):
                features[row][name] = score
    return NgramRegression(tf_idf, np.array(weights)), features


def _ridge(texts: Sparse, targets: Array, penalty: float) -> Vector:
    if not len(targets):
        return np.zeros(texts.shape[1], np.float32)
    return np.asarray(Ridge(penalty, fit_intercept=False, solver="lsqr").fit(texts, targets).coef_, np.float32)


def _fit_another(features: Array, rows: AnswerTable, seed: int) -> tuple[BoostedTrees, list[FeatureRow]]:
    """Returns trees for whether another answer followed, and their out-of-fold log odds. Every thread teaches it."""
    log_odds = np.zeros(len(features))
    for seen, held in rows.folds():
        log_odds[held] = fit_trees(features[seen], rows.overtaken[seen], SETTINGS, seed).scores(features[held])
    return fit_trees(features, rows.overtaken, SETTINGS, seed), [{priors.ANOTHER: one} for one in log_odds.tolist()]


def _fit_correction(choice: ChoiceModel, features: Sequence[FeatureRow], rows: AnswerTable, seed: int) -> BoostedTrees:
    stages = [choice.correction_inputs(features[row - turn : row + 1]) for row, turn in enumerate(rows.turns)]
    inputs, log_odds = map(np.concatenate, zip(*stages, strict=True))
    return fit_trees(inputs, rows.accepted[rows.present], CORRECTION_SETTINGS, seed, rows.stage_weights, log_odds)


def fit_choice_model(features: Sequence[FeatureRow], rows: AnswerTable) -> ChoiceModel:
    """Returns the likeliest choice model, over every thread as it stood at each arrival."""
    names = [*priors.UTILITY_PRIORS, *priors.WINNER_PRESENT_PRIORS]
    known = np.ma.masked_invalid(feature_matrix(features, names))
    means = dict(zip(names, known.mean(0).filled(0).tolist(), strict=True))
    columns = centred(features, names, means)
    width = len(priors.UTILITY_PRIORS)
    loss = ChoiceLoss(columns[:, :width].copy(), columns[:, width:].copy(), rows)
    of_features = [prior for _, prior in priors.UTILITY_PRIORS.values()] + list(priors.WINNER_PRESENT_PRIORS.values())
    *weights, strength, bias = fit_weights(loss, [*of_features, priors.STRENGTH_PRIOR, priors.BIAS_PRIOR]).tolist()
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
