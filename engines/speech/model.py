"""Which Whisper model transcribes, how long a recording may be, and the model's place in the cache."""

import hashlib
from pathlib import Path

from engines.model_cache import ModelFamily, folder_for

LONGEST_SECONDS = 300
OFF = "off"
DEFAULT_SIZE = "base"
SIZES = {size: f"openai/whisper-{size}" for size in ("tiny", "base", "small")}
REVISIONS = {
    SIZES["tiny"]: "169d4a4341b33bc18d8881c4b69c2e104e1cc0af",
    SIZES["base"]: "e37978b90ca9030d5170a5c07aadb050351a65bb",
    SIZES["small"]: "973afd24965f72e36ca33b3055d56a652f456b4d",
}
CHECKSUMS = "checksums.txt"


def checksums(folder: Path) -> str:
    lines = []
    for path in sorted(folder.iterdir()):
        if path.name != CHECKSUMS and not path.name.startswith("."):
            with path.open("rb") as file:
                lines.append(f"{hashlib.file_digest(file, 'sha256').hexdigest()}  {path.name}\n")
    return "".join(lines)


def is_sound(folder: Path) -> bool:
    return (folder / CHECKSUMS).is_file() and (folder / CHECKSUMS).read_bytes() == checksums(folder).encode()


_WHISPERS = ModelFamily(
    "speech model", "CARERELAY_SPEECH_MODEL", ["*.json", "merges.txt"], "engines.speech.export", is_sound
)


def speech_folder(model: str, cache: Path) -> Path:
    """Returns where a model's int8 form belongs. `model` is a size, a name on Hugging Face or a folder."""
    return folder_for(SIZES.get(model, model), cache)


def prepare_speech_model(model: str, cache: Path) -> Path:
    """Returns the folder of a model's int8 form, made if it is missing or damaged."""
    folder = speech_folder(model, cache)
    _WHISPERS.prepare(SIZES.get(model, model), folder, lambda name: _WHISPERS.fetch(name, REVISIONS.get(name)))
    return folder
