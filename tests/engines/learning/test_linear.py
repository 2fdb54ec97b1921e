import math

import numpy as np
import pytest

from engines.errors import CareRelayError
from engines.learning.linear import ListwiseSoftmax, Prior, fit_weights


def test_weights_move_from_their_prior_as_far_as_the_evidence_and_bounds_allow():
    def towards_four(weights):
        return float(((weights - 4) ** 2).sum() / 2), weights - 4

    weights = fit_weights(towards_four, [Prior(0, 1), Prior(0, 100), Prior(0, 100, upper=1)])
    assert weights == pytest.approx([2, 4, 1], abs=0.01)


def test_a_nan_loss_is_an_error():
    with pytest.raises(CareRelayError, match="loss became nan"):
        fit_weights(lambda weights: (math.nan, weights), [Prior(0, 1)])


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_a_listwise_softmax_finds_the_log_odds_and_weighs_lists_by_their_targets(dtype):
    features = np.array([[1], [0], [1], [0]], dtype)
    loss = ListwiseSoftmax([np.array([300.0, 0]), np.array([0, 100.0])])
    assert loss.fit(features, [Prior(0, 100)]) == pytest.approx([math.log(3)], abs=0.01)
    assert loss.fit(features, [Prior(0, 100)], offsets=features[:, 0]) == pytest.approx([math.log(3) - 1], abs=0.01)
