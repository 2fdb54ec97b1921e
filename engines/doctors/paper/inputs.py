"""The sequences that the network reads, the same in training and serving. Each has at least one row."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from engines.arrays import Matrix, in_batches, unit
from engines.community import Community
from engines.doctors.history import FEW_REPLIES, AnswerHistory
from engines.doctors.paper.lda import Lda
from engines.doctors.paper.side_information import SideInformation
from engines.doctors.stats import DoctorStats
from engines.doctors.text_features import TEXTS_AT_ONCE, TextFeaturizer
from engines.ranking import profile_phrases
from engines.records import Question
from engines.text.reading import Reading
from engines.text.segmenter import content_words

PATIENT_INPUTS = ("title", "text", "details", "topics")
DOCTOR_INPUTS = ("credentials", "replies")
Sequences = dict[str, Matrix]

OPENING_TOKENS = 12
"""How many opening tokens stand in for a title, which a chat message does not have."""
TOPICS_READ = 3
FEW_WORDS = 6
REPLIES_READ = 15
PHRASES_READ = 32


@dataclass(frozen=True)
class NetworkConfig:
    """Which inputs and parts the network has. Each ablation changes one field."""

    inputs: Sequence[str] = PATIENT_INPUTS + DOCTOR_INPUTS
    cold_start: bool = True
    attention: bool = True
    window: int = 3
    bidirectional: bool = True


class DoctorTexts(NamedTuple):
    """All that a doctor's vector depends on."""

    credentials: tuple[str, ...]
    replies: tuple[str, ...]


def texts_of_doctor(history: AnswerHistory, stats: DoctorStats, index: int) -> DoctorTexts:
    doctor = history.roster.members[index]
    directory = history.roster.directory
    departments = map(directory.label, sorted(directory.of_doctor(doctor)))
    credentials = (*departments, *profile_phrases(doctor))[:PHRASES_READ]
    replies = tuple(history.reply_texts[row] for row in stats.latest_replies(index, REPLIES_READ))
    return DoctorTexts(credentials, replies)


def embed_texts(doctors: Iterable[DoctorTexts], community: Community) -> dict[str, Matrix]:
    texts = list(dict.fromkeys(text for doctor in doctors for part in doctor for text in part))
    batches = in_batches(texts, TEXTS_AT_ONCE)
    return dict(zip(texts, (vector for batch in batches for vector in community.vectors(batch)), strict=True))


@dataclass
class InputBuilder:
    featurizer: TextFeaturizer
    lda: Lda
    side: SideInformation
    config: NetworkConfig

    def patient(self, question: Question, reading: Reading) -> Sequences:
        title = sum(len(ids) - 2 for ids in self.side.encoder.windows(question.title)) if question.title else 0
        columns, counts = self.featurizer.count(reading)
        related = self.side.related(reading.once(self.side.router.topics.score))
        # The cold start is for a question that is short, or in words that are hardly used here.
        is_rare = counts.sum() < max(FEW_WORDS, len(content_words(reading.words)) / 2)
        diseases = related if self.config.cold_start and is_rare else related[:1]
        details = [self.side.person(reading.patient.given(question)), diseases]
        shares = self.lda.shares(columns, counts)
        likeliest = np.argsort(-shares, kind="stable")[:TOPICS_READ]
        return self._sequences(
            title=self.featurizer.project(reading.tokens[: title or OPENING_TOKENS]),
            text=self.featurizer.project(reading.tokens[title if question.text else 0 :]),
            details=self.featurizer.project(np.concatenate(details)),
            topics=self.featurizer.project(self.lda.vectors[likeliest]) * np.sqrt(shares[likeliest, None]),
        )

    def doctor(self, doctor: DoctorTexts, vectors: Mapping[str, Matrix]) -> Sequences:
        width = len(self.featurizer.centre)
        credentials, replies = (np.array([vectors[text] for text in part]).reshape(-1, width) for part in doctor)
        if self.config.cold_start and len(doctor.replies) < FEW_REPLIES:
            topics = self.side.router.topics.score(", ".join(doctor.credentials), unit(credentials.sum(0)))
            credentials = np.concatenate([credentials, self.side.related(topics)])
        project = self.featurizer.project
        return self._sequences(credentials=project(credentials), replies=project(replies))

    def _sequences(self, **inputs: Matrix) -> Sequences:
        blank = np.zeros((1, self.featurizer.axes.shape[1]), np.float32)
        return {name: rows if len(rows) and name in self.config.inputs else blank for name, rows in inputs.items()}
