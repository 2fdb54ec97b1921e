from types import SimpleNamespace

import pytest

from storage import live_models

NO_LIBGOMP = OSError("libgomp.so.1: cannot open shared object file: No such file or directory")


@pytest.mark.parametrize(("error", "retired"), [(NO_LIBGOMP, False), (ImportError(), False), (ValueError(), True)])
def test_a_model_is_retired_for_its_own_faults_and_not_for_the_machines(monkeypatch, error, retired):
    def load(*_):
        raise error

    good = [SimpleNamespace(id=1, kind="blend")]
    monkeypatch.setattr(live_models, "live_record", lambda *_: next(iter(good), None))
    monkeypatch.setattr(live_models, "_set_aside", lambda _, model: good.remove(model))
    store = SimpleNamespace(models=SimpleNamespace(folder=lambda _: None))
    engine = SimpleNamespace(load=load, starter=lambda: "starter")
    assert live_models.load_live(store, "doctors", engine, None, None) == (None, "starter")
    assert bool(good) != retired
