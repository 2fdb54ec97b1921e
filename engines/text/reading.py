"""A text is segmented and embedded at most once, and every engine shares the result."""

from collections.abc import Callable, Iterable
from concurrent.futures import Future
from functools import cached_property
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from engines.arrays import Matrix, Vector, unit
from engines.text.encoder import Encoder, pooled
from engines.text.ngrams import Hashes, hashed, ngrams
from engines.text.patient import Patient, stated_age, stated_sex
from engines.text.segmenter import Segmenter, content_words, normalise

Result = TypeVar("Result")


class Reader:
    def __init__(self, encoder: Encoder, terms: Iterable[str] = ()) -> None:
        self.encoder = encoder
        self.segmenter = Segmenter(encoder.folder, terms)

    def read(self, text: str, vector: Vector | None = None) -> "Reading":
        """Returns a reading of the text. Pass `vector` when it was stored earlier."""
        reading = Reading(text, self)
        if vector is not None:
            reading.vector = vector
        return reading


class Reading:
    """A text with its words, n-grams and vectors, each worked out when an engine first asks for it."""

    def __init__(self, text: str, reader: Reader) -> None:
        self.text = text
        self._reader = reader
        self._embedding: Future[list[Matrix]] | None = None
        self._results: dict[object, Any] = {}

    def embed_meanwhile(self) -> None:
        """Starts the encoder in the background, so that work on the words alone is nearly free meanwhile."""
        if "vector" not in vars(self):
            self._embedding = self._reader.encoder.start_embedding(self.text)

    def once(self, work: Callable[[str, Vector], Result]) -> Result:
        """Returns `work(text, vector)`, computed once however many engines ask for it."""
        if work not in self._results:
            self._results[work] = work(self.text, self.vector)
        result: Result = self._results[work]
        return result

    @cached_property
    def normalised(self) -> str:
        return normalise(self.text)

    @cached_property
    def words(self) -> list[str]:
        return self._reader.segmenter.words(self.text)

    @cached_property
    def content_grams(self) -> Hashes:
        return hashed(ngrams(self.normalised, content_words(self.words)))

    @cached_property
    def patient(self) -> Patient:
        """The age and sex that the text states."""
        return Patient(stated_age(self.text), stated_sex(self.text))

    @property
    def windows(self) -> Matrix:
        return self._encoded[0]

    @property
    def tokens(self) -> NDArray[np.float16]:
        """A vector for each token. They are never stored, so they cost a pass even if `vector` was."""
        return self._encoded[1]

    @cached_property
    def vector(self) -> Vector:
        return unit(self.windows.mean(0))

    @cached_property
    def _encoded(self) -> tuple[Matrix, NDArray[np.float16]]:
        windows = self._embedding.result() if self._embedding else self._reader.encoder.embed_tokens(self.text)
        return pooled(windows), np.concatenate([tokens[1:-1] for tokens in windows]).astype(np.float16)
