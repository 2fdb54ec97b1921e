"""The daily jobs. The last time of each is in the database, so one that was missed happens once at start."""

from collections.abc import Mapping
from datetime import datetime, timedelta, tzinfo

from apscheduler.triggers.cron import CronTrigger

from engines.resources import TextResources
from engines.trainable import Kind
from jobs import leases
from jobs.training.planning import Planner
from storage.store import Store
from storage.tables.models import ENGINES

HOURS = {"retention": 2, "backup": 3, "retraining": 3, "digest": 8}
"""In the community's time zone, and in this order when several are due."""
BACKUP_DAYS_KEPT = 7
# The night's backup removes those that are past their time.
DAYS_TO_LEAVE_BACKUPS = BACKUP_DAYS_KEPT + 1
# Retraining is queued the first night. If no worker has done it by the second, the model is retired.
DAYS_TO_LEAVE_MODELS = 2
_CLOCK_SLACK = timedelta(hours=1)
_LONG_GAP = timedelta(days=2)


def due(store: Store, now: datetime, zone: tzinfo) -> list[str]:
    jobs = []
    for name, hour in HOURS.items():
        if (last := store.notes.get(f"last {name}")) is None:
            mark_done(store, name, now)
            continue
        after = datetime.fromisoformat(last)
        # A time in the future came from a wrong clock, and waiting for it would stop the job until then.
        if after > now + _CLOCK_SLACK or CronTrigger(hour=hour, timezone=zone).get_next_fire_time(after, now) <= now:
            jobs.append(name)
    return jobs


def is_long_overdue(store: Store, name: str, now: datetime) -> bool:
    """Returns whether a job has missed whole days: either the bot was down, or `now` is wrong."""
    last = store.notes.get(f"last {name}")
    return last is not None and now - datetime.fromisoformat(last) > _LONG_GAP


def mark_done(store: Store, name: str, now: datetime) -> None:
    store.notes.set(f"last {name}", now.isoformat())


def queue_due_engines(store: Store, resources: TextResources, pins: Mapping[str, Kind | None], now: datetime) -> None:
    planner = Planner(store, resources, ENGINES[0])
    for name in ENGINES:
        planner = planner.for_engine(name, pins.get(name))
        if not planner.is_due():
            continue
        with store.transaction():
            # Whether last night's run was killed or never began, a model that holds erased data must still go.
            last_night = store.notes.get(f"outdated {name}") or []
            for model in planner.outdated:
                if model.id in last_night:
                    store.models.retire(model, "outdated")
            store.notes.set(f"outdated {name}", [model.id for model in planner.outdated])
            leases.request(store, name, now, by_moderator=False)
    store.models.delete_retired_files()
