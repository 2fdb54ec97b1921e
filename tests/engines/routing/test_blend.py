import numpy as np
import pytest

from engines.arrays import softmax
from engines.errors import CareRelayError
from engines.evaluation import classification_figures
from engines.routing.blend import base_scores
from engines.routing.features import RoutingFeatures
from engines.routing.training.blend import fit_linear_models, fit_stacker, stratified_folds
from engines.text.ngrams import hashed

DEPARTMENTS = 4


def stack_of(scores, labels):
    counts = np.bincount(labels, minlength=DEPARTMENTS).astype(float)
    return fit_stacker(scores, labels, np.tile(counts, (len(labels), 1)), counts)


def simulated(rows):
    random = np.random.default_rng(0)
    truth = softmax(2 * random.normal(size=(rows, DEPARTMENTS)))
    return truth, random.multinomial(1, truth).argmax(1), random.normal(size=truth.shape)


def test_calibrates_an_overconfident_model_and_ignores_a_useless_one():
    truth, labels, noise = simulated(3000)
    scores = base_scores(np.full(truth.shape, 1 / DEPARTMENTS), [4 * np.log(truth), noise])
    stack = stack_of(scores, labels)
    assert stack.weights[1:] == pytest.approx([0.25, 0], abs=0.04)
    assert classification_figures(stack.probabilities(scores), labels)["calibration error"] < 0.03


def test_corrections_alone_do_not_undo_a_good_starter():
    starter, labels, _ = simulated(2000)
    # This model has learned all that corrections teach: the starter's first choice is never right.
    scores = base_scores(starter, [-1.0 * (starter == starter.max(1, keepdims=True))])
    wrong = starter.argmax(1) != labels
    blended = stack_of(scores[wrong], labels[wrong]).probabilities(scores)
    sure = starter.max(1) > 0.95
    assert np.median(blended[sure, starter[sure].argmax(1)]) > 0.35


def test_nan_scores_stop_the_blend():
    truth, labels, noise = simulated(20)
    with pytest.raises(CareRelayError, match="NaN"):
        stack_of(base_scores(truth, [noise * np.nan]), labels)


@pytest.mark.parametrize(("rows", "count"), [(3, 3), (100, 5), (20_000, 1)])
def test_no_model_sees_the_rows_that_it_is_judged_on(rows, count):
    folds = stratified_folds(np.arange(rows) % 3, seed=0)
    assert len(folds) == count
    assert all(sorted([*seen, *held]) == list(range(rows)) for seen, held in folds)
    assert len({row for _, held in folds for row in held}) == sum(len(held) for _, held in folds)


@pytest.mark.parametrize("present", [[1, 3], [0, 2, 3]])
def test_linear_models_put_their_scores_in_the_right_columns(present):
    marks = np.eye(DEPARTMENTS, dtype=np.float32)
    features = [RoutingFeatures(np.ones(DEPARTMENTS), hashed([str(id)]), marks[id], marks[id]) for id in present * 5]
    models = fit_linear_models(features, np.array(present * 5), seed=0)
    for id, one in zip(present, features, strict=False):
        assert [scores.argmax() for scores in models.scores(one)] == [id] * 4
