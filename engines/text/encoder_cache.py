"""The text encoders in the cache of converted models."""

from pathlib import Path

from engines.model_cache import DEFAULT_CACHE, ModelFamily, folder_for
from engines.text.encoder import Encoder, version_of
from engines.text.encoder_soundness import drop_damaged_catalogues, is_sound

DEFAULT_ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
LARGE_ENCODER = "sentence-transformers/paraphrase-multilingual-mpnet-base-v2"
# The message classifier was fitted on these very weights.
REVISIONS = {
    DEFAULT_ENCODER: "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
    LARGE_ENCODER: "4328cf26390c98c5e3c738b4460a05b95f4911f5",
}
_ENCODERS = ModelFamily(
    "encoder",
    "CARERELAY_ENCODER",
    ["config.json", "tokenizer*.json", "special_tokens_map.json", "vocab.txt", "*.model"],
    "engines.text.encoder_export",
    is_sound,
)


def _folder(name: str, cache: Path, adapter: Path | None = None) -> Path:
    return folder_for(name, cache, adapter.read_bytes() if adapter else b"")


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
    _ENCODERS.prepare(name, folder, fetch_encoder, *filter(None, [adapter]))
    drop_damaged_catalogues(folder)
    return folder


def fetch_encoder(name: str) -> Path:
    return _ENCODERS.fetch(name, REVISIONS.get(name))
