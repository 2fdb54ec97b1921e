"""The shared sentence encoder, on ONNX Runtime. It does without transformers, which would import torch."""

import hashlib
import json
import math
import os
import sys
import tempfile
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache
from pathlib import Path

import numpy as np
from sentencepiece import SentencePieceProcessor

from engines.arrays import Matrix, Vector, unit
from engines.onnx_model import open_network
from engines.progress import with_progress

Tokenize = Callable[[str], list[int]]

SPARE_TOKENS = 1000
PIECES = "pieces.model"
PIECE_IDS = "piece-ids.npy"
TOKENIZER = "tokenizer.json"

NETWORK = "encoder.int8.onnx"
DESCRIPTION = "encoder.json"
WINDOW_TOKENS = 126
# The vectors are the same, bit for bit, with any number.
THREADS = min(2, len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1)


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


def pooled(windows: Sequence[Matrix]) -> Matrix:
    return unit(np.array([tokens.mean(0) for tokens in windows]))


def version_of(folder: Path, source: str) -> str:
    return f"{Path(source).name}@{json.loads((folder / DESCRIPTION).read_text())['digest']}"


class Encoder:
    def __init__(self, folder: Path, source: str, window: int = WINDOW_TOKENS) -> None:
        description = json.loads((folder / DESCRIPTION).read_text())
        self.folder = folder
        self.source = source
        self.version = version_of(folder, source)
        self.digest: str = description["digest"]
        self.width: int = description["width"]
        self._window = window
        self._opener, self._closer = description["opener"], description["closer"]
        self._tokenize = load_tokenizer(folder)
        self._network = open_network(folder / NETWORK, THREADS)
        self._executor = ThreadPoolExecutor(1, "encoder")

    def windows(self, text: str) -> list[list[int]]:
        """Returns token ids in windows of even length, so that a long text is read to its end."""
        # No language needs more tokens than letters, but one ligature can stand for eighteen and hold up the chat.
        ids = self._tokenize(text)[: len(text) + SPARE_TOKENS]
        count = math.ceil(len(ids) / self._window)
        parts = [part.tolist() for part in np.array_split(ids, count)] if count > 1 else [ids]
        return [[self._opener, *part, self._closer] for part in parts]

    def embed_tokens(self, text: str) -> list[Matrix]:
        """Returns a matrix for each window, with a row for each of its ids."""
        return self._run(self.windows(text))

    def start_embedding(self, text: str) -> Future[list[Matrix]]:
        """Starts `embed_tokens` on another thread."""
        windows = self.windows(text)
        started = threading.Event()

        def run() -> list[Matrix]:
            started.set()
            return self._run(windows)

        tokens = self._executor.submit(run)
        # Until the network runs, that thread needs the GIL, which a busy caller would keep for 5 ms.
        started.wait()
        return tokens

    def _run(self, windows: list[list[int]]) -> list[Matrix]:
        # No batches: int8 scales are set per call, so a text's vector would depend on its neighbours.
        return [self._network.run(None, {"ids": np.array([ids])})[0][0] for ids in windows]

    def embed(self, text: str) -> Vector:
        return unit(pooled(self.embed_tokens(text)).mean(0))

    def embed_many(self, texts: Sequence[str]) -> list[Vector]:
        """Returns what `embed` would for each. Whole texts share out among cores better than one text's layers do."""
        with ThreadPoolExecutor(THREADS, "embedding") as pool:
            return list(pool.map(self.embed, texts))

    def embed_catalogue(self, texts: Sequence[str]) -> Matrix:
        """Returns the vectors of fixed texts such as the lexicon's, cached on disk. Never for what a person wrote."""
        path = self.folder / f"catalogue-{hashlib.sha256(json.dumps(list(texts)).encode()).hexdigest()[:16]}.npy"
        if not path.exists():
            vectors = np.array([self.embed(text) for text in with_progress(texts, "Reading the lexicon")], np.float32)
            with tempfile.NamedTemporaryFile(dir=self.folder, delete=False) as draft:
                np.save(draft, vectors.reshape(len(texts), self.width))
            Path(draft.name).replace(path)
        stored: Matrix = np.load(path)
        return stored
