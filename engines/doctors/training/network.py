"""Hybrid-GRUCNN-Attention in torch. Each input is a batch of sequences; `padding` marks what is not part of them."""

from collections.abc import Mapping

import torch
from torch import Tensor, nn

from engines.doctors.paper.expert_matching import DOCTOR_INPUTS, PATIENT_INPUTS, NetworkConfig
from engines.learning.onnx_export import export_network
from engines.onnx_model import OnnxModel

CHANNELS = 64
VECTOR_WIDTH = 128
DROPOUT = 0.3


def _pool(states: Tensor, attention: Tensor | None, padding: Tensor | None) -> Tensor:
    """Returns the states pooled by attention, or by the maximum where there is none."""
    if attention is None:
        return (states if padding is None else states.masked_fill(padding[..., None], -1)).amax(1)
    if padding is not None:
        attention = attention.masked_fill(padding[..., None], -torch.inf)
    return (attention.softmax(1) * states).sum(1)


class ConvolutionEncoder(nn.Module):
    def __init__(self, width: int, config: NetworkConfig) -> None:
        super().__init__()
        self.convolution = nn.Conv1d(width, CHANNELS, config.window, padding=config.window // 2)
        self.attention = nn.Sequential(nn.Linear(CHANNELS, 1), nn.Tanh()) if config.attention else None

    def forward(self, rows: Tensor, padding: Tensor | None) -> Tensor:
        states = self.convolution(rows.transpose(1, 2)).transpose(1, 2).relu()
        return _pool(states, self.attention(states) if self.attention else None, padding)


class RecurrentEncoder(nn.Module):
    """A Bi-GRU made of two plain GRUs, because packed sequences do not export."""

    def __init__(self, width: int, config: NetworkConfig) -> None:
        super().__init__()
        hidden = CHANNELS // 2 if config.bidirectional else CHANNELS
        self.forward_gru = nn.GRU(width, hidden, batch_first=True)
        self.backward_gru = nn.GRU(width, hidden, batch_first=True) if config.bidirectional else None
        self.query = nn.Parameter(torch.zeros(CHANNELS, 1)) if config.attention else None

    def forward(self, rows: Tensor, padding: Tensor | None) -> Tensor:
        states = self.forward_gru(rows)[0]
        if self.backward_gru is not None:
            states = torch.cat([states, _reversed(self.backward_gru(_reversed(rows, padding))[0], padding)], -1)
        return _pool(states, None if self.query is None else states @ self.query / CHANNELS**0.5, padding)


def _reversed(rows: Tensor, padding: Tensor | None) -> Tensor:
    """Returns each sequence reversed, with its padding still at the end."""
    if padding is None:
        return rows.flip(1)
    steps = torch.arange(rows.shape[1], device=rows.device)
    sources = torch.where(padding, steps, (~padding).sum(1, keepdim=True) - 1 - steps)
    return rows.gather(1, sources[..., None].expand_as(rows))


class SequenceEncoder(nn.Module):
    """Encodes a patient's or a doctor's sequences as one vector."""

    def __init__(self, encoders: Mapping[str, nn.Module]) -> None:
        super().__init__()
        self.encoders = nn.ModuleDict(encoders)
        self.join = nn.Sequential(
            nn.Dropout(DROPOUT), nn.Linear(len(encoders) * CHANNELS, VECTOR_WIDTH), nn.LayerNorm(VECTOR_WIDTH)
        )

    def encode(self, batches: Mapping[str, tuple[Tensor, Tensor | None]]) -> Tensor:
        vectors: Tensor = self.join(torch.cat([one(*batches[name]) for name, one in self.encoders.items()], -1))
        return vectors


class DoctorEncoder(SequenceEncoder):
    def __init__(self, width: int, config: NetworkConfig) -> None:
        super().__init__({"credentials": ConvolutionEncoder(width, config), "replies": RecurrentEncoder(width, config)})

    def forward(self, credentials: Tensor, replies: Tensor) -> Tensor:
        return self.encode({"credentials": (credentials, None), "replies": (replies, None)})


class Matcher(nn.Module):
    """The patient's side and the matching layers."""

    def __init__(self, width: int, config: NetworkConfig) -> None:
        super().__init__()
        self.patient = SequenceEncoder({name: ConvolutionEncoder(width, config) for name in PATIENT_INPUTS})
        self.layers = nn.Sequential(
            *(nn.Linear(3 * VECTOR_WIDTH, 64), nn.ReLU(), nn.Linear(64, 32), nn.ReLU()),
            *(nn.Linear(32, 16), nn.ReLU(), nn.Linear(16, 1)),
        )

    def match(self, patients: Tensor, doctors: Tensor) -> Tensor:
        """Returns log odds, with a row for each patient. `doctors` is (1, doctors, width)."""
        product = patients[:, None] * doctors
        joined = torch.cat([patients[:, None].expand_as(product), doctors.expand_as(product), product], -1)
        scores: Tensor = self.layers(joined)[..., 0] + product.sum(-1) / VECTOR_WIDTH**0.5
        return scores

    def forward(self, title: Tensor, text: Tensor, details: Tensor, topics: Tensor, doctors: Tensor) -> Tensor:
        unpadded = [(rows, None) for rows in (title, text, details, topics)]
        return self.match(self.patient.encode(dict(zip(PATIENT_INPUTS, unpadded, strict=True))), doctors)


class ExpertMatchingNetwork(nn.Module):
    def __init__(self, width: int, config: NetworkConfig) -> None:
        super().__init__()
        self._width = width
        self.doctor = DoctorEncoder(width, config)
        self.matcher = Matcher(width, config)

    def export(self) -> tuple[OnnxModel, OnnxModel]:
        doctor, patient = (
            {name: torch.zeros(1, length, self._width) for length, name in enumerate(names, 4)}
            for names in (DOCTOR_INPUTS, PATIENT_INPUTS)
        )
        doctors = torch.zeros(1, 9, VECTOR_WIDTH)
        return export_network(self.doctor, **doctor), export_network(self.matcher, **patient, doctors=doctors)
