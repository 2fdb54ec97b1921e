"""The sequences that the network reads, the same in training and serving. Each has at least one row."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np

from engines.arrays import in_batches
from engines.community import Community
from engines.doctors.archive import Archive
from engines.doctors.expert.background import FEW_REPLIES, Background
from engines.doctors.expert.lda import Lda
from engines.doctors.expert.variants import Variant
from engines.doctors.lens import TEXTS_AT_ONCE, Lens
from engines.doctors.standing import Standing
from engines.ranking import profile_phrases
from engines.records import Question
from engines.text.encoder import Matrix, unit
from engines.text.reading import Reading
from engines.text.stop_words import content_words

Sequences = dict[str, Matrix]

OPENING_TOKENS = 12
"""They stand in for a title, which a chat message does not have."""
TOPICS_READ = 3
FEW_WORDS = 6
REPLIES_READ = 15
PHRASES_READ = 32


class Dossier(NamedTuple):
    """All that a doctor's vector depends on."""

    credentials: tuple[str, ...]
    replies: tuple[str, ...]


def dossier_of(archive: Archive, standing: Standing, place: int) -> Dossier:
    doctor, directory = archive.roster.members[place], archive.roster.directory
    departments = map(directory.label, sorted(directory.of_doctor(doctor)))
    credentials = (*departments, *profile_phrases(doctor))[:PHRASES_READ]
    return Dossier(credentials, tuple(archive.reply_texts[row] for row in standing.latest_replies(place, REPLIES_READ)))


def vectors_in(dossiers: Iterable[Dossier], community: Community) -> dict[str, Matrix]:
    texts = list(dict.fromkeys(text for dossier in dossiers for part in dossier for text in part))
    batches = in_batches(texts, TEXTS_AT_ONCE)
    return dict(zip(texts, (vector for batch in batches for vector in community.vectors(batch)), strict=True))


class Inputs:
    def __init__(self, variant: Variant, lens: Lens, lda: Lda, background: Background) -> None:
        self._variant, self._lens, self._lda, self._background = variant, lens, lda, background
        self._weigh = background.router.topics.weigh

    def patient(self, question: Question, reading: Reading) -> Sequences:
        title = sum(len(ids) - 2 for ids in self._background.encoder.windows(question.title)) if question.title else 0
        columns, counts = self._lens.count(reading)
        # Short, or in words that the community has hardly used.
        rare = counts.sum() < max(FEW_WORDS, len(content_words(reading.words)) / 2)
        related = self._background.related(reading.once(self._weigh))
        diseases = related if rare and self._variant.cold_start else related[:1]
        details = [self._background.person(reading.patient.given(question)), diseases]
        shares = self._lda.shares(columns, counts)
        likeliest = np.argsort(-shares, kind="stable")[:TOPICS_READ]
        return self._allowed(
            title=self._lens.project(reading.tokens[: title or OPENING_TOKENS]),
            text=self._lens.project(reading.tokens[title if question.text else 0 :]),
            details=self._lens.project(np.concatenate(details)),
            topics=self._lens.project(self._lda.vectors[likeliest]) * np.sqrt(shares[likeliest, None]),
        )

    def doctor(self, dossier: Dossier, vectors: Mapping[str, Matrix]) -> Sequences:
        width = len(self._lens.centre)
        credentials, replies = (np.array([vectors[text] for text in part]).reshape(-1, width) for part in dossier)
        if self._variant.cold_start and len(replies) < FEW_REPLIES:
            related = self._background.related(self._weigh(", ".join(dossier.credentials), unit(credentials.sum(0))))
            credentials = np.concatenate([credentials, related])
        return self._allowed(credentials=self._lens.project(credentials), replies=self._lens.project(replies))

    def _allowed(self, **sequences: Matrix) -> Sequences:
        blank = np.zeros((1, self._lens.axes.shape[1]), np.float32)
        return {name: rows if len(rows) and name in self._variant.inputs else blank for name, rows in sequences.items()}
