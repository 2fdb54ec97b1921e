"""Trains, loads and evaluates the peers' rankers."""

from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import Path
from statistics import fmean

import numpy as np

from engines.evaluation import hit, ndcg, reciprocal_rank
from engines.helpers.blend import LearnedPeers
from engines.helpers.history import ThreadHistory
from engines.helpers.seniority import rank_seniors
from engines.helpers.starter import StarterPeers
from engines.learning.model_files import is_saved_as, load_model
from engines.learning.timeline import before_evaluation, training_split
from engines.progress import with_progress
from engines.ranking import Ranker, RankingEngine, RankingModel, Request
from engines.trainable import Example, Figures, Fitting, Kind
from engines.workload import Workload

DEPTHS = (3, 5, 10)
# MRR is taken over this many places. A place further down would add under 0.02 to a question.
LISTED = 50
MEASURES = {f"{name}@{k}": (measure, k) for k in DEPTHS for name, measure in (("NDCG", ndcg), ("HIT", hit))}
MEASURES["MRR"] = (reciprocal_rank, LISTED)


class HelpersEngine(RankingEngine):
    role = "peer"
    min_questions = 40
    # Its priors alone do as well as the starter, and one regular who comes or goes can decide a trial.
    favours_blend = True

    def fitting(self, examples: Sequence[Example], seed: int, device: str) -> Fitting:
        from engines.helpers.training.fitting import HelpersFitting

        return HelpersFitting(training_split(self._community, examples, self.is_labelled), examples, seed, device)

    def starter(self) -> RankingModel:
        return StarterPeers()

    def load(self, kind: Kind, folder: Path) -> RankingModel:
        if is_saved_as(LearnedPeers, folder):
            return load_model(LearnedPeers, folder)
        from engines.helpers.training.baselines import IdEmbeddings

        return load_model(IdEmbeddings, folder)

    def figures(self, model: RankingModel, examples: Sequence[Example]) -> Figures:
        """Returns means over the questions that a senior peer, already known by then, answered. 0 if there are none."""
        past = before_evaluation(self._community, examples)
        history = ThreadHistory(past)
        ranker = model.ranker(past)
        lists = [_ranked_and_wanted(ranker, history, example) for example in with_progress(examples, "Comparing")]
        judged = [(ranked, wanted) for ranked, wanted in lists if wanted]
        return {name: fmean([measure(*one, k) for one in judged] or [0]) for name, (measure, k) in MEASURES.items()}


def _ranked_and_wanted(ranker: Ranker, history: ThreadHistory, example: Example) -> tuple[list[int], set[int]]:
    question = example.question
    moment = question.asked_at or datetime.fromtimestamp(history.end, UTC)
    both = history.seniority.of(np.r_[history.peers, history.person(question.author)], moment.timestamp())
    levels, asker = both[:-1], both[-1]
    known = history.known_peers(moment.timestamp())
    answered = (history.person(answer.author) for answer in question.answers)
    wanted = {peer for peer in answered if peer < len(levels) and known[peer] and levels[peer] > asker}
    request = Request(question, example.reading, moment, {}, lambda: False, known, Workload(), LISTED, LISTED)
    matches = rank_seniors(ranker, request, levels, asker) if wanted else []
    return [history.person(match.member.id) for match in matches], wanted
