"""Trains the network to tell the doctors who answered from a sample of those who could have."""

import math
from collections.abc import Callable, Sequence
from functools import cache, cached_property, lru_cache
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import softplus

from engines.arrays import Places
from engines.community import Community
from engines.descent import Plan, descend, one_thread, padded
from engines.doctors.archive import Archive
from engines.doctors.expert.background import Background
from engines.doctors.expert.export import exported
from engines.doctors.expert.inputs import Dossier, Inputs, Sequences, dossier_of, vectors_in
from engines.doctors.expert.lda_training import as_arrays, train_topics
from engines.doctors.expert.network import Network, Side
from engines.doctors.expert.serving import VARIANT
from engines.doctors.expert.variants import Variant
from engines.doctors.lens import Lens
from engines.doctors.lessons import Lesson, Period
from engines.doctors.standing import Standing
from engines.text.encoder import Matrix, Vector
from engines.trainable import Example

QUESTIONS_PER_STEP = 24
NEGATIVES = 32
EPOCHS = 6
LEARNING_RATE = 1.5e-3
TRAINING_TOKENS = 160
DOSSIERS_KEPT = 5000


class ExpertTraining:
    """What all variants share."""

    def __init__(
        self,
        community: Community,
        archive: Archive,
        lens: Lens,
        background: Background,
        examples: Sequence[Example],
        seed: int,
        device: str,
    ) -> None:
        self.archive, self.lens, self.background, self.seed, self.device = archive, lens, background, seed, device
        self._community = community
        topics = train_topics([lens.count(example.reading) for example in examples], lens.word_vectors.words, seed)
        self.lda = as_arrays(topics, background.encoder)
        # Read now and in bulk, which also stores the vectors that serving starts from.
        latest = Standing(archive, len(archive.texts))
        dossiers = (dossier_of(archive, latest, place) for place in range(len(archive.roster.members)))
        self._vectors = vectors_in(dossiers, community)

    def fit(self, variant: Variant, periods: Sequence[Period]) -> "TrainedExpert":
        expert = TrainedExpert(self, variant)
        expert.learn(periods)
        return expert

    def vectors(self, dossier: Dossier) -> dict[str, Matrix]:
        if older := tuple(text for text in dossier.replies if text not in self._vectors):
            self._vectors |= vectors_in([Dossier((), older)], self._community)
        return self._vectors


class TrainedExpert:
    def __init__(self, training: ExpertTraining, variant: Variant) -> None:
        torch.manual_seed(training.seed)
        self._training, self._variant, self._width = training, variant, training.lens.axes.shape[1]
        self._network = Network(self._width, variant).to(training.device)
        self._random = np.random.default_rng(training.seed)
        inputs = Inputs(variant, training.lens, training.lda, training.background)
        self._inputs = inputs
        self._doctor = lru_cache(DOSSIERS_KEPT)(lambda dossier: inputs.doctor(dossier, training.vectors(dossier)))

    def learn(self, periods: Sequence[Period]) -> None:
        # A step's questions are of one period, so that they can share doctors' vectors.
        steps = [
            (period, [period.lessons[at] for at in part])
            for period in periods
            for part in np.array_split(range(len(period.lessons)), math.ceil(len(period.lessons) / QUESTIONS_PER_STEP))
        ]

        @cache
        def patients(step: int) -> list[Sequences]:
            whole = map(self._patient, steps[step][1])
            return [{name: rows[:TRAINING_TOKENS].copy() for name, rows in one.items()} for one in whole]

        def loss_of(rows: Places) -> Tensor:
            step = int(rows[0])
            return self._loss(*steps[step], patients(step))

        plan = Plan("the expert-matching network", EPOCHS, batch_size=1, learning_rate=LEARNING_RATE)
        with one_thread():
            descend(self._network, loss_of, [1] * len(steps), plan, self._training.seed)

    def scorer(self, standing: Standing) -> Callable[[Lesson, Places], Vector]:
        known: dict[int, Tensor] = {}

        @torch.no_grad()
        def scores(lesson: Lesson, places: Places) -> Vector:
            if new := [place for place in places.tolist() if place not in known]:
                known.update(zip(new, self._doctors(standing, new), strict=True))
            doctors = torch.stack([known[place] for place in places.tolist()])
            result: Vector = self._match([self._patient(lesson)], doctors)[0].cpu().numpy()
            return result

        return scores

    def save(self, folder: Path) -> None:
        self._training.lda.save(folder)
        (folder / VARIANT).write_text(self._variant.name, encoding="utf-8")
        for name, content in self._files.items():
            (folder / name).write_bytes(content)

    @cached_property
    def _files(self) -> dict[str, bytes]:
        return exported(self._network, self._width)

    def _loss(self, period: Period, lessons: Sequence[Lesson], patients: Sequence[Sequences]) -> Tensor:
        present = np.flatnonzero(period.present)
        sample = self._random.choice(present, min(NEGATIVES, len(present)), replace=False)
        rivals = [sample if lesson.could_answer is None else lesson.could_answer for lesson in lessons]
        pool = np.unique(np.concatenate([*rivals, *(lesson.answered for lesson in lessons)]))
        gains = np.array([(pool[:, None] == lesson.answered) @ lesson.gains for lesson in lessons])
        silent = np.array([np.isin(pool, places) for places in rivals]) & (gains == 0)
        scores = self._match(patients, self._doctors(period.standing, pool.tolist()))
        # Binary cross-entropy, in which a question's answerers weigh as much as its negatives.
        yes, no = (scores.new_tensor(part / np.maximum(part.sum(1, keepdims=True), 1)) for part in (gains, silent))
        return (yes * softplus(-scores) + no * softplus(scores)).sum(1).mean()

    def _patient(self, lesson: Lesson) -> Sequences:
        return self._inputs.patient(lesson.example.question, lesson.example.reading)

    def _doctors(self, standing: Standing, places: Sequence[int]) -> Tensor:
        dossiers = (dossier_of(self._training.archive, standing, place) for place in places)
        return self._encode(self._network.doctor, [self._doctor(dossier) for dossier in dossiers])

    def _match(self, patients: Sequence[Sequences], doctors: Tensor) -> Tensor:
        return self._network.matcher.match(self._encode(self._network.matcher.patient, patients), doctors[None])

    def _encode(self, side: Side, batch: Sequence[Sequences]) -> Tensor:
        device = self._training.device
        both = {name: padded([torch.from_numpy(one[name]) for one in batch], device) for name in batch[0]}
        return side.encode(
            {name: pair[0] for name, pair in both.items()}, {name: pair[1] for name, pair in both.items()}
        )
