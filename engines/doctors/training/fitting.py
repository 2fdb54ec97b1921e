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
from engines.doctors.paper.expert_matching import ExpertMatchingModel, InputBuilder, NetworkConfig, SideInformation
from engines.doctors.paper.lda import Lda, train_topics
from engines.doctors.paper.recommenders import COMBINED, SIMILAR_DOCTORS, SIMILAR_PATIENTS
from engines.doctors.ranker import DoctorRoster
from engines.doctors.text_features import GRAMS_KEPT_PER_CASE, FeatureCache, TextFeaturizer
from engines.doctors.training.blend import DoctorList, fit_blend, fit_blend_without
from engines.doctors.training.examples import Period, ProxyRouter, after_warm_up, split_into_periods
from engines.doctors.training.paper import DoctorTextVectors, ExpertMatchingTrainer
from engines.learning.model_files import save_model
from engines.progress import with_progress
from engines.trainable import WITHOUT_PAPER, Candidate, Example

TEXTS_FOR_THE_FEATURIZER = 20_000
EARLY_NETWORK_SHARE = 0.6
BASE_MB = 300
MB_PER_EXAMPLE = 0.08
MB_PER_LETTER = 0.0005
MB_PER_RECORD = 0.005
COSINE_IN_LOG_ODDS = 8
# What only `evaluate` shows: the guidance recommenders alone, and the network without some of its parts or inputs.
GUIDANCE = {f"guidance: {name}": name for name in (SIMILAR_PATIENTS, SIMILAR_DOCTORS, COMBINED)}
LEFT_OUT = {WITHOUT_PAPER: [NETWORK], "blend without either paper": [NETWORK, *GUIDANCE.values()]}
"""The features that each study of the blend goes without."""
ABLATIONS = {
    "paper without attention": NetworkConfig(attention=False),
    "paper without convolution": NetworkConfig(window=1),
    "paper with a one-way GRU": NetworkConfig(bidirectional=False),
    "paper without cold start": NetworkConfig(cold_start=False),
    "paper from text": NetworkConfig(patient=("text",)),
    "paper from topics": NetworkConfig(patient=("topics",)),
    "paper from title": NetworkConfig(patient=("title",)),
    "paper from title and text": NetworkConfig(patient=("title", "text")),
    "paper from credentials": NetworkConfig(doctor=("credentials",)),
    "paper from replies": NetworkConfig(doctor=("replies",)),
}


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
        studies = [Candidate(name, "paper", paper, study=True) for name in [*GUIDANCE, *ABLATIONS]]
        blend = paper + round(MB_PER_EXAMPLE * len(examples))
        reduced = [Candidate(name, "blend", blend, study=True) for name in LEFT_OUT]
        return [*studies, Candidate("paper", "paper", paper), *reduced, Candidate("blend", "blend", blend)]

    def fit(self, candidate: Candidate, folder: Path) -> None:
        scorer = FeatureScorer.of_feature(NETWORK)
        if candidate.name in GUIDANCE:
            scorer = FeatureScorer.of_feature(GUIDANCE[candidate.name], COSINE_IN_LOG_ODDS)
        elif candidate.name in LEFT_OUT:
            scorer = fit_blend_without(LEFT_OUT[candidate.name], self._blend_lists, self.seed)
        elif candidate.kind == "blend":
            scorer = fit_blend(self._blend_lists, self.seed)
        # A model that gives the network no weight is served without it.
        network = None
        if config := ABLATIONS.get(candidate.name):
            network = self._trainer(config).fit(self._periods).export()
        elif scorer.weights[-1]:
            network = self._network
        save_model(DoctorsBlend(self._featurizer, scorer, network), folder)

    @cached_property
    def _history(self) -> AnswerHistory:
        return AnswerHistory(self.community, DoctorRoster(self.community))

    @cached_property
    def _featurizer(self) -> TextFeaturizer:
        profiles = self.community.read(list(filter(None, self._history.profiles))[-TEXTS_FOR_THE_FEATURIZER:])
        questions = [example.reading for example in self.examples[-TEXTS_FOR_THE_FEATURIZER:]]
        return TextFeaturizer.fit(questions, profiles, self.seed)

    @cached_property
    def _periods(self) -> list[Period]:
        return split_into_periods(self._history, after_warm_up(self.examples))

    @cached_property
    def _lda(self) -> Lda:
        texts = [self._featurizer.count(example.reading) for example in after_warm_up(self.examples)]
        return Lda.of(train_topics(texts, self._featurizer.word_vectors.words, self.seed), self.side.encoder)

    @cached_property
    def _doctor_texts(self) -> DoctorTextVectors:
        return DoctorTextVectors(self.community, self._history)

    @cached_property
    def _network(self) -> ExpertMatchingModel:
        return self._trainer(NetworkConfig()).fit(self._periods).export()

    @cached_property
    def _blend_lists(self) -> list[DoctorList]:
        return list(self._lists())

    def _trainer(self, config: NetworkConfig) -> ExpertMatchingTrainer:
        inputs = InputBuilder(self._featurizer, self._lda, self.side, config)
        return ExpertMatchingTrainer(inputs, self._doctor_texts, self.seed, self.device)

    def _lists(self) -> Iterator[DoctorList]:
        """Yields each question's short list with its features, as they would have been served at the time."""
        featurizer = self._featurizer
        roster = self._history.roster
        questions = FeatureCache(featurizer, GRAMS_KEPT_PER_CASE).transform(self._history.texts, self.community.read)
        profiles = FeatureCache(featurizer).transform(self._history.profiles, self.community.read)
        chances = iter(ProxyRouter(self.side.router, roster.directory.ids, after_warm_up(self.examples)).out_of_fold())
        # The blend must see the network at work on questions that came after those it learned from.
        early = max(1, int(EARLY_NETWORK_SHARE * len(self._periods)))
        network = self._trainer(NetworkConfig()).fit(self._periods[:early])
        for number, period in with_progress(list(enumerate(self._periods)), "Gathering features"):
            doctors = DoctorFeaturizer(featurizer, period.stats, questions, profiles)
            scores = network.scorer(period.stats) if number >= early else None
            for one in period.examples:
                query = doctors.query(one.question, one.reading, next(chances))
                candidates = period.present & self._history.candidates.of(one.question)
                indices = top_indices(doctors.rough_scores(query), candidates, SHORT_LIST + LESS_USED_ON_IT)
                gains = self._history.gains(one.question, indices)
                if len(indices) > 1 and gains.any():
                    features = doctors.features(query, indices).matrix
                    features[:, -1] = scores(one, indices) if scores else 0
                    yield DoctorList(features, gains, scores is not None)
