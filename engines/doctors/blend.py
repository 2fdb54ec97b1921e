"""A trained model as it is served. It has nothing about any one doctor, so it ranks newcomers too."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Self

import numpy as np

from engines.arrays import Matrix, top_indices
from engines.community import Community
from engines.doctors.features import FEATURE_NAMES, FEATURES, DoctorFeatures, DoctorFeaturizer
from engines.doctors.history import AnswerHistory, DoctorStats
from engines.doctors.paper.expert_matching import ExpertMatcher, ExpertMatchingModel, InputBuilder, SideInformation
from engines.doctors.ranker import DoctorRanker, DoctorRoster, PingSharing, ShortListScores
from engines.doctors.text_features import GRAMS_KEPT_PER_CASE, FeatureCache, TextFeaturizer
from engines.errors import CareRelayError
from engines.learning.boosting import BoostedTrees
from engines.ranking import Reason, Request, Scores, strongest_reasons

SHORT_LIST = 100
LESS_USED_ON_IT = 30
NETWORK_READS: tuple[Reason, ...] = ("profile", "similar-cases")


@dataclass(frozen=True)
class FeatureScorer:
    """Turns features into scores and reasons. A paper's model is a scorer with one weight."""

    weights: Scores
    trees: BoostedTrees | None = None
    """Trees that add what the weights miss. They do not see the network's column."""

    names: Sequence[str] = tuple(FEATURE_NAMES)

    def __post_init__(self) -> None:
        if list(self.names) != FEATURE_NAMES:
            raise CareRelayError("The doctors' model is from another version. Run `carerelay train doctors`.")

    @classmethod
    def of_feature(cls, name: str, weight: float = 1) -> Self:
        return cls(weight * np.eye(len(FEATURE_NAMES))[FEATURE_NAMES.index(name)])

    def scores(self, features: Matrix) -> Scores:
        return features @ self.weights + (self.trees.scores(features[:, :-1]) if self.trees else 0)

    def reasons(self, doctors: DoctorFeatures, rows: list[int]) -> list[tuple[Reason, ...]]:
        """Returns the reasons that are true of each doctor and raised their score, strongest first."""
        features = doctors.matrix[rows]
        parts = features * self.weights
        if self.trees:
            parts[:, :-1] += self.trees.contributions(features[:, :-1])
        gains = {reason: parts @ [one.reason == reason for one in FEATURES] for reason in doctors.true_of}
        if self.weights[-1] and not self.weights[:-1].any():
            # The network's score cannot be taken apart, but these two are all that it reads.
            gains = {reason: np.ones(len(rows)) for reason in NETWORK_READS}
        return strongest_reasons({reason: (doctors.true_of[reason][rows], gain) for reason, gain in gains.items()})


@dataclass(frozen=True)
class DoctorsBlend:
    featurizer: TextFeaturizer
    scorer: FeatureScorer
    network: ExpertMatchingModel | None = None


class LearnedDoctors:
    """A loaded model, with the caches that outlast each refresh of its ranker."""

    def __init__(self, model: DoctorsBlend, side: SideInformation) -> None:
        self.featurizer = model.featurizer
        self.scorer = model.scorer
        self.matcher = None
        if network := model.network:
            self.matcher = ExpertMatcher(network, InputBuilder(model.featurizer, network.lda, side, network.config))
        self.questions = FeatureCache(model.featurizer, GRAMS_KEPT_PER_CASE)
        self.profiles = FeatureCache(model.featurizer)

    def ranker(self, community: Community) -> "LearnedDoctorRanker":
        return LearnedDoctorRanker(self, community)


class LearnedDoctorRanker(DoctorRanker):
    def __init__(self, model: LearnedDoctors, community: Community) -> None:
        super().__init__(DoctorRoster(community))
        self._model = model
        history = AnswerHistory(community, self.roster)
        stats = DoctorStats(history)
        questions = model.questions.transform(history.texts, community.read)
        profiles = model.profiles.transform(history.profiles, community.read)
        self._doctors = DoctorFeaturizer(model.featurizer, stats, questions, profiles)
        self._seen = community.activity_in_history.of(self.roster.indices).responsiveness()
        if model.matcher:
            self._vectors = model.matcher.doctor_vectors(community, history, stats)

    def score(self, request: Request, sharing: PingSharing) -> ShortListScores:
        model = self._model
        query = self._doctors.query(request.question, request.reading, self.roster.chances(request.departments))
        unseen = self.roster.responsiveness - self._seen
        rough = self._doctors.rough_scores(query) + unseen - sharing.costs
        indices = np.union1d(
            top_indices(rough, request.eligible, max(SHORT_LIST, request.count)),
            top_indices(rough - sharing.repeats, sharing.less_used, LESS_USED_ON_IT),
        )
        doctors = self._doctors.features(query, indices)
        if model.matcher:
            doctors.matrix[:, -1] = model.matcher.scores(request.question, request.reading, self._vectors[indices])
        scores = model.scorer.scores(doctors.matrix) + unseen[indices]
        return ShortListScores(indices, scores, partial(model.scorer.reasons, doctors))
