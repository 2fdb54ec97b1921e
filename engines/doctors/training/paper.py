"""Trains the expert-matching network to tell the doctors who answered from a sample of those who could have."""

import math
from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from typing import Self

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import softplus

from engines.arrays import Indices, Matrix, Vector
from engines.community import Community
from engines.doctors.history import AnswerHistory, DoctorStats
from engines.doctors.paper.expert_matching import DoctorTexts, ExpertMatchingModel, InputBuilder, Sequences, embed_texts
from engines.doctors.training.examples import Period
from engines.doctors.training.network import ExpertMatchingNetwork, SequenceEncoder
from engines.learning.train_loop import TrainingConfig, one_thread, pad_batch, train_network
from engines.trainable import Example

QUESTIONS_PER_STEP = 24
NEGATIVES = 32
TRAINING_TOKENS = 160
"""Training keeps every question's tokens in memory, so it reads only so many of each. Serving reads them all."""
DOCTORS_CACHED = 5000
CONFIG = TrainingConfig("the expert-matching network", epochs=6, batch_size=1, learning_rate=1.5e-3)


class DoctorTextVectors:
    """The encoder's vectors of doctors' credentials and replies, which every network of one fit shares."""

    def __init__(self, community: Community, history: AnswerHistory) -> None:
        self.history = history
        self._community = community
        # Read now and in bulk, which also stores the vectors that serving starts from.
        latest = DoctorStats(history)
        doctors = (DoctorTexts.of(history, latest, index) for index in range(len(history.roster.members)))
        self._vectors = embed_texts(doctors, community)

    def covering(self, doctor: DoctorTexts) -> dict[str, Matrix]:
        if older := tuple(text for text in doctor.replies if text not in self._vectors):
            self._vectors |= embed_texts([DoctorTexts((), older)], self._community)
        return self._vectors


class ExpertMatchingTrainer:
    def __init__(self, inputs: InputBuilder, texts: DoctorTextVectors, seed: int, device: str) -> None:
        torch.manual_seed(seed)
        self.network = ExpertMatchingNetwork(inputs.featurizer.axes.shape[1], inputs.config).to(device)
        self._inputs = inputs
        self._history = texts.history
        self._seed = seed
        self._device = device
        self._random = np.random.default_rng(seed)
        self._doctor = lru_cache(DOCTORS_CACHED)(lambda doctor: inputs.doctor(doctor, texts.covering(doctor)))

    def fit(self, periods: Sequence[Period]) -> Self:
        # A step's questions are of one period, so that they can share doctors' vectors.
        steps = []
        for period in periods:
            count = len(period.examples)
            parts = np.array_split(range(count), math.ceil(count / QUESTIONS_PER_STEP))
            steps += [(period, [period.examples[at] for at in part]) for part in parts]

        @cache
        def patients(step: int) -> list[Sequences]:
            whole = map(self._patient, steps[step][1])
            return [{name: rows[:TRAINING_TOKENS].copy() for name, rows in one.items()} for one in whole]

        def batch_loss(rows: Indices) -> Tensor:
            step = int(rows[0])
            return self._loss(*steps[step], patients(step))

        with one_thread():
            train_network(self.network, batch_loss, [1] * len(steps), CONFIG, self._seed)
        return self

    def scorer(self, stats: DoctorStats) -> Callable[[Example, Indices], Vector]:
        known: dict[int, Tensor] = {}

        @torch.no_grad()
        def scores(example: Example, indices: Indices) -> Vector:
            if new := [index for index in indices.tolist() if index not in known]:
                known.update(zip(new, self._doctors(stats, new), strict=True))
            doctors = torch.stack([known[index] for index in indices.tolist()])
            result: Vector = self._match([self._patient(example)], doctors)[0].cpu().numpy()
            return result

        return scores

    def export(self) -> ExpertMatchingModel:
        return ExpertMatchingModel(self._inputs.lda, self._inputs.config, *self.network.export())

    def _loss(self, period: Period, examples: Sequence[Example], patients: Sequence[Sequences]) -> Tensor:
        questions = [example.question for example in examples]
        candidates = [period.present & self._history.candidates.of(question) for question in questions]
        present = np.flatnonzero(np.any(candidates, axis=0))
        sample = self._random.choice(present, min(NEGATIVES, len(present)), replace=False)
        negatives = [
            np.union1d(sample[allowed[sample]], self._history.declined(question))
            for question, allowed in zip(questions, candidates, strict=True)
        ]
        pool = np.unique(np.concatenate([*negatives, *map(self._history.answerers, questions)]))
        gains = np.array([self._history.gains(question, pool) for question in questions])
        silent = np.array([np.isin(pool, indices) for indices in negatives]) & (gains == 0)
        scores = self._match(patients, self._doctors(period.stats, pool.tolist()))
        # Binary cross-entropy, in which a question's answerers weigh as much as its negatives.
        yes, no = (scores.new_tensor(part / np.maximum(part.sum(1, keepdims=True), 1)) for part in (gains, silent))
        return (yes * softplus(-scores) + no * softplus(scores)).sum(1).mean()

    def _patient(self, example: Example) -> Sequences:
        return self._inputs.patient(example.question, example.reading)

    def _doctors(self, stats: DoctorStats, indices: Sequence[int]) -> Tensor:
        doctors = (DoctorTexts.of(self._history, stats, index) for index in indices)
        return self._encode(self.network.doctor, [self._doctor(doctor) for doctor in doctors])

    def _match(self, patients: Sequence[Sequences], doctors: Tensor) -> Tensor:
        return self.network.matcher.match(self._encode(self.network.matcher.patient, patients), doctors[None])

    def _encode(self, side: SequenceEncoder, batch: Sequence[Sequences]) -> Tensor:
        return side.encode({name: pad_batch([one[name] for one in batch], self._device) for name in batch[0]})
