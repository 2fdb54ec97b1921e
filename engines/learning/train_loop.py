"""The training loop of every network."""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from engines.arrays import Array, Indices, Sparse
from engines.errors import CareRelayError
from engines.progress import with_progress


@dataclass(frozen=True)
class TrainingConfig:
    name: str
    epochs: int
    batch_size: int
    learning_rate: float
    mixed_precision: bool = False
    """Whether to use bfloat16 on a GPU that has it, which needs no scaling of the loss.

    It is for transformers. cuDNN would run an LSTM or a GRU in float16 instead, where small gradients vanish.
    """


def train_network(
    network: torch.nn.Module,
    batch_loss: Callable[[Indices], torch.Tensor],
    lengths: Sequence[int],
    config: TrainingConfig,
    seed: int,
) -> None:
    """Trains with AdamW, warm-up and linear decay. Rows of like `lengths` are batched together to save padding."""
    random = np.random.default_rng(seed)
    batches = [batch for _ in range(config.epochs) for batch in _batches(lengths, config.batch_size, random)]
    optimiser = torch.optim.AdamW(network.parameters(), config.learning_rate, fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / (0.1 * len(batches) + 1), 1 - step / len(batches))
    )
    network.train()
    device = next(network.parameters()).device.type
    for step, rows in enumerate(with_progress(batches, f"Training {config.name}")):
        with torch.autocast(device, torch.bfloat16, enabled=config.mixed_precision and has_fast_bfloat16(device)):
            loss = batch_loss(rows)
        if not loss.isfinite():
            raise CareRelayError(
                f"Training {config.name} stopped, because its loss became {loss.item()} at step {step + 1} of "
                f"{len(batches)}."
            )
        optimiser.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1)
        optimiser.step()
        schedule.step()
    network.eval()


def has_fast_bfloat16(device: str) -> bool:
    return device == "cuda" and torch.cuda.is_bf16_supported(including_emulation=False)


def to_device(batch: torch.Tensor, device: str) -> torch.Tensor:
    """Returns the batch on the device. From pinned memory, the copy to a GPU overlaps with its work."""
    pinned = batch.pin_memory() if device == "cuda" and batch.is_cpu else batch
    return pinned.to(device, non_blocking=True)


def _batches(lengths: Sequence[int], size: int, random: np.random.Generator) -> list[Indices]:
    by_length = np.argsort(np.array(lengths) * random.uniform(0.8, 1.2, len(lengths)))
    batches = np.array_split(by_length, math.ceil(len(lengths) / size))
    return [batches[index] for index in random.permutation(len(batches))]


def pad_batch(sequences: Sequence[torch.Tensor | Array], device: str) -> tuple[torch.Tensor, torch.Tensor]:
    """Returns the sequences as one batch, and a mask that is true where it is padding."""
    lengths = torch.tensor([len(sequence) for sequence in sequences])
    padding = torch.arange(int(lengths.max())) >= lengths[:, None]
    batch = torch.nn.utils.rnn.pad_sequence([torch.as_tensor(one) for one in sequences], batch_first=True)
    return to_device(batch, device), to_device(padding, device)


@contextmanager
def one_thread() -> Iterator[None]:
    """Limits torch to one thread. With small steps beside a busy bot, two would only wait for each other."""
    before = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(before)


def sparse_tensor(matrix: Sparse, device: str) -> Tensor:
    entries = matrix.tocoo()
    indices = torch.from_numpy(np.array(entries.coords, np.int64))
    return torch.sparse_coo_tensor(indices, entries.data, matrix.shape, check_invariants=True).coalesce().to(device)
