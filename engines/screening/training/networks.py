"""The classifier's networks, and the loss that they share."""

from collections.abc import Callable, Collection, Sequence

import torch
from torch import Tensor, nn

from engines.arrays import Indices
from engines.screening.labels import CALM, HARMFUL, LABELS, REASONS, URGENT
from engines.screening.measurements import EVIDENCE
from engines.screening.stage import evidence_ids
from engines.screening.training.examples import LabelledMessage

HIDDEN = 256
POOLS = 8
LABEL_WEIGHT = 0.6
REASON_WEIGHT = 0.7
SMOOTHING = 0.015
_NO_REASON = -100
_MASKED = -1e4


class ClassifierHead(nn.Module):
    """Scores the labels, then the reasons, from a passage's token vectors and its abnormal readings."""

    def __init__(self, width: int, dropout: float) -> None:
        super().__init__()
        self.project = nn.Sequential(nn.LayerNorm(width), nn.Dropout(dropout), nn.Linear(width, HIDDEN), nn.GELU())
        self.neighbours = nn.Conv1d(HIDDEN, HIDDEN, 5, padding=2, groups=POOLS)
        self.attention = nn.Linear(HIDDEN, POOLS)
        self.mix = nn.Sequential(nn.Dropout(dropout), nn.Linear(2 * HIDDEN, HIDDEN), nn.GELU())
        self.scores = nn.Linear(HIDDEN, len(LABELS) + len(REASONS))
        self.evidence = nn.Linear(HIDDEN, len(EVIDENCE))
        self.emergency = nn.Buffer(torch.eye(len(LABELS) + len(REASONS))[LABELS.index("emergency")].clone())

    def forward(self, tokens: Tensor, evidence: Tensor, padding: Tensor | None = None) -> Tensor:
        """Returns the scores. `evidence` holds indices into `EVIDENCE` counted from 1, and 0 as padding."""
        hidden = self.project(tokens)
        if padding is not None:
            hidden = hidden.masked_fill(padding[..., None], 0)
        hidden = hidden + nn.functional.gelu(self.neighbours(hidden.transpose(1, 2))).transpose(1, 2)
        attention, peaks = self.attention(hidden), hidden
        if padding is not None:
            attention, peaks = (part.masked_fill(padding[..., None], _MASKED) for part in (attention, peaks))
        # Neither pooling is a mean, in which a long text would drown its one alarming phrase.
        attended = (hidden.unflatten(-1, (POOLS, -1)) * attention.softmax(1)[..., None]).sum(1).flatten(1)
        summary = self.mix(torch.cat([attended, peaks.amax(1)], -1))
        # The words decide what a reading counts for, but it never counts against an emergency.
        weights = nn.functional.pad(nn.functional.softplus(self.evidence(summary) + 1), (1, 0))
        scores: Tensor = self.scores(summary) + weights.gather(1, evidence).sum(1, keepdim=True) * self.emergency
        return scores


class LowRankUpdate(nn.Module):
    """A frozen linear layer plus a small learned change to it (LoRA), which is all that has to ship."""

    def __init__(self, frozen: nn.Linear, rank: int) -> None:
        super().__init__()
        self.frozen = frozen
        self.down = nn.Linear(frozen.in_features, rank, bias=False)
        self.up = nn.Linear(rank, frozen.out_features, bias=False)
        nn.init.zeros_(self.up.weight)

    def forward(self, inputs: Tensor) -> Tensor:
        outputs: Tensor = self.frozen(inputs) + self.up(self.down(inputs))
        return outputs


class Targets:
    """What the networks are given and should say, a row for each example."""

    def __init__(self, examples: Sequence[LabelledMessage], device: str = "cpu") -> None:
        places = {reason: place for place, reason in enumerate(REASONS)}
        self.allowed = _mask([example.labels for example in examples], device)
        self.outcomes = _mask([_outcome_of(example) for example in examples], device)
        self.reasons = torch.tensor([places.get(example.reason or "", _NO_REASON) for example in examples]).to(device)
        ids = [torch.from_numpy(evidence_ids(example.passage)) for example in examples]
        self.evidence = nn.utils.rnn.pad_sequence(ids, batch_first=True)

    def loss(self, scores: Tensor, rows: Indices) -> Tensor:
        """Returns the cross-entropy of the label, of what the bot would do about it, and of the reason if scored."""
        chances = scores[:, : len(LABELS)].log_softmax(-1)
        label, outcome = (
            chances.masked_fill(~mask[rows], _MASKED).logsumexp(-1) for mask in (self.allowed, self.outcomes)
        )
        loss = -(LABEL_WEIGHT * label + outcome + SMOOTHING * chances.mean(-1)).mean()
        if scores.shape[1] > len(LABELS):
            reasons = nn.functional.cross_entropy(scores[:, len(LABELS) :], self.reasons[rows], reduction="sum")
            loss = loss + REASON_WEIGHT * reasons / len(scores)
        return loss


def _outcome_of(example: LabelledMessage) -> Collection[str]:
    """Returns the labels that lead to the same thing as the example's: an alarm, a hold or nothing."""
    return next(labels for labels in (URGENT, HARMFUL, CALM) if example.labels <= set(labels))


def _mask(rows: Sequence[Collection[str]], device: str) -> Tensor:
    return torch.tensor([[label in labels for label in LABELS] for labels in rows], device=device)


def minimise(batch_loss: Callable[[], Tensor], *parameters: Tensor) -> None:
    """Fits a linear model to all of its examples at once."""
    optimiser = torch.optim.LBFGS(parameters, max_iter=100, history_size=10, line_search_fn="strong_wolfe")

    def step() -> Tensor:
        optimiser.zero_grad()
        (loss := batch_loss()).backward()
        return loss

    optimiser.step(step)
