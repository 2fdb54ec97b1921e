"""One training at a time in a data folder."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from engines.errors import CareRelayError
from storage.locks import exclusively
from storage.store import Store

# `status` holds the lock for an instant, which must not turn a training away.
PATIENCE_SECONDS = 1
LOCK = "train.lock"
BUSY = "Another training is running on this data. `carerelay status` shows it."


@contextmanager
def training_lock(store: Store, patient: bool = False) -> Iterator[Path]:
    """Gives an empty scratch folder on the same disk as the models."""
    with exclusively(store.folder / LOCK, BUSY, -1 if patient else PATIENCE_SECONDS):
        _fail_running(store)
        scratch = store.folder / "training"
        shutil.rmtree(scratch, ignore_errors=True)
        scratch.mkdir()
        try:
            yield scratch
        finally:
            shutil.rmtree(scratch)


def fail_abandoned_runs(store: Store) -> None:
    """Marks the runs of a killed process as failed. It leaves them as `running`, but frees its lock."""
    with suppress(CareRelayError), exclusively(store.folder / LOCK, BUSY):
        _fail_running(store)


def _fail_running(store: Store) -> None:
    """Fails every running run but those with a lease, which are judged by their heartbeats."""
    for run in store.runs.running():
        if run.lease is None:
            with store.transaction():
                store.runs.update(run, state="failed", reason="It was stopped before it finished.")
