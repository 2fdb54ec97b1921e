"""Ranks doctors for held-out questions, one after another as the bot would, and gives the papers' measures."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime
from statistics import fmean

import numpy as np

from engines.arrays import Places
from engines.community import Community
from engines.doctors.archive import Archive
from engines.doctors.expert.background import FEW_REPLIES
from engines.doctors.ranker import DoctorRanker, DoctorsModel, Merits
from engines.doctors.roster import DoctorRoster
from engines.doctors.service import Service
from engines.doctors.stand_in import StandInRouter
from engines.doctors.standing import Standing
from engines.evaluation.ranking import hit, ndcg
from engines.progress import with_progress
from engines.ranking import Request
from engines.routing.router import Router
from engines.trainable import Example, Figures
from engines.workload import Usage, Workload

LISTED, PINGED = 10, 6
MOST_QUESTIONS = 2000
LABELS_FOR_THE_ROUTER = 5000
RECOMMENDED_SHARE = 0.1
"""For accuracy, a model says yes to this share of the doctors."""
ORDER = ("NDCG@10", "HIT@10", "accuracy", "AUC", "new NDCG", "known NDCG", "exposure", "unaided exposure", "reached")


class Trial:
    def __init__(self, community: Community, starter: Router, examples: Sequence[Example]) -> None:
        self._past = past = community.without({example.question.id for example in examples})
        self._examples = examples[:: max(1, math.ceil(len(examples) / MOST_QUESTIONS))]
        self._roster = DoctorRoster(past)
        archive = Archive(past, self._roster)
        standing = Standing(archive, len(archive.texts))
        self._service, self._new = Service(past, archive, standing), standing.answers < FEW_REPLIES
        self._answers = Counter(answer.author or "" for question in past.history for answer in question.answers)
        questions = [example.question for example in self._examples]
        self._outcomes = Archive(replace(community, load_history=lambda: questions), self._roster)

        labelled = [question for question in past.history if question.department][-LABELS_FOR_THE_ROUTER:]
        seen = list(map(Example, labelled, past.read([question.full_text for question in labelled])))
        router = StandInRouter(starter, past.directory.ids, [*seen, *self._examples])
        self._chances = router.chances(np.arange(len(seen)), len(seen) + np.arange(len(questions)))

    def figures(self, model: DoctorsModel) -> Figures:
        ranker, workload = model.ranker(self._past), Workload(usage=Usage(self._answers))
        values: dict[str, list[float]] = defaultdict(list)
        for row in with_progress(range(len(self._examples)), "Comparing"):
            request = self._request(row, workload)
            turns = ranker.turns(request)
            merits = ranker.merits(request, turns)
            listed = merits.places[[choice.row for choice in turns.choose(merits.places, merits.scores)]]
            for place in listed[:PINGED]:
                workload.count_ping(self._roster.members[place].id, stays_open=False)
            values["exposure"] += turns.less_used[listed[:PINGED]].tolist()
            values["unaided exposure"] += turns.less_used[_by_merit(merits)[:PINGED]].tolist()
            measured = self._quality(ranker, request, row, merits, listed)
            for name, value in (measured | self._service.figures(request.reading.vector, listed)).items():
                values[name].append(value)
        places = ranker.roster.places
        values["reached"] = (workload.of(places).recent_pings > 0)[workload.usage.less_used(places)].tolist()
        return {name: fmean(values[name]) for name in dict.fromkeys([*ORDER, *values]) if values[name]}

    def _request(self, row: int, workload: Workload) -> Request:
        question, reading = self._examples[row].question, self._examples[row].reading
        eligible = np.arange(len(self._roster.members)) != self._roster.places.get(question.author or "", -1)
        departments = dict(zip(self._past.directory.ids, self._chances[row].tolist(), strict=True))
        moment = question.asked_at or datetime.now(UTC)
        return Request(question, reading, moment, departments, lambda: False, eligible, workload, LISTED, PINGED)

    def _quality(self, ranker: DoctorRanker, request: Request, row: int, merits: Merits, listed: Places) -> Figures:
        wanted, could_answer = self._outcomes.replies_to(row)["doctor"], self._outcomes.could_answer(row)
        if could_answer is not None:
            # Among all doctors, the best model would be the one that copies whoever sent these pings.
            request = replace(request, eligible=np.isin(np.arange(len(request.eligible)), could_answer))
            merits = ranker.merits(request, ranker.turns(request))
            listed = _by_merit(merits)
        groups = {"NDCG@10": wanted, "new NDCG": wanted[self._new[wanted]], "known NDCG": wanted[~self._new[wanted]]}
        figures = {name: ndcg(listed.tolist(), set(group.tolist())) for name, group in groups.items() if len(group)}
        figures["HIT@10"] = hit(listed.tolist(), set(wanted.tolist()))
        return figures | _pair_figures(request, merits, wanted)


def _by_merit(merits: Merits) -> Places:
    return merits.places[np.argsort(-merits.scores, kind="stable")]


def _pair_figures(request: Request, merits: Merits, wanted: Places) -> Figures:
    """Over pairs of the question and a doctor. Those who answered and those who did not weigh the same."""
    others = np.setdiff1d(np.flatnonzero(request.eligible), wanted, assume_unique=True)
    if not len(others):
        return {}
    scores, said_yes = np.full(len(request.eligible), -np.inf), np.zeros(len(request.eligible), bool)
    scores[merits.places] = merits.scores
    said_yes[_by_merit(merits)[: math.ceil(RECOMMENDED_SHARE * request.eligible.sum())]] = True
    right, wrong = scores[wanted, None], scores[others]
    return {
        "accuracy": float(said_yes[wanted].mean() + 1 - said_yes[others].mean()) / 2,
        "AUC": float((right > wrong).mean() + (right == wrong).mean() / 2),
    }
