"""Fine-tunes one stage of the cascade: the lower part of an encoder, with a head on top."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import onnx
import torch
from torch import Tensor, nn
from transformers import AutoModel, AutoTokenizer

from engines.arrays import Places, in_batches
from engines.descent import Plan, descend, moved, padded
from engines.screening.stage import WINDOW_TOKENS, StageFiles
from engines.screening.training.examples import Example
from engines.screening.training.networks import Head, LowRankUpdate, Targets
from engines.text.encoder_cache import fetch_encoder
from engines.text.onnx_export import export_network

RANK = 16
DROPOUT = 0.1
BATCH_SIZE = 32


@dataclass(frozen=True)
class Recipe:
    layers: int
    """The encoder is cut off here. Its top layers know paraphrases, and have forgotten tense and negation."""
    frozen_layers: int
    epochs: int
    learning_rate: float


class TunedStage(nn.Module):
    def __init__(self, encoder: str, recipe: Recipe, seed: int, device: str) -> None:
        super().__init__()
        torch.manual_seed(seed)
        self._recipe, self._seed, self._device = recipe, seed, device
        self._tokenizer = AutoTokenizer.from_pretrained(source := fetch_encoder(encoder))
        # Dropout inside the encoder would add a third to the time on a CPU.
        self.transformer = AutoModel.from_pretrained(source, hidden_dropout_prob=0, attention_probs_dropout_prob=0)
        self.transformer.requires_grad_(False)
        del self.transformer.encoder.layer[recipe.layers :]
        for layer in self.transformer.encoder.layer[recipe.frozen_layers :]:
            for name, module in list(layer.named_modules()):
                if isinstance(module, nn.Linear):
                    layer.set_submodule(name, LowRankUpdate(module, RANK))
        self.head = Head(self.transformer.config.hidden_size, DROPOUT)
        self.to(device)

    def fit(self, examples: Sequence[Example]) -> None:
        states, targets = self.frozen_states(examples), Targets(examples, self._device)
        plan = Plan("the classifier", self._recipe.epochs, BATCH_SIZE, self._recipe.learning_rate)

        def loss_of(rows: Places) -> Tensor:
            return targets.loss(self([states[row] for row in rows], targets.evidence[rows]), rows)

        descend(self, loss_of, [len(state) for state in states], plan, self._seed)

    @torch.no_grad()
    def frozen_states(self, examples: Sequence[Example]) -> list[Tensor]:
        """Each example's token vectors after the frozen layers, which no epoch changes."""
        texts = [example.passage.normalised for example in examples]
        ids = [torch.tensor(one) for one in self._tokenizer(texts, truncation=True, max_length=WINDOW_TOKENS).input_ids]
        states: dict[int, Tensor] = {}
        for rows in in_batches(sorted(range(len(ids)), key=lambda row: len(ids[row])), BATCH_SIZE):
            batch, padding = padded([ids[row] for row in rows], self._device)
            layers = self.transformer.encoder.layer[: self._recipe.frozen_layers]
            hidden = _through(layers, self.transformer.embeddings(input_ids=batch), padding).half().cpu()
            states |= {row: vectors[: len(ids[row])].clone() for row, vectors in zip(rows, hidden, strict=True)}
        return [states[row] for row in range(len(ids))]

    def forward(self, states: list[Tensor], evidence: Tensor) -> Tensor:
        hidden, padding = padded(states, self._device)
        hidden = _through(self.transformer.encoder.layer[self._recipe.frozen_layers :], hidden.float(), padding)
        scores: Tensor = self.head(hidden, moved(evidence, self._device), padding)
        return scores

    def save(self, files: StageFiles) -> None:
        arrays = {
            f"{name}.{part}": module.get_parameter(f"{part}.weight").detach().half().cpu().numpy()
            for name, module in self.transformer.named_modules()
            if isinstance(module, LowRankUpdate)
            for part in ("up", "down")
        }
        np.savez_compressed(files.adapter, allow_pickle=False, layers=self._recipe.layers, **arrays)
        samples = {"tokens": torch.zeros(1, 9, self.transformer.config.hidden_size), "evidence": torch.tensor([[0, 1]])}
        export_network(self.head, samples, files.head)
        _strip_notes(files.head)


def _through(layers: nn.ModuleList, hidden: Tensor, padding: Tensor) -> Tensor:
    for layer in layers:
        hidden = layer(hidden, ~padding[:, None, None, :])
    return hidden


def _strip_notes(path: Path) -> None:
    """The exporter notes where each node came from, with the paths of the machine that ran it."""
    network = onnx.load(path)
    graph = network.graph
    for part in (graph, *graph.node, *graph.input, *graph.output, *graph.value_info, *graph.initializer):
        part.ClearField("metadata_props")
    onnx.save(network, path)
