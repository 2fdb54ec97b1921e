from datetime import UTC, datetime

import pytest
import torch

from bot.demo.history import add_history
from jobs.training.retraining import Trainer


@pytest.mark.slow
@pytest.mark.parametrize("engine", ["router", "doctors", "acceptance"])
def test_the_networks_train_in_bfloat16_as_they_would_on_a_gpu(store, resources, monkeypatch, engine):
    monkeypatch.setattr("engines.learning.train_loop.has_fast_bfloat16", lambda device: True)
    # oneDNN has no bfloat16 LSTM for a CPU with AVX2 alone. torch's own kernels run on any.
    monkeypatch.setattr(torch.backends.mkldnn, "enabled", False)
    add_history(store, datetime(2027, 1, 1, tzinfo=UTC))
    run = Trainer(store, resources, engine, "paper").retrain()
    assert run.state == "promoted", run.reason
