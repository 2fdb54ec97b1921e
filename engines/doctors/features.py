"""The features of a question and a doctor, in training and in serving, with the prior on each one's weight."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import sparse

from engines.arrays import Array, Indices, Mask, Matrix, Vector, unit
from engines.doctors.history import DoctorStats, PastCases, length_of
from engines.doctors.paper.recommenders import COMBINED, SIMILAR_DOCTORS, SIMILAR_PATIENTS, GuidanceRecommenders
from engines.doctors.text_features import TextFeatures, TextFeaturizer
from engines.ranking import CLOSE_PROFILE, Reason
from engines.records import Question
from engines.text.reading import Reading

NETWORK = "expert matching"
SKETCH_WIDTH = 32
ROUGH_ACTIVITY, ROUGH_SIMILARITY = 0.6, 2
LEAST_FIT = 1e-3
REFERENCE_CASES = 200
SHARPNESS = 10
"""How much more a close case counts than a distant one."""
CLOSE_CASE = 0.35
CLOSE_WORDING = 0.15
CLEAR_LEAD = 0.2


class Feature(NamedTuple):
    name: str
    mean: float
    """The expected weight in log odds, which it keeps where the history says nothing about it."""
    std: float
    reason: Reason | None = None


FEATURES = (
    Feature("department", 0.7, 0.3),
    Feature("department chance", 0, 0.5),
    Feature("colleagues", 0, 0.5),
    Feature("department history", 0.1, 0.2, "similar-cases"),
    Feature("profile meaning", 1, 1, "profile"),
    Feature("profile wording", 3, 4, "profile"),
    Feature("mean case meaning", 1.5, 1.5, "similar-cases"),
    Feature("mean case wording", 3, 5, "similar-cases"),
    Feature("near case meaning", 0.1, 0.2, "similar-cases"),
    Feature("near case wording", 0.2, 0.4, "similar-cases"),
    Feature("case length", 0.3, 1),
    Feature(SIMILAR_PATIENTS, 0, 0.5, "similar-cases"),
    Feature(SIMILAR_DOCTORS, 0, 0.3),
    Feature(COMBINED, 0, 0.1),
    Feature("helped before", 1, 1, "helped-before"),
    Feature("new", 0.5, 0.7),
    Feature("answers", 0, 0.3, "active"),
    Feature("answers in 15 days", 0.15, 0.2, "active"),
    Feature("answers in 120 days", 0.2, 0.2, "active"),
    Feature("answers in 365 days", 0.2, 0.2, "active"),
    Feature("answers alone", 0, 0.3, "active"),
    Feature("tenure", 0, 0.2),
    Feature("pings answered", 2, 1.5, "active"),
    Feature("pings passed", -0.5, 1),
    Feature("speed", 0.15, 0.2, "quick"),
    Feature("fullness", 0.15, 0.3, "thorough"),
    Feature("acceptance", 0.5, 1),
    Feature("patients helped", 0, 0.2),
    Feature("thanks", 0.05, 0.2),
    Feature("reputation", 0, 0.2),
    # Last, because it is added after the others, and fitted apart from them.
    Feature(NETWORK, 0.1, 0.2),
)
FEATURE_NAMES = [feature.name for feature in FEATURES]


@dataclass(frozen=True)
class DoctorQuery:
    question: Question
    vector: Vector
    text: TextFeatures
    chances: Vector


@dataclass(frozen=True)
class DoctorFeatures:
    matrix: Matrix
    """A row for each doctor, and a column for each of `FEATURES`. The network's is left at zero."""
    true_of: dict[Reason, Mask]
    """Of whom each reason can be said."""


class DoctorFeaturizer:
    """The doctors as of one moment, ready for any question."""

    def __init__(
        self, featurizer: TextFeaturizer, stats: DoctorStats, questions: TextFeatures, profiles: TextFeatures
    ) -> None:
        self._featurizer = featurizer
        self._stats = stats
        self._roster = roster = stats.roster
        self._questions = questions
        self._profiles = profiles
        cases = stats.cases(np.arange(len(roster.members)))
        shape = (len(roster.members), questions.grams.shape[0])
        taken = sparse.csr_matrix((np.ones(len(cases.owners), np.float32), (cases.owners, cases.questions)), shape)
        self._recommenders = GuidanceRecommenders(featurizer, taken, questions, profiles)
        self._reference = np.unique(cases.questions)[-REFERENCE_CASES:]
        self._axes = featurizer.axes[:, :SKETCH_WIDTH]
        self._sketches = unit(taken @ (questions.meaning @ self._axes) + 2 * (profiles.meaning @ self._axes))
        self._rough_activity = (ROUGH_ACTIVITY * np.log(stats.activity + 0.5)).astype(np.float32)

    def query(self, question: Question, reading: Reading, department_chances: Vector) -> DoctorQuery:
        return DoctorQuery(question, reading.vector, self._featurizer.transform([reading]), department_chances)

    def rough_scores(self, query: DoctorQuery) -> Vector:
        """Returns a cheap score for every doctor, which picks the short list."""
        similarity = self._sketches @ unit((query.text.meaning @ self._axes)[0])
        rough: Vector = np.log(self._roster.department_fit(query.chances) + LEAST_FIT) + ROUGH_SIMILARITY * similarity
        return rough + self._rough_activity

    def features(self, query: DoctorQuery, indices: Indices) -> DoctorFeatures:
        stats = self._stats
        cases = stats.cases(indices)
        fit = self._roster.department_fit(query.chances)[indices]
        grams = query.text.grams.toarray()[0]
        earlier = stats.helpers_of(query.question.author)
        compared = np.concatenate([cases.questions, self._reference])
        meaning = self._questions.meaning[compared] @ query.text.meaning.to_float()[0]
        wording = self._questions.grams[compared] @ grams
        columns = {
            "department": np.log(fit + LEAST_FIT),
            "department chance": fit,
            "department history": np.log1p((stats.department_lift[indices] - 1) @ query.chances),
            "profile meaning": self._roster.profiles[indices] @ query.vector,
            "profile wording": np.sqrt(self._profiles.grams[indices] @ grams),
            **_similarity_features("meaning", meaning, cases, len(indices)),
            **_similarity_features("wording", wording, cases, len(indices)),
            "case length": stats.lengths[indices] * np.clip(length_of(query.question) - stats.usual_length, -2, 2),
            **self._recommenders.columns(query.text, indices, cases, earlier),
            "helped before": np.isin(indices, earlier),
            **{name: column[indices] for name, column in stats.columns.items()},
            NETWORK: np.zeros(len(indices)),
        }
        close = ((meaning >= CLOSE_CASE) | (wording >= CLOSE_WORDING))[: len(cases.owners)]
        true_of: dict[Reason, Mask] = {
            "profile": (columns["profile meaning"] >= CLOSE_PROFILE)
            | (columns["profile wording"] ** 2 >= CLOSE_WORDING),
            "similar-cases": np.bincount(cases.owners[close], minlength=len(indices)) > 0,
            # About two answers in the last fortnight.
            "active": columns["answers in 15 days"] >= 2,
            "quick": columns["speed"] >= CLEAR_LEAD,
            "thorough": columns["fullness"] >= CLEAR_LEAD,
            "helped-before": columns["helped before"] > 0,
        }
        return DoctorFeatures(np.array([columns[name] for name in FEATURE_NAMES], np.float32).T, true_of)


def _similarity_features(kind: str, cosines: Vector, cases: PastCases, doctors: int) -> dict[str, Array]:
    """Returns mean and near-case similarity. `cosines` has the doctors' cases, then a reference of what is usual."""
    owners = cases.owners
    own, reference = np.split(cosines, [len(owners)])
    usual = np.exp(SHARPNESS * reference).mean() if len(reference) else 1
    near = np.bincount(owners, cases.weights * np.exp(SHARPNESS * own) / usual, doctors)
    return {
        f"mean case {kind}": np.bincount(owners, own, doctors) / (np.bincount(owners, minlength=doctors) + 2),
        f"near case {kind}": np.log((near + 0.7) / (np.bincount(owners, cases.weights, doctors) + 0.7)),
    }
