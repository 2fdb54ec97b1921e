"""What is live, and taking it back. Neither loads the encoder."""

from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from pydantic_core import to_json

from bot.cli.tables import print_table
from bot.settings import Settings, load_settings
from engines.text.encoder_cache import cached_version
from jobs.training.lock import fail_abandoned_runs
from storage.community import directory_of
from storage.live_models import ModelInputs, live_record, roll_back
from storage.store import Store, existing_store, store_for_reading
from storage.tables.models import ENGINES, Model, Run
from storage.tables.table import UNCONFIRMED_RESTORE

RUNS_SHOWN = 20


def _basis(settings: Settings, store: Store) -> ModelInputs:
    """Returns what a model must fit.

    With another cache than the bot's, the encoder is taken to be the latest of that name that was trained with.
    """
    used = (store.models[id].encoder for id in reversed(store.models.good_ids()))
    latest = next((version for version in used if version.startswith(f"{Path(settings.encoder).name}@")), "")
    return ModelInputs(cached_version(settings.encoder, settings.cache) or latest, directory_of(store).ids)


def _describe(model: Model | None, pin: str | None) -> dict[str, Any]:
    fields = {name: value for name, value in vars(model).items() if name != "checksums"} if model else {}
    return {"kind": "starter", **fields, "pinned": pin}


def _public(run: Run) -> dict[str, Any]:
    return {name: value for name, value in vars(run).items() if name != "lease"}


def describe_hold(made_at: str) -> str:
    moment = datetime.fromisoformat(made_at).astimezone(UTC)
    return (
        f"pings and training are held, since a backup of {moment:%Y-%m-%d %H:%M} UTC was restored. "
        "A moderator must confirm, in the chat or the console, while the bot runs."
    )


def show_status(as_json: bool) -> None:
    settings = load_settings()
    with store_for_reading(settings.data) as store:
        fail_abandoned_runs(store)
        basis = _basis(settings, store)
        pins = settings.pins
        models = {name: live_record(store, name, basis, pins.get(name)) for name in ENGINES}
        runs = store.runs.latest(RUNS_SHOWN)
        counts = {"members": store.members.count(), "questions": store.history.count()}
        counts |= {"departments": len(basis.departments), "unsent_messages": store.outbox.count_waiting()}
        hold = store.notes.get(UNCONFIRMED_RESTORE)
    if as_json:
        described = {name: _describe(model, pins.get(name)) for name, model in models.items()}
        state = {"models": described, "runs": [_public(run) for run in runs], "counts": counts}
        print(to_json(state | {"unconfirmed_restore": hold}).decode())
        return
    print(", ".join(f"{name.replace('_', ' ')}: {count:,}" for name, count in counts.items()).capitalize() + ".")
    if hold:
        print(f"On hold: {describe_hold(hold)}")
    print_table(
        ["engine", "model", "trained (UTC)", "questions", "device"],
        [[name, *_summary(model, pins.get(name))] for name, model in models.items()],
    )
    if runs:
        rows = [[f"{run.started_at:%Y-%m-%d %H:%M}", run.engine, run.state, run.reason] for run in runs]
        print_table(["run (UTC)", "engine", "state", "why"], rows)


def _summary(model: Model | None, pin: str | None) -> list[str]:
    pinned = f" (pinned to {pin})" if pin else ""
    if model is None or model.kind == "starter":
        return ["starter" + pinned]
    return [model.name + pinned, f"{model.trained_at:%Y-%m-%d %H:%M}", f"{model.rows:,}", model.device]


def roll_back_engine(name: str) -> None:
    settings = load_settings()
    with existing_store(settings.data, "roll back") as store:
        basis = _basis(settings, store)
        pin = settings.pins.get(name)
        gone = roll_back(store, name, basis, pin)
        live = live_record(store, name, basis, pin)
    now = f"{live.name} of {live.trained_at:%Y-%m-%d %H:%M} UTC" if live else "the starter"
    print(f"{name}: rolled back {gone.name} of {gone.trained_at:%Y-%m-%d %H:%M} UTC. Now live: {now}.")
