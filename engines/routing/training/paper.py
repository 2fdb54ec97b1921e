"""Defines and trains the guidance paper's LSTM, over fixed skip-gram vectors."""

from collections.abc import Sequence
from typing import Self

import numpy as np
import torch
from torch import Tensor, nn

from engines.arrays import Array, Indices
from engines.learning.onnx_export import export_network
from engines.learning.train_loop import TrainingConfig, pad_batch, train_network
from engines.onnx_model import OnnxModel
from engines.text.word_vectors import WordVectors

HIDDEN = 128
TRAINING_WORDS = 110
USUAL_EPOCHS = 8
FEWEST_TEXTS, MOST_TEXTS = 8_000, 60_000
"""How many texts training reads in all. A small history is read more often than usual, and a large one less."""
MIN_EPOCHS, MAX_EPOCHS = 2, 15


class LstmClassifier(nn.Module):
    def __init__(self, word_vectors: WordVectors, departments: int, seed: int) -> None:
        super().__init__()
        torch.manual_seed(seed)
        self._word_vectors = word_vectors
        self._seed = seed
        self.dropout = nn.Dropout(0.3)
        self.lstm = nn.LSTM(word_vectors.vectors.shape[1], HIDDEN, batch_first=True)
        self.output = nn.Linear(HIDDEN, departments)

    def forward(self, words: Tensor, padding: Tensor | None = None) -> Tensor:
        states, _ = self.lstm(self.dropout(words * (self.lstm.input_size**0.5 / 2)))
        if padding is not None:
            states = states.masked_fill(padding[..., None], -1)
        scores: Tensor = self.output(self.dropout(states.amax(1)))
        return scores

    def fit(self, texts: Sequence[Sequence[str]], labels: Indices, device: str) -> Self:
        def batch_loss(rows: Indices) -> Tensor:
            scores = self(*pad_batch([self._word_vectors.embed(texts[row])[:TRAINING_WORDS] for row in rows], device))
            return nn.functional.cross_entropy(scores, torch.from_numpy(labels[rows]).to(device), label_smoothing=0.1)

        to_read = np.clip(USUAL_EPOCHS * len(texts), FEWEST_TEXTS, MOST_TEXTS)
        epochs = int(np.clip(to_read // len(texts), MIN_EPOCHS, MAX_EPOCHS))
        config = TrainingConfig("the LSTM", epochs, batch_size=32, learning_rate=4e-3)
        train_network(self.to(device), batch_loss, [len(text) for text in texts], config, self._seed)
        return self.cpu()

    @torch.no_grad()
    def scores(self, words: Sequence[str]) -> Array:
        return np.asarray(self(torch.from_numpy(self._word_vectors.embed(words))[None])[0].numpy())

    def export(self) -> OnnxModel:
        return export_network(self, words=torch.zeros(1, 7, self.lstm.input_size))
