"""Fetches a pretrained model once per user, and keeps the int8 form that is served without torch."""

import hashlib
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path

from engines.errors import CareRelayError
from engines.progress import console

DEFAULT_CACHE = user_cache_path("carerelay")


def folder_for(name: str, cache: Path, changes: bytes = b"") -> Path:
    key = str(Path(name).resolve()) if Path(name).is_dir() else name
    return cache / f"{Path(name).name}-{hashlib.sha256(key.encode() + changes).hexdigest()[:8]}"


@dataclass(frozen=True)
class ModelFamily:
    noun: str
    """What messages call such a model."""
    setting: str
    small_files: Sequence[str]
    """What is fetched beside the weights."""
    exporter: str
    """The module that converts one, run with its source and target folders."""
    is_sound: Callable[[Path], bool]

    def fetch(self, name: str, revision: str | None) -> Path:
        """Returns the folder of a model, given its name on Hugging Face or a folder that holds one."""
        if Path(name).is_dir():
            return Path(name)
        from huggingface_hub import snapshot_download

        try:
            # Many models hold the same weights in both formats.
            for weights in ("model.safetensors", "pytorch_model.bin"):
                folder = Path(snapshot_download(name, revision=revision, allow_patterns=[*self.small_files, weights]))
                if (folder / weights).exists():
                    return folder
            raise FileNotFoundError("it has no weights")
        except Exception as error:  # the hub client raises its HTTP library's errors as well as its own
            source = "HF_ENDPOINT" if os.environ.get("HF_ENDPOINT") else "huggingface.co"
            raise CareRelayError(
                f"Could not fetch the {self.noun} {name} from {source} ({type(error).__name__}). Check the network and "
                "the name, name a proxy in HTTPS_PROXY or a mirror in HF_ENDPOINT, or download the model elsewhere and "
                f"set {self.setting} to its folder."
            ) from error

    def prepare(self, name: str, folder: Path, fetch: Callable[[str], Path], *arguments: Path) -> None:
        """Converts a model into a folder of the cache, unless it is there and sound. `arguments` go to the exporter."""
        if self.is_sound(folder):
            return
        if not find_spec("torch"):
            raise CareRelayError(
                f"The {self.noun} in {folder} is {'damaged' if folder.exists() else 'missing'}, and making it needs "
                "PyTorch. Copy that folder from a machine with a full install, or build the image again."
            )
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(folder.parent / "export.lock"):
            if not self.is_sound(folder):
                why = "Its cached copy is damaged." if folder.exists() else "This happens once."
                console.print(f"Preparing the {self.noun} {name}. {why}", markup=False)
                self._convert(fetch(name), folder, arguments)

    def _convert(self, source: Path, folder: Path, arguments: Sequence[Path]) -> None:
        with tempfile.TemporaryDirectory(dir=folder.parent) as scratch, console.status("Converting it to int8"):
            draft = Path(scratch) / "draft"
            draft.mkdir()
            command = [sys.executable, "-P", "-m", self.exporter, *map(str, (source, draft, *arguments))]
            result = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True, check=False)
            if result.returncode:
                last_line = result.stderr.strip().rpartition("\n")[2]
                cause = "it was killed; is memory short?" if result.returncode < 0 else last_line
                raise CareRelayError(f"Could not convert the {self.noun} in {source}: {cause}")
            if not self.is_sound(draft):
                raise CareRelayError(f"Could not convert the {self.noun} in {source}: the result does not load.")
            if folder.exists():
                folder.rename(Path(scratch) / "damaged")
            draft.rename(folder)
