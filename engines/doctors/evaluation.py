"""Ranks doctors for held-out questions, one after another as the bot would, and gives the papers' measures."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime
from statistics import fmean

import numpy as np

from engines.arrays import Array, Indices, Mask, Vector
from engines.community import Community
from engines.doctors.candidates import Candidates
from engines.doctors.history import FEW_REPLIES, AnswerHistory, DoctorStats
from engines.doctors.ranker import DoctorRoster, DoctorsModel, ShortListScores
from engines.doctors.training.examples import ProxyRouter
from engines.evaluation import hit, ndcg
from engines.progress import with_progress
from engines.ranking import Request
from engines.routing.router import Router
from engines.trainable import Example, Figures
from engines.workload import Usage, Workload

LISTED, PINGED = 10, 6
MOST_QUESTIONS = 2000
LABELS_FOR_THE_ROUTER = 5000
RECOMMENDED_SHARE = 0.1
"""The share of the doctors to whom a model says yes, for accuracy."""
ORDER = ("NDCG@10", "HIT@10", "accuracy", "AUC", "new NDCG", "known NDCG", "exposure", "unaided exposure", "reached")

RP_WEIGHTS = {"RP precision": 0.8, "RP text": 0.1, "RP voice": 0.1}
SIMILAR_QUANTILE = 0.8
"""A past question is similar if it is closer than this share of all past questions."""
SUCCESS_SHARE = 0.5
RP_SAMPLE = 2000


class DoctorsEvaluation:
    def __init__(self, community: Community, starter: Router, examples: Sequence[Example]) -> None:
        self._past = past = community.without({example.question.id for example in examples})
        self._examples = examples[:: max(1, math.ceil(len(examples) / MOST_QUESTIONS))]
        self._roster = DoctorRoster(past)
        history = AnswerHistory(past, self._roster)
        stats = DoctorStats(history)
        self._service = ServiceQuality(past, history, stats)
        self._new = stats.answers < FEW_REPLIES
        self._answers = Counter(answer.author or "" for question in past.history for answer in question.answers)
        questions = [example.question for example in self._examples]
        self._candidates = Candidates(community, self._roster)
        self._outcomes = AnswerHistory(replace(community, load_history=lambda: questions), self._roster)

        labelled = [question for question in past.history if question.department][-LABELS_FOR_THE_ROUTER:]
        seen = list(map(Example, labelled, past.read([question.full_text for question in labelled])))
        router = ProxyRouter(starter, past.directory.ids, [*seen, *self._examples])
        self._chances = router.chances(np.arange(len(seen)), len(seen) + np.arange(len(questions)))

    def figures(self, model: DoctorsModel) -> Figures:
        ranker = model.ranker(self._past)
        workload = Workload(usage=Usage(self._answers))
        values: dict[str, list[float]] = defaultdict(list)
        for row in with_progress(range(len(self._examples)), "Comparing"):
            request = self._request(row, workload)
            sharing = ranker.ping_sharing(request)
            short_list = ranker.score(request, sharing)
            chosen = sharing.choose(short_list.indices, short_list.scores)
            listed = short_list.indices[[one.row for one in chosen]]
            for index in listed[:PINGED]:
                workload.count_ping(self._roster.members[index].id, stays_open=False)
            values["exposure"] += sharing.less_used[listed[:PINGED]].tolist()
            values["unaided exposure"] += sharing.less_used[short_list.best_first()[:PINGED]].tolist()
            measured = self._quality(request, short_list, listed)
            for name, value in (measured | self._service.figures(request.reading.vector, listed)).items():
                values[name].append(value)
        indices = ranker.roster.indices
        values["reached"] = (workload.of(indices).recent_pings > 0)[workload.usage.less_used(indices)].tolist()
        return {name: fmean(values[name]) for name in dict.fromkeys([*ORDER, *values]) if values[name]}

    def _request(self, row: int, workload: Workload) -> Request:
        question = self._examples[row].question
        reading = self._examples[row].reading
        eligible = self._candidates.of(question)
        departments = dict(zip(self._past.directory.ids, self._chances[row].tolist(), strict=True))
        moment = question.asked_at or datetime.now(UTC)
        return Request(question, reading, moment, departments, lambda: False, eligible, workload, LISTED, PINGED)

    def _quality(self, request: Request, short_list: ShortListScores, listed: Indices) -> Figures:
        wanted = self._outcomes.answerers(request.question)
        groups = {"NDCG@10": wanted, "new NDCG": wanted[self._new[wanted]], "known NDCG": wanted[~self._new[wanted]]}
        figures = {name: ndcg(listed.tolist(), set(group.tolist())) for name, group in groups.items() if len(group)}
        figures["HIT@10"] = hit(listed.tolist(), set(wanted.tolist()))
        return figures | _pair_figures(request, short_list, wanted)


def _pair_figures(request: Request, short_list: ShortListScores, wanted: Indices) -> Figures:
    """Returns accuracy and AUC over the question's doctors. Those who answered weigh as much as those who did not."""
    others = np.setdiff1d(np.flatnonzero(request.eligible), wanted, assume_unique=True)
    if not len(others):
        return {}
    scores = np.full(len(request.eligible), -np.inf)
    said_yes = np.zeros(len(request.eligible), bool)
    scores[short_list.indices] = short_list.scores
    said_yes[short_list.best_first()[: math.ceil(RECOMMENDED_SHARE * request.eligible.sum())]] = True
    right, wrong = scores[wanted, None], scores[others]
    return {
        "accuracy": float(said_yes[wanted].mean() + 1 - said_yes[others].mean()) / 2,
        "AUC": float((right > wrong).mean() + (right == wrong).mean() / 2),
    }


class ServiceQuality:
    """RP, the guidance paper's measure of a list: how many on it have taken such questions, and answer at length."""

    def __init__(self, community: Community, history: AnswerHistory, stats: DoctorStats) -> None:
        self._stats = stats
        texts = history.texts
        self._vectors = community.compact_vectors(texts)
        self._sample = np.arange(0, len(texts), 1 + len(texts) // RP_SAMPLE)
        sizes = {"RP text": history.replies["letters"], "RP voice": history.replies["voice"]}
        doctors = history.replies["doctor"]
        self._fuller = {name: self._above_average(doctors, size) for name, size in sizes.items() if size.any()}

    def figures(self, vector: Vector, listed: Indices) -> dict[str, float]:
        """Returns RP and its parts for one list. Text or voice that the community has none of is left out."""
        if not len(self._sample):
            return {}
        cases = self._stats.cases(listed)
        threshold = np.quantile(self._vectors[self._sample] @ vector, SIMILAR_QUANTILE)
        similar = np.bincount(cases.owners, self._vectors[cases.questions] @ vector >= threshold, len(listed))
        suited = similar >= SUCCESS_SHARE * np.maximum(np.bincount(cases.owners, minlength=len(listed)), 1)
        parts = {"RP precision": suited, **{name: fuller[listed] for name, fuller in self._fuller.items()}}
        shares = {name: float(part.mean()) for name, part in parts.items()}
        service = {name: shares[name] for name in self._fuller}
        return {"RP": sum(RP_WEIGHTS[name] * share for name, share in shares.items()), **service}

    def _above_average(self, doctors: Indices, sizes: Array) -> Mask:
        answers = self._stats.answers
        means = np.bincount(doctors, sizes, len(answers)) / np.maximum(answers, 1)
        above: Mask = means > means[answers > 0].mean()
        return above
