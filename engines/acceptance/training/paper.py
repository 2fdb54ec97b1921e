"""Defines and trains the paper's co-attention, then its trees on rows that it has not seen, then the calibration."""

from collections.abc import Sequence
from typing import Literal

import numpy as np
import torch
from torch import Tensor, nn

from engines.acceptance.paper.model import PaperAcceptance, PaperInputs, WordPair, calibration_terms
from engines.acceptance.scorer import Effects, ThreadInput
from engines.acceptance.training.examples import AnswerTable
from engines.arrays import Array, Indices, Mask, sigmoid
from engines.learning.boosting import BoostedTrees, fit_trees
from engines.learning.linear import Prior, fit_weights
from engines.learning.onnx_export import export_network
from engines.learning.train_loop import TrainingConfig, pad_batch, train_network
from engines.onnx_model import OnnxModel
from engines.text.word_vectors import WordVectors

HeadKind = Literal["MLP", "LSTM"]

WORD_WIDTH = STATE = 100
MLP_FEATURES = 16
_MASKED = -1e4

PAIRS_TO_READ = 6_000
"""How many pairs the network reads in all. A small history is read more often, up to `MAX_EPOCHS` times."""
MIN_EPOCHS, MAX_EPOCHS = 2, 8
SETTINGS = {"objective": "binary", "learning_rate": 0.04, "num_leaves": 6, "feature_fraction": 0.6, "lambda_l2": 10}
LEAF_ROWS = 20
# The bounds keep the trees' order, and with it the direction of their reasons.
CALIBRATION = [Prior(1, 0.5, lower=0.05), Prior(-1, 1, upper=0), Prior(0, 2)]


class CoAttentionNetwork(nn.Module):
    def __init__(self, head: HeadKind) -> None:
        super().__init__()
        self.dropout = nn.Dropout(0.3)
        self.lstm = nn.LSTM(WORD_WIDTH, STATE, batch_first=True)
        self.projection = nn.Linear(STATE, STATE)
        # From a random start, attention is flat until far more pairs than a community has. This way, like words meet.
        nn.init.eye_(self.projection.weight)
        self.head = (
            nn.LSTM(2 * STATE, STATE, batch_first=True)
            if head == "LSTM"
            else nn.Sequential(nn.Linear(2 * STATE, STATE), nn.ReLU(), nn.Linear(STATE, MLP_FEATURES), nn.Tanh())
        )
        self.output = nn.Linear(STATE if head == "LSTM" else MLP_FEATURES, 1)

    def forward(
        self,
        question: Tensor,
        answer: Tensor,
        question_padding: Tensor | None = None,
        answer_padding: Tensor | None = None,
    ) -> tuple[Tensor, Tensor]:
        """Returns the pair's features, and the attention that each word of the answer drew from the question."""
        in_question = _presence(question, question_padding)
        in_answer = _presence(answer, answer_padding)
        asked = torch.tanh(self.projection(self._states(question)))
        answered = self._states(answer)
        affinity = asked @ answered.mT
        over_answer = (affinity + _MASKED * (1 - in_answer.mT)).softmax(-1)
        over_question = (affinity.mT + _MASKED * (1 - in_question.mT)).softmax(-1)
        context = self.dropout(over_question @ torch.cat([asked, over_answer @ answered], -1))
        return self._summarise(context, in_answer), _mean(over_answer, in_question)

    def export(self) -> OnnxModel:
        return export_network(self, question=torch.zeros(1, 3, WORD_WIDTH), answer=torch.zeros(1, 4, WORD_WIDTH))

    def _states(self, words: Tensor) -> Tensor:
        # Word vectors have length 1, and an LSTM expects each of their numbers to be about that large.
        return _run(self.lstm, self.dropout(words * WORD_WIDTH**0.5))

    def _summarise(self, context: Tensor, present: Tensor) -> Tensor:
        if not isinstance(self.head, nn.LSTM):
            return _mean(self.head(context), present)
        is_last = present * (present.cumsum(1) == present.sum(1, keepdim=True))
        return _mean(_run(self.head, context), is_last)


def _run(lstm: nn.LSTM, steps: Tensor) -> Tensor:
    # The exporter takes an LSTM's output to be as long as the sample. Selecting every step frees its length again.
    states: Tensor = lstm(steps)[0].index_select(1, torch.arange(steps.shape[1], device=steps.device))
    return states


def _presence(words: Tensor, padding: Tensor | None) -> Tensor:
    """Returns a column with 1 for each word and 0 for padding."""
    return torch.ones_like(words[..., :1]) if padding is None else (~padding[..., None]).float()


def _mean(rows: Tensor, present: Tensor) -> Tensor:
    return (rows * present).sum(1) / present.sum(1)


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
