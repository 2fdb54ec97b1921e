"""Trains, loads and evaluates the doctors' rankers. What a starter does not need is imported when first used."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from engines.community import Community
from engines.doctors.paper.side_information import SideInformation
from engines.doctors.ranker import DoctorsModel
from engines.doctors.starter import StarterDoctors
from engines.learning.model_files import is_saved_as, load_model
from engines.learning.time_split import training_split
from engines.lexicon import Lexicon
from engines.ranking import answerers
from engines.records import Question
from engines.routing.engine import RoutingEngine
from engines.text.reading import Reader
from engines.trainable import Example, Figures, Fitting, Kind

if TYPE_CHECKING:
    from engines.doctors.evaluation import DoctorsEvaluation

MIN_ANSWERED = 60


class DoctorsEngine:
    headline = "NDCG@10"

    def __init__(self, community: Community, lexicon: Lexicon, reader: Reader, routing: RoutingEngine) -> None:
        self._community = community
        self._lexicon = lexicon
        self._reader = reader
        self._routing = routing
        self._doctors = {doctor.id for doctor in community.with_role("doctor")}
        self._evaluations: dict[tuple[str, ...], DoctorsEvaluation] = {}

    def is_labelled(self, question: Question) -> bool:
        return bool(answerers(question, self._doctors))

    def shortfall(self, questions: Sequence[Question]) -> str | None:
        if len(questions) < MIN_ANSWERED:
            return f"it needs {MIN_ANSWERED} questions that a doctor answered, and there are {len(questions)}"
        if len({doctor for question in questions for doctor in answerers(question, self._doctors)}) < 2:
            return "one doctor gave every answer"
        return None

    def fitting(self, examples: Sequence[Example], seed: int, device: str) -> Fitting:
        from engines.doctors.training.fitting import DoctorsFitting

        past = training_split(self._community, examples, self.is_labelled)
        given = {example.question.id: example for example in examples}
        in_order = [given[question.id] for question in past.history if question.id in given]
        return DoctorsFitting(past, self._side_information, in_order, seed, device)

    def starter(self) -> StarterDoctors:
        return StarterDoctors()

    def load(self, kind: Kind, folder: Path) -> DoctorsModel:
        if kind == "starter":
            return self.starter()
        from engines.doctors.blend import DoctorsBlend, LearnedDoctors

        if is_saved_as(DoctorsBlend, folder):
            return LearnedDoctors(load_model(DoctorsBlend, folder), self._side_information)
        from engines.doctors.training.ablations import AblatedDoctors

        return load_model(AblatedDoctors, folder).loaded(self._side_information)

    def figures(self, model: DoctorsModel, examples: Sequence[Example]) -> Figures:
        from engines.doctors.evaluation import DoctorsEvaluation

        ids = tuple(example.question.id for example in examples)
        if ids not in self._evaluations:
            self._evaluations = {ids: DoctorsEvaluation(self._community, self._routing.starter(), examples)}
        return self._evaluations[ids].figures(model)

    @cached_property
    def _side_information(self) -> SideInformation:
        return SideInformation(self._lexicon, self._reader.encoder, self._routing.starter())
