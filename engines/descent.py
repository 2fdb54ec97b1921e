"""The training loop of every network."""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np
import torch

from engines.arrays import Places
from engines.errors import CareRelayError
from engines.progress import with_progress


@dataclass(frozen=True)
class Plan:
    name: str
    epochs: int
    batch_size: int
    learning_rate: float
    mixed_precision: bool = True
    """On a GPU that has bfloat16, which needs no scaling of the loss. Sparse products cannot use it."""


def descend(
    network: torch.nn.Module, loss_of: Callable[[Places], torch.Tensor], lengths: Sequence[int], plan: Plan, seed: int
) -> None:
    """`lengths` has each row's length, since rows of like length are batched together to save padding."""
    random = np.random.default_rng(seed)
    batches = [batch for _ in range(plan.epochs) for batch in _batches(lengths, plan.batch_size, random)]
    optimiser = torch.optim.AdamW(network.parameters(), plan.learning_rate, fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / (0.1 * len(batches) + 1), 1 - step / len(batches))
    )
    network.train()
    device = next(network.parameters()).device.type
    for step, rows in enumerate(with_progress(batches, f"Training {plan.name}")):
        with torch.autocast(device, torch.bfloat16, enabled=plan.mixed_precision and has_fast_bfloat16(device)):
            loss = loss_of(rows)
        if not loss.isfinite():
            raise CareRelayError(
                f"Training {plan.name} stopped, because its loss became {loss.item()} at step {step + 1} of "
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


def moved(batch: torch.Tensor, device: str) -> torch.Tensor:
    """From pinned memory, the copy to a GPU overlaps with its work."""
    pinned = batch.pin_memory() if device == "cuda" and batch.is_cpu else batch
    return pinned.to(device, non_blocking=True)


def _batches(lengths: Sequence[int], size: int, random: np.random.Generator) -> list[Places]:
    by_length = np.argsort(np.array(lengths) * random.uniform(0.8, 1.2, len(lengths)))
    batches = np.array_split(by_length, math.ceil(len(lengths) / size))
    return [batches[place] for place in random.permutation(len(batches))]


def padded(sequences: list[torch.Tensor], device: str) -> tuple[torch.Tensor, torch.Tensor]:
    """One batch, and a mask that is true where it is padding."""
    lengths = torch.tensor([len(sequence) for sequence in sequences])
    padding = torch.arange(int(lengths.max())) >= lengths[:, None]
    return moved(torch.nn.utils.rnn.pad_sequence(sequences, batch_first=True), device), moved(padding, device)


@contextmanager
def one_thread() -> Iterator[None]:
    """The LSTM's steps are small. Beside a busy bot, two threads spend their time waiting for each other."""
    before = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(before)
