"""Who answered what, as arrays. A question is known by its row in the history, and a doctor by their index."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from engines.arrays import Array, Indices
from engines.community import Community
from engines.doctors.ranker import DoctorRoster
from engines.learning.timeline import day_of
from engines.ranking import profile_text
from engines.records import Answer, Question
from engines.text.length import count_letters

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


def length_of(question: Question) -> float:
    return float(np.log(len(question.full_text)))


class AnswerHistory:
    def __init__(self, community: Community, roster: DoctorRoster) -> None:
        history = community.history
        self.roster = roster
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

        pings = [
            (self.rows[question], roster.indices[member], outcome == "answered", outcome == "passed")
            for question, member, outcome in community.contacts
            if question in self.rows and member in roster.indices
        ]
        self.pings = np.array(sorted(pings), PING)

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

    def could_answer(self, question: Question) -> Indices | None:
        """Returns the doctors who were pinged or answered, or None if the question was open to all."""
        pinged = self._of_question(self.pings, question)["doctor"]
        return np.union1d(pinged, self.answerers(question)) if len(pinged) else None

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
