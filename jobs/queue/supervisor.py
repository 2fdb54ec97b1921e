"""The server's side of the queue: announces runs, replaces silent workers, and keeps the local worker alive."""

import logging
import threading
from datetime import UTC, datetime

from jobs import leases
from jobs.config import WorkerConfig
from jobs.queue.broker import Queue
from jobs.queue.child_process import ChildProcess
from jobs.training.lock import fail_abandoned_runs
from storage.database import is_unavailable
from storage.store import Store

log = logging.getLogger(__name__)


def _open_queue(config: WorkerConfig) -> Queue:
    try:
        return Queue(config)
    except Exception as error:
        if config.queue_url or is_unavailable(error):
            raise
        # It holds nothing that the runs table does not.
        for damaged in config.data.glob("queue.db*"):
            damaged.unlink()
        return Queue(config)


class Supervisor:
    def __init__(self, config: WorkerConfig, local_worker: bool) -> None:
        self._config = config
        self._queue = _open_queue(config)
        self._wants_worker = local_worker and not config.queue_url
        self._since = datetime.now(UTC)
        self._worker_lock = threading.Lock()
        self.worker: ChildProcess | None = None

    def check(self, store: Store, now: datetime) -> None:
        self._keep_worker_alive()
        fail_abandoned_runs(store)
        leases.reclaim_silent(store, now, self._since)
        if queued := store.runs.queued():
            try:
                # Whatever is still queued once the queue is empty was lost on the way, or has just been asked for.
                if self._queue.is_empty():
                    for run in queued:
                        self._queue.announce(run.id)
            except Exception as error:  # Redis has errors of its own, and is imported only where it is used
                log.warning("Cannot reach the queue (%s). Runs will wait for it.", type(error).__name__)

    def _keep_worker_alive(self) -> None:
        with self._worker_lock:
            if self.worker and self.worker.ended_within(0):
                log.warning("The local worker stopped, and is being restarted. %s", self.worker.stop() or "")
                self.worker = None
            if self._wants_worker and self.worker is None:
                self.worker = ChildProcess("work", self._config)

    def close(self) -> None:
        with self._worker_lock:
            self._wants_worker = False
            if self.worker:
                self.worker.stop()
                self.worker = None
