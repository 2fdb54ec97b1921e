"""Turns a Hugging Face encoder into int8 ONNX. It runs as its own process, so that the bot never imports torch."""

import hashlib
import json
import logging
import shutil
import sys
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import onnx
import torch
from onnxruntime.quantization import QuantType, quantize_dynamic
from sentencepiece import SentencePieceProcessor
from tokenizers import Tokenizer
from torch import Tensor
from transformers import AttentionInterface, AutoModel, AutoTokenizer, PreTrainedModel

from engines.text.encoder import DESCRIPTION, NETWORK, PIECE_IDS, PIECES, TOKENIZER, load_tokenizer

PROBE = "My dad's HbA1c is 7.9%. Is that OK? 孩子发烧三天，怎么办？ ¿Qué hago?"
VOCABULARY = "vocabulary.int8"

_FULL_PRECISION = ".float.onnx"
_ROWS_AT_ONCE = 65_536
_PLACEHOLDER_ROWS = 7

Result = TypeVar("Result")


class Int8Embedding(torch.nn.Module):
    """A vocabulary at a quarter of its size. At full size it is four fifths of the default encoder."""

    def __init__(self, weight: Tensor) -> None:
        super().__init__()
        self.scale = torch.nn.Buffer(torch.cat([rows.abs().amax(1) for rows in weight.split(4096)]) / 127 + 1e-12)
        self.table = torch.nn.Buffer(torch.empty(weight.shape, dtype=torch.int8))
        for rows, scale, target in zip(*(t.split(4096) for t in (weight, self.scale, self.table)), strict=True):
            target.copy_((rows / scale[:, None]).round())

    def forward(self, ids: Tensor) -> Tensor:
        return self.table[ids].float() * self.scale[ids].unsqueeze(-1)


class TokenVectors(torch.nn.Module):
    def __init__(self, transformer: torch.nn.Module) -> None:
        super().__init__()
        self.transformer = transformer

    def forward(self, ids: Tensor) -> Tensor:
        vectors: Tensor = self.transformer(input_ids=ids).last_hidden_state
        return vectors


def _attend_in_one_window(
    _module: object, query: Tensor, key: Tensor, value: Tensor, _mask: None, scaling: float, **_options: object
) -> tuple[Tensor, None]:
    """Returns BERT's attention without a batch or padding, so that ONNX Runtime need not copy the heads."""
    query, key, value = (part.transpose(1, 2).squeeze(0) for part in (query, key, value))
    weights = (query.transpose(0, 1) @ key.permute(1, 2, 0) * scaling).softmax(-1)
    return (weights @ value.transpose(0, 1)).transpose(0, 1), None


AttentionInterface.register("one_window", _attend_in_one_window)


def save_tokenizer(source: Path, target: Path) -> list[int]:
    """Writes the tokenizer's files, and returns the ids that open and close a text."""
    if (source / TOKENIZER).exists():
        tokenizer = Tokenizer.from_file(str(source / TOKENIZER))
    else:
        tokenizer = AutoTokenizer.from_pretrained(source).backend_tokenizer
    tokenizer.no_padding()
    opener, *expected, closer = tokenizer.encode(PROBE).ids
    for model in source.glob("*.model"):
        pieces = SentencePieceProcessor(model_file=str(model))
        ids = [tokenizer.token_to_id(pieces.id_to_piece(n)) or 0 for n in range(len(pieces))]
        np.save(target / PIECE_IDS, np.array(ids, dtype=np.int32))
        shutil.copyfile(model, target / PIECES)
        if load_tokenizer(target)(PROBE) == expected:
            return [opener, closer]
        (target / PIECES).unlink()
    tokenizer.save(str(target / TOKENIZER))
    return [opener, closer]


def save_network(transformer: PreTrainedModel, target: Path) -> None:
    """Writes an int8 network from the ids of one window to its token vectors."""
    _export_graph(transformer, target)
    _quantise(target)


def _export_graph(transformer: PreTrainedModel, target: Path) -> None:
    if transformer.config.model_type in ("bert", "xlm-roberta"):
        transformer.set_attn_implementation("one_window")
    torch.onnx.export(
        TokenVectors(transformer).eval(),
        (torch.full((1, 9), 5),),
        target.with_suffix(_FULL_PRECISION),
        input_names=["ids"],
        output_names=["vectors"],
        dynamic_shapes=({1: torch.export.Dim.DYNAMIC},),
        external_data=True,
        verbose=False,
    )


def _quantise(target: Path) -> None:
    full_precision = target.with_suffix(_FULL_PRECISION)
    # reduce_range: without it, int8 products overflow on x86 processors that lack VNNI.
    quantize_dynamic(
        full_precision,
        target,
        op_types_to_quantize=["MatMul"],
        per_channel=True,
        reduce_range=True,
        weight_type=QuantType.QInt8,
    )
    for path in target.parent.glob(f"{full_precision.name}*"):
        path.unlink()


def _load(source: Path) -> PreTrainedModel:
    transformer: PreTrainedModel = AutoModel.from_pretrained(source, attn_implementation="eager")
    return transformer


def _vocabulary(transformer: PreTrainedModel) -> Tensor:
    return transformer.get_input_embeddings().get_parameter("weight")


def _vocabulary_parts(source: Path) -> Iterator[Tensor]:
    """Yields the embeddings in parts. The file is mapped afresh for each, since what was read stays in memory."""
    for start in range(0, _load(source).config.vocab_size, _ROWS_AT_ONCE):
        yield _vocabulary(_load(source))[start : start + _ROWS_AT_ONCE]


def _fingerprint(source: Path) -> str:
    """Returns a hash of the weights, not of the export, so that it is the same on every machine."""
    digest = hashlib.sha256()
    transformer = _load(source)
    for name, weights in sorted(transformer.named_parameters()):
        # A pooler that the files lack is filled at random, and is not used.
        if not name.startswith("pooler."):
            is_vocabulary = weights is _vocabulary(transformer)
            for part in _vocabulary_parts(source) if is_vocabulary else [weights]:
                digest.update(part.detach().float().contiguous().numpy().data)
    return digest.hexdigest()[:12]


def apply_adapter(transformer: PreTrainedModel, path: Path) -> None:
    """Adds an adapter's low-rank changes to the weights, and drops the layers above those that it changes."""
    with np.load(path) as arrays:
        del transformer.get_submodule("encoder").layer[int(arrays["layers"]) :]  # type: ignore[operator,union-attr]
        for name in {key.removesuffix(".up") for key in arrays if key.endswith(".up")}:
            up, down = (torch.from_numpy(arrays[f"{name}.{part}"]).float() for part in ("up", "down"))
            transformer.get_parameter(f"{name}.weight").data += up @ down


@torch.no_grad()
def _save_weights(source: Path, target: Path, adapter: Path | None) -> dict[str, Any]:
    """Writes the vocabulary, and the rest of the network at full precision. Returns the encoder's description."""
    digest = _fingerprint(source)
    scales: list[Tensor] = []
    with (target / VOCABULARY).open("wb") as file:
        for embedding in map(Int8Embedding, _vocabulary_parts(source)):
            file.write(embedding.table.numpy().data)
            scales.append(embedding.scale)
    transformer = _load(source)
    placeholder = Int8Embedding(_vocabulary(transformer)[:_PLACEHOLDER_ROWS])
    placeholder.scale = torch.nn.Buffer(torch.cat(scales))
    transformer.set_input_embeddings(placeholder)
    if adapter:
        apply_adapter(transformer, adapter)
    _export_graph(transformer, target / NETWORK)
    return {"width": transformer.config.hidden_size, "digest": digest}


def _link_vocabulary(target: Path, width: int) -> None:
    """Puts the file in place of the placeholder. ONNX Runtime maps it, so only the words in use take memory."""
    network = onnx.load(target / NETWORK)
    (table,) = (tensor for tensor in network.graph.initializer if list(tensor.dims) == [_PLACEHOLDER_ROWS, width])
    size = (target / VOCABULARY).stat().st_size
    table.dims[0] = size // width
    onnx.external_data_helper.set_external_data(table, VOCABULARY, 0, size)
    table.ClearField("raw_data")
    for value in [value for value in network.graph.value_info if value.name == table.name]:
        network.graph.value_info.remove(value)
    (target / NETWORK).write_bytes(network.SerializeToString())


def _in_subprocess(step: Callable[..., Result], *arguments: object) -> Result:
    """Runs a step in a process of its own, since its hundreds of megabytes would not be given back."""
    with ProcessPoolExecutor(1) as process:
        return process.submit(step, *arguments).result()


def export(source: Path, target: Path, adapter: Path | None = None) -> None:
    opener, closer = _in_subprocess(save_tokenizer, source, target)
    description = _in_subprocess(_save_weights, source, target, adapter)
    _in_subprocess(_quantise, target / NETWORK)
    _link_vocabulary(target, description["width"])
    (target / DESCRIPTION).write_text(json.dumps({"opener": opener, "closer": closer, **description}))


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    logging.disable(logging.WARNING)
    export(*map(Path, sys.argv[1:]))
