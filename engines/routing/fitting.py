"""Fits the router's candidates on one set of labelled questions."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from engines.arrays import Places
from engines.descent import one_thread
from engines.progress import with_progress
from engines.routing.clues import Clues, gather_clues
from engines.routing.folds import Fold, folds_of
from engines.routing.linear import LinearVoters
from engines.routing.linear_training import fit_linear_voters
from engines.routing.manifest import write_manifest
from engines.routing.paper_training import PaperModel
from engines.routing.router import Labels, Scores
from engines.routing.stack import ballot
from engines.routing.stack_training import fit_stack
from engines.routing.starter import StarterRouter
from engines.text.encoder import Encoder
from engines.text.stop_words import content_words
from engines.text.word2vec import train_word_vectors
from engines.text.word_vectors import WordVectors
from engines.trainable import Candidate, Example

if TYPE_CHECKING:
    from engines.routing.tuned_training import TunedModel

TUNED_BLEND = "blend with a fine-tuned transformer"

FIXED_MB = 350
"""Mostly the ONNX exporter and jieba's dictionary."""
CHARACTERS_PER_MB = (5000, 2400)
"""For the paper's model and for the blend, measured on Chinese, which costs the most."""
TRANSFORMER_MB = 3000
"""An allowance for the weights, their export and CUDA's libraries. It has not been measured on a GPU."""


class RouterFitting:
    def __init__(
        self,
        starter: StarterRouter,
        encoder: Encoder,
        examples: Sequence[Example],
        labels: Labels,
        seed: int,
        device: str,
    ) -> None:
        self._starter, self._encoder, self._examples, self._labels = starter, encoder, examples, labels
        self._seed, self._device = seed, device
        self._departments = len(starter.ids)
        self._everything = np.arange(len(examples))
        self._folds = folds_of(labels, seed)

    def candidates(self) -> list[Candidate]:
        characters = sum(len(example.reading.text) for example in self._examples)
        paper_mb, blend_mb = (FIXED_MB + characters // per_mb for per_mb in CHARACTERS_PER_MB)
        candidates = [Candidate("paper", "paper", paper_mb), Candidate("blend", "blend", blend_mb)]
        tuned = Candidate(TUNED_BLEND, "blend", blend_mb + TRANSFORMER_MB)
        return [*candidates, tuned] if self._device == "cuda" else candidates

    @one_thread()
    def fit(self, candidate: Candidate, folder: Path) -> None:
        write_manifest(folder, self._starter.ids)
        self._paper.save(folder)
        if candidate.kind == "paper":
            return
        ballots = self._ballots
        if candidate.name == TUNED_BLEND:
            votes = np.concatenate([self._tuned_votes(fold) for fold in self._folds])
            ballots = np.concatenate([ballots, votes[..., None]], axis=-1)
            self._fit_tuned(self._everything).save(folder)
        labels = np.concatenate([self._labels[fold.held] for fold in self._folds])
        seen_counts = np.concatenate([[self._counts(fold.seen)] * len(fold.held) for fold in self._folds])
        fit_stack(ballots, labels, seen_counts, self._counts(self._everything)).save(folder)
        self._fit_linear(self._everything).save(folder)

    @cached_property
    def _words(self) -> list[list[str]]:
        return [content_words(example.reading.words) for example in with_progress(self._examples, "Segmenting")]

    @cached_property
    def _word_vectors(self) -> WordVectors:
        # They are learned without labels, so every fold may share them.
        return train_word_vectors(self._words, self._seed)

    @cached_property
    def _clues(self) -> list[Clues]:
        word_vectors = self._word_vectors
        examples = with_progress(self._examples, "Gathering clues")
        return [gather_clues(self._starter, word_vectors, example.question, example.reading) for example in examples]

    @cached_property
    def _paper(self) -> PaperModel:
        return self._fit_paper(self._everything)

    @cached_property
    def _ballots(self) -> Scores:
        ballots = []
        for fold in self._folds:
            paper, linear = self._fit_paper(fold.seen), self._fit_linear(fold.seen)
            for row in fold.held:
                clues = self._clues[row]
                ballots.append(ballot(clues.starter, [paper.scores(self._words[row]), *linear.scores(clues)]))
        return np.array(ballots)

    def _tuned_votes(self, fold: Fold) -> Scores:
        model = self._fit_tuned(fold.seen)
        return np.array([model.scores(self._examples[row].reading.text) for row in fold.held])

    def _fit_paper(self, rows: Places) -> PaperModel:
        model = PaperModel(self._word_vectors, self._departments, self._seed, self._device)
        model.fit([self._words[row] for row in rows], self._labels[rows])
        return model

    def _fit_linear(self, rows: Places) -> LinearVoters:
        return fit_linear_voters([self._clues[row] for row in rows], self._labels[rows], self._seed)

    def _fit_tuned(self, rows: Places) -> "TunedModel":
        # Importing transformers costs memory that a small server would never use.
        from engines.routing.tuned_training import TunedModel

        model = TunedModel(self._encoder, self._departments, self._seed, self._device)
        model.fit([self._examples[row].reading.text for row in rows], self._labels[rows])
        return model

    def _counts(self, rows: Places) -> Scores:
        return np.bincount(self._labels[rows], minlength=self._departments).astype(float)
