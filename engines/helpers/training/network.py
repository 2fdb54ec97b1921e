"""MINT's disentangled sequential VAE in torch. `fixed` is the paper's x, and `changing` its z."""

from dataclasses import dataclass
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.distributions import Normal, kl_divergence

from engines.helpers.paper.mint import CHANGING
from engines.helpers.paper.sequences import REAL, SENIORITY, STEP_WIDTH, THREADS
from engines.learning.onnx_export import export_network
from engines.onnx_model import OnnxModel

HIDDEN = 32
FIXED = 16
# The constraint is strict, so a helper must lead by something.
MARGIN = 0.1


@dataclass(frozen=True)
class MintConfig:
    disentangled: bool = True
    """Whether there is a fixed part. Without it, people are matched by the last state of the changing one."""
    seniority: bool = True
    """Whether the loss has the monotonic regulariser and the seniority constraint."""


class LossTerms(NamedTuple):
    """The parts of the loss, with one value for each person."""

    elbo: Tensor
    smoothness: Tensor


class Posterior(NamedTuple):
    fixed: Normal
    """The part that the graph starts from."""
    changing: Normal
    """The changing part at every step."""
    mean: Tensor
    """What is served: the fixed part's mean, then the changing part's at the last step."""


def _gaussian(outputs: Tensor) -> Normal:
    mean, log_variance = outputs.chunk(2, dim=-1)
    return Normal(mean, (log_variance.clamp(-8, 4) / 2).exp(), validate_args=False)


def _at_last_step(states: Tensor, sequences: Tensor) -> Tensor:
    real = sequences[..., REAL]
    return (states * (real - nn.functional.pad(real[:, 1:], (0, 1)))[..., None]).sum(1)


class MintNetwork(nn.Module):
    def __init__(self, config: MintConfig) -> None:
        super().__init__()
        self.config = config
        # Both LSTMs share it, which is how what is asked of the changing part reaches the fixed one.
        self.embedding = nn.Linear(REAL, HIDDEN)
        self.fixed_lstm = nn.LSTM(HIDDEN, HIDDEN, batch_first=True)
        self.fixed_head = nn.Linear(2 * HIDDEN, 2 * FIXED)
        self.changing_lstm = nn.LSTM(HIDDEN, HIDDEN, batch_first=True)
        self.changing_head = nn.Linear(HIDDEN, 2 * CHANGING)
        self.prior_lstm = nn.LSTM(CHANGING, HIDDEN, batch_first=True)
        self.prior_head = nn.Linear(HIDDEN, 2 * CHANGING)
        causes = 2 * (FIXED if config.disentangled else CHANGING) + CHANGING
        self.decoder = nn.Sequential(nn.Linear(causes, HIDDEN), nn.Tanh(), nn.Linear(HIDDEN, SENIORITY))

    def forward(self, sequences: Tensor) -> Tensor:
        """Returns the vectors that are served. The export's first dimension is always 1, so people are the second."""
        return self.posterior(sequences[0]).mean[None]

    def export(self) -> OnnxModel:
        return export_network(self, sequences=torch.ones(1, 3, THREADS + 1, STEP_WIDTH))

    def posterior(self, sequences: Tensor) -> Posterior:
        steps = self.embedding(sequences[..., :REAL])
        changing = self.changing_head(self.changing_lstm(steps)[0])
        present = _at_last_step(changing, sequences)
        fixed = _gaussian(self._fixed(steps, sequences) if self.config.disentangled else present)
        return Posterior(fixed, _gaussian(changing), torch.cat([fixed.mean, present[:, :CHANGING]], dim=-1))

    def terms(self, sequences: Tensor, posterior: Posterior, around: Tensor) -> LossTerms:
        """Returns the VAE's loss and the smoothness. `around` is what the graph brings to each person."""
        real = sequences[..., REAL]
        fixed, inferred, _ = posterior
        changing = inferred.rsample()
        prior = _gaussian(self.prior_head(self.prior_lstm(nn.functional.pad(changing[:, :-1], (0, 0, 1, 0)))[0]))
        person = torch.cat([fixed.rsample() * self.config.disentangled, around], dim=-1)
        rebuilt = self.decoder(torch.cat([changing, person[:, None].expand(-1, real.shape[1], -1)], dim=-1))
        error = ((rebuilt - sequences[..., :SENIORITY]) ** 2).sum(-1) / 2
        standard = Normal(torch.zeros_like(fixed.mean), 1)
        elbo = ((error + kl_divergence(inferred, prior).sum(-1)) * real).sum(1)
        moves = inferred.mean.diff(dim=1) * real[:, 1:, None]
        return LossTerms(
            elbo + kl_divergence(fixed, standard).sum(-1) * self.config.disentangled,
            (moves**2).sum((1, 2)),
        )

    def _fixed(self, steps: Tensor, sequences: Tensor) -> Tensor:
        states = self.fixed_lstm(steps)[0]
        real = sequences[..., REAL:]
        pooled = torch.cat([(states * real).sum(1) / real.sum(1), _at_last_step(states, sequences)], dim=-1)
        outputs: Tensor = self.fixed_head(pooled)
        return outputs


def monotonicity(changing: Tensor, rises: Tensor) -> Tensor:
    """Returns how far people's changing parts move against their seniority, which `rises` between steps."""
    return (-rises[..., None] * changing.diff(dim=1)).relu().sum((1, 2)).mean()


def constraint(seekers: Tensor, helpers: Tensor) -> Tensor:
    """Returns the seniority constraint's loss. It is hinged, since the paper's plain difference has no lower bound."""
    return (seekers - helpers + MARGIN).relu().sum() / max(len(seekers), 1)


def behind(seekers: Tensor, helpers: Tensor) -> Tensor:
    """Returns minus the log probability that each helper, in a column, leads each seeker in every dimension."""
    return nn.functional.softplus(seekers[:, None] - helpers).sum(-1)


def bpr(scores: Tensor, rows: Tensor, answered: Tensor, negatives: Tensor) -> Tensor:
    """Returns the BPR loss of each answer, at `scores[rows, answered]`, against the mask of its `negatives`."""
    losses = nn.functional.softplus(scores[rows] - scores[rows, answered, None]) * negatives[rows]
    return (losses.sum(1) / negatives[rows].sum(1).clamp(min=1)).mean()
