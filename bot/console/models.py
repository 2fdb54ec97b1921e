"""Which models are in use, how they compared, and what has happened to them."""

from typing import Any

from bot.console.request import ConsoleRequest, Page
from bot.console.verdicts import model_name, scores_of, verdict
from bot.core.translation import N_
from bot.moderation.retraining import ENGINE_TITLES
from engines.trainable import Figures, tabled_measures
from storage.tables.models import ENGINES, Run

EVENTS_SHOWN = 20
MOST_MEASURES = 6
SCORE_MEANINGS = {
    "router": N_("The score runs from 0 to 1. It is higher when the right department is given a high chance."),
    "doctors": N_("The score runs from 0 to 1. It is higher when the doctors who answered are ranked near the top."),
    "helpers": N_("The score runs from 0 to 1. It is higher when the peers who answered are ranked near the top."),
    "acceptance": N_("The score runs from 0 to 1. It is higher when it foresees which answers get accepted."),
}
STATES = {
    "queued": N_("waiting to start"),
    "running": N_("training"),
    "promoted": N_("new model"),
    "rejected": N_("no change"),
    "skipped": N_("not trained"),
    "failed": N_("failed"),
    "rolled-back": N_("rolled back"),
}


def models_page(request: ConsoleRequest) -> Page:
    return "models", {
        "engines": [_engine(request, name) for name in ENGINES],
        "history": _history(request),
        "titles": ENGINE_TITLES,
        "states": STATES,
        "model_name": model_name,
    }


def _engine(request: ConsoleRequest, name: str) -> dict[str, Any]:
    store = request.ctx.store
    live = request.ctx.engines.live_record(store, name)
    run = store.runs.last_compared(name)
    figures = run.figures if run else {}
    return {
        "name": name,
        "live": live,
        "pending": store.runs.pending(name),
        "run": run,
        "verdict": run and _verdict(request, run),
        "scores": run and scores_of(run),
        "meaning": SCORE_MEANINGS[name],
        "measures": tabled_measures(figures)[:MOST_MEASURES],
        "calibration": _calibration(live.figures if live else figures.get("starter", {})),
    }


def _history(request: ConsoleRequest) -> list[dict[str, Any]]:
    """Returns the runs and the rollbacks together, newest first."""
    store = request.ctx.store
    events: list[dict[str, Any]] = [
        {"engine": run.engine, "state": run.state, "at": run.started_at, "words": _verdict(request, run)}
        for run in store.runs.latest(EVENTS_SHOWN)
    ]
    events += [
        {"engine": one.detail, "state": "rolled-back", "at": one.at, "words": request.name_of(one.moderator)}
        for one in store.moderator_actions.latest_of_kind("roll-back", EVENTS_SHOWN)
    ]
    return sorted(events, key=lambda event: event["at"], reverse=True)[:EVENTS_SHOWN]


def _verdict(request: ConsoleRequest, run: Run) -> str:
    return verdict(run, request.ctx.store.models.get(run.model or 0), request.translate)


def _calibration(figures: Figures) -> list[list[float]]:
    bins = (f"calibration {number} " for number in range(10))
    return [
        [figures[bin + part] for part in ("predicted", "observed", "count")] for bin in bins if bin + "count" in figures
    ]
