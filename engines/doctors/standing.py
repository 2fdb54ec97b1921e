"""What was known of each doctor at one moment, whatever the question."""

from typing import NamedTuple

import numpy as np

from engines.arrays import Numbers, Places
from engines.doctors.archive import Archive
from engines.doctors.roster import DoctorRoster
from engines.text.encoder import Matrix

CASES_KEPT = 100
CASE_HALF_LIFE_DAYS = 180
OLDEST_CASE_WEIGHT = 0.03
PRIOR_CASES = 3
"""A doctor's averages start as if they had this many ordinary cases."""
PRIOR_DEPARTMENT_CASES = 8
LETTERS_PER_VOICE_SECOND = 5


class Cases(NamedTuple):
    """The past questions of some doctors."""

    owners: Places
    """Which of those doctors took each."""
    questions: Places
    weights: Numbers


class Standing:
    def __init__(self, archive: Archive, row: int) -> None:
        """As it was when the question in this row was asked."""
        self._doctors = len(archive.roster.members)
        known = archive.known_at(row)
        known = known[np.lexsort((archive.replies["day"][known], archive.replies["doctor"][known]))]
        replies = archive.replies[known]
        doctors, questions = replies["doctor"], replies["question"]
        self.answers = np.bincount(doctors, minlength=self._doctors)
        self._ends = np.cumsum(self.answers)
        self._replies, self._doctor, self._questions = known, doctors.copy(), questions.copy()
        # Ages run from the community's latest answers, so that a quiet spell ages nobody. Not from the very
        # latest, which may be a mistyped date.
        ages = np.maximum(min(np.sort(replies["day"])[-3:], default=0) - replies["day"], 0)
        self._weights = (0.5 ** (ages / CASE_HALF_LIFE_DAYS) + OLDEST_CASE_WEIGHT).astype(np.float32)
        by_asker = np.lexsort((replies["day"], replies["asker"]))
        self._askers, self._helpers = replies["asker"][by_asker], doctors[by_asker]

        self.activity = self._sums(self._weights)
        self.usual_length = float(archive.lengths[:row].sum() / max(row, 1))
        self.lengths = self._lead(archive.lengths[questions])
        self.department_lift = self._department_lift(archive.departments[questions], len(archive.roster.directory.ids))
        self.columns = _credentials(archive.roster) | self._habits(replies, ages) | self._responses(archive, row)

    def cases(self, places: Places) -> Cases:
        counts = np.minimum(self.answers[places], CASES_KEPT)
        rows = np.repeat(self._ends[places] - np.cumsum(counts), counts) + np.arange(counts.sum())
        return Cases(np.repeat(np.arange(len(places)), counts), self._questions[rows], self._weights[rows])

    def latest_replies(self, place: int, count: int) -> Places:
        """Rows of the archive's replies, oldest first."""
        return self._replies[self._ends[place] - min(self.answers[place], count) : self._ends[place]]

    def helpers_of(self, asker: int) -> Places:
        """The latest is last."""
        return self._helpers[slice(*np.searchsorted(self._askers, [asker, asker + bool(asker)]))]

    def _habits(self, replies: Numbers, ages: Numbers) -> dict[str, Numbers]:
        oldest = np.zeros(self._doctors)
        np.maximum.at(oldest, self._doctor, ages)
        size = replies["letters"] + LETTERS_PER_VOICE_SECOND * replies["voice"]
        return {
            "new": self.answers == 0,
            "answers": np.log1p(2 * self.answers),
            **{f"answers in {days} days": np.log1p(5 * self._sums(0.5 ** (ages / days))) for days in (15, 120, 365)},
            "answers alone": np.log1p(5 * self._sums(replies["alone"])),
            "tenure": np.log1p(oldest / 30),
            "speed": self._lead(-np.log1p(replies["hours"])),
            "fullness": self._lead(np.log(np.where(size > 0, size, np.nan))),
            "acceptance": self._lead(replies["credit"]),
        }

    def _responses(self, archive: Archive, row: int) -> dict[str, Numbers]:
        pings = archive.pings[archive.pings["question"] < row]
        return {f"pings {outcome}": self._lead(pings[outcome], pings["doctor"]) for outcome in ("answered", "passed")}

    def _department_lift(self, departments: Places, width: int) -> Matrix:
        """A doctor's share of each department's questions, against their share of all."""
        labelled = departments >= 0
        taken = np.zeros((self._doctors, width))
        np.add.at(taken, (self._doctor[labelled], departments[labelled]), self._weights[labelled])
        share = (self.activity + 0.3) / (self.activity + 0.3).sum()
        lift = (taken / share[:, None] + PRIOR_DEPARTMENT_CASES) / (taken.sum(0) + PRIOR_DEPARTMENT_CASES)
        return np.asarray(lift, np.float32)

    def _sums(self, values: Numbers) -> Numbers:
        return np.bincount(self._doctor, values, self._doctors)

    def _lead(self, values: Numbers, doctors: Places | None = None) -> Numbers:
        """How far each doctor's mean lies above everyone's. NaN is left out."""
        given = ~np.isnan(values)
        doctors, values = (self._doctor if doctors is None else doctors)[given], values[given]
        leads = np.bincount(doctors, values - values.sum() / max(len(values), 1), self._doctors)
        return leads / (np.bincount(doctors, minlength=self._doctors) + PRIOR_CASES)


def _credentials(roster: DoctorRoster) -> dict[str, Numbers]:
    members, works_in = roster.members, roster.works_in
    return {
        "colleagues": np.log1p(works_in @ works_in.sum(0) / np.maximum(works_in.sum(1), 1)),
        "patients helped": np.log1p([member.patients_helped for member in members]),
        "thanks": np.log1p([member.thanks for member in members]),
        "reputation": np.arcsinh([member.reputation for member in members]),
    }
