"""Finds damage in a converted encoder's folder."""

import json
import os
from contextlib import suppress
from pathlib import Path

import numpy as np
from sentencepiece import SentencePieceProcessor

from engines.text.encoder import DESCRIPTION, NETWORK, PIECE_IDS, PIECES, TOKENIZER, Encoder

RECORD = "checked.json"
_FILES = (DESCRIPTION, NETWORK, PIECES, PIECE_IDS, TOKENIZER, "vocabulary.int8")


def is_sound(folder: Path) -> bool:
    """Returns whether the folder holds a working encoder.

    It is tried out once. After that, its files' sizes and times are compared with a record of them.
    """
    found = {name: _size_and_time(folder / name) for name in _FILES if (folder / name).is_file()}
    recorded = _read_record(folder)
    if found and found == recorded:
        return True
    if any(name not in found or found[name][0] != size for name, (size, _) in recorded.items()):
        return False
    for name in found:
        if not os.access(folder / name, os.R_OK):
            raise PermissionError(13, "Permission denied", str(folder / name))
    try:
        Encoder(folder, folder.name).embed("Is it working? 好了吗")
        # A list of pieces that is cut between two of them still loads.
        if PIECES in found and len(SentencePieceProcessor(str(folder / PIECES))) != len(np.load(folder / PIECE_IDS)):
            return False
    except MemoryError:
        raise
    except Exception:  # ONNX Runtime, NumPy and the tokenizers each have their own
        return False
    with suppress(OSError):  # The cache may be read-only.
        (folder / RECORD).write_text(json.dumps(found))
    return True


def drop_damaged_catalogues(folder: Path) -> None:
    """Deletes cached vectors that cannot be read. The encoder makes them again when they are next wanted."""
    for path in folder.glob("catalogue-*.npy"):
        try:
            np.load(path)
        except (ValueError, EOFError, FileNotFoundError):
            path.unlink(missing_ok=True)


def _size_and_time(path: Path) -> tuple[int, int]:
    status = path.stat()
    return status.st_size, int(status.st_mtime)


def _read_record(folder: Path) -> dict[str, tuple[int, int]]:
    try:
        return {name: (size, time) for name, (size, time) in json.loads((folder / RECORD).read_bytes()).items()}
    except (OSError, ValueError, TypeError, AttributeError):
        return {}
