"""The blend as it is served: the starter, the LSTM and four linear models, stacked into one probability."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from engines.arrays import Array, Matrix, softmax
from engines.learning.model_files import load_model
from engines.records import Question
from engines.routing.features import RoutingFeatures, routing_features
from engines.routing.paper.lstm import LstmRouter
from engines.routing.router import best_first
from engines.routing.starter import StarterRouter
from engines.text.encoder import Encoder
from engines.text.ngrams import TfIdf
from engines.text.reading import Reading


@dataclass(frozen=True)
class LinearModels:
    """Four linear models. Each matrix has a row for each input and a column for each department."""

    tf_idf: TfIdf
    bayes: Matrix
    """Naive Bayes over the n-grams."""
    svm: Matrix
    """A support vector machine over the n-grams, the context and a bias."""
    embedding: Matrix
    """Logistic regression over the embedding, the context and a bias."""
    context: Matrix
    """Logistic regression over the context and a bias. With so few inputs, it is the first to learn."""

    def scores(self, features: RoutingFeatures) -> list[Array]:
        columns, values = self.tf_idf.weigh(features.grams)
        context = np.append(features.context, np.float32(1))
        return [
            values @ self.bayes[columns],
            values @ self.svm[columns] + context @ self.svm[-len(context) :],
            np.concatenate([features.embedding, context]) @ self.embedding,
            context @ self.context,
        ]


@dataclass(frozen=True)
class Stacker:
    weights: Array
    """How much each base model counts, the starter first."""
    bias: Array
    trust: Array
    """The share of the starter's probability that each department hands over to what was learned."""

    def learned(self, scores: Array) -> Array:
        return softmax(np.where(self.trust > 0, scores @ self.weights + self.bias, -np.inf))

    def probabilities(self, scores: Array) -> Array:
        """Returns the probabilities. A department with no trust keeps the starter's, so history cannot crowd it out."""
        starter = np.exp(scores[..., 0])
        handed = starter * self.trust
        return np.asarray(starter - handed + handed.sum(-1, keepdims=True) * self.learned(scores))


def base_scores(starter: Array, others: list[Array]) -> Array:
    """Returns a row for each department and a column for each base model, the starter first."""
    return np.stack([np.log(starter), *others], axis=-1)


@dataclass(frozen=True)
class RoutingBlend:
    lstm: LstmRouter
    linear: LinearModels
    stacker: Stacker
    transformer_head: Matrix | None = None
    """The linear layer over a fine-tuned encoder, whose own files are in the model's folder."""


class BlendRouter:
    def __init__(self, starter: StarterRouter, folder: Path) -> None:
        self._starter = starter
        self._model = load_model(RoutingBlend, folder)
        self.ids = self._model.lstm.ids
        self._transformer = None if self._model.transformer_head is None else Encoder(folder, "fine-tuned")

    def route(self, question: Question, reading: Reading) -> dict[str, float]:
        model = self._model
        scores = [model.lstm.scores(reading)]  # first, since it does not wait for the encoder
        features = routing_features(self._starter, model.lstm.word_vectors, question, reading)
        scores += model.linear.scores(features)
        if self._transformer and model.transformer_head is not None:
            scores.append(self._transformer.embed(reading.text) @ model.transformer_head)
        return best_first(self.ids, model.stacker.probabilities(base_scores(features.starter, scores)))
