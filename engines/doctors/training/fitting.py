"""Fits the doctors' candidates on one set of answered questions."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from engines.arrays import top_indices
from engines.community import Community
from engines.doctors.blend import LESS_USED_ON_IT, SHORT_LIST, DoctorsBlend, FeatureScorer
from engines.doctors.features import NETWORK, DoctorFeaturizer
from engines.doctors.history import AnswerHistory
from engines.doctors.paper.expert_matching import ExpertMatchingModel
from engines.doctors.paper.inputs import InputBuilder
from engines.doctors.paper.side_information import SideInformation
from engines.doctors.ranker import DoctorRoster
from engines.doctors.text_features import GRAMS_KEPT_PER_CASE, FeatureCache, TextFeaturizer
from engines.doctors.training import ablations
from engines.doctors.training.blend import DoctorList, fit_blend
from engines.doctors.training.examples import Period, after_warm_up, split_into_periods
from engines.doctors.training.network import NetworkConfig
from engines.doctors.training.paper import DoctorTextVectors, ExpertMatchingTrainer
from engines.doctors.training.proxy_router import ProxyRouter
from engines.doctors.training.text_models import as_arrays, fit_featurizer, train_topics
from engines.learning.model_files import save_model
from engines.progress import with_progress
from engines.trainable import Candidate, Example

TEXTS_FOR_THE_FEATURIZER = 20_000
EARLY_NETWORK_SHARE = 0.6
BASE_MB = 300
MB_PER_EXAMPLE = 0.08
MB_PER_LETTER = 0.0005
MB_PER_RECORD = 0.005


@dataclass
class DoctorsFitting:
    community: Community
    """The community, with nothing that may not be learned from."""
    side: SideInformation
    examples: Sequence[Example]
    """The answered questions, in the history's order."""
    seed: int
    device: str

    def candidates(self) -> list[Candidate]:
        examples = after_warm_up(self.examples)
        letters = sum(len(example.reading.text) for example in examples)
        records = len(self.community.history) + len(self.community.members)
        paper = round(BASE_MB + MB_PER_LETTER * letters + MB_PER_RECORD * records)
        studies = [Candidate(name, "paper", paper, study=True) for name in [*ablations.GUIDANCE, *ablations.ABLATIONS]]
        blend = paper + round(MB_PER_EXAMPLE * len(examples))
        return [*studies, Candidate("paper", "paper", paper), Candidate("blend", "blend", blend)]

    def fit(self, candidate: Candidate, folder: Path) -> None:
        scorer = FeatureScorer.of_feature(NETWORK)
        if ablation := ablations.ABLATIONS.get(candidate.name):
            inputs = ablations.AblatedInputBuilder(self._featurizer, self._inputs.lda, self.side, ablation)
            network = self._trainer(inputs, ablation.config).fit(self._periods).export()
            model = DoctorsBlend(self._featurizer, scorer, network)
            save_model(ablations.AblatedDoctors(candidate.name, model), folder)
            return
        if candidate.name in ablations.GUIDANCE:
            scorer = FeatureScorer.of_feature(ablations.GUIDANCE[candidate.name], ablations.COSINE_IN_LOG_ODDS)
        elif candidate.kind == "blend":
            scorer = fit_blend(list(self._lists()), self.seed)
        # A model that gives the network no weight is served without it.
        save_model(DoctorsBlend(self._featurizer, scorer, self._network if scorer.weights[-1] else None), folder)

    @cached_property
    def _history(self) -> AnswerHistory:
        return AnswerHistory(self.community, DoctorRoster(self.community))

    @cached_property
    def _featurizer(self) -> TextFeaturizer:
        profiles = self.community.read(list(filter(None, self._history.profiles))[-TEXTS_FOR_THE_FEATURIZER:])
        return fit_featurizer([one.reading for one in self.examples[-TEXTS_FOR_THE_FEATURIZER:]], profiles, self.seed)

    @cached_property
    def _periods(self) -> list[Period]:
        return split_into_periods(self._history, after_warm_up(self.examples))

    @cached_property
    def _inputs(self) -> InputBuilder:
        texts = [self._featurizer.count(example.reading) for example in after_warm_up(self.examples)]
        topics = train_topics(texts, self._featurizer.word_vectors.words, self.seed)
        return InputBuilder(self._featurizer, as_arrays(topics, self.side.encoder), self.side)

    @cached_property
    def _doctor_texts(self) -> DoctorTextVectors:
        return DoctorTextVectors(self.community, self._history)

    @cached_property
    def _network(self) -> ExpertMatchingModel:
        return self._trainer(self._inputs, NetworkConfig()).fit(self._periods).export()

    def _trainer(self, inputs: InputBuilder, config: NetworkConfig) -> ExpertMatchingTrainer:
        return ExpertMatchingTrainer(inputs, self._doctor_texts, config, self.seed, self.device)

    def _lists(self) -> Iterator[DoctorList]:
        """Yields each question's short list with its features, as they would have been served at the time."""
        featurizer = self._featurizer
        roster = self._history.roster
        questions = FeatureCache(featurizer, GRAMS_KEPT_PER_CASE).transform(self._history.texts, self.community.read)
        profiles = FeatureCache(featurizer).transform(self._history.profiles, self.community.read)
        chances = iter(ProxyRouter(self.side.router, roster.directory.ids, after_warm_up(self.examples)).out_of_fold())
        # The blend must see the network at work on questions that came after those it learned from.
        early = max(1, int(EARLY_NETWORK_SHARE * len(self._periods)))
        network = self._trainer(self._inputs, NetworkConfig()).fit(self._periods[:early])
        for number, period in with_progress(list(enumerate(self._periods)), "Gathering features"):
            doctors = DoctorFeaturizer(featurizer, period.stats, questions, profiles)
            scores = network.scorer(period.stats) if number >= early else None
            for one in period.examples:
                query = doctors.query(one.question, one.reading, next(chances))
                indices = one.could_answer
                if indices is None:
                    indices = top_indices(doctors.rough_scores(query), period.present, SHORT_LIST + LESS_USED_ON_IT)
                gains = (indices[:, None] == one.answered) @ one.gains
                if len(indices) > 1 and gains.any():
                    features = doctors.features(query, indices).matrix
                    features[:, -1] = scores(one, indices) if scores else 0
                    yield DoctorList(features, gains, scores is not None)
