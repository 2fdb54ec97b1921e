"""How the classifier's scores are blended, and where its thresholds lie. The fitting command chooses them all."""

from collections.abc import Sequence
from pathlib import Path
from typing import Self

import numpy as np
from pydantic import BaseModel

from engines.arrays import Array, softmax
from engines.screening.labels import HARMFUL, LABELS, URGENT, chance

FILE_NAME = "calibration.json"
# Beside danger, small talk is at least this many times as common in a chat as in the corpus.
TALK_ODDS = 4


def blend(scores: Sequence[Array], weights: Sequence[float]) -> Array:
    """Returns each label's probability, from several models' scores for one passage or many."""
    return softmax(np.stack([one[..., : len(LABELS)] for one in scores], -1) @ np.array(weights))


def chance_in_chat(probabilities: Array, *labels: str) -> Array:
    """Returns the probability of labels other than small talk, allowing for how common that really is."""
    total: Array = 1 + (TALK_ODDS - 1) * chance(probabilities, "talk")
    return chance(probabilities, *labels) / total


def reason_chances(scores: Sequence[Array]) -> Array:
    """Returns each reason's probability, on which the two stages must agree for it to be high."""
    _, first, second = scores
    chances: Array = (softmax(first[..., len(LABELS) :]) + 2 * softmax(second[..., len(LABELS) :])) / 3
    return chances


class Calibration(BaseModel, frozen=True):
    digests: dict[str, str]
    """The hash of the weights of each encoder that the classifier was fitted on."""
    first_weights: list[float]
    """The blend's weights of the n-grams and the first stage."""
    final_weights: list[float]
    """The blend's weights of the n-grams and both stages."""
    suspect_from: float
    """The n-grams' chance of danger from which a message goes first in a flood."""
    context_glance_from: float
    """The n-grams' chance of danger in a sender's last messages from which they are read together."""
    ask_from: float
    """The first stage's chance of danger from which the second is asked."""
    emergency_from: float
    suicide_from: float
    doubt_from: float
    """The level of danger from which a message is doubted, where 1 is an alarm."""
    reason_from: float
    check_from: float
    """The first stage's chance of a harmful answer from which the second is asked."""
    hold_from: float

    def blend(self, scores: Sequence[Array]) -> Array:
        return blend(scores, self.first_weights if len(scores) == len(self.first_weights) else self.final_weights)

    def danger_of(self, probabilities: Array) -> Array:
        """Returns the level of danger, where 1 is an alarm. The two kinds add up, since an overdose can be either."""
        emergency, suicide = (chance_in_chat(probabilities, label) for label in URGENT)
        return emergency / self.emergency_from + suicide / self.suicide_from

    def harm_of(self, probabilities: Array) -> Array:
        """Returns the level of harm, where 1 holds an answer."""
        return chance(probabilities, *HARMFUL) / self.hold_from

    def save(self, folder: Path) -> None:
        (folder / FILE_NAME).write_text(self.model_dump_json(indent=2) + "\n")

    @classmethod
    def load(cls, folder: Path) -> Self:
        return cls.model_validate_json((folder / FILE_NAME).read_text())
