"""A trained model as it is served. It has nothing about any one doctor, so it ranks newcomers too."""

from pathlib import Path

import numpy as np

from engines.arrays import largest
from engines.community import Community
from engines.doctors.archive import Archive
from engines.doctors.expert.background import Background
from engines.doctors.expert.serving import Expert
from engines.doctors.lens import GRAMS_KEPT_OF_A_CASE, Lens, Shelf
from engines.doctors.ranker import DoctorRanker, Merits
from engines.doctors.roster import DoctorRoster
from engines.doctors.scorer import Scorer
from engines.doctors.snapshot import Query, Snapshot
from engines.doctors.spread import Turns
from engines.doctors.standing import Standing
from engines.ranking import Request, profile_text

SHORT_LIST = 100
LESS_USED_ON_IT = 30


class LearnedDoctors:
    def __init__(self, folder: Path, background: Background) -> None:
        self.lens, self.scorer = Lens.load(folder), Scorer.load(folder)
        self.expert = Expert(folder, self.lens, background) if self.scorer.weights[-1] else None
        self.questions, self.profiles = Shelf(self.lens, GRAMS_KEPT_OF_A_CASE), Shelf(self.lens)

    def ranker(self, community: Community) -> "LearnedRanker":
        return LearnedRanker(self, community)


class LearnedRanker(DoctorRanker):
    def __init__(self, model: LearnedDoctors, community: Community) -> None:
        super().__init__(DoctorRoster(community))
        self._model = model
        archive = Archive(community, self.roster)
        standing = Standing(archive, len(archive.texts))
        questions = model.questions.see(archive.texts, community.read)
        profiles = model.profiles.see([profile_text(doctor) for doctor in self.roster.members], community.read)
        self._snapshot = Snapshot(model.lens, self.roster, standing, questions, profiles)
        if model.expert:
            self._vectors = model.expert.doctor_vectors(community, archive, standing)

    def merits(self, request: Request, turns: Turns) -> Merits:
        model, question, reading = self._model, request.question, request.reading
        query = Query(question, reading.vector, model.lens.see([reading]), self.roster.chances(request.departments))
        rough = self._snapshot.rough_scores(query) - turns.costs
        places = np.union1d(
            largest(rough, request.eligible, max(SHORT_LIST, request.count)),
            largest(rough - turns.repeats, turns.less_used, LESS_USED_ON_IT),
        )
        evidence = self._snapshot.evidence(query, places)
        if model.expert:
            evidence.features[:, -1] = model.expert.scores(question, reading, self._vectors[places])
        return Merits(places, model.scorer.scores(evidence.features), lambda rows: model.scorer.reasons(evidence, rows))
