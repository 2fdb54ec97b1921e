import numpy as np
import pytest
import torch

from engines.arrays import softmax
from engines.descent import Plan, descend
from engines.errors import CareRelayError
from engines.evaluation.classification import classification_figures
from engines.routing.clues import Clues
from engines.routing.folds import folds_of
from engines.routing.linear_training import fit_linear_voters
from engines.routing.stack import ballot
from engines.routing.stack_training import fit_stack
from engines.text.ngrams import hashed

DEPARTMENTS = 4


def stack_of(ballots, labels):
    counts = np.bincount(labels, minlength=DEPARTMENTS).astype(float)
    return fit_stack(ballots, labels, np.tile(counts, (len(labels), 1)), counts)


def simulated(rows):
    random = np.random.default_rng(0)
    truth = softmax(2 * random.normal(size=(rows, DEPARTMENTS)))
    return truth, random.multinomial(1, truth).argmax(1), random.normal(size=truth.shape)


def test_calibrates_an_overconfident_voter_and_ignores_a_useless_one():
    truth, labels, noise = simulated(3000)
    ballots = ballot(np.full(truth.shape, 1 / DEPARTMENTS), [4 * np.log(truth), noise])
    stack = stack_of(ballots, labels)
    assert stack.weights[1:] == pytest.approx([0.25, 0], abs=0.04)
    assert classification_figures(stack.probabilities(ballots), labels)["calibration error"] < 0.03


def test_corrections_alone_do_not_undo_a_good_starter():
    starter, labels, _ = simulated(2000)
    # This voter has learned all that corrections teach: the starter's first choice is never right.
    ballots = ballot(starter, [-1.0 * (starter == starter.max(1, keepdims=True))])
    wrong = starter.argmax(1) != labels
    blended = stack_of(ballots[wrong], labels[wrong]).probabilities(ballots)
    sure = starter.max(1) > 0.95
    assert np.median(blended[sure, starter[sure].argmax(1)]) > 0.35


def test_nan_votes_stop_the_blend():
    truth, labels, noise = simulated(20)
    with pytest.raises(CareRelayError, match="NaN"):
        stack_of(ballot(truth, [noise * np.nan]), labels)


def test_a_nan_loss_stops_a_network():
    network = torch.nn.Linear(1, 1)
    with pytest.raises(CareRelayError, match=r"the LSTM stopped.*nan at step 1"):
        descend(network, lambda rows: network(torch.tensor([np.nan])).sum(), [1], Plan("the LSTM", 1, 1, 0.1), 0)


@pytest.mark.parametrize(("rows", "count"), [(3, 3), (100, 5), (20_000, 1)])
def test_no_voter_sees_the_rows_that_it_is_judged_on(rows, count):
    folds = folds_of(np.arange(rows) % 3, seed=0)
    assert len(folds) == count
    assert all(sorted([*fold.seen, *fold.held]) == list(range(rows)) for fold in folds)
    assert len({row for fold in folds for row in fold.held}) == sum(len(fold.held) for fold in folds)


@pytest.mark.parametrize("present", [[1, 3], [0, 2, 3]])
def test_linear_voters_put_their_scores_in_the_right_columns(present):
    marks = np.eye(DEPARTMENTS, dtype=np.float32)
    clues = [Clues(np.ones(DEPARTMENTS), hashed([str(id)]), marks[id], marks[id]) for id in present * 5]
    voters = fit_linear_voters(clues, np.array(present * 5), seed=0)
    for id, one in zip(present, clues, strict=False):
        assert [scores.argmax() for scores in voters.scores(one)] == [id] * 4


def test_figures_of_a_worked_example():
    probabilities = np.array([[0.8, 0.2], [0.8, 0.2], [0.4, 0.6], [0.0, 1.0]])
    assert classification_figures(probabilities, np.array([0, 1, 1, 1])) == pytest.approx(
        {"accuracy": 0.75, "top-3": 1, "macro-F1": (2 / 3 + 4 / 5) / 2, "1 - Brier": 0.79, "calibration error": 0.25}
    )
