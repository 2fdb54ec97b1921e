from collections.abc import Mapping
from datetime import datetime

from engines.trainable import Kind
from jobs import leases
from jobs.knowledge import Knowledge
from jobs.planning import Planner
from storage.registry import ENGINES
from storage.store import Store


def queue_due_engines(store: Store, knowledge: Knowledge, pins: Mapping[str, Kind | None], now: datetime) -> None:
    for name in ENGINES:
        planner = Planner(store, knowledge, name, pins.get(name))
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
