"""What a remote worker was given and sent back. The server believes nothing in it that it can check."""

import json
import re
import zipfile
import zlib
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import IO

import numpy as np
from pydantic import BaseModel

from engines.trainable import Candidate, Kind
from storage.tables.models import Source

MANIFEST = "ticket.json"
RESULT = "result.json"


class Manifest(BaseModel):
    """What the server keeps about a training set that it gave out."""

    encoder: str
    departments: list[str]
    labelled: set[str]
    held_out: set[str]
    sources: set[Source]
    real_ids: dict[str, str]


class Result(BaseModel, str_max_length=200, allow_inf_nan=False):
    """What a worker says of its upload. None of it decides a promotion."""

    name: str
    kind: Kind
    seed: int
    device: str
    questions_per_second: float


MAX_BYTES = 2**30
MAX_UNPACKED_BYTES = 2 * MAX_BYTES
MAX_FILES = 200

_PART = r"[A-Za-z0-9_][A-Za-z0-9_.-]{0,80}"
# No suffix here can be a pickle: arrays are loaded with those refused.
_ALLOWED = re.compile(rf"{re.escape(RESULT)}|(trial|final)/({_PART}/){{0,2}}({_PART}\.(json|npz|npy|onnx|txt|model))?")
_PSEUDONYM = re.compile(r"pseudonym-\d{9}")


def unpack(file: IO[bytes], folder: Path) -> None:
    """Unpacks an upload. Raises ValueError, with the cause, unless it is a sound archive of model files."""
    try:
        with zipfile.ZipFile(file) as archive:
            entries = archive.infolist()
            if len(entries) > MAX_FILES or sum(entry.file_size for entry in entries) > MAX_UNPACKED_BYTES:
                raise ValueError("it has too many files, or they are too large")
            if not all(_ALLOWED.fullmatch(entry.filename) for entry in entries):
                raise ValueError("it has a file whose name is not that of a model's")
            archive.extractall(folder)
        Result.model_validate_json((folder / RESULT).read_bytes())
    except (zipfile.BadZipFile, zlib.error, EOFError, FileNotFoundError, NotImplementedError, RuntimeError):
        raise ValueError("it is not a sound archive of a model") from None


class Upload:
    def __init__(self, folder: Path) -> None:
        self.manifest = Manifest.model_validate_json((folder / MANIFEST).read_bytes())
        self.result = Result.model_validate_json((folder / RESULT).read_bytes())
        self.candidate = Candidate(self.result.name, self.result.kind, 0)
        self._folder = folder

    @cached_property
    def trial(self) -> Path:
        """The folder of the model that was fitted without the held-out questions."""
        return _with_real_ids(self._folder / "trial", self.manifest.real_ids)

    @cached_property
    def final(self) -> Path:
        return _with_real_ids(self._folder / "final", self.manifest.real_ids)


def _with_real_ids(folder: Path, real_ids: Mapping[str, str]) -> Path:
    for path in folder.rglob("*.json"):
        text = path.read_text(encoding="utf-8")
        path.write_text(_PSEUDONYM.sub(lambda found: json.dumps(real_ids.get(found[0], found[0]))[1:-1], text), "utf-8")
    for path in folder.rglob("*.npz"):
        with np.load(path) as stored:
            arrays = dict(stored)
        texts = {name: array for name, array in arrays.items() if array.dtype.kind == "U"}
        for name, array in texts.items():
            arrays[name] = np.array([real_ids.get(one, one) for one in array.ravel().tolist()], str).reshape(
                array.shape
            )
        if texts:
            np.savez(path, **arrays)
    return folder
