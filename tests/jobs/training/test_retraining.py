import shutil
from contextlib import closing
from datetime import UTC, datetime

import pytest

from bot.matching.live_engines import LiveEngines
from engines.errors import CareRelayError
from engines.records import Department, Question
from engines.routing.engine import RoutingEngine
from jobs.schedule import queue_due_engines
from jobs.training.lock import fail_abandoned_runs, training_lock
from jobs.training.retraining import Trainer
from storage.community import directory_of
from storage.live_models import ModelInputs, live_record, roll_back
from storage.store import Store
from storage.tables.models import Run
from tests.jobs.history import add_history

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def trained_folder(tmp_path_factory, resources):
    folder = tmp_path_factory.mktemp("trained")
    with closing(Store(folder)) as store:
        add_history(store, 100)
        assert Trainer(store, resources, "router").retrain().state == "promoted"
    return folder


@pytest.fixture
def store(trained_folder, tmp_path):
    with closing(Store(shutil.copytree(trained_folder, tmp_path / "data"))) as store:
        yield store


def basis(store, resources):
    return ModelInputs(resources.reader.encoder.version, directory_of(store, resources.lexicon).ids)


def live(store, resources, pin=None):
    return live_record(store, "router", basis(store, resources), pin)


def chance_of_green(engines):
    question = Question(id="new", text="My knee has been sore since Sunday")
    return engines.router.route(question, engines.read(question.text))["green"]


def test_the_winner_is_refitted_on_everything_and_described(store, resources):
    model, (run,) = live(store, resources), store.runs.latest(5)
    assert (model.kind, model.rows, model.seed, model.encoder) == ("blend", 100, 0, resources.reader.encoder.version)
    assert (model.first_asked_at.day, model.last_asked_at.day) == (1, 5) and model.device in ("cpu", "cuda")
    assert set(run.figures) >= {"starter", "paper", "blend"} and model.figures == run.figures["blend"]


def test_too_few_new_labels_are_skipped_with_the_reason(store, resources):
    add_history(store, 5, start=100)
    run = Trainer(store, resources, "router").retrain()
    assert run.state == "skipped" and "has not seen, and has 5" in run.reason


def test_a_worse_model_is_rejected(store, resources):
    add_history(store, 300, start=-300, shuffle_labels=True)
    add_history(store, 80, start=100)
    before = live(store, resources)
    assert Trainer(store, resources, "router").retrain().state == "rejected"
    assert live(store, resources) == before


def test_serving_swaps_models_and_a_rollback_undoes_a_promotion(store, resources):
    engines = LiveEngines(store, resources, {}, serving=False)
    assert chance_of_green(engines) > 0.8
    roll_back(store, "router", basis(store, resources), None)
    engines.refresh(store)
    assert chance_of_green(engines) < 0.8
    with pytest.raises(CareRelayError, match="nothing to roll back"):
        roll_back(store, "router", basis(store, resources), None)
    Trainer(store, resources, "router").retrain()
    engines.refresh(store)
    assert chance_of_green(engines) > 0.8


def test_a_pin_decides_what_is_trained_and_served(store, resources):
    assert live(store, resources, "paper") is None and live(store, resources, "starter") is None
    assert list(Trainer(store, resources, "router", "paper").retrain().figures) == ["paper"]
    assert [live(store, resources, pin).kind for pin in ("paper", "blend")] == ["paper", "blend"]


@pytest.mark.parametrize("change", ["erasure", "departments", "encoder", "format"])
def test_an_outdated_model_is_replaced_with_no_new_labels_and_cannot_come_back(store, resources, change):
    old = live(store, resources)
    with store.transaction():
        if change == "erasure":
            store.database.table("questions").delete("q3")
        elif change == "departments":
            store.departments.save(Department(id="yellow"))
        elif change == "format":
            store.models.update(old, format=1)
        else:
            store.models.update(old, encoder="another@1")
    assert Trainer(store, resources, "router").retrain().state == "promoted"
    roll_back(store, "router", basis(store, resources), None)
    assert store.models.good("router") == [] and not store.models.folder(old).exists()


def test_a_candidate_that_will_not_fit_in_memory_is_skipped_saying_so(store, resources):
    add_history(store, 40, start=100)
    run = Trainer(store, resources, "router", free_memory_mb=lambda: 1).retrain()
    assert run.state == "skipped" and "MB of memory, and 1 MB is free" in run.reason


def test_a_failed_run_leaves_the_live_model(store, resources, monkeypatch):
    def run_out(*_):
        raise MemoryError

    add_history(store, 40, start=100)
    before = live(store, resources)
    monkeypatch.setattr(RoutingEngine, "fitting", run_out)
    run = Trainer(store, resources, "router").retrain()
    assert (run.state, run.reason, live(store, resources)) == ("failed", "It ran out of memory.", before)


def test_one_training_runs_at_a_time_and_a_killed_one_ends_as_failed(store, resources):
    with training_lock(store):
        run = store.runs.add(Run(engine="router", started_at=datetime.now(UTC)))
        with pytest.raises(CareRelayError, match="Another training"):
            Trainer(store, resources, "router").retrain()
        fail_abandoned_runs(store)
        assert store.runs[run.id].state == "running"
    fail_abandoned_runs(store)
    assert store.runs[run.id].state == "failed"


async def test_a_corrupt_file_falls_back_to_the_last_good_model_and_moderators_hear(store, resources, unopened):
    first = live(store, resources)
    Trainer(store, resources, "router", "paper").retrain()
    next(store.models.folder(live(store, resources)).glob("*.onnx")).write_bytes(b"rot")
    await unopened.open()
    await unopened.wait(seconds=5)
    assert live(store, resources) == first and chance_of_green(unopened.service.engines) > 0.8
    assert (
        sum("departments: the trained model is damaged" in message.text for message in unopened.moderator.received) == 1
    )


def test_erased_data_leaves_by_the_second_night_even_if_no_run_ever_finishes(store, resources):
    store.database.table("questions").delete("q3")
    still_live = []
    for _ in range(2):
        queue_due_engines(store, resources, {}, datetime.now(UTC))
        store.runs.update(store.runs.queued()[0], state="failed")
        still_live.append(bool(store.models.good("router")))
    assert still_live == [True, False]
