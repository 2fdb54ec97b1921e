"""Trains, loads and evaluates the peers' rankers."""

from collections.abc import Sequence
from pathlib import Path

from engines.community import Community
from engines.helpers.blend import LearnedPeers
from engines.helpers.evaluation import evaluate_peers
from engines.helpers.starter import StarterPeers
from engines.learning.model_files import is_saved_as, load_model
from engines.learning.time_split import training_split
from engines.ranking import RankingModel, answerers
from engines.records import Question
from engines.trainable import Example, Figures, Fitting, Kind

MIN_QUESTIONS = 40


class HelpersEngine:
    headline = "NDCG@10"

    def __init__(self, community: Community) -> None:
        self._community = community
        self._peers = {peer.id for peer in community.with_role("peer")}

    def is_labelled(self, question: Question) -> bool:
        return bool(answerers(question, self._peers))

    def shortfall(self, questions: Sequence[Question]) -> str | None:
        if len(questions) < MIN_QUESTIONS:
            return f"it needs {MIN_QUESTIONS} questions that a peer answered, and there are {len(questions)}"
        if len({peer for question in questions for peer in answerers(question, self._peers)}) < 2:
            return "only one peer has answered"
        return None

    def fitting(self, examples: Sequence[Example], seed: int, device: str) -> Fitting:
        from engines.helpers.training.fitting import HelpersFitting

        return HelpersFitting(training_split(self._community, examples, self.is_labelled), examples, seed, device)

    def starter(self) -> RankingModel:
        return StarterPeers()

    def load(self, kind: Kind, folder: Path) -> RankingModel:
        if kind == "starter":
            return self.starter()
        if is_saved_as(LearnedPeers, folder):
            return load_model(LearnedPeers, folder)
        from engines.helpers.training.ablations import IdEmbeddings

        return load_model(IdEmbeddings, folder)

    def figures(self, model: RankingModel, examples: Sequence[Example]) -> Figures:
        return evaluate_peers(model, self._community, examples)
