"""The doctors at one moment, ready for any question. Training and serving get their features here."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from engines.arrays import Mask, Numbers, Places
from engines.doctors.archive import asker_key, length_of
from engines.doctors.features import NAMES, NETWORK
from engines.doctors.guidance import Guidance
from engines.doctors.lens import Lens, Seen
from engines.doctors.roster import DoctorRoster
from engines.doctors.standing import Cases, Standing
from engines.ranking import CLOSE_PROFILE, Reason
from engines.records import Question
from engines.text.encoder import Matrix, Vector, unit

SKETCH_WIDTH = 32
ROUGH_ACTIVITY, ROUGH_LIKENESS = 0.6, 2
LEAST_FIT = 1e-3
BACKGROUND_CASES = 200
SHARPNESS = 10
"""How much more a close case counts than a distant one."""
CLOSE_CASE, CLOSE_WORDING, CLEAR_LEAD = 0.35, 0.15, 0.2


@dataclass(frozen=True)
class Query:
    question: Question
    vector: Vector
    seen: Seen
    chances: Vector


@dataclass(frozen=True)
class Evidence:
    features: Matrix
    """A row for each doctor, and a column for each of `FEATURES`. The network's is left at zero."""
    true_of: dict[Reason, Mask]
    """Of whom each reason can be said."""


class Snapshot:
    def __init__(self, lens: Lens, roster: DoctorRoster, standing: Standing, questions: Seen, profiles: Seen) -> None:
        self.standing = standing
        self._roster, self._questions, self._profiles = roster, questions, profiles
        cases = standing.cases(np.arange(len(roster.members)))
        shape = (len(roster.members), questions.grams.shape[0])
        taken = sparse.csr_matrix((np.ones(len(cases.owners), np.float32), (cases.owners, cases.questions)), shape)
        self._guidance = Guidance(lens, taken, standing, questions, profiles)
        self._background = np.unique(cases.questions)[-BACKGROUND_CASES:]
        self._axes = lens.axes[:, :SKETCH_WIDTH]
        self._sketches = unit(taken @ self._sketch(questions) + 2 * self._sketch(profiles))
        self._rough_activity = (ROUGH_ACTIVITY * np.log(standing.activity + 0.5)).astype(np.float32)

    def rough_scores(self, query: Query) -> Vector:
        """For every doctor, at a few dozen products each. They pick the short list."""
        likeness = self._sketches @ unit(self._sketch(query.seen)[0])
        rough: Vector = np.log(self._roster.fit(query.chances) + LEAST_FIT) + ROUGH_LIKENESS * likeness
        return rough + self._rough_activity

    def evidence(self, query: Query, places: Places) -> Evidence:
        standing, cases = self.standing, self.standing.cases(places)
        fit, grams = self._roster.fit(query.chances)[places], query.seen.grams.toarray()[0]
        earlier = standing.helpers_of(asker_key(query.question))
        compared = np.concatenate([cases.questions, self._background])
        meaning = self._questions.meaning.cosines(query.seen.meaning.unpacked()[0], compared)
        wording = self._questions.grams[compared] @ grams
        columns = {
            "department": np.log(fit + LEAST_FIT),
            "department chance": fit,
            "department history": np.log1p((standing.department_lift[places] - 1) @ query.chances),
            "profile meaning": self._roster.profiles[places] @ query.vector,
            "profile wording": np.sqrt(self._profiles.grams[places] @ grams),
            **_likeness("meaning", meaning, cases, len(places)),
            **_likeness("wording", wording, cases, len(places)),
            "case length": standing.lengths[places] * np.clip(length_of(query.question) - standing.usual_length, -2, 2),
            **self._guidance.columns(query.seen, places, cases, earlier),
            "helped before": np.isin(places, earlier),
            **{name: column[places] for name, column in standing.columns.items()},
            NETWORK: np.zeros(len(places)),
        }
        close = ((meaning >= CLOSE_CASE) | (wording >= CLOSE_WORDING))[: len(cases.owners)]
        true_of: dict[Reason, Mask] = {
            "profile": (columns["profile meaning"] >= CLOSE_PROFILE)
            | (columns["profile wording"] ** 2 >= CLOSE_WORDING),
            "similar-cases": np.bincount(cases.owners[close], minlength=len(places)) > 0,
            # About two answers in the last fortnight.
            "active": columns["answers in 15 days"] >= 2,
            "quick": columns["speed"] >= CLEAR_LEAD,
            "thorough": columns["fullness"] >= CLEAR_LEAD,
            "helped-before": columns["helped before"] > 0,
        }
        return Evidence(np.array([columns[name] for name in NAMES], np.float32).T, true_of)

    def _sketch(self, seen: Seen) -> Matrix:
        # In parts, so that a long history is never unpacked at once.
        starts = range(0, max(1, len(seen.meaning.scales)), 10_000)
        return np.concatenate([seen.meaning[start : start + 10_000].unpacked() @ self._axes for start in starts])


def _likeness(kind: str, cosines: Vector, cases: Cases, doctors: int) -> dict[str, Numbers]:
    """`cosines` has the doctors' cases, then the background that says what is usual for this question."""
    owners, own, background = cases.owners, cosines[: len(cases.owners)], cosines[len(cases.owners) :]
    usual = np.exp(SHARPNESS * background).mean() if len(background) else 1
    near = np.bincount(owners, cases.weights * np.exp(SHARPNESS * own) / usual, doctors)
    return {
        f"mean case {kind}": np.bincount(owners, own, doctors) / (np.bincount(owners, minlength=doctors) + 2),
        f"near case {kind}": np.log((near + 0.7) / (np.bincount(owners, cases.weights, doctors) + 0.7)),
    }
