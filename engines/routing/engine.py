"""Trains, loads and evaluates the router."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

import numpy as np

from engines.arrays import Indices
from engines.errors import CareRelayError
from engines.evaluation import classification_figures
from engines.learning.model_files import load_model
from engines.lexicon import Lexicon
from engines.progress import with_progress
from engines.records import Department, Question
from engines.routing.blend import BlendRouter
from engines.routing.merged import starter_router
from engines.routing.paper.lstm import LstmRouter
from engines.routing.router import Router
from engines.routing.starter import StarterRouter
from engines.text.reading import Reader
from engines.trainable import Example, Figures, Fitting, Kind

MIN_LABELS = 40


class RoutingEngine:
    # Less noisy than accuracy on a small holdout, and it rewards the honest probabilities that "unsure" depends on.
    headline = "1 - Brier"
    favours_blend = False

    def __init__(self, departments: Sequence[Department], lexicon: Lexicon, reader: Reader) -> None:
        # Sorted, so that a model outlasts a change in the order of the departments.
        self._departments = sorted(departments, key=lambda department: department.id)
        self._indices = {department.id: index for index, department in enumerate(self._departments)}
        self._lexicon = lexicon
        self._reader = reader

    def is_labelled(self, question: Question) -> bool:
        return question.department in self._indices

    def shortfall(self, questions: Sequence[Question]) -> str | None:
        if len(questions) < MIN_LABELS:
            return f"it needs {MIN_LABELS} questions whose department a person gave, and there are {len(questions)}"
        if len({question.department for question in questions}) < 2:
            return "every labelled question is in the same department"
        return None

    def fitting(self, examples: Sequence[Example], seed: int, device: str) -> Fitting:
        from engines.routing.training.fitting import RouterFitting

        return RouterFitting(self._starter, self._reader.encoder, examples, self._labels(examples), seed, device)

    def starter(self) -> StarterRouter:
        return self._starter

    def load(self, kind: Kind, folder: Path) -> Router:
        router = load_model(LstmRouter, folder) if kind == "paper" else BlendRouter(self._starter, folder)
        if router.ids != list(self._indices):
            raise CareRelayError("The router was trained for other departments. Run `carerelay train router`.")
        return router

    def figures(self, model: Router, examples: Sequence[Example]) -> Figures:
        routes = (model.route(example.question, example.reading) for example in with_progress(examples, "Comparing"))
        probabilities = np.array([[route[id] for id in self._indices] for route in routes])
        return classification_figures(probabilities, self._labels(examples))

    @cached_property
    def _starter(self) -> StarterRouter:
        return starter_router(self._departments, self._lexicon, self._reader)

    def _labels(self, examples: Sequence[Example]) -> Indices:
        return np.array([self._indices[example.question.department or ""] for example in examples], np.int64)
