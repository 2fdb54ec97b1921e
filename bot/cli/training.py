"""The `train` and `evaluate` commands."""

import json
import sys
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from typing import Any

from bot.cli.tables import print_figures
from bot.settings import load_settings
from engines.errors import Skipped
from jobs.training.retraining import Trainer
from storage.store import Store, store_for_reading


@contextmanager
def _trainers(names: Sequence[str], writing: bool) -> Iterator[Iterator[Trainer]]:
    settings = load_settings()
    with closing(Store(settings.data)) if writing else store_for_reading(settings.data) as store:
        resources = settings.load_resources()
        yield (Trainer(store, resources, name, settings.pins.get(name)) for name in dict.fromkeys(names))


def train_engines(names: Sequence[str]) -> None:
    failed = False
    with _trainers(names, writing=True) as trainers:
        for trainer in trainers:
            run = trainer.retrain()
            print(f"{run.engine}: {run.state}. {run.reason}", flush=True)
            if run.figures:
                print_figures(run.figures)
            failed |= run.state == "failed"
    sys.exit(failed)


def evaluate_engines(names: Sequence[str], as_json: bool) -> None:
    results: dict[str, Any] = {}
    with _trainers(names, writing=False) as trainers:
        for trainer in trainers:
            try:
                selection = trainer.evaluate()
                figures = selection.figures
                past = len(selection.examples) - len(selection.held_out)
                method = f"Fitted on {past:,} questions, judged on the newest {len(selection.held_out):,}."
                note = " ".join([method, *selection.left_out])
            except Skipped as reason:
                figures = {}
                note = f"Skipped. {reason}"
            results[trainer.name] = {"note": note, "figures": figures}
            if not as_json:
                print(f"{trainer.name}: {note}", flush=True)
                if figures:
                    print_figures(figures)
    if as_json:
        print(json.dumps(results, ensure_ascii=False))
