"""Who answered what, and each doctor's record as of a moment. A question is known by its row, a doctor by index."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from engines.arrays import Array, Indices, Matrix, shrunk_deviations
from engines.community import Community
from engines.doctors.candidates import Candidates
from engines.doctors.ranker import DoctorRoster
from engines.learning.timeline import Timeline, day_of
from engines.ranking import profile_text
from engines.records import Answer, Question
from engines.text.length import LETTERS_PER_SPOKEN_SECOND, count_letters

FEW_REPLIES = 5
"""A doctor with fewer replies than this is new."""
REPLY = np.dtype(
    [
        *[(name, np.intp) for name in ("question", "doctor", "asker")],
        *[(name, np.float64) for name in ("day", "hours", "letters", "voice", "credit", "alone")],
    ]
)
"""All that one doctor said in one thread. `credit` is 1 for an accepted answer, and a half for one followed up."""
PING = np.dtype([("question", np.intp), ("doctor", np.intp), ("answered", np.bool_), ("passed", np.bool_)])

CASES_KEPT = 100
CASE_HALF_LIFE_DAYS = 180
OLDEST_CASE_WEIGHT = 0.03
PRIOR_CASES = 3
"""A doctor's averages start as if they had this many ordinary cases."""
PRIOR_DEPARTMENT_CASES = 8


def length_of(question: Question) -> float:
    return float(np.log(len(question.full_text)))


class AnswerHistory:
    def __init__(self, community: Community, roster: DoctorRoster) -> None:
        history = community.history
        self.roster = roster
        self.candidates = Candidates(community, roster)
        self.profiles = [profile_text(doctor) for doctor in roster.members]
        self.texts = [question.full_text for question in history]
        self.rows = {question.id: row for row, question in enumerate(history)}
        authors = dict.fromkeys(question.author for question in history if question.author)
        self.askers: dict[str | None, int] = {author: number for number, author in enumerate(authors, start=1)}
        """Each asker's number. 0 is for a question with no author."""
        self.asked = np.array([day_of(question.asked_at) for question in history])
        self.lengths = np.array([length_of(question) for question in history])
        columns = {id: column for column, id in enumerate(roster.directory.ids)}
        self.departments = np.array([columns.get(question.department or "", -1) for question in history], np.intp)

        replies = [reply for row, question in enumerate(history) for reply in self._replies_to(row, question)]
        self.replies = np.array([fields for fields, _ in replies], REPLY)
        self.reply_texts = [text for _, text in replies]
        """Each reply's text, or the question's where it has none."""
        days = self.replies["day"]
        # Undated history counts as the oldest.
        days[np.isnan(days)] = min(days[~np.isnan(days)], default=0)

        contacts = [one for one in community.contacts if one.question in self.rows and one.member in roster.indices]
        pings = [
            (self.rows[one.question], roster.indices[one.member], one.outcome == "answered", one.outcome == "passed")
            for one in contacts
            if one.is_their_choice
        ]
        self.pings = np.array(sorted(pings), PING)
        """The pings that their doctors answered, passed or ignored."""

    def known_at(self, row: int) -> Indices:
        """Returns the replies that had been given when the question in this row was asked. Beyond the last row, all."""
        late = self.replies["day"] > (self.asked[row] if row < len(self.asked) else np.nan)
        return np.flatnonzero((self.replies["question"] < row) & ~late)

    def answerers(self, question: Question) -> Indices:
        return self._of_question(self.replies, question)["doctor"]

    def gains(self, question: Question, doctors: Indices) -> Array:
        """Returns each doctor's gain: 0 unless they answered, and more if the asker accepted it."""
        replies = self._of_question(self.replies, question)
        return np.asarray((doctors[:, None] == replies["doctor"]) @ (1 + replies["credit"]))

    def declined(self, question: Question) -> Indices:
        """Returns the doctors who passed or ignored a ping about the question."""
        pings = self._of_question(self.pings, question)
        doctors: Indices = pings["doctor"][~pings["answered"]]
        return doctors

    def _of_question(self, table: Array, question: Question) -> Array:
        row = self.rows[question.id]
        return table[slice(*np.searchsorted(table["question"], [row, row + 1]))]

    def _replies_to(self, row: int, question: Question) -> Iterator[tuple[tuple[float, ...], str]]:
        by_doctor: dict[int, list[Answer]] = defaultdict(list)
        for answer in question.answers:
            if answer.author in self.roster.indices and answer.author != question.author:
                by_doctor[self.roster.indices[answer.author]].append(answer)
        asker = self.askers.get(question.author, 0)
        for index, answers in by_doctor.items():
            answered = day_of(min(filter(None, (answer.answered_at for answer in answers)), default=None))
            day = self.asked[row] if np.isnan(answered) else answered
            hours = np.maximum(24 * (answered - self.asked[row]), 0)
            letters = sum(count_letters(one.text) for one in answers)
            voice = sum(one.voice_seconds for one in answers)
            credit = max(max(float(one.accepted), one.followed_up / 2) for one in answers)
            fields = (row, index, asker, day, hours, letters, voice, credit, 1 / len(by_doctor))
            yield fields, next((answer.text for answer in answers if answer.text), self.texts[row])


class PastCases(NamedTuple):
    """The past questions of some doctors."""

    owners: Indices
    """Which of those doctors took each."""
    questions: Indices
    weights: Array


class DoctorStats:
    def __init__(self, history: AnswerHistory, row: int | None = None) -> None:
        """Counts what was known when the question in this row was asked, or with no row all of the history."""
        row = len(history.texts) if row is None else row
        self.roster = history.roster
        self._doctors = len(self.roster.members)
        known = history.known_at(row)
        known = known[np.lexsort((history.replies["day"][known], history.replies["doctor"][known]))]
        replies = history.replies[known]
        self._replies = known
        self._doctor = replies["doctor"].copy()
        self._questions = replies["question"].copy()
        self.answers = np.bincount(self._doctor, minlength=self._doctors)
        self._by_doctor = Timeline(self._doctor, replies["day"], self._doctors)
        # Ages run from the community's latest answers, so that a quiet spell ages nobody. Not from the very
        # latest, which may be a mistyped date.
        ages = np.maximum(min(np.sort(replies["day"])[-3:], default=0) - replies["day"], 0)
        self._weights = (0.5 ** (ages / CASE_HALF_LIFE_DAYS) + OLDEST_CASE_WEIGHT).astype(np.float32)
        self._askers = history.askers
        self._by_asker = Timeline(replies["asker"], replies["day"], len(history.askers) + 1)

        self.activity = self._sums(self._weights)
        self.usual_length = float(history.lengths[:row].sum() / max(row, 1))
        self.lengths = self._deviations(history.lengths[self._questions])
        self.department_lift = self._department_lift(history.departments[self._questions])
        pings = history.pings[history.pings["question"] < row]
        self.columns = _credentials(self.roster) | self._habits(replies, ages, pings)

    def cases(self, indices: Indices) -> PastCases:
        owners, rows = self._by_doctor.latest(indices, np.inf, CASES_KEPT)
        return PastCases(owners, self._questions[rows], self._weights[rows])

    def latest_replies(self, index: int, count: int) -> Indices:
        """Returns a doctor's last rows of the history's replies, oldest first."""
        return self._replies[self._by_doctor.order[self._by_doctor.span(index)][-count:]]

    def helpers_of(self, asker: str | None) -> Indices:
        """Returns the doctors who have answered this asker, the latest last."""
        replies = self._by_asker.span(self._askers[asker]) if asker in self._askers else slice(0)
        return self._doctor[self._by_asker.order[replies]]

    def _habits(self, replies: Array, ages: Array, pings: Array) -> dict[str, Array]:
        oldest = np.zeros(self._doctors)
        np.maximum.at(oldest, self._doctor, ages)
        size = replies["letters"] + LETTERS_PER_SPOKEN_SECOND * replies["voice"]
        return {
            "new": self.answers == 0,
            "answers": np.log1p(2 * self.answers),
            **{f"answers in {days} days": np.log1p(5 * self._sums(0.5 ** (ages / days))) for days in (15, 120, 365)},
            "answers alone": np.log1p(5 * self._sums(replies["alone"])),
            "tenure": np.log1p(oldest / 30),
            "speed": self._deviations(-np.log1p(replies["hours"])),
            "fullness": self._deviations(np.log(np.where(size > 0, size, np.nan))),
            "acceptance": self._deviations(replies["credit"]),
            "pings answered": shrunk_deviations(pings["doctor"], pings["answered"], self._doctors, PRIOR_CASES),
            "pings passed": shrunk_deviations(pings["doctor"], pings["passed"], self._doctors, PRIOR_CASES),
        }

    def _department_lift(self, departments: Indices) -> Matrix:
        """Returns each doctor's share of each department's questions, against their share of all."""
        labelled = departments >= 0
        taken = np.zeros(self.roster.works_in.shape)
        np.add.at(taken, (self._doctor[labelled], departments[labelled]), self._weights[labelled])
        share = (self.activity + 0.3) / (self.activity + 0.3).sum()
        lift = (taken / share[:, None] + PRIOR_DEPARTMENT_CASES) / (taken.sum(0) + PRIOR_DEPARTMENT_CASES)
        return np.asarray(lift, np.float32)

    def _sums(self, values: Array) -> Array:
        return np.bincount(self._doctor, values, self._doctors)

    def _deviations(self, values: Array) -> Array:
        """Returns how far each doctor's mean lies above everyone's, shrunk towards 0. NaN is left out."""
        given = ~np.isnan(values)
        return shrunk_deviations(self._doctor[given], values[given], self._doctors, PRIOR_CASES)


def _credentials(roster: DoctorRoster) -> dict[str, Array]:
    members = roster.members
    works_in = roster.works_in
    return {
        "colleagues": np.log1p(works_in @ works_in.sum(0) / np.maximum(works_in.sum(1), 1)),
        "patients helped": np.log1p([member.patients_helped for member in members]),
        "thanks": np.log1p([member.thanks for member in members]),
        "reputation": np.arcsinh([member.reputation for member in members]),
    }
