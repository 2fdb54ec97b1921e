"""Trains the paper's co-attention, then its boosted trees on rows that it has not seen, then the calibration."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn

from engines.acceptance.paper.coattention import WordPair
from engines.acceptance.paper.model import PaperAcceptance, PaperInputs, calibration_terms
from engines.acceptance.reasons import Effects
from engines.acceptance.scorer import ThreadInput
from engines.acceptance.training.examples import AnswerTable
from engines.acceptance.training.network import CoAttentionNetwork, HeadKind
from engines.arrays import Array, Indices, Mask, sigmoid
from engines.learning.boosting import BoostedTrees, fit_trees
from engines.learning.linear import Prior, fit_weights
from engines.learning.train_loop import TrainingConfig, pad_batch, train_network
from engines.text.word_vectors import WordVectors

PAIRS_TO_READ = 6_000
"""How many pairs the network reads in all. A small history is read more often, up to `MAX_EPOCHS` times."""
MIN_EPOCHS, MAX_EPOCHS = 2, 8
SETTINGS = {"objective": "binary", "learning_rate": 0.04, "num_leaves": 6, "feature_fraction": 0.6, "lambda_l2": 10}
LEAF_ROWS = 20
# The bounds keep the trees' order, and with it the direction of their reasons.
CALIBRATION = [Prior(1, 0.5, lower=0.05), Prior(-1, 1, upper=0), Prior(0, 2)]


def train_coattention(
    vectors: WordVectors, pairs: Sequence[WordPair], labels: Sequence[bool], head: HeadKind, seed: int, device: str
) -> CoAttentionNetwork:
    torch.manual_seed(seed)
    network = CoAttentionNetwork(head).to(device)
    truth = torch.tensor(labels, dtype=torch.float32)

    def batch_loss(rows: Indices) -> Tensor:
        questions, question_padding = pad_batch([vectors.embed(pairs[row].question) for row in rows], device)
        answers, answer_padding = pad_batch([vectors.embed(pairs[row].answer) for row in rows], device)
        features, _ = network(questions, answers, question_padding, answer_padding)
        return nn.functional.binary_cross_entropy_with_logits(network.output(features)[:, 0], truth[rows].to(device))

    epochs = int(np.clip(PAIRS_TO_READ // len(pairs), MIN_EPOCHS, MAX_EPOCHS))
    config = TrainingConfig(f"the co-attention with its {head} head", epochs, batch_size=32, learning_rate=2e-3)
    train_network(network, batch_loss, [len(pair.answer) for pair in pairs], config, seed)
    return network


def fit_paper(inputs: PaperInputs, threads: Sequence[ThreadInput], seed: int) -> tuple[PaperAcceptance, list[Effects]]:
    """Returns the model, and each answer's effects according to trees that did not see it."""
    features = np.vstack([inputs.read(thread)[0] for thread in threads])
    rows = AnswerTable(threads)
    log_odds = np.zeros(len(features))
    contributions = np.zeros(features.shape)
    for seen, held in rows.folds():
        trees = _fit_trees(features[seen], rows.positive[seen], seed)
        log_odds[held] = trees.scores(features[held])
        contributions[held] = trees.contributions(features[held])
    trees = _fit_trees(features, rows.positive, seed)
    return PaperAcceptance(inputs, trees, _calibrate(log_odds, rows)), inputs.effects(contributions)


def _fit_trees(features: Array, labels: Mask, seed: int) -> BoostedTrees:
    leaf_rows = int(np.clip(len(labels) // 10, 2, LEAF_ROWS))
    return fit_trees(features, labels, SETTINGS | {"num_iterations": 100, "min_data_in_leaf": leaf_rows}, seed)


def _calibrate(log_odds: Array, rows: AnswerTable) -> Array:
    terms = calibration_terms(log_odds[rows.present], rows.newest - rows.present)
    accepted = rows.accepted[rows.present]

    def loss(calibration: Array) -> tuple[float, Array]:
        scores = terms @ calibration
        losses = np.logaddexp(0, scores) - accepted * scores
        errors = sigmoid(scores) - accepted
        return float(rows.stage_weights @ losses), (rows.stage_weights * errors) @ terms

    return fit_weights(loss, CALIBRATION)
