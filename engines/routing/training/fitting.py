"""Fits the router's candidates on one set of labelled questions."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from engines.arrays import Array, Indices
from engines.learning.model_files import save_model
from engines.learning.train_loop import one_thread
from engines.progress import with_progress
from engines.routing.blend import LinearModels, RoutingBlend, base_scores
from engines.routing.features import RoutingFeatures, routing_features
from engines.routing.paper.lstm import LstmRouter
from engines.routing.starter import StarterRouter
from engines.routing.training.blend import fit_linear_models, fit_stacker, stratified_folds
from engines.routing.training.paper import LstmClassifier
from engines.text.encoder import Encoder
from engines.text.segmenter import content_words
from engines.text.word_vectors import WordVectors, train_word_vectors
from engines.trainable import WITHOUT_PAPER, Candidate, Example

TRANSFORMER_BLEND = "blend with a fine-tuned transformer"
LSTM_COLUMN = 1
FIXED_MB = 350
"""The memory that any fit needs, mostly for the ONNX exporter and jieba's dictionary."""
CHARACTERS_PER_MB = (5000, 2400)
"""How much text takes a megabyte in the paper's model and in the blend. Measured on Chinese, which costs the most."""
TRANSFORMER_MB = 3000
"""An allowance for the weights, their export and CUDA's libraries. It has not been measured on a GPU."""


@dataclass
class RouterFitting:
    starter: StarterRouter
    encoder: Encoder
    examples: Sequence[Example]
    labels: Indices
    seed: int
    device: str

    def candidates(self) -> list[Candidate]:
        characters = sum(len(example.reading.text) for example in self.examples)
        paper_mb, blend_mb = (FIXED_MB + characters // per_mb for per_mb in CHARACTERS_PER_MB)
        study = Candidate(WITHOUT_PAPER, "blend", blend_mb, study=True)
        candidates = [Candidate("paper", "paper", paper_mb), study, Candidate("blend", "blend", blend_mb)]
        tuned = Candidate(TRANSFORMER_BLEND, "blend", blend_mb + TRANSFORMER_MB)
        return [*candidates, tuned] if self.device == "cuda" else candidates

    @one_thread()
    def fit(self, candidate: Candidate, folder: Path) -> None:
        if candidate.kind == "paper":
            save_model(self._paper, folder)
            return
        everything = np.arange(len(self.labels))
        folds = stratified_folds(self.labels, self.seed)
        scores = self._out_of_fold_scores
        head = None
        if candidate.name == WITHOUT_PAPER:
            # A model that says nothing keeps its prior weight, which is 0.
            scores = scores * (np.arange(scores.shape[-1]) != LSTM_COLUMN)
        if candidate.name == TRANSFORMER_BLEND:
            tuned = np.concatenate([self._transformer_scores(seen, held) for seen, held in folds])
            scores = np.concatenate([scores, tuned[..., None]], axis=-1)
            head = self._fit_transformer(everything).export(folder)
        labels = np.concatenate([self.labels[held] for _, held in folds])
        seen_counts = np.concatenate([[self._counts(seen)] * len(held) for seen, held in folds])
        stacker = fit_stacker(scores, labels, seen_counts, self._counts(everything))
        save_model(RoutingBlend(self._paper, self._fit_linear(everything), stacker, head), folder)

    @cached_property
    def _words(self) -> list[list[str]]:
        return [content_words(example.reading.words) for example in with_progress(self.examples, "Segmenting")]

    @cached_property
    def _word_vectors(self) -> WordVectors:
        # They are learned without labels, so every fold may share them.
        return train_word_vectors(self._words, self.seed)

    @cached_property
    def _features(self) -> list[RoutingFeatures]:
        examples = with_progress(self.examples, "Gathering features")
        return [routing_features(self.starter, self._word_vectors, one.question, one.reading) for one in examples]

    @cached_property
    def _paper(self) -> LstmRouter:
        return LstmRouter(self.starter.ids, self._word_vectors, self._fit_lstm(np.arange(len(self.labels))).export())

    @cached_property
    def _out_of_fold_scores(self) -> Array:
        scores = []
        for seen, held in stratified_folds(self.labels, self.seed):
            lstm = self._fit_lstm(seen)
            linear = self._fit_linear(seen)
            for row in held:
                features = self._features[row]
                scores.append(base_scores(features.starter, [lstm.scores(self._words[row]), *linear.scores(features)]))
        return np.array(scores)

    def _transformer_scores(self, seen: Indices, held: Indices) -> Array:
        model = self._fit_transformer(seen)
        return np.array([model.scores(self.examples[row].reading.text) for row in held])

    def _fit_lstm(self, rows: Indices) -> LstmClassifier:
        model = LstmClassifier(self._word_vectors, len(self.starter.ids), self.seed)
        return model.fit([self._words[row] for row in rows], self.labels[rows], self.device)

    def _fit_linear(self, rows: Indices) -> LinearModels:
        return fit_linear_models([self._features[row] for row in rows], self.labels[rows], self.seed)

    def _fit_transformer(self, rows: Indices) -> Any:
        # Importing transformers costs memory that a small server would never use.
        from engines.routing.training.transformer import TransformerClassifier

        model = TransformerClassifier(self.encoder, len(self.starter.ids), self.seed, self.device)
        return model.fit([self.examples[row].reading.text for row in rows], self.labels[rows])

    def _counts(self, rows: Indices) -> Array:
        return np.bincount(self.labels[rows], minlength=len(self.starter.ids)).astype(float)
