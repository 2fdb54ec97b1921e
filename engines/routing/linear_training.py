"""Fits the blend's linear voters with scikit-learn, and keeps only their weights."""

import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import MultinomialNB
from sklearn.svm import LinearSVC

from engines.routing.clues import Clues
from engines.routing.linear import LinearVoters
from engines.routing.router import Labels
from engines.text.encoder import Matrix
from engines.text.ngrams import TfIdf

PRIOR_TEXTS = 3
"""An n-gram starts as if seen in this many typical texts, so that a rare one does not look telling by chance."""


def fit_linear_voters(clues: Sequence[Clues], labels: Labels, seed: int) -> LinearVoters:
    departments = len(clues[0].starter)
    tf_idf = _favour_telling(TfIdf.fit([one.grams for one in clues]), clues, labels)
    grams = tf_idf.rows(one.grams for one in clues)
    context = np.array([one.context for one in clues])
    meaning = np.hstack([np.array([one.meaning for one in clues]), context])
    machine = LinearSVC(C=0.2, tol=1e-2, class_weight="balanced", random_state=seed)
    # With a few labels in many departments, scikit-learn wonders aloud whether they are classes at all.
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        return LinearVoters(
            tf_idf,
            _bayes_weights(grams, labels, departments),
            _weights(machine, sparse.hstack([grams, context], "csr"), labels, departments),
            _weights(LogisticRegression(C=3, max_iter=300), meaning, labels, departments),
            _weights(LogisticRegression(C=5, max_iter=300), context, labels, departments),
        )


def _favour_telling(tf_idf: TfIdf, clues: Sequence[Clues], labels: Labels) -> TfIdf:
    """Weighs each n-gram by how far the departments of its texts stray from those of all texts."""
    members = labels[:, None] == np.unique(labels)
    counts = tf_idf.rows(one.grams for one in clues).sign().T @ members
    usual = members.mean(0)
    shares = (counts + PRIOR_TEXTS * usual) / (counts.sum(1, keepdims=True) + PRIOR_TEXTS)
    divergence = (shares * np.log(shares / usual)).sum(1)
    return TfIdf(tf_idf.known, (tf_idf.weights * np.sqrt(divergence + 0.01)).astype(np.float32))


def _bayes_weights(grams: sparse.csr_matrix, labels: Labels, departments: int) -> Matrix:
    model = MultinomialNB(alpha=0.02).fit(grams, labels)
    weights = np.zeros((grams.shape[1], departments), np.float32)
    weights[:, model.classes_] = (model.feature_log_prob_ - model.feature_log_prob_.mean(0)).T
    return weights


def _weights(model: Any, rows: Any, labels: Labels, departments: int) -> Matrix:
    """The last row is the bias. A department without labels gets zeros."""
    weights = np.zeros((rows.shape[1] + 1, departments), np.float32)
    if len(set(labels)) > 1:
        model.fit(rows, labels)
        fitted = np.vstack([model.coef_.T, model.intercept_])
        # For two classes, scikit-learn keeps only the second one's weights.
        weights[:, model.classes_] = np.hstack([-fitted, fitted]) if len(model.classes_) == 2 else fitted
    return weights
