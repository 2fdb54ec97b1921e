"""A queued run's life: requested, leased to one worker at a time, and queued again if that worker goes quiet."""

import hmac
import secrets
from datetime import datetime, timedelta

from storage.store import Store
from storage.tables.alerts import SystemEvent
from storage.tables.models import Run

HEARTBEAT_SECONDS = 10
SILENCE_ALLOWED = timedelta(seconds=60)
MOST_ATTEMPTS = 3


def request(store: Store, engine: str, now: datetime, by_moderator: bool) -> None:
    """Queues a run, within a transaction. An engine that is already waiting or training is not queued twice."""
    if run := store.runs.pending(engine):
        store.runs.update(run, requested=run.requested or by_moderator)
    else:
        store.runs.add(Run(engine=engine, state="queued", started_at=now, requested=by_moderator))


def claim(store: Store, id: int, now: datetime) -> str | None:
    with store.transaction():
        run = store.runs.get(id)
        if run is None or run.state != "queued":
            return None
        lease = secrets.token_urlsafe(24)
        store.runs.update(
            run, state="running", lease=lease, started_at=now, heartbeat_at=now, attempts=run.attempts + 1
        )
    return lease


def held(store: Store, id: int, lease: str) -> Run | None:
    run = store.runs.get(id)
    matches = run and run.lease and hmac.compare_digest(run.lease.encode(), lease.encode(errors="replace"))
    return run if run and matches and run.state == "running" else None


def beat(store: Store, id: int, lease: str, now: datetime) -> bool:
    """Records a heartbeat. Returns False if the run is no longer this worker's."""
    with store.transaction():
        if run := held(store, id, lease):
            store.runs.update(run, heartbeat_at=now)
    return run is not None


def fail(store: Store, id: int, lease: str, reason: str, now: datetime) -> None:
    with store.transaction():
        if run := held(store, id, lease):
            store.runs.update(run, state="failed", reason=reason, finished_at=now)
            announce_result(store, run)


def give_back(store: Store, id: int, lease: str) -> None:
    """Queues a run again, which its worker stopped through no fault of the run's."""
    with store.transaction():
        if run := held(store, id, lease):
            store.runs.update(run, state="queued", lease=None, heartbeat_at=None, attempts=run.attempts - 1)


def reclaim_silent(store: Store, now: datetime, listening_since: datetime) -> None:
    """Queues again the runs whose workers have gone quiet.

    No heartbeat can have been heard before `listening_since`, so that silence is not a worker's fault.
    """
    with store.transaction():
        for run in store.runs.running():
            if not run.heartbeat_at or now - max(run.heartbeat_at, listening_since) < SILENCE_ALLOWED:
                continue
            if run.attempts < MOST_ATTEMPTS:
                store.runs.update(run, state="queued", lease=None, heartbeat_at=None)
            else:
                reason = f"Its worker stopped answering {run.attempts} times."
                store.runs.update(run, state="failed", reason=reason, finished_at=now)
                announce_result(store, run)


def announce_result(store: Store, run: Run) -> None:
    if run.requested or (run.lease and run.state in ("promoted", "failed")):
        store.events.add(SystemEvent(kind=f"run-{run.state}", details={"engine": run.engine, "reason": run.reason}))
