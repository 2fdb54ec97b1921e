"""Huey only tells a worker that a run is waiting. A message can be lost or repeated: the runs table is the truth."""

import json
import time
from contextlib import suppress
from typing import Any

from huey import Huey, RedisHuey, SqliteHuey
from huey.exceptions import HueyException
from huey.registry import Message
from huey.serializer import Serializer

from jobs.config import WorkerConfig

NAME = "carerelay"
_LAST_SEEN = "worker-last-seen"


class JsonSerializer(Serializer):  # type: ignore[misc]
    """Serialises messages as JSON.

    Huey's own is pickle, with which anyone who can write to Redis could run code on a worker.
    """

    def _serialize(self, data: Message) -> bytes:
        return json.dumps(data._asdict()).encode()

    def _deserialize(self, data: bytes) -> Message:
        return Message(**json.loads(data))


def retrain(run: int) -> None:
    """Only names the task. A worker reads the run's id from the message, and claims the run itself."""


class Queue:
    def __init__(self, config: WorkerConfig) -> None:
        options: dict[str, Any] = {"serializer": JsonSerializer(), "results": False}
        if config.queue_url:
            from redis import ConnectionPool

            pool = ConnectionPool.from_url(config.queue_url, socket_timeout=5, socket_connect_timeout=5)
            self._huey: Huey = RedisHuey(NAME, connection_pool=pool, blocking=False, **options)
        else:
            config.data.mkdir(mode=0o700, parents=True, exist_ok=True)
            # Older SQLite can corrupt a write-ahead log that two processes checkpoint, and this file needs none.
            self._huey = SqliteHuey(NAME, filename=str(config.data / "queue.db"), journal_mode="delete", **options)
        self._task = self._huey.task()(retrain)

    def announce(self, run: int) -> None:
        self._task(run)

    def is_empty(self) -> bool:
        return not self._huey.pending_count()

    def take(self) -> int | None:
        # What is not one of our messages is dropped.
        with suppress(HueyException, ValueError, TypeError, IndexError):
            if task := self._huey.dequeue():
                return int(task.args[0])
        return None

    def note_worker(self) -> None:
        self._huey.storage.put_data(_LAST_SEEN, str(time.time()).encode())

    def seconds_since_worker(self) -> float | None:
        seen = self._huey.storage.peek_data(_LAST_SEEN)
        return time.time() - float(seen) if isinstance(seen, bytes) else None
