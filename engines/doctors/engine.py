"""Trains, loads and evaluates the doctors' rankers. What a starter does not need is imported when first used."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from engines.community import Community
from engines.doctors.ranker import DoctorsModel
from engines.doctors.starter import StarterDoctors
from engines.learning.model_files import load_model
from engines.learning.timeline import training_split
from engines.lexicon import Lexicon
from engines.ranking import RankingEngine
from engines.routing.engine import RoutingEngine
from engines.text.reading import Reader
from engines.trainable import Example, Figures, Fitting, Kind

if TYPE_CHECKING:
    from engines.doctors.evaluation import DoctorsEvaluation
    from engines.doctors.paper.expert_matching import SideInformation


class DoctorsEngine(RankingEngine):
    role = "doctor"
    min_questions = 60

    def __init__(self, community: Community, lexicon: Lexicon, reader: Reader, routing: RoutingEngine) -> None:
        super().__init__(community)
        self._lexicon = lexicon
        self._reader = reader
        self._routing = routing
        self._evaluations: dict[tuple[str, ...], DoctorsEvaluation] = {}

    def fitting(self, examples: Sequence[Example], seed: int, device: str) -> Fitting:
        from engines.doctors.training.fitting import DoctorsFitting

        past = training_split(self._community, examples, self.is_labelled)
        given = {example.question.id: example for example in examples}
        in_order = [given[question.id] for question in past.history if question.id in given]
        return DoctorsFitting(past, self._side_information, in_order, seed, device)

    def starter(self) -> StarterDoctors:
        return StarterDoctors()

    def load(self, kind: Kind, folder: Path) -> DoctorsModel:
        from engines.doctors.blend import DoctorsBlend, LearnedDoctors

        return LearnedDoctors(load_model(DoctorsBlend, folder), self._side_information)

    def figures(self, model: DoctorsModel, examples: Sequence[Example]) -> Figures:
        from engines.doctors.evaluation import DoctorsEvaluation

        ids = tuple(example.question.id for example in examples)
        if ids not in self._evaluations:
            self._evaluations = {ids: DoctorsEvaluation(self._community, self._routing.starter(), examples)}
        return self._evaluations[ids].figures(model)

    @cached_property
    def _side_information(self) -> "SideInformation":
        from engines.doctors.paper.expert_matching import SideInformation

        return SideInformation(self._lexicon, self._reader.encoder, self._routing.starter())
