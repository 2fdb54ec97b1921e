from datetime import UTC, datetime

import pytest

from bot.demo.history import add_history
from bot.settings import Settings
from jobs.remote.fitting import fit_training_set
from jobs.remote.training_set import pack
from jobs.training.retraining import Trainer
from jobs.training.uploads import MANIFEST, Upload, unpack

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("engine", ["doctors", "helpers", "acceptance"])
def test_a_model_fitted_under_pseudonyms_scores_as_one_fitted_on_the_server(store, resources, tmp_path, engine):
    add_history(store, datetime(2027, 1, 1, tzinfo=UTC))
    (worker := tmp_path / "worker").mkdir()
    (received := tmp_path / "received").mkdir()
    at_home = Trainer(store, resources, engine, "paper")
    selection = at_home._selection(at_home.plan().held_out)
    selection.fit_candidates(tmp_path, "paper")
    with (worker / "set.zip").open("wb") as file:
        (received / MANIFEST).write_text(pack(at_home, at_home.plan(), file).model_dump_json())
    with fit_training_set(worker / "set.zip", Settings.only().worker_config).open("rb") as file:
        unpack(file, received)

    run = Trainer(store, resources, engine, "paper").retrain(upload=Upload(received))
    assert run.state == "promoted", run.reason
    ((name, figures),) = run.figures.items()
    assert figures[selection.engine.headline] == pytest.approx(selection.score(name), abs=0.01)
    assert not any(b"pseudonym-" in path.read_bytes() for path in store.models.root.rglob("*.json"))
