"""Finds the library entry that asks the same question as a patient, and refuses its look-alikes."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Self

import numpy as np

from engines.arrays import Matrix
from engines.library.facets import FacetReader, conflict
from engines.library.pair_model import PairModel
from engines.library.swaps import are_different_terms, swapped_terms
from engines.library.wording import Wording, read_wording, split_words
from engines.resources import TextResources
from engines.text.encoder import Encoder
from engines.text.encoder_cache import DEFAULT_ENCODER, load_encoder
from engines.text.reading import Reading

# The rules read this many of the nearest entries, and the pair model the first few that they let through.
SHORT_LIST = 12
MOST_JUDGED = 2
CACHED_ENTRIES = 256
# Scores of the pair model.
SHOWN_FROM = 0.25
CLOSE_FROM = 0.6
# Cosines of the default encoder, whichever the community uses.
SAME_SUBJECT_FROM = 0.69
RELATED_FROM = 0.55


@dataclass(frozen=True)
class Suggestion:
    index: int
    score: float
    close: bool
    """Whether the match is sure enough that pings may wait for the asker's tap."""


@dataclass(frozen=True)
class JudgedEntry:
    index: int
    cosine: float
    score: float


class LibraryMatcher:
    def __init__(self, model: PairModel, facets: FacetReader, encoder: Encoder, shares_encoder: bool) -> None:
        """Makes a matcher. `shares_encoder` says that questions were read by `encoder` too."""
        self._model = model
        self._facets = facets
        self.medicines = facets.medicines
        self._encoder = encoder
        self._shares_encoder = shares_encoder
        # Only entries are cached: a patient's words are not kept.
        self._entry_facets = lru_cache(CACHED_ENTRIES * 4)(facets.read)
        self._entry_wording = lru_cache(CACHED_ENTRIES)(
            lambda text: read_wording(facets.medicines.with_generic_names(text), encoder)
        )

    @classmethod
    def load(cls, resources: TextResources) -> Self:
        """Loads the matcher, and the default encoder if the community uses another."""
        model, encoder = PairModel.load(), resources.reader.encoder
        shares_encoder = encoder.digest == model.encoder_digest.item()
        if not shares_encoder:
            encoder = load_encoder(DEFAULT_ENCODER, encoder.folder.parent)
        drugs = [term for entry in resources.lexicon.entries for kind, term in entry.terms() if kind == "drugs"]
        return cls(model, FacetReader(drugs), encoder, shares_encoder)

    def suggest(self, question: Reading, texts: Sequence[str], vectors: Matrix) -> list[Suggestion]:
        """Returns the entry that the asker is shown, or none."""
        shown = _shown(self.judge(question, texts, vectors))
        return [Suggestion(shown.index, shown.score, shown.score >= CLOSE_FROM)] if shown else []

    def closest(self, question: Reading, texts: Sequence[str], vectors: Matrix) -> int | None:
        """Returns the index of an entry that a doctor could adapt. It may be a look-alike that `suggest` refuses."""
        judged = self.judge(question, texts, vectors)
        if best := _shown(judged) or next((one for one in judged if one.cosine >= RELATED_FROM), None):
            return best.index
        for index in _nearest(question, texts, vectors)[:1]:
            if self._read(question).vector @ self._entry_wording(texts[index]).vector >= RELATED_FROM:
                return index
        return None

    def judge(self, question: Reading, texts: Sequence[str], vectors: Matrix) -> list[JudgedEntry]:
        """Returns the nearest few entries that no rule refuses, best first, before any threshold."""
        nearest = _nearest(question, texts, vectors)
        if not nearest:
            return []
        facets, asked = self._facets.read(question.text), self._read(question)
        judged: list[JudgedEntry] = []
        for index in nearest:
            if conflict(facets, self._entry_facets(texts[index])) or self._swaps_a_term(question.text, texts[index]):
                continue
            entry = self._entry_wording(texts[index])
            score = 1.0 if asked.words == entry.words else self._model.score(asked, entry)
            cosine = 1.0 if asked.words == entry.words else float(asked.vector @ entry.vector)
            judged.append(JudgedEntry(index, cosine, score))
            # With one encoder the rest are further still, and each would cost a pass.
            if len(judged) == MOST_JUDGED or (self._shares_encoder and cosine < SAME_SUBJECT_FROM):
                break
        return sorted(judged, key=lambda one: -one.score)

    def _read(self, question: Reading) -> Wording:
        text = self.medicines.with_generic_names(question.text)
        is_encoded = self._shares_encoder and text == question.text
        return read_wording(text, self._encoder, question.tokens if is_encoded else None)

    def _swaps_a_term(self, asked: str, entry: str) -> bool:
        terms = swapped_terms(split_words(asked), split_words(entry))
        if terms is None:
            return False
        one, other = map(self._facets.read, terms)
        if one.medicines & other.medicines or any(names & other.named[kind] for kind, names in one.named.items()):
            return False
        return are_different_terms(*terms, self._encoder)


def _nearest(question: Reading, texts: Sequence[str], vectors: Matrix) -> list[int]:
    """Returns the short list, nearest first. A text without words matches nothing."""
    if not texts or not split_words(question.text):
        return []
    order = np.argsort(-(vectors @ question.vector), kind="stable")[:SHORT_LIST]
    return [index for index in order.tolist() if split_words(texts[index])]


def _shown(judged: Sequence[JudgedEntry]) -> JudgedEntry | None:
    return next((one for one in judged if one.score >= SHOWN_FROM and one.cosine >= SAME_SUBJECT_FROM), None)
