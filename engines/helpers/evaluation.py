"""Scores a model on questions that it has not seen, under the seniority rule."""

from collections.abc import Sequence
from datetime import UTC, datetime

import numpy as np

from engines.community import Community
from engines.evaluation.ranking import ranking_figures
from engines.helpers.history import ThreadHistory
from engines.helpers.seniority import rank_seniors
from engines.learning.time_split import before_evaluation
from engines.progress import with_progress
from engines.ranking import RankingModel, Request
from engines.trainable import Example, Figures
from engines.workload import Workload

DEPTHS = (3, 5, 10)
# MRR is taken over this many places. A place further down would add under 0.02 to a question.
LISTED = 50


def evaluate_peers(model: RankingModel, community: Community, examples: Sequence[Example]) -> Figures:
    """Returns means over the questions that a senior peer, already known by then, answered. All 0 if there are none."""
    past = before_evaluation(community, examples)
    history = ThreadHistory(past)
    ranker = model.ranker(past)
    ranked = []
    wanted = []
    for example in with_progress(examples, "Comparing"):
        question = example.question
        moment = question.asked_at or datetime.fromtimestamp(history.end, UTC)
        both = history.seniority.of(np.r_[history.peers, history.person(question.author)], moment.timestamp())
        levels, asker = both[:-1], both[-1]
        known = history.known_peers(moment.timestamp())
        answered = (history.person(answer.author) for answer in question.answers)
        if right := {peer for peer in answered if peer < len(levels) and known[peer] and levels[peer] > asker}:
            request = Request(question, example.reading, moment, {}, lambda: False, known, Workload(), LISTED, LISTED)
            ranked.append([history.person(match.member.id) for match in rank_seniors(ranker, request, levels, asker)])
            wanted.append(right)
    found = {name: value for k in (*DEPTHS, LISTED) for name, value in ranking_figures(ranked, wanted, k).items()}
    names = [f"{measure}@{k}" for k in DEPTHS for measure in ("NDCG", "HIT")]
    return {name: found.get(name, 0.0) for name in names} | {"MRR": found.get(f"MRR@{LISTED}", 0.0)}
