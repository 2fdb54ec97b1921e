import subprocess
import sys

import numpy as np
import pytest

from engines.learning.boosting import BoostedTrees, fit_trees
from engines.learning.model_files import load_model, save_model


@pytest.mark.slow
def test_trees_repeat_survive_saving_and_name_the_telling_feature(tmp_path):
    features = np.random.default_rng(0).normal(size=(300, 3))
    settings = {"objective": "binary", "feature_fraction": 0.7, "num_iterations": 20}
    first, second = (fit_trees(features, features[:, 1] > 0, settings, seed=1) for _ in range(2))
    save_model(first, tmp_path)
    assert np.array_equal(load_model(BoostedTrees, tmp_path).scores(features), second.scores(features))
    assert np.abs(first.contributions(features)).mean(0).argmax() == 1

    script = """
import sys, pathlib
from engines.learning.boosting import BoostedTrees
from engines.learning.model_files import load_model
load_model(BoostedTrees, pathlib.Path())
assert not {"torch", "gensim", "sklearn"} & set(sys.modules)
"""
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0


def test_trees_learn_an_objective_of_their_own_from_offsets():
    features = np.random.default_rng(0).normal(size=(300, 1))
    target = 5 + np.sign(features[:, 0])

    def objective(scores):
        return scores - target, np.ones(300)

    trees = fit_trees(features, target, {"num_iterations": 60}, 0, offsets=np.full(300, 5.0), objective=objective)
    assert np.abs(5 + trees.scores(features) - target).mean() < 0.05
