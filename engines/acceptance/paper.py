"""The acceptance paper's model as it is served: text features and nine numbers, into boosted trees."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np

from engines.acceptance.coattention import CoAttention
from engines.acceptance.features import FACTORS, Numbers, answer_features, patient_features, table
from engines.acceptance.reasons import Effects, effects_by_factor, main_reasons
from engines.acceptance.scorer import AnswerScore, Factor
from engines.acceptance.thread import Thread
from engines.acceptance.track_records import Past
from engines.acceptance.trained import TrainedModel, sigmoid
from engines.boosting import Trees

DESCRIPTION, TREES = "paper.json", "paper-trees.txt"


@dataclass(frozen=True)
class Description:
    text: bool
    numbers: bool
    calibration: list[float]
    """The weights of `calibration_terms`."""

    def save(self, folder: Path) -> None:
        (folder / DESCRIPTION).write_text(json.dumps(asdict(self)), encoding="utf-8")

    @classmethod
    def load(cls, folder: Path) -> Self:
        return cls(**json.loads((folder / DESCRIPTION).read_text(encoding="utf-8")))


def calibration_terms(log_odds: Numbers, answers_since: Numbers) -> Numbers:
    """The trees know nothing of later answers, each of which makes an earlier one less likely to be accepted."""
    return np.column_stack([log_odds, np.log1p(answers_since), np.ones(len(log_odds))])


class PaperInputs(NamedTuple):
    """The trees' columns. Table 4 leaves out one part or the other."""

    coattention: CoAttention | None
    numbers: bool

    def read(self, thread: Thread, pasts: Sequence[Past]) -> tuple[Numbers, list[tuple[str, ...]]]:
        """A row for each answer, and the words that weighed most in it."""
        patient = patient_features(thread.reading.patient.given(thread.question))
        rows = [patient | row for row in answer_features(thread.question, thread.authors, pasts)]
        features = table(rows, FACTORS if self.numbers else ())
        if self.coattention is None:
            return features, [()] * len(rows)
        encodings = self.coattention.encode(thread)
        return np.hstack([features, [one.features for one in encodings]]), [one.words for one in encodings]

    def effects(self, contributions: Numbers) -> list[Effects]:
        factors: list[Factor] = list(FACTORS.values()) if self.numbers else []
        factors += ["wording"] * (contributions.shape[1] - len(factors))
        return effects_by_factor(factors, contributions)


class PaperAcceptance(TrainedModel):
    def __init__(self, folder: Path) -> None:
        description = Description.load(folder)
        self.inputs = PaperInputs(CoAttention(folder) if description.text else None, description.numbers)
        self.trees = Trees.load(folder / TREES)
        self._calibration = np.array(description.calibration)

    def scores(self, thread: Thread, pasts: Sequence[Past]) -> list[AnswerScore]:
        features, words = self.inputs.read(thread, pasts)
        terms = calibration_terms(self.trees.scores(features), np.arange(len(features), dtype=np.float64)[::-1])
        slope, crowding, _ = self._calibration
        effects = self.inputs.effects(slope * self.trees.contributions(features))
        for totals, (_, answers_since, _) in zip(effects, terms, strict=True):
            totals["rivals"] = float(crowding * answers_since)
        return list(map(AnswerScore, sigmoid(terms @ self._calibration).tolist(), map(main_reasons, effects), words))
