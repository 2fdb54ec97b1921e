"""Who answered what, as arrays. A question is known by its row in the history, and a doctor by their place."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import datetime

import numpy as np

from engines.arrays import Numbers, Places
from engines.community import Community
from engines.doctors.roster import DoctorRoster
from engines.records import Answer, Question

REPLY = np.dtype(
    [
        *[(name, np.intp) for name in ("question", "doctor", "asker")],
        *[(name, np.float64) for name in ("day", "hours", "letters", "voice", "credit", "alone")],
    ]
)
"""All that one doctor said in one thread. `credit` is 1 for an accepted answer, and a half for one followed up."""
PING = np.dtype([("question", np.intp), ("doctor", np.intp), ("answered", np.bool_), ("passed", np.bool_)])


def day_of(moment: datetime | None) -> float:
    return moment.timestamp() / 86_400 if moment else np.nan


def asker_key(question: Question) -> int:
    """0 for nobody. It holds within one process."""
    return hash(question.author) if question.author else 0


def length_of(question: Question) -> float:
    return float(np.log(len(question.full_text)))


class Archive:
    def __init__(self, community: Community, roster: DoctorRoster) -> None:
        history = community.history
        self.roster = roster
        self.texts = [question.full_text for question in history]
        self.rows = {question.id: row for row, question in enumerate(history)}
        self.asked = np.array([day_of(question.asked_at) for question in history])
        self.lengths = np.array([length_of(question) for question in history])
        columns = {id: column for column, id in enumerate(roster.directory.ids)}
        self.departments = np.array([columns.get(question.department or "", -1) for question in history], np.intp)

        replies = [reply for row, question in enumerate(history) for reply in self._replies_to(row, question)]
        self.replies = np.array([fields for fields, _ in replies], REPLY)
        self.reply_texts = [text for _, text in replies]
        """The question stands in for a reply that has no text."""
        days = self.replies["day"]
        # Undated history counts as the oldest.
        days[np.isnan(days)] = min(days[~np.isnan(days)], default=0)

        pings = [
            (self.rows[question], roster.places[member], outcome == "answered", outcome == "passed")
            for question, member, outcome in community.contacts
            if question in self.rows and member in roster.places
        ]
        self.pings = np.array(sorted(pings), PING)

    def known_at(self, row: int) -> Places:
        """The replies that had been given when the question in this row was asked. Beyond the last row, all."""
        late = self.replies["day"] > (self.asked[row] if row < len(self.asked) else np.nan)
        return np.flatnonzero((self.replies["question"] < row) & ~late)

    def replies_to(self, row: int) -> Numbers:
        return _of_question(self.replies, row)

    def could_answer(self, row: int) -> Places | None:
        """Where pings decided who saw a question, the rest say nothing by their silence. None where all could."""
        pinged = _of_question(self.pings, row)["doctor"]
        return np.union1d(pinged, self.replies_to(row)["doctor"]) if len(pinged) else None

    def _replies_to(self, row: int, question: Question) -> Iterator[tuple[tuple[float, ...], str]]:
        by_doctor: dict[int, list[Answer]] = defaultdict(list)
        for answer in question.answers:
            if answer.author in self.roster.places and answer.author != question.author:
                by_doctor[self.roster.places[answer.author]].append(answer)
        for place, answers in by_doctor.items():
            answered = day_of(min(filter(None, (answer.answered_at for answer in answers)), default=None))
            day = self.asked[row] if np.isnan(answered) else answered
            hours = np.maximum(24 * (answered - self.asked[row]), 0)
            letters, voice = sum(len(one.text) for one in answers), sum(one.voice_seconds for one in answers)
            fields = (row, place, asker_key(question), day, hours, letters, voice, _credit(answers), 1 / len(by_doctor))
            yield fields, next((answer.text for answer in answers if answer.text), self.texts[row])


def _credit(answers: Sequence[Answer]) -> float:
    return max(max(float(answer.accepted), answer.followed_up / 2) for answer in answers)


def _of_question(table: Numbers, row: int) -> Numbers:
    return table[slice(*np.searchsorted(table["question"], [row, row + 1]))]
