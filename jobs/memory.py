"""How much memory is free, and how training gives way to transcription when there is too little for both."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import psutil
from filelock import FileLock, Timeout

CONTAINER = Path("/sys/fs/cgroup")
SPEECH_LOCK = "speech.lock"
RESERVE_MB = 450
"""What a loaded transcriber may still need, with some to spare."""
TRAINING_MB = 1200


def free_memory_mb() -> int:
    free: int = psutil.virtual_memory().available
    # In a container, psutil reports the host's memory.
    if (CONTAINER / "memory.max").exists() and (limit := (CONTAINER / "memory.max").read_text().strip()).isdigit():
        used = dict(line.split() for line in (CONTAINER / "memory.stat").read_text().splitlines())
        free = min(free, int(limit) - int(used["anon"]))
    return free // 2**20


@contextmanager
def transcribing(data: Path) -> Iterator[None]:
    """Tells the data folder's worker that the transcriber is loaded. The system ends it if the bot dies."""
    with FileLock(data / SPEECH_LOCK):
        yield


def must_give_way(data: Path, needed_mb: int = 0) -> bool:
    """Returns whether training, which needs `needed_mb` more, would leave a loaded transcriber short of memory."""
    if free_memory_mb() >= needed_mb + RESERVE_MB:
        return False
    try:
        with FileLock(data / SPEECH_LOCK, timeout=0):
            return False
    except Timeout:
        return True
