"""What the blend knows about a question, in training and in serving."""

from dataclasses import dataclass

import numpy as np

from engines.arrays import Array, Vector, unit
from engines.lexicon.lexicon import BUILT_IN
from engines.records import Question
from engines.routing.starter import StarterRouter
from engines.text.ngrams import Hashes, hashed, ngrams
from engines.text.patient import Patient
from engines.text.reading import Reading
from engines.text.segmenter import content_words
from engines.text.word_vectors import WordVectors

AGE_STEPS = np.array([1, 3, 7, 14, 18, 30, 45, 60])


@dataclass(frozen=True)
class RoutingFeatures:
    starter: Array
    """The starter's probabilities."""
    grams: Hashes
    """N-grams, and the lexicon's terms."""
    context: Vector
    """Age, sex and the evidence for each built-in topic, so its length outlasts an operator's additions."""
    embedding: Vector
    """The encoder's vector, and the mean of the words' vectors."""


def routing_features(
    starter: StarterRouter, word_vectors: WordVectors, question: Question, reading: Reading
) -> RoutingFeatures:
    # The words come first, since the encoder may still be at work.
    grams = hashed(ngrams(reading.normalised, reading.words))
    patient = _patient_features(reading.patient.given(question))
    words = unit(word_vectors.embed(content_words(reading.words)).mean(0))
    topic_scores = reading.once(starter.topics.score)
    terms = topic_scores.terms[: len(BUILT_IN)]
    similarity = topic_scores.similarity[: len(BUILT_IN)]
    return RoutingFeatures(
        starter.probabilities(question, reading),
        np.concatenate([grams, hashed(f"={key}" for key in topic_scores.keys)]),
        np.concatenate([terms / 6, similarity - similarity.mean(), patient], dtype=np.float32),
        np.concatenate([reading.vector, words]),
    )


def _patient_features(patient: Patient) -> Vector:
    # Steps rather than bands, so that neighbouring ages share what is learned. An unknown age is all zeros.
    age = np.zeros(len(AGE_STEPS)) if patient.age is None else np.where(patient.age < AGE_STEPS, 0.2, -0.2)
    return np.array([*age, 0.4 * (patient.sex == "female"), 0.4 * (patient.sex == "male")], np.float32)
