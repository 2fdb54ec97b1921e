"""Trains each network for a few steps on made-up numbers, to see that a device gives what the CPU gives."""

import time
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import torch
from scipy import sparse
from torch import Tensor, nn

from engines.acceptance.training.paper import WORD_WIDTH, CoAttentionNetwork
from engines.arrays import Indices
from engines.doctors.paper.expert_matching import DOCTOR_INPUTS, PATIENT_INPUTS, NetworkConfig
from engines.doctors.training.network import ExpertMatchingNetwork
from engines.helpers.paper.mint import propagate
from engines.helpers.paper.sequences import REAL, STEP_WIDTH, THREADS
from engines.helpers.training.network import MintConfig, MintNetwork
from engines.learning.train_loop import TrainingConfig, one_thread, pad_batch, sparse_tensor, train_network
from engines.routing.training.paper import LstmClassifier
from engines.text.word_vectors import WordVectors

ROWS = 32
STEPS = 8
WIDTH = 32
LONGEST = 40
# Small, since steps that overshoot would magnify harmless differences.
LEARNING_RATE = 2e-4
# Room for bfloat16, and for a GPU's different order of adding.
TOLERANCE = 0.05

Trial = tuple[nn.Module, Callable[[], Tensor]]
"""A network, and a function that gives its number for each of the made-up rows."""


@dataclass(frozen=True)
class NetworkCheck:
    name: str
    cpu_rows_per_second: float
    rows_per_second: float = 0
    """On the device."""
    difference: float = 0
    """The largest gap between the two losses at any step, as a share of the CPU's."""
    fault: str = ""


def check_device(device: str) -> list[NetworkCheck]:
    return [_check(name, device) for name in TRIALS]


def choose_device() -> tuple[str, str]:
    """Returns the GPU if it passes the check, or else the CPU, with the reason if there is a GPU."""
    if not torch.cuda.is_available():
        return "cpu", ""
    for name in TRIALS:
        if fault := _check(name, "cuda").fault:
            return "cpu", f"Training uses the CPU, because the GPU failed on {name}: {fault}"
    return "cuda", ""


def _check(name: str, device: str) -> NetworkCheck:
    expected, cpu_speed = _train(name, "cpu")
    try:
        losses, speed = _train(name, device)
    except Exception as error:  # A driver, a kernel and the memory each fail in their own way.
        return NetworkCheck(name, cpu_speed, fault=str(error).strip().partition("\n")[0] or type(error).__name__)
    difference = float(np.abs(np.array(losses) / expected - 1).max())
    fault = "" if difference <= TOLERANCE else f"its loss differs from the CPU's by {difference:.0%}."
    return NetworkCheck(name, cpu_speed, speed, difference, fault)


@one_thread()
def _train(name: str, device: str) -> tuple[list[float], float]:
    """Returns the loss at each step, and the rows a second after the first step, which warms the device up."""
    torch.manual_seed(0)
    network, predict = TRIALS[name](device)
    for module in network.to(device).modules():
        # Each device has its own random numbers.
        if isinstance(module, nn.Dropout):
            module.p = 0
    labels = (torch.arange(ROWS) % 2).float().to(device)
    losses = []
    times = []

    def batch_loss(_rows: Indices) -> Tensor:
        loss = nn.functional.binary_cross_entropy_with_logits(predict().float(), labels)
        losses.append(loss.item())
        times.append(time.perf_counter())
        return loss

    config = TrainingConfig(name, STEPS, 1, LEARNING_RATE, mixed_precision=TRIALS[name] is _transformer)
    train_network(network, batch_loss, [1], config, 0)
    return losses, ROWS * (STEPS - 2) / (times[-1] - times[1])


def _sequences(width: int, device: str, longest: int = LONGEST) -> tuple[Tensor, Tensor]:
    return pad_batch([torch.randn(1 + row % longest, width) / width**0.5 for row in range(ROWS)], device)


def _lstm(device: str) -> Trial:
    network = LstmClassifier(WordVectors(["word"], np.zeros((1, WIDTH), np.float32)), 1, 0)
    batch = _sequences(WIDTH, device)
    return network, lambda: network(*batch)[:, 0]


def _transformer(device: str) -> Trial:
    from transformers import BertConfig, BertModel

    sizes = {"vocab_size": 100, "hidden_size": WIDTH, "intermediate_size": WIDTH, "num_attention_heads": 2}
    network = BertModel(BertConfig.from_dict({**sizes, "num_hidden_layers": 2, "attn_implementation": "eager"}))
    ids, padding = pad_batch([torch.randint(100, (1 + row,)) for row in range(ROWS)], device)
    return network, lambda: network(input_ids=ids, attention_mask=~padding).pooler_output[:, 0]


def _expert_matching(device: str) -> Trial:
    network = ExpertMatchingNetwork(WIDTH, NetworkConfig())
    patients, doctors = ({name: _sequences(WIDTH, device) for name in side} for side in (PATIENT_INPUTS, DOCTOR_INPUTS))
    matcher = network.matcher
    return network, lambda: matcher.match(matcher.patient.encode(patients), network.doctor.encode(doctors)[None])[:, 0]


def _mint(device: str) -> Trial:
    network = MintNetwork(MintConfig())
    people = torch.randn(ROWS, THREADS + 1, STEP_WIDTH).index_fill(2, torch.tensor(REAL), 1).to(device)
    graph = sparse_tensor(sparse.eye_array(ROWS, k=1, dtype=np.float32, format="csr"), device)
    return network, lambda: propagate(graph, network.posterior(people).mean).sum(1)


def _co_attention(device: str) -> Trial:
    network = CoAttentionNetwork("LSTM")
    questions, question_padding = _sequences(WORD_WIDTH, device)
    # With one-word answers, attention is an outer product, for which a GPU has a kernel of its own.
    batches = [_sequences(WORD_WIDTH, device, longest) for longest in (LONGEST, 1)]

    def predict() -> Tensor:
        features = [network(questions, answers, question_padding, padding)[0] for answers, padding in batches]
        scores: Tensor = network.output(features[0] + features[1])[:, 0]
        return scores

    return network, predict


TRIALS: dict[str, Callable[[str], Trial]] = {
    "the router's LSTM": _lstm,
    "the transformer": _transformer,
    "the expert-matching network": _expert_matching,
    "MINT": _mint,
    "the co-attention": _co_attention,
}
