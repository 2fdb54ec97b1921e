"""Fine-tunes one stage of the cascade: the lower part of an encoder, with a head on top."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import onnx
import torch
from torch import Tensor, nn
from transformers import AutoModel, AutoTokenizer

from engines.arrays import Indices, in_batches
from engines.learning.onnx_export import export_network
from engines.learning.train_loop import TrainingConfig, pad_batch, to_device, train_network
from engines.screening.stage import WINDOW_TOKENS, StageFiles
from engines.screening.training.examples import LabelledMessage
from engines.screening.training.networks import ClassifierHead, LowRankUpdate, Targets
from engines.text.encoder_cache import fetch_encoder

RANK = 16
DROPOUT = 0.1
BATCH_SIZE = 32
FINISHING_RATE = 1e-4


@dataclass(frozen=True)
class TuningConfig:
    layers: int
    """How many layers are kept. The top ones know paraphrases, and have forgotten tense and negation."""
    frozen_layers: int
    epochs: int
    learning_rate: float


class TunedStage(nn.Module):
    def __init__(self, encoder: str, tuning: TuningConfig, seed: int, device: str) -> None:
        super().__init__()
        torch.manual_seed(seed)
        self._tuning = tuning
        self._seed = seed
        self._device = device
        self._tokenizer = AutoTokenizer.from_pretrained(source := fetch_encoder(encoder))
        # Dropout inside the encoder would add a third to the time on a CPU.
        self.transformer = AutoModel.from_pretrained(source, hidden_dropout_prob=0, attention_probs_dropout_prob=0)
        self.transformer.requires_grad_(False)
        del self.transformer.encoder.layer[tuning.layers :]
        for layer in self.transformer.encoder.layer[tuning.frozen_layers :]:
            for name, module in list(layer.named_modules()):
                if isinstance(module, nn.Linear):
                    layer.set_submodule(name, LowRankUpdate(module, RANK))
        self.head = ClassifierHead(self.transformer.config.hidden_size, DROPOUT)
        self.to(device)

    def fit(self, examples: Sequence[LabelledMessage]) -> None:
        self._train(examples, self._tuning.epochs, self._tuning.learning_rate)

    def finish(self, examples: Sequence[LabelledMessage]) -> None:
        """Makes one gentle pass over more examples, which changes little else of what `fit` taught."""
        torch.manual_seed(self._seed)
        self._train(examples, 1, FINISHING_RATE)

    def _train(self, examples: Sequence[LabelledMessage], epochs: int, learning_rate: float) -> None:
        states = self.frozen_states(examples)
        targets = Targets(examples, self._device)
        config = TrainingConfig("the classifier", epochs, BATCH_SIZE, learning_rate, mixed_precision=True)

        def batch_loss(rows: Indices) -> Tensor:
            return targets.loss(self([states[row] for row in rows], targets.evidence[rows]), rows)

        train_network(self, batch_loss, [len(state) for state in states], config, self._seed)

    @torch.no_grad()
    def frozen_states(self, examples: Sequence[LabelledMessage]) -> list[Tensor]:
        """Returns each example's token vectors after the frozen layers, which no epoch changes."""
        texts = [example.passage.normalised for example in examples]
        ids = [torch.tensor(one) for one in self._tokenizer(texts, truncation=True, max_length=WINDOW_TOKENS).input_ids]
        states: dict[int, Tensor] = {}
        for rows in in_batches(sorted(range(len(ids)), key=lambda row: len(ids[row])), BATCH_SIZE):
            batch, padding = pad_batch([ids[row] for row in rows], self._device)
            layers = self.transformer.encoder.layer[: self._tuning.frozen_layers]
            hidden = _through(layers, self.transformer.embeddings(input_ids=batch), padding).half().cpu()
            states |= {row: vectors[: len(ids[row])].clone() for row, vectors in zip(rows, hidden, strict=True)}
        return [states[row] for row in range(len(ids))]

    def forward(self, states: list[Tensor], evidence: Tensor) -> Tensor:
        hidden, padding = pad_batch(states, self._device)
        hidden = _through(self.transformer.encoder.layer[self._tuning.frozen_layers :], hidden.float(), padding)
        scores: Tensor = self.head(hidden, to_device(evidence, self._device), padding)
        return scores

    def save(self, files: StageFiles) -> None:
        arrays = {
            f"{name}.{part}": module.get_parameter(f"{part}.weight").detach().half().cpu().numpy()
            for name, module in self.transformer.named_modules()
            if isinstance(module, LowRankUpdate)
            for part in ("up", "down")
        }
        np.savez_compressed(files.adapter, allow_pickle=False, layers=self._tuning.layers, **arrays)
        samples = {"tokens": torch.zeros(1, 9, self.transformer.config.hidden_size), "evidence": torch.tensor([[0, 1]])}
        files.head.write_bytes(export_network(self.head, **samples).content)
        _strip_notes(files.head)


def _through(layers: nn.ModuleList, hidden: Tensor, padding: Tensor) -> Tensor:
    for layer in layers:
        hidden = layer(hidden, ~padding[:, None, None, :])
    return hidden


def _strip_notes(path: Path) -> None:
    """Removes the exporter's notes of where each node came from, which hold the paths of the machine that ran it."""
    network = onnx.load(path)
    graph = network.graph
    for part in (graph, *graph.node, *graph.input, *graph.output, *graph.value_info, *graph.initializer):
        part.ClearField("metadata_props")
    onnx.save(network, path)
