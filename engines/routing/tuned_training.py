"""Fine-tunes the shared encoder's source on a community's labels."""

import shutil
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from torch import nn
from transformers import AutoModel

from engines.arrays import Places
from engines.descent import Plan, descend, padded
from engines.routing.router import Labels, Scores
from engines.routing.tuned import HEAD
from engines.text.encoder import DESCRIPTION, NETWORK, Encoder
from engines.text.encoder_cache import fetch_encoder
from engines.text.encoder_export import Int8Embedding, save_network, save_tokenizer
from engines.text.onnx_export import quiet_export

PLAN = Plan("the transformer", epochs=3, batch_size=32, learning_rate=1e-4)
GAIN = 50
"""Vectors have length 1 and steps are small, so without it the new layer would hardly move."""


class Tuned(nn.Module):
    def __init__(self, source: Path, departments: int) -> None:
        super().__init__()
        self.transformer = AutoModel.from_pretrained(source, attn_implementation="eager")
        # Most of the weights, and few of its rows would ever be seen.
        self.transformer.get_input_embeddings().requires_grad_(False)
        self.head = nn.Linear(self.transformer.config.hidden_size, departments, bias=False)
        nn.init.zeros_(self.head.weight)

    def embed(self, ids: torch.Tensor, padding: torch.Tensor) -> torch.Tensor:
        tokens = self.transformer(input_ids=ids, attention_mask=~padding).last_hidden_state
        return nn.functional.normalize(tokens.masked_fill(padding[..., None], 0).sum(1))

    def forward(self, vectors: torch.Tensor) -> torch.Tensor:
        scores: torch.Tensor = GAIN * self.head(nn.functional.normalize(vectors))
        return scores


class TunedModel:
    def __init__(self, encoder: Encoder, departments: int, seed: int, device: str) -> None:
        torch.manual_seed(seed)
        self._encoder, self._seed, self._device = encoder, seed, device
        self._source = fetch_encoder(encoder.source)
        self._network = Tuned(self._source, departments).to(device)

    def fit(self, texts: Sequence[str], labels: Labels) -> None:
        # A window from the middle of a long text need not show its department.
        openings = [self._encoder.windows(text)[0] for text in texts]

        def loss_of(rows: Places) -> torch.Tensor:
            scores = self._network(self._embed([openings[row] for row in rows]))
            return nn.functional.cross_entropy(scores, torch.from_numpy(labels[rows]).to(self._device))

        descend(self._network, loss_of, [len(ids) for ids in openings], PLAN, self._seed)

    @torch.no_grad()
    def scores(self, text: str) -> Scores:
        scores: Scores = self._network(self._embed(self._encoder.windows(text)).mean(0, keepdim=True))[0].cpu().numpy()
        return scores

    @torch.no_grad()
    def save(self, folder: Path) -> None:
        """Leaves the model in int8 on the CPU, unfit for more training."""
        self._network.cpu()
        np.save(folder / HEAD, GAIN * self._network.head.weight.detach().numpy().T)
        shutil.copyfile(self._encoder.folder / DESCRIPTION, folder / DESCRIPTION)
        save_tokenizer(self._source, folder)
        transformer = self._network.transformer
        transformer.set_input_embeddings(Int8Embedding(transformer.get_input_embeddings().weight))
        with quiet_export():
            save_network(transformer, folder / NETWORK)

    def _embed(self, windows: Sequence[list[int]]) -> torch.Tensor:
        return self._network.embed(*padded([torch.tensor(ids) for ids in windows], self._device))
