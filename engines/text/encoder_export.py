"""Turns a Hugging Face encoder into int8 ONNX. It runs as its own process, so that the bot never imports torch."""

import hashlib
import json
import logging
import shutil
import sys
import warnings
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np
import torch
from onnxruntime.quantization import QuantType, quantize_dynamic
from sentencepiece import SentencePieceProcessor
from tokenizers import Tokenizer
from torch import Tensor
from transformers import AttentionInterface, AutoModel, AutoTokenizer, PreTrainedModel

from engines.text.encoder import DESCRIPTION, NETWORK
from engines.text.tokenizer import PIECE_IDS, PIECES, TOKENIZER, load_tokenizer

PROBE = "My dad's HbA1c is 7.9%. Is that OK? 孩子发烧三天，怎么办？ ¿Qué hago?"


class Int8Embedding(torch.nn.Module):
    """The vocabulary is four fifths of the default encoder. Shrinking it first keeps the export's memory low."""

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
    """BERT's attention without a batch or padding, for which ONNX Runtime need not copy the heads into place."""
    query, key, value = (part.transpose(1, 2).squeeze(0) for part in (query, key, value))
    weights = (query.transpose(0, 1) @ key.permute(1, 2, 0) * scaling).softmax(-1)
    return (weights @ value.transpose(0, 1)).transpose(0, 1), None


AttentionInterface.register("one_window", _attend_in_one_window)


def save_tokenizer(source: Path, target: Path) -> list[int]:
    """Returns the ids that open and close a text."""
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
    """Writes a network from the ids of one window to its token vectors."""
    if transformer.config.model_type == "bert":
        transformer.set_attn_implementation("one_window")
    network = TokenVectors(transformer).eval()
    full_precision = target.with_suffix(".float.onnx")
    torch.onnx.export(
        network,
        (torch.full((1, 9), 5),),
        full_precision,
        input_names=["ids"],
        output_names=["vectors"],
        dynamic_shapes=({1: torch.export.Dim.DYNAMIC},),
        external_data=False,
        verbose=False,
    )
    # reduce_range: without it, int8 products overflow on x86 processors that lack VNNI.
    quantize_dynamic(
        full_precision,
        target,
        op_types_to_quantize=["MatMul"],
        per_channel=True,
        reduce_range=True,
        weight_type=QuantType.QInt8,
    )
    full_precision.unlink()


def _fingerprint(transformer: torch.nn.Module) -> str:
    """Of the weights, not of the export, so that it is the same on every machine and after the cache is emptied."""
    digest = hashlib.sha256()
    for name, weights in sorted(transformer.named_parameters()):
        # A pooler that the files lack is filled at random, and is not used.
        if not name.startswith("pooler."):
            digest.update(weights.detach().float().contiguous().numpy().data)
    return digest.hexdigest()[:12]


@torch.no_grad()
def export(source: Path, target: Path) -> None:
    # In a process of its own, since the tokenizer's 300 MB would not be given back.
    with ProcessPoolExecutor(1) as apart:
        opener, closer = apart.submit(save_tokenizer, source, target).result()
    transformer = AutoModel.from_pretrained(source, attn_implementation="eager")
    description = {"opener": opener, "closer": closer, "width": transformer.config.hidden_size}
    description["digest"] = _fingerprint(transformer)
    transformer.set_input_embeddings(Int8Embedding(transformer.get_input_embeddings().weight))
    # Copies let go of the mapped file, which holds the full-size vocabulary too.
    for weights in transformer.parameters():
        weights.data = weights.data.clone()
    save_network(transformer, target / NETWORK)
    (target / DESCRIPTION).write_text(json.dumps(description))


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    logging.disable(logging.WARNING)
    export(Path(sys.argv[1]), Path(sys.argv[2]))
