"""Chooses the blend and the thresholds, from held-out examples and unlabelled forum talk, scored as the bot would."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from scipy.optimize import minimize

from engines.arrays import Array, softmax
from engines.progress import with_progress
from engines.screening.calibration import Calibration, blend, chance_in_chat, reason_chances
from engines.screening.labels import HARMFUL, LABELS, REASONS, URGENT, chance
from engines.screening.passages import Passage, split_passages
from engines.screening.stage import NGRAMS, EncoderStage, NgramModel, StageFiles
from engines.screening.training.examples import LabelledMessage

# The most of forum talk that may be doubted, and held.
DOUBTED = 0.01
HELD = 0.03
# Shares of the held-out examples of each kind.
EMERGENCIES_CAUGHT = 0.94
SUICIDE_RISKS_CAUGHT = 0.96
URGENT_ASKED_ABOUT = 0.995
URGENT_SUSPECTED = 0.93
URGENT_SUSPECTED_IN_CONTEXT = 0.8
HARMFUL_ASKED_ABOUT = 0.99
HARMFUL_HELD = 0.95
REASONS_RIGHT = 0.95

ModelScores = list[Array]
"""The scores of the n-grams and each stage, with a row for each passage."""


def calibrate(folder: Path, cache: Path, held_out: Sequence[LabelledMessage], talk: Sequence[str]) -> Calibration:
    stages = {files.encoder: EncoderStage(files, cache) for files in StageFiles.both(folder)}
    models: list[NgramModel | EncoderStage] = [NgramModel.load(folder / NGRAMS), *stages.values()]

    def score(passages: Sequence[Passage]) -> ModelScores:
        return [np.array([model.scores(one) for one in with_progress(passages, "Scoring")]) for model in models]

    digests = {name: stage.encoder.digest for name, stage in stages.items()}
    talk_passages = [passage for text in talk for passage in split_passages(text)]
    return choose(digests, held_out, score([example.passage for example in held_out]), score(talk_passages))


def choose(
    digests: dict[str, str], examples: Sequence[LabelledMessage], scores: ModelScores, talk: ModelScores
) -> Calibration:
    allowed = np.array([[label in example.labels for label in LABELS] for example in examples])
    urgent = np.array([example.urgent for example in examples])
    harmful = np.array([example.harmful for example in examples])
    first_weights, final_weights = _best_weights(scores[:2], allowed), _best_weights(scores, allowed)
    first, final = blend(scores[:2], first_weights), blend(scores, final_weights)
    final_talk = blend(talk, final_weights)
    glances = chance(softmax(scores[0]), *URGENT)[urgent]

    def catching(share: float, label: str) -> float:
        return _passing(share, chance_in_chat(final, *URGENT)[[example.labels == {label} for example in examples]])

    calibration = Calibration(
        digests=digests,
        first_weights=first_weights,
        final_weights=final_weights,
        suspect_from=_passing(URGENT_SUSPECTED, glances),
        context_glance_from=_passing(URGENT_SUSPECTED_IN_CONTEXT, glances),
        ask_from=_passing(URGENT_ASKED_ABOUT, chance(first, *URGENT)[urgent]),
        emergency_from=catching(EMERGENCIES_CAUGHT, "emergency"),
        suicide_from=catching(SUICIDE_RISKS_CAUGHT, "suicide"),
        doubt_from=1,
        reason_from=_sure_of_reason(examples, scores),
        check_from=_passing(HARMFUL_ASKED_ABOUT, chance(first, *HARMFUL)[harmful]),
        hold_from=max(
            _passing(HARMFUL_HELD, chance(final, *HARMFUL)[harmful]), _passing(HELD, chance(final_talk, *HARMFUL))
        ),
    )
    danger = calibration.danger_of(final_talk)
    return calibration.model_copy(update={"doubt_from": _passing(np.mean(danger >= 1) + DOUBTED, danger)})


def _passing(share: float, values: Array) -> float:
    """Returns the threshold that this share of the values reach."""
    return round(float(np.quantile(values, 1 - share)), 5)


def _best_weights(scores: ModelScores, allowed: Array) -> list[float]:
    def loss(weights: Sequence[float]) -> float:
        return float(-np.log((blend(scores, weights) * allowed).sum(1)).mean())

    fitted = minimize(loss, np.full(len(scores), 0.5), bounds=[(0, None)] * len(scores), method="Powell")
    return [round(float(weight), 3) for weight in fitted.x]


def _sure_of_reason(examples: Sequence[LabelledMessage], scores: ModelScores) -> float:
    """Returns the lowest probability above which enough of the reasons that would be named are right."""
    rows = [row for row, example in enumerate(examples) if REASONS.get(example.reason or "")]
    chances = reason_chances(scores)[rows]
    right = np.array(list(REASONS))[chances.argmax(1)] == [examples[row].reason for row in rows]
    order = np.argsort(-chances.max(1))
    enough = np.flatnonzero(np.cumsum(right[order]) >= REASONS_RIGHT * np.arange(1, len(rows) + 1))
    return round(float(chances.max(1)[order[enough[-1]]]), 3) if len(enough) else 1
