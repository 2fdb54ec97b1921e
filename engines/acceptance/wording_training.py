"""Fits the wording models with scikit-learn, and keeps only their weights."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse
from sklearn.linear_model import Ridge

from engines.acceptance.features import Numbers, Row, table
from engines.acceptance.rows import Case, Rows
from engines.acceptance.wording import INVITES, QUESTION_INVITES, WINS, Wording, coverage, phrases
from engines.arrays import Mask
from engines.text.encoder import Vector
from engines.text.ngrams import TfIdf, hashed

PLAIN_CAUSES = ("first", "order", "length", "delay", "crowding")
"""The models learn what these leave unexplained, so that wording does not stand in for them."""
WINS_PENALTY, INVITES_PENALTY = 4, 8


def fit_wording(cases: Sequence[Case], clues: Sequence[Row]) -> tuple[Wording, list[Row]]:
    """Also gives each answer's features, from models that did not see its thread."""
    rows = Rows(cases)
    questions = [phrases(case.thread.reading.words) for case in cases]
    answers = [phrases(words) for case in cases for words in case.thread.answer_words]
    # The extra text keeps one column in a history that has no word at all.
    tf_idf = TfIdf.fit([*questions, *answers, hashed(["^"])])
    asked, answered = tf_idf.rows(questions)[rows.threads], tf_idf.rows(answers)
    causes = np.column_stack([np.nan_to_num(table(clues, PLAIN_CAUSES)), np.ones(len(clues))])
    everything = np.ones(len(clues), bool)
    features, weights = [row for case in cases for row in coverage(tf_idf, case.thread)], {}
    for name, texts, outcomes, known, penalty in (
        (WINS, answered, rows.accepted, rows.labelled, WINS_PENALTY),
        (INVITES, answered, rows.overtaken, everything, INVITES_PENALTY),
        (QUESTION_INVITES, asked, rows.overtaken, everything, INVITES_PENALTY),
    ):
        surprises = outcomes - causes @ np.linalg.lstsq(causes[known], outcomes[known].astype(float))[0]
        weights[name] = _ridge(texts, surprises, known, penalty)
        for held in rows.folds():
            scores = texts[held] @ _ridge(texts, surprises, known & ~held, penalty)
            for row, score in zip(np.flatnonzero(held), scores.tolist(), strict=True):
                features[row][name] = score
    return Wording(tf_idf, weights), features


def _ridge(texts: sparse.csr_matrix, targets: Numbers, chosen: Mask, penalty: float) -> Vector:
    if not chosen.any():
        return np.zeros(texts.shape[1], np.float32)
    model = Ridge(penalty, fit_intercept=False, solver="lsqr").fit(texts[chosen], targets[chosen])
    return np.asarray(model.coef_, np.float32)
