"""Text to token ids, without transformers, which would import torch."""

from collections.abc import Callable
from functools import cache
from pathlib import Path

import numpy as np
from sentencepiece import SentencePieceProcessor

Tokenize = Callable[[str], list[int]]

PIECES = "pieces.model"
PIECE_IDS = "piece-ids.npy"
TOKENIZER = "tokenizer.json"


@cache
def _pieces(model: bytes) -> SentencePieceProcessor:
    """Returns a cached processor, so that encoders with one vocabulary share its 50 MB."""
    return SentencePieceProcessor(model_proto=model)


def load_tokenizer(folder: Path) -> Tokenize:
    """Returns the folder's tokenizer. sentencepiece is preferred, since it takes a fifth of the memory."""
    if (folder / PIECES).exists():
        pieces = _pieces((folder / PIECES).read_bytes())
        ids = np.load(folder / PIECE_IDS)
        return lambda text: ids[pieces.encode(text)].tolist()

    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_file(str(folder / TOKENIZER))
    tokenizer.no_truncation()
    tokenizer.no_padding()
    return lambda text: tokenizer.encode(text, add_special_tokens=False).ids
