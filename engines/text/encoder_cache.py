"""Fetches an encoder once per user, and keeps its int8 form."""

import hashlib
import os
import subprocess
import sys
import tempfile
from importlib.util import find_spec
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path

from engines.errors import CareRelayError
from engines.progress import console
from engines.text.encoder import Encoder, version_of
from engines.text.encoder_soundness import drop_damaged_catalogues, is_sound

DEFAULT_ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
LARGE_ENCODER = "sentence-transformers/paraphrase-multilingual-mpnet-base-v2"
# The message classifier was fitted on these very weights.
REVISIONS = {
    DEFAULT_ENCODER: "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
    LARGE_ENCODER: "4328cf26390c98c5e3c738b4460a05b95f4911f5",
}
DEFAULT_CACHE = user_cache_path("carerelay")


def _folder(name: str, cache: Path, adapter: Path | None = None) -> Path:
    key = str(Path(name).resolve()) if Path(name).is_dir() else name
    changes = adapter.read_bytes() if adapter else b""
    return cache / f"{Path(name).name}-{hashlib.sha256(key.encode() + changes).hexdigest()[:8]}"


def cached_version(name: str, cache: Path, adapter: Path | None = None) -> str | None:
    try:
        return version_of(_folder(name, cache, adapter), name)
    except (FileNotFoundError, NotADirectoryError, ValueError, KeyError, TypeError):
        return None


def is_damaged(name: str, cache: Path, adapter: Path | None = None) -> bool:
    folder = _folder(name, cache, adapter)
    return folder.exists() and not is_sound(folder)


def load_encoder(name: str = DEFAULT_ENCODER, cache: Path = DEFAULT_CACHE) -> Encoder:
    """Returns the encoder, given a model's name on Hugging Face or a folder that holds one."""
    return Encoder(prepare_encoder(name, cache), name)


def prepare_encoder(name: str, cache: Path, adapter: Path | None = None) -> Path:
    """Returns the folder of an encoder's int8 form, made if it is missing or damaged.

    `adapter` holds learned changes to its weights.
    """
    folder = _folder(name, cache, adapter)
    if not is_sound(folder):
        state = "damaged" if folder.exists() else "missing"
        if not find_spec("torch"):
            raise CareRelayError(
                f"The encoder in {folder} is {state}, and making it needs PyTorch. Copy that folder from a machine "
                "with a full install, or build the image again."
            )
        cache.mkdir(parents=True, exist_ok=True)
        with FileLock(cache / "export.lock"):
            if not is_sound(folder):
                why = "Its cached copy is damaged." if folder.exists() else "This happens once."
                console.print(f"Preparing the text encoder {name}. {why}", markup=False)
                _convert(fetch_encoder(name), folder, adapter)
    drop_damaged_catalogues(folder)
    return folder


def fetch_encoder(name: str) -> Path:
    if Path(name).is_dir():
        return Path(name)
    from huggingface_hub import snapshot_download

    small_files = ["config.json", "tokenizer*.json", "special_tokens_map.json", "vocab.txt", "*.model"]
    try:
        # Many models hold the same weights in both formats.
        for weights in ("model.safetensors", "pytorch_model.bin"):
            folder = Path(snapshot_download(name, revision=REVISIONS.get(name), allow_patterns=[*small_files, weights]))
            if (folder / weights).exists():
                return folder
        raise FileNotFoundError("it has no weights")
    except Exception as error:  # the hub client raises its HTTP library's errors as well as its own
        source = "HF_ENDPOINT" if os.environ.get("HF_ENDPOINT") else "huggingface.co"
        raise CareRelayError(
            f"Could not fetch the encoder {name} from {source} ({type(error).__name__}). Check the network and the "
            "name, name a proxy in HTTPS_PROXY or a mirror in HF_ENDPOINT, or download the model elsewhere and set "
            "CARERELAY_ENCODER to its folder."
        ) from error


def _convert(source: Path, folder: Path, adapter: Path | None) -> None:
    with tempfile.TemporaryDirectory(dir=folder.parent) as scratch, console.status("Converting it to int8 ONNX"):
        draft = Path(scratch) / "encoder"
        draft.mkdir()
        paths = map(str, filter(None, (source, draft, adapter)))
        command = [sys.executable, "-P", "-m", "engines.text.encoder_export", *paths]
        result = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True, check=False)
        if result.returncode:
            last_line = result.stderr.strip().rpartition("\n")[2]
            cause = "it was killed; is memory short?" if result.returncode < 0 else last_line
            raise CareRelayError(f"Could not convert the encoder in {source}: {cause}")
        if not is_sound(draft):
            raise CareRelayError(f"Could not convert the encoder in {source}: the result does not load.")
        if folder.exists():
            folder.rename(Path(scratch) / "damaged")
        draft.rename(folder)
