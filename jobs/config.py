"""The settings of background work."""

from dataclasses import dataclass
from pathlib import Path

from engines.trainable import Kind


@dataclass(frozen=True)
class WorkerConfig:
    """The settings that background work needs. They are passed to each process, which reads none of its own."""

    data: Path
    encoder: str
    cache: Path
    pins: dict[str, Kind | None]
    queue_url: str | None = None
    server_url: str | None = None
    worker_key: str | None = None
