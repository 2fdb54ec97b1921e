"""Ends a run, in one transaction."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from jobs import leases
from storage.store import Store
from storage.tables.models import Model, Run, Source

MODELS_KEPT = 5
_OUTCOME = ("state", "reason", "figures", "model", "labels", "device", "questions_per_second")


@dataclass(frozen=True)
class Promotion:
    model: Model
    files: Path
    sources: set[Source]
    labelled: set[str]


def finish_run(store: Store, run: Run, promotion: Promotion | None, outdated: Sequence[Model]) -> None:
    """Records a run's end, and promotes its winner.

    Outdated models go however the run ended, so that no rollback can bring back what was erased.
    """
    models = store.models
    with store.transaction():
        if run.lease and not leases.held(store, run.id, run.lease):
            run.state = "failed"
            run.reason = "The run was given to another worker."
            return
        if promotion:
            run.model = models.register(promotion.model, promotion.files, promotion.sources, promotion.labelled).id
        for model in outdated:
            models.retire(model, "outdated")
        for model in models.good(run.engine)[MODELS_KEPT:]:
            models.retire(model, "expired")
        # A moderator may have asked for it since it began.
        stored = store.runs[run.id]
        store.runs.update(stored, finished_at=datetime.now(UTC), **{name: getattr(run, name) for name in _OUTCOME})
        leases.announce_result(store, stored)
    models.delete_retired_files()
