"""The ablations of the paper's Table 4: the text alone, the numbers alone, and the LSTM head."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from engines.acceptance.features import FACTORS, nine_numbers
from engines.acceptance.paper.coattention import CoAttention
from engines.acceptance.paper.model import PaperAcceptance, PaperInputs
from engines.acceptance.reasons import Effects
from engines.acceptance.scorer import ThreadInput
from engines.acceptance.training.network import HeadKind
from engines.arrays import Array


class Ablation(NamedTuple):
    head: HeadKind | None
    numbers: bool


ABLATIONS = {
    "text only, LSTM head": Ablation("LSTM", numbers=False),
    "text only, MLP head": Ablation("MLP", numbers=False),
    "numbers only": Ablation(None, numbers=True),
    "both, LSTM head": Ablation("LSTM", numbers=True),
}


@dataclass(frozen=True)
class AblatedInputs(PaperInputs):
    coattention: CoAttention | None  # type: ignore[assignment]
    numbers: bool

    def read(self, thread: ThreadInput) -> tuple[Array, list[tuple[str, ...]]]:
        if self.coattention is None:
            return nine_numbers(thread), [()] * len(thread.records)
        return super().read(thread) if self.numbers else self.coattention.encode(thread)

    def effects(self, contributions: Array) -> list[Effects]:
        return super().effects(contributions if self.numbers else np.pad(contributions, ((0, 0), (len(FACTORS), 0))))


@dataclass(frozen=True)
class AblatedAcceptance(PaperAcceptance):
    inputs: AblatedInputs
