import numpy as np
import pytest
import torch

from engines.errors import CareRelayError
from engines.learning.train_loop import TrainingConfig, pad_batch, train_network


def test_a_nan_loss_stops_a_network():
    network = torch.nn.Linear(1, 1)
    config = TrainingConfig("the LSTM", 1, 1, 0.1)
    with pytest.raises(CareRelayError, match=r"the LSTM stopped.*nan at step 1"):
        train_network(network, lambda rows: network(torch.tensor([np.nan])).sum(), [1], config, 0)


def test_padding_is_marked():
    batch, padding = pad_batch([np.array([1, 2]), torch.tensor([3])], "cpu")
    assert batch.tolist() == [[1, 2], [3, 0]]
    assert padding.tolist() == [[False, False], [False, True]]
