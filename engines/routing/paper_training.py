"""Trains the guidance paper's LSTM on fixed skip-gram vectors."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from torch import nn

from engines.arrays import Places
from engines.descent import Plan, descend, padded
from engines.routing.paper import LSTM
from engines.routing.router import Labels, Scores
from engines.text.onnx_export import export_network
from engines.text.word_vectors import WordVectors

HIDDEN = 128
TRAINING_WORDS = 110
TEXTS_TO_READ = 60_000
"""A small history is read more often, up to `MAX_EPOCHS` times."""
MIN_EPOCHS, MAX_EPOCHS = 2, 15


class Lstm(nn.Module):
    def __init__(self, width: int, departments: int) -> None:
        super().__init__()
        self.dropout = nn.Dropout(0.3)
        self.lstm = nn.LSTM(width, HIDDEN, batch_first=True)
        self.output = nn.Linear(HIDDEN, departments)
        self._gain = width**0.5 / 2

    def forward(self, words: torch.Tensor, padding: torch.Tensor | None = None) -> torch.Tensor:
        states, _ = self.lstm(self.dropout(words * self._gain))
        if padding is not None:
            states = states.masked_fill(padding[..., None], -1)
        scores: torch.Tensor = self.output(self.dropout(states.amax(1)))
        return scores


class PaperModel:
    def __init__(self, word_vectors: WordVectors, departments: int, seed: int, device: str) -> None:
        torch.manual_seed(seed)
        self.network = Lstm(word_vectors.vectors.shape[1], departments)
        self._word_vectors, self._seed, self._device = word_vectors, seed, device

    def fit(self, texts: Sequence[Sequence[str]], labels: Labels) -> None:
        def loss_of(rows: Places) -> torch.Tensor:
            words = [torch.from_numpy(self._word_vectors.embed(texts[row])[:TRAINING_WORDS]) for row in rows]
            scores = self.network(*padded(words, self._device))
            truth = torch.from_numpy(labels[rows]).to(self._device)
            return nn.functional.cross_entropy(scores, truth, label_smoothing=0.1)

        epochs = int(np.clip(TEXTS_TO_READ // len(texts), MIN_EPOCHS, MAX_EPOCHS))
        plan = Plan("the LSTM", epochs, batch_size=32, learning_rate=4e-3)
        descend(self.network.to(self._device), loss_of, [len(text) for text in texts], plan, self._seed)
        self.network.cpu()

    @torch.no_grad()
    def scores(self, words: Sequence[str]) -> Scores:
        scores: Scores = self.network(torch.from_numpy(self._word_vectors.embed(words))[None])[0].numpy()
        return scores

    def save(self, folder: Path) -> None:
        self._word_vectors.save(folder)
        export_network(self.network, {"words": torch.zeros(1, 7, self._word_vectors.vectors.shape[1])}, folder / LSTM)
