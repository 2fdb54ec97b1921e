"""The paper's co-attention network in torch, with either of its heads."""

from typing import Literal

import torch
from torch import Tensor, nn

from engines.learning.onnx_export import export_network
from engines.onnx_model import OnnxModel

HeadKind = Literal["MLP", "LSTM"]

WORD_WIDTH = STATE = 100
MLP_FEATURES = 16
_MASKED = -1e4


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
