"""Past questions as they looked at the time: the doctors as they stood, and the departments' probabilities."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import PredefinedSplit

from engines.arrays import Indices, Mask, Matrix
from engines.doctors.history import AnswerHistory, DoctorStats
from engines.learning.timeline import day_of
from engines.routing.engine import MIN_LABELS
from engines.routing.router import Router
from engines.text.ngrams import TfIdf, hashed
from engines.trainable import Example

PERIODS = 24
MOST_EXAMPLES = 5000
WARM_UP_SHARE = 0.1
"""The share of the first questions that only make a history for the rest."""

FOLDS = 3
STARTER_SHARE = 0.1


@dataclass(frozen=True)
class Period:
    stats: DoctorStats
    present: Mask
    """Who had joined by its end."""
    examples: Sequence[Example]


def after_warm_up(examples: Sequence[Example]) -> Sequence[Example]:
    return examples[int(WARM_UP_SHARE * len(examples)) :][-MOST_EXAMPLES:]


def split_into_periods(history: AnswerHistory, examples: Sequence[Example]) -> list[Period]:
    """Returns the examples, which must be in the history's order, in periods that share the doctors' statistics."""
    joined = np.array([day_of(one.joined_at, -np.inf) for one in history.roster.members])
    # An imported history can be older than the member record.
    np.minimum.at(joined, history.replies["doctor"], history.replies["day"])
    periods = []
    for part in np.array_split(np.arange(len(examples)), min(PERIODS, len(examples))):
        own = examples[part[0] : part[-1] + 1]
        first, last = (history.rows[example.question.id] for example in (own[0], own[-1]))
        periods.append(Period(DoctorStats(history, first), ~(joined > history.asked[last]), own))
    return periods


class ProxyRouter:
    """A linear router over the starter's opinion, the n-grams and the encoder's vector.

    The live router has seen past questions' labels, and would look too good.
    """

    def __init__(self, starter: Router, ids: Sequence[str], examples: Sequence[Example]) -> None:
        routes = (starter.route(example.question, example.reading) for example in examples)
        self._starter = np.array([[route[id] for id in ids] for route in routes], np.float32)
        columns = {id: column for column, id in enumerate(ids)}
        self._labels = np.array([columns.get(example.question.department or "", -1) for example in examples])
        grams = [example.reading.content_grams for example in examples]
        tf_idf = TfIdf.fit([hashed([""]), *grams])
        vectors = np.array([example.reading.vector for example in examples])
        parts = [0.7 * vectors, 0.12 * np.log(self._starter + 1e-6), 0.3 * self._starter]
        self._rows = sparse.hstack([tf_idf.rows(grams), *parts], "csr")

    def chances(self, seen: Indices, asked: Indices) -> Matrix:
        """Returns the probabilities of the rows `asked`, learned from the labels of the rows `seen`."""
        seen = seen[self._labels[seen] >= 0]
        chances = self._starter[asked]
        if len(seen) < MIN_LABELS or len(set(self._labels[seen])) < 2:
            return chances
        # It stops early on purpose, and small departments make scikit-learn doubt that they are classes.
        with warnings.catch_warnings(action="ignore"):
            model = LogisticRegression(C=6, max_iter=50, tol=1e-3).fit(self._rows[seen], self._labels[seen])
        chances *= STARTER_SHARE
        chances[:, model.classes_] += (1 - STARTER_SHARE) * model.predict_proba(self._rows[asked])
        return chances

    def out_of_fold(self) -> Matrix:
        chances = self._starter.copy()
        for seen, held in PredefinedSplit(np.arange(len(chances)) % FOLDS).split():
            chances[held] = self.chances(seen, held)
        return chances
