"""Hybrid-GRUCNN-Attention as it is served: doctors' vectors are computed ahead, and matched when a question comes."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from engines.arrays import Matrix, Vector, in_batches, unit
from engines.community import TEXTS_AT_ONCE, Community
from engines.doctors.history import FEW_REPLIES, AnswerHistory, DoctorStats
from engines.doctors.paper.lda import Lda
from engines.doctors.text_features import TextFeaturizer
from engines.lexicon import Lexicon
from engines.lexicon.lexicon import LexiconEntry
from engines.onnx_model import OnnxModel
from engines.ranking import profile_phrases
from engines.records import Question
from engines.routing.starter import StarterRouter
from engines.routing.topics import TopicScores
from engines.text.encoder import Encoder
from engines.text.patient import Patient
from engines.text.reading import Reading
from engines.text.segmenter import content_words

TERMS_READ = 15
AGES = {
    2: "a baby",
    13: "a child",
    18: "a teenager",
    40: "a young adult",
    65: "a middle-aged person",
    np.inf: "an elderly person",
}
"""The phrase for a patient below each age."""
NO_AGE = "age unknown"
SEXES = {"female": "female", "male": "male", None: "sex unknown"}

PATIENT_INPUTS = ("title", "text", "details", "topics")
DOCTOR_INPUTS = ("credentials", "replies")
Sequences = dict[str, Matrix]

OPENING_TOKENS = 12
"""How many opening tokens stand in for a title, which a chat message does not have."""
TOPICS_READ = 3
FEW_WORDS = 6
REPLIES_READ = 15
PHRASES_READ = 32

DOCTORS_AT_ONCE = 500


class SideInformation:
    """What the network is told beyond the question and the profile: the patient's age and sex, and the lexicon."""

    def __init__(self, lexicon: Lexicon, encoder: Encoder, router: StarterRouter) -> None:
        self.encoder = encoder
        self.router = router
        phrases = [*AGES.values(), NO_AGE, *SEXES.values()]
        self._phrases = dict(zip(phrases, encoder.embed_catalogue(phrases), strict=True))
        lists = [encoder.embed_catalogue(list(_term_lists(entry))) for entry in lexicon.entries]
        self._knowledge = [unit(vectors.reshape(-1, 3, encoder.width).sum(0)) for vectors in lists]

    def person(self, patient: Patient) -> Matrix:
        age = patient.age
        band = NO_AGE if age is None else next(phrase for limit, phrase in AGES.items() if age < limit)
        return np.array([self._phrases[band], self._phrases[SEXES[patient.sex]]])

    def related(self, topics: TopicScores) -> Matrix:
        """Returns three rows: the diseases, symptoms and treatments of the lexicon's entry closest to a text."""
        return self._knowledge[int(topics.total.argmax())]


def _term_lists(entry: LexiconEntry) -> Iterator[str]:
    """Yields an entry's diseases, symptoms and treatments, as three texts for each language."""
    for words in entry.languages.values():
        for terms in (words.conditions, words.symptoms, (*words.treatments[: TERMS_READ // 2], *words.drugs)):
            yield ", ".join(terms[:TERMS_READ]) or entry.name or entry.id


@dataclass(frozen=True)
class NetworkConfig:
    """Which inputs and parts the network has. Each ablation changes one field."""

    patient: Sequence[str] = PATIENT_INPUTS
    doctor: Sequence[str] = DOCTOR_INPUTS
    cold_start: bool = True
    attention: bool = True
    window: int = 3
    bidirectional: bool = True


class DoctorTexts(NamedTuple):
    """All that a doctor's vector depends on."""

    credentials: tuple[str, ...]
    replies: tuple[str, ...]

    @classmethod
    def of(cls, history: AnswerHistory, stats: DoctorStats, index: int) -> "DoctorTexts":
        doctor = history.roster.members[index]
        directory = history.roster.directory
        departments = map(directory.label, sorted(directory.of_doctor(doctor)))
        credentials = (*departments, *profile_phrases(doctor))[:PHRASES_READ]
        return cls(credentials, tuple(history.reply_texts[row] for row in stats.latest_replies(index, REPLIES_READ)))


def embed_texts(doctors: Iterable[DoctorTexts], community: Community) -> dict[str, Matrix]:
    texts = list(dict.fromkeys(text for doctor in doctors for part in doctor for text in part))
    batches = in_batches(texts, TEXTS_AT_ONCE)
    return dict(zip(texts, (vector for batch in batches for vector in community.vectors(batch)), strict=True))


@dataclass
class InputBuilder:
    """Builds the sequences that the network reads, the same in training and serving. Each has at least one row."""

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
        kept = (*self.config.patient, *self.config.doctor)
        blank = np.zeros((1, self.featurizer.axes.shape[1]), np.float32)
        return {name: rows if len(rows) and name in kept else blank for name, rows in inputs.items()}


@dataclass(frozen=True)
class ExpertMatchingModel:
    lda: Lda
    config: NetworkConfig
    doctor_encoder: OnnxModel
    matcher: OnnxModel


@dataclass
class ExpertMatcher:
    model: ExpertMatchingModel
    inputs: InputBuilder
    _vectors: dict[int, Vector] = field(default_factory=dict)

    def doctor_vectors(self, community: Community, history: AnswerHistory, stats: DoctorStats) -> Matrix:
        """Returns each doctor's vector. Only one who has answered or changed since the last call is encoded again."""
        doctors = [DoctorTexts.of(history, stats, index) for index in range(len(history.roster.members))]
        known = dict(self._vectors)
        changed = [doctor for doctor in dict.fromkeys(doctors) if hash(doctor) not in known]
        for batch in in_batches(changed, DOCTORS_AT_ONCE):
            texts = embed_texts(batch, community)
            for doctor in batch:
                known[hash(doctor)] = self.model.doctor_encoder.run(**self.inputs.doctor(doctor, texts))[0]
        vectors = np.array([known[hash(doctor)] for doctor in doctors], np.float32)
        self._vectors = dict(zip(map(hash, doctors), vectors, strict=True))
        return vectors

    def scores(self, question: Question, reading: Reading, doctors: Matrix) -> Vector:
        return self.model.matcher.run(**self.inputs.patient(question, reading), doctors=doctors)[0]
