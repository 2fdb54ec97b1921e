"""Fine-tunes the shared encoder's source on a community's labels."""

import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import Self

import numpy as np
import torch
from torch import nn
from transformers import AutoModel

from engines.arrays import Array, Indices, Matrix
from engines.learning.onnx_export import quiet_export
from engines.learning.train_loop import TrainingConfig, pad_batch, train_network
from engines.text.encoder import DESCRIPTION, NETWORK, Encoder
from engines.text.encoder_cache import fetch_encoder
from engines.text.encoder_export import Int8Embedding, save_network, save_tokenizer

CONFIG = TrainingConfig("the transformer", epochs=3, batch_size=32, learning_rate=1e-4, mixed_precision=True)
GAIN = 50
"""The scale of the new layer's output. Vectors have length 1 and steps are small, so it would otherwise hardly move."""


class TransformerClassifier(nn.Module):
    def __init__(self, encoder: Encoder, departments: int, seed: int, device: str) -> None:
        super().__init__()
        torch.manual_seed(seed)
        self._encoder = encoder
        self._seed = seed
        self._device = device
        self._source = fetch_encoder(encoder.source)
        self.transformer = AutoModel.from_pretrained(self._source, attn_implementation="eager")
        # Most of the weights, and few of its rows would ever be seen.
        self.transformer.get_input_embeddings().requires_grad_(False)
        self.head = nn.Linear(self.transformer.config.hidden_size, departments, bias=False)
        nn.init.zeros_(self.head.weight)
        self.to(device)

    def forward(self, vectors: torch.Tensor) -> torch.Tensor:
        scores: torch.Tensor = GAIN * self.head(nn.functional.normalize(vectors))
        return scores

    def fit(self, texts: Sequence[str], labels: Indices) -> Self:
        # A window from the middle of a long text need not show its department.
        openings = [self._encoder.windows(text)[0] for text in texts]

        def batch_loss(rows: Indices) -> torch.Tensor:
            scores = self(self._embed([openings[row] for row in rows]))
            return nn.functional.cross_entropy(scores, torch.from_numpy(labels[rows]).to(self._device))

        train_network(self, batch_loss, [len(ids) for ids in openings], CONFIG, self._seed)
        return self

    @torch.no_grad()
    def scores(self, text: str) -> Array:
        return np.asarray(self(self._embed(self._encoder.windows(text)).mean(0, keepdim=True))[0].cpu().numpy())

    @torch.no_grad()
    def export(self, folder: Path) -> Matrix:
        """Writes the encoder's files and returns the head's weights. The model is left unfit for more training."""
        self.cpu()
        shutil.copyfile(self._encoder.folder / DESCRIPTION, folder / DESCRIPTION)
        save_tokenizer(self._source, folder)
        self.transformer.set_input_embeddings(Int8Embedding(self.transformer.get_input_embeddings().weight))
        with quiet_export():
            save_network(self.transformer, folder / NETWORK)
        return np.asarray(GAIN * self.head.weight.detach().numpy().T)

    def _embed(self, windows: Sequence[list[int]]) -> torch.Tensor:
        ids, padding = pad_batch([torch.tensor(one) for one in windows], self._device)
        tokens = self.transformer(input_ids=ids, attention_mask=~padding).last_hidden_state
        return nn.functional.normalize(tokens.masked_fill(padding[..., None], 0).sum(1))
