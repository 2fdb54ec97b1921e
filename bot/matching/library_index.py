"""The library's entries with their vectors, for finding the one that asks the same as a question."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from engines.arrays import Vector
from engines.library.matcher import LibraryMatcher, Suggestion
from engines.text.language import detect_language
from engines.text.reading import Reading
from engines.text.segmenter import HAN, normalise
from storage.tables.library import LibraryEntry

LEAST_LIKENESS = 0.5
COVERED_FROM = 0.75

_CYRILLIC = re.compile("[\u0400-\u04ff]")


@dataclass(frozen=True)
class LibraryMatch:
    same: LibraryEntry | None = None
    """The entry that asks the same, which the asker is shown."""
    is_close: bool = False
    closest: LibraryEntry | None = None
    """The entry that a doctor could send or adapt."""


class LibraryIndex:
    def __init__(self, matcher: LibraryMatcher, entries: Sequence[LibraryEntry], vectors: Sequence[Vector]) -> None:
        self._matcher = matcher
        self.entries = list(entries)
        self._vectors = np.array(vectors, np.float32)
        languages = np.array([_language_of_entry(entry.question) for entry in entries])
        # An answer in a language that the asker did not write in is one that they may not be able to read.
        self._by_language = {
            language: ([entries[at] for at in places], [entries[at].question for at in places], self._vectors[places])
            for language in set(languages.tolist())
            for places in [np.flatnonzero(languages == language).tolist()]
        }

    def suggest(self, reading: Reading) -> list[tuple[LibraryEntry, Suggestion]]:
        """Returns the entries that ask the same, best first."""
        if (language := _language(reading.text)) not in self._by_language:
            return []
        entries, texts, vectors = self._by_language[language]
        return [(entries[one.index], one) for one in self._matcher.suggest(reading, texts, vectors)]

    def match(self, reading: Reading) -> LibraryMatch:
        for entry, suggestion in self.suggest(reading)[:1]:
            return LibraryMatch(entry, suggestion.close, entry)
        if (language := _language(reading.text)) not in self._by_language:
            return LibraryMatch()
        entries, texts, vectors = self._by_language[language]
        index = self._matcher.closest(reading, texts, vectors)
        return LibraryMatch(closest=None if index is None else entries[index])

    def has_one_like(self, vector: Vector) -> bool:
        return bool(self.entries) and float((self._vectors @ vector).max()) >= COVERED_FROM

    def search(self, reading: Reading, count: int) -> list[LibraryEntry]:
        """Returns the entries that hold all the words, and then those whose questions mean nearly the same."""
        if not self.entries:
            return []
        words = normalise(reading.text).split()
        likeness = self._vectors @ reading.vector
        has_words = [all(word in text for word in words) for text in self._searched_texts]
        ranked = sorted(range(len(self.entries)), key=lambda at: (not has_words[at], -likeness[at]))
        return [self.entries[at] for at in ranked[:count] if has_words[at] or likeness[at] >= LEAST_LIKENESS]

    @cached_property
    def _searched_texts(self) -> list[str]:
        return [normalise(f"{entry.question} {entry.text}") for entry in self.entries]


def _language(text: str) -> str:
    return detect_language(text, "zh" if HAN.search(text) else "ru" if _CYRILLIC.search(text) else "en")


# The index is built afresh whenever one entry changes.
_language_of_entry = lru_cache(20_000)(_language)
