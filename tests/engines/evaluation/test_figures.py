import numpy as np
import pytest
from sklearn import metrics

from engines.evaluation import binary_figures, calibration_bins, classification_figures, hit, ndcg, reciprocal_rank


def test_figures_agree_with_scikit_learn_despite_ties():
    random = np.random.default_rng(0)
    chances = random.random(200).round(1)
    truth, said = random.random(200) < chances, chances >= 0.5
    expected = {
        "AUC": metrics.roc_auc_score(truth, chances),
        "1 - Brier": 1 - metrics.brier_score_loss(truth, chances),
        "F1": metrics.f1_score(truth, said),
        "accuracy": metrics.accuracy_score(truth, said),
        "recall": metrics.recall_score(truth, said),
        "precision": metrics.precision_score(truth, said),
    }
    figures = binary_figures(chances, truth)
    assert {name: figures[name] for name in expected} == pytest.approx(expected)


def test_only_bins_with_cases_are_given():
    assert calibration_bins(np.array([0.05, 0.9, 1.0]), np.array([False, False, True])) == pytest.approx(
        {"calibration 0 predicted": 0.05, "calibration 0 observed": 0, "calibration 0 count": 1}
        | {"calibration 9 predicted": 0.95, "calibration 9 observed": 0.5, "calibration 9 count": 2}
    )


def test_figures_of_a_worked_example():
    probabilities = np.array([[0.8, 0.2], [0.8, 0.2], [0.4, 0.6], [0.0, 1.0]])
    assert classification_figures(probabilities, np.array([0, 1, 1, 1])) == pytest.approx(
        {"accuracy": 0.75, "top-3": 1, "macro-F1": (2 / 3 + 4 / 5) / 2, "1 - Brier": 0.79, "calibration error": 0.25}
    )


@pytest.mark.parametrize(("wanted", "expected"), [({"b"}, [1 / np.log2(3), 1, 0.5]), ({"c", "z"}, [0, 0, 0])])
def test_ranking_measures_look_only_at_the_first_places(wanted, expected):
    assert [measure("abc", wanted, 2) for measure in (ndcg, hit, reciprocal_rank)] == pytest.approx(expected)
