"""Fits the blend's linear models, and the stacker that weighs and calibrates all base models."""

import math
import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import PredefinedSplit
from sklearn.naive_bayes import MultinomialNB
from sklearn.svm import LinearSVC

from engines.arrays import Array, Indices, Matrix
from engines.errors import CareRelayError
from engines.learning.linear import Prior, fit_weights
from engines.routing.blend import LinearModels, Stacker
from engines.routing.features import RoutingFeatures
from engines.text.ngrams import TfIdf

FOLDS = 5
ENOUGH_HELD_ROWS = 2500
"""How many out-of-fold rows the stacker's few dozen weights need. Beyond this, another fold only costs time."""
PRIOR_TEXTS = 3
"""An n-gram starts as if seen in this many typical texts, so that a rare one does not look telling by chance."""
PRIOR_STD = 0.5
"""How far the stacker may stray from the starter alone. It matters with dozens of labels, and hardly with thousands."""
SMALL_DEPARTMENT_FAVOUR = 0.25
"""Takes back this much of the log odds that a department gains from its size alone."""
HALF_TRUST_LABELS = 3
"""With this many labels, a department hands over half of the starter's probability."""
KEPT_AGAINST_CORRECTIONS = 0.4
"""The most that the starter keeps. Under a half, so that a correction that is made every time still overrules it."""


def stratified_folds(labels: Indices, seed: int) -> list[tuple[Indices, Indices]]:
    """Returns the seen and held-out rows of as many folds as are needed. Each has a like share of every department."""
    shuffled = np.random.default_rng(seed).permutation(len(labels))
    fold_of_row = np.argsort(shuffled[np.argsort(labels[shuffled], kind="stable")]) % FOLDS
    return list(PredefinedSplit(fold_of_row).split())[: math.ceil(ENOUGH_HELD_ROWS * FOLDS / len(labels))]


def fit_linear_models(features: Sequence[RoutingFeatures], labels: Indices, seed: int) -> LinearModels:
    departments = len(features[0].starter)
    tf_idf = _weight_by_divergence(TfIdf.fit([one.grams for one in features]), features, labels)
    grams = tf_idf.rows(one.grams for one in features)
    context = np.array([one.context for one in features])
    embedding = np.hstack([np.array([one.embedding for one in features]), context])
    machine = LinearSVC(C=0.2, tol=1e-2, class_weight="balanced", random_state=seed)
    # With a few labels in many departments, scikit-learn wonders aloud whether they are classes at all.
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        return LinearModels(
            tf_idf,
            _bayes_weights(grams, labels, departments),
            _weights(machine, sparse.hstack([grams, context], "csr"), labels, departments),
            _weights(LogisticRegression(C=3, max_iter=300), embedding, labels, departments),
            _weights(LogisticRegression(C=5, max_iter=300), context, labels, departments),
        )


def _weight_by_divergence(tf_idf: TfIdf, features: Sequence[RoutingFeatures], labels: Indices) -> TfIdf:
    """Weighs each n-gram by how far the departments of its texts stray from those of all texts."""
    members = labels[:, None] == np.unique(labels)
    counts = tf_idf.rows(one.grams for one in features).sign().T @ members
    usual = members.mean(0)
    shares = (counts + PRIOR_TEXTS * usual) / (counts.sum(1, keepdims=True) + PRIOR_TEXTS)
    divergence = (shares * np.log(shares / usual)).sum(1)
    return TfIdf(tf_idf.known, (tf_idf.weights * np.sqrt(divergence + 0.01)).astype(np.float32))


def _bayes_weights(grams: sparse.csr_matrix, labels: Indices, departments: int) -> Matrix:
    model = MultinomialNB(alpha=0.02).fit(grams, labels)
    weights = np.zeros((grams.shape[1], departments), np.float32)
    weights[:, model.classes_] = (model.feature_log_prob_ - model.feature_log_prob_.mean(0)).T
    return weights


def _weights(model: Any, rows: Any, labels: Indices, departments: int) -> Matrix:
    """Fits a scikit-learn model and returns its weights, with the bias as the last row. Unseen labels get zeros."""
    weights = np.zeros((rows.shape[1] + 1, departments), np.float32)
    if len(set(labels)) > 1:
        model.fit(rows, labels)
        fitted = np.vstack([model.coef_.T, model.intercept_])
        # For two classes, scikit-learn keeps only the second one's weights.
        weights[:, model.classes_] = np.hstack([-fitted, fitted]) if len(model.classes_) == 2 else fitted
    return weights


def fit_stacker(scores: Array, labels: Indices, seen_counts: Array, counts: Array) -> Stacker:
    """Returns the likeliest stacker for out-of-fold scores. `seen_counts` has the labels that each row's models saw."""
    if not np.isfinite(scores).all():
        raise CareRelayError("Training the blend stopped, because a model gave NaN scores. Train with another seed.")
    departments, models = scores.shape[1:]
    truth = np.eye(departments, dtype=bool)[labels]
    starter = np.exp(scores[..., 0])
    trust = _trust(seen_counts)

    def loss(weights: Array) -> tuple[float, Array]:
        stacker = Stacker(weights[:models], weights[models:], trust)
        learned = stacker.learned(scores)
        likelihoods = stacker.probabilities(scores)[truth]
        errors = ((starter * trust).sum(1) * learned[truth] / likelihoods)[:, None] * (learned - truth)
        return -np.log(likelihoods).sum(), np.r_[np.tensordot(errors, scores, 2), errors.sum(0)]

    # No model may count against its own opinion: labels are often corrections, on which the starter is always wrong.
    priors = [Prior(mean, PRIOR_STD, lower=0) for mean in np.eye(models)[0]] + [Prior(0, PRIOR_STD)] * departments
    weights, bias = np.split(fit_weights(loss, priors), [models])
    kept = KEPT_AGAINST_CORRECTIONS * _correction_bias(starter, labels)
    return Stacker(weights, bias - SMALL_DEPARTMENT_FAVOUR * np.log1p(counts), (1 - kept) * _trust(counts))


def _trust(counts: Array) -> Array:
    return np.asarray(counts / (counts + HALF_TRUST_LABELS))


def _correction_bias(starter: Array, labels: Indices) -> float:
    """Returns 0 if the starter is right at least half as often as it expects to be, and up to 1 if it never is.

    People correct the card when it is wrong, so such labels hide all the questions that the starter gets right.
    """
    right = (starter.argmax(1) == labels).mean()
    expected = starter.max(1).mean()
    return float(max(0, 1 - 2 * right / expected))
