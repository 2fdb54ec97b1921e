"""What is live, how it compared, and the runs."""

from typing import Any

from bot.console.request import ConsoleRequest, Page
from bot.core.translation import N_
from engines.trainable import Figures, tabled_measures
from storage.tables.models import ENGINES

RUNS_SHOWN = 20
MOST_MEASURES = 6
TITLES = {
    "router": N_("Departments"),
    "doctors": N_("Doctors"),
    "helpers": N_("Peer helpers"),
    "acceptance": N_("Answer scores"),
}
STATES = {
    "queued": N_("queued"),
    "running": N_("running"),
    "promoted": N_("promoted"),
    "rejected": N_("rejected"),
    "skipped": N_("skipped"),
    "failed": N_("failed"),
}


def models_page(request: ConsoleRequest) -> Page:
    engines = [_engine(request, name) for name in ENGINES]
    return "models", {
        "engines": engines,
        "runs": request.ctx.store.runs.latest(RUNS_SHOWN),
        "titles": TITLES,
        "states": STATES,
    }


def _engine(request: ConsoleRequest, name: str) -> dict[str, Any]:
    store = request.ctx.store
    live = request.ctx.engines.live_record(store, name)
    run = store.runs.last_compared(name)
    figures = run.figures if run else {}
    return {
        "name": name,
        "live": live,
        "run": run,
        "measures": tabled_measures(figures)[:MOST_MEASURES],
        "calibration": _calibration(live.figures if live else figures.get("starter", {})),
    }


def _calibration(figures: Figures) -> list[list[float]]:
    bins = (f"calibration {number} " for number in range(10))
    return [
        [figures[bin + part] for part in ("predicted", "observed", "count")] for bin in bins if bin + "count" in figures
    ]
