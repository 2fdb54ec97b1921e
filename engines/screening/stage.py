"""The classifier's parts as they are served: a linear model of n-grams, and a small network over an encoder."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

from engines.arrays import Array, Vector
from engines.onnx_model import open_network
from engines.screening.measurements import EVIDENCE
from engines.screening.passages import Passage
from engines.text.encoder import Encoder
from engines.text.encoder_cache import DEFAULT_ENCODER, LARGE_ENCODER, prepare_encoder
from engines.text.ngrams import TfIdf

MODEL = Path(__file__).parent / "model"
NGRAMS = "ngrams.npz"
WINDOW_TOKENS = 320


def evidence_ids(passage: Passage) -> NDArray[np.int64]:
    """Returns indices into `EVIDENCE` counted from 1, after a 0 that keeps the array from being empty."""
    return np.array([0, *(EVIDENCE.index(name) + 1 for name in passage.evidence)], np.int64)


@dataclass(frozen=True)
class NgramModel:
    tf_idf: TfIdf
    weights: Array
    """A row for each n-gram, and a column for each label."""
    bias: Vector

    def scores(self, passage: Passage) -> Vector:
        columns, values = self.tf_idf.weigh(passage.grams)
        scores: Vector = values @ self.weights[columns].astype(np.float32) + self.bias
        return scores

    def share_known(self, passage: Passage) -> float:
        """Returns the share of the passage's n-grams that were seen in training."""
        hashes = np.unique(passage.grams)
        return (np.count_nonzero(self.tf_idf.find(hashes)[1]) + 1) / (len(hashes) + 1)

    def save(self, path: Path) -> None:
        arrays = {"hashes": self.tf_idf.known, "idf": self.tf_idf.weights, "weights": self.weights, "bias": self.bias}
        np.savez_compressed(path, allow_pickle=False, **arrays)

    @classmethod
    def load(cls, path: Path) -> Self:
        with np.load(path) as arrays:
            return cls(TfIdf(arrays["hashes"], arrays["idf"]), arrays["weights"], arrays["bias"])


@dataclass(frozen=True)
class StageFiles:
    """Where one stage's weights are, and which encoder they belong to."""

    encoder: str
    adapter: Path
    head: Path

    @classmethod
    def both(cls, folder: Path = MODEL) -> tuple[Self, Self]:
        first, second = (
            cls(encoder, folder / f"{name}-adapter.npz", folder / f"{name}-head.onnx")
            for name, encoder in (("first", DEFAULT_ENCODER), ("second", LARGE_ENCODER))
        )
        return first, second


class EncoderStage:
    """A fine-tuned encoder with its head."""

    def __init__(self, files: StageFiles, cache: Path, source: str | None = None) -> None:
        """Loads a stage. `source` is a folder with a copy of the encoder, for a machine that cannot fetch it."""
        source = source or files.encoder
        self.encoder = Encoder(prepare_encoder(source, cache, files.adapter), source, WINDOW_TOKENS)
        self._head = open_network(files.head)

    def scores(self, passage: Passage) -> Vector:
        """Returns the labels' scores, and then the reasons'."""
        tokens = np.concatenate(self.encoder.embed_tokens(passage.normalised))
        scores: Vector = self._head.run(None, {"tokens": tokens[None], "evidence": evidence_ids(passage)[None]})[0][0]
        return scores
