"""Takes runs from the queue, one at a time, and keeps each one's heartbeat going while a child trains."""

import logging
import shutil
import time
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime
from typing import Protocol

from engines.errors import CareRelayError
from jobs import leases, memory
from jobs.config import WorkerConfig
from jobs.queue.broker import Queue
from jobs.queue.child_process import ChildProcess
from jobs.remote.client import Server, Unreachable
from storage.locks import exclusively
from storage.store import Store

log = logging.getLogger(__name__)

IDLE_SECONDS = 1
# The transcriber takes a second or more to load.
SECONDS_BETWEEN_LOOKS = 0.2
SECONDS_AFTER_A_FAULT = 5


class RunLeases(Protocol):
    def claim(self, run: int) -> str | None: ...

    def beat(self, run: int, lease: str) -> bool: ...

    def fail(self, run: int, lease: str, reason: str) -> None: ...


class LocalLeases:
    def __init__(self, store: Store) -> None:
        self._store = store

    def claim(self, run: int) -> str | None:
        return leases.claim(self._store, run, datetime.now(UTC))

    def beat(self, run: int, lease: str) -> bool:
        return leases.beat(self._store, run, lease, datetime.now(UTC))

    def fail(self, run: int, lease: str, reason: str) -> None:
        leases.fail(self._store, run, lease, reason, datetime.now(UTC))

    def give_back(self, run: int, lease: str) -> None:
        leases.give_back(self._store, run, lease)


def keep_lease_until_done(
    child: ChildProcess,
    runs: RunLeases,
    run: int,
    lease: str,
    on_beat: Callable[[], None] = lambda: None,
    is_in_the_way: Callable[[], bool] = lambda: False,
) -> bool:
    """Waits for the child. Returns False if it had to be stopped because it was in the way."""
    beaten_at = time.monotonic()
    try:
        while not child.ended_within(SECONDS_BETWEEN_LOOKS):
            if is_in_the_way():
                return False
            if time.monotonic() - beaten_at < leases.HEARTBEAT_SECONDS:
                continue
            beaten_at = time.monotonic()
            # A server that is restarting has not given the run away.
            with suppress(Unreachable):
                if not runs.beat(run, lease):
                    break
            on_beat()
    finally:
        reason = child.stop()
    if reason:
        log.warning("Run %d failed. %s", run, reason)
        runs.fail(run, lease, reason)
    return True


def work_for_ever(config: WorkerConfig) -> None:
    refusal = f"Another worker is using {config.data}. Give each its own CARERELAY_DATA."
    with exclusively(config.data / "worker.lock", refusal):
        worker = Worker(config)
        log.info("The worker is ready.")
        while True:
            try:
                worker.take_one()
            except CareRelayError:
                raise
            except Exception as error:  # Redis, the network and the database each have their own
                log.warning("The worker will try again after %s.", type(error).__name__)
                time.sleep(SECONDS_AFTER_A_FAULT)


class Worker:
    def __init__(self, config: WorkerConfig) -> None:
        self._config = config
        self._queue = Queue(config)
        self._runs: RunLeases = Server(config) if config.queue_url else LocalLeases(Store(config.data))
        self._noted_at = 0.0
        self._clear_scratch()

    def take_one(self) -> None:
        self._show_presence()
        run = None if self._is_in_the_way(memory.TRAINING_MB) else self._queue.take()
        if run is None:
            time.sleep(IDLE_SECONDS)
        elif lease := self._runs.claim(run):
            log.info("Starting run %d.", run)
            child = ChildProcess("fit" if self._config.queue_url else "train", self._config, run=run, lease=lease)
            try:
                is_done = keep_lease_until_done(child, self._runs, run, lease, self._show_presence, self._is_in_the_way)
            finally:
                self._clear_scratch()
            if not is_done and isinstance(self._runs, LocalLeases):
                log.warning("Run %d gives way to a voice note, and will start again.", run)
                self._runs.give_back(run, lease)

    def _is_in_the_way(self, needed_mb: int = 0) -> bool:
        return memory.must_give_way(self._config.data, needed_mb)

    def _show_presence(self) -> None:
        if time.monotonic() - self._noted_at >= leases.HEARTBEAT_SECONDS:
            # It only informs `carerelay doctor`, and a run must go on while Redis is down.
            with suppress(Exception):
                self._queue.note_worker()
                self._noted_at = time.monotonic()

    def _clear_scratch(self) -> None:
        """Empties the scratch folder. A child that was killed leaves its training set behind."""
        shutil.rmtree(scratch := self._config.data / "fitting", ignore_errors=True)
        scratch.mkdir()
