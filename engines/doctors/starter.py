"""Ranks doctors with no history: by department and profile."""

import numpy as np

from engines.community import Community
from engines.doctors.ranker import DoctorRanker, DoctorRoster, PingSharing, ShortListScores
from engines.ranking import CLOSE_PROFILE, Request

DEPARTMENT_WEIGHT = 6
PROFILE_WEIGHT = 3.6


class StarterDoctors:
    def ranker(self, community: Community) -> "StarterDoctorRanker":
        return StarterDoctorRanker(DoctorRoster(community))


class StarterDoctorRanker(DoctorRanker):
    evenly = True

    def score(self, request: Request, sharing: PingSharing) -> ShortListScores:
        indices = np.flatnonzero(request.eligible)
        similarity = (self.roster.profiles @ request.reading.vector)[indices]
        fit = self.roster.department_fit(self.roster.chances(request.departments))[indices]
        scores = (DEPARTMENT_WEIGHT * fit + PROFILE_WEIGHT * similarity).astype(np.float64)
        close = similarity >= CLOSE_PROFILE
        return ShortListScores(indices, scores, lambda rows: [("profile",) if close[row] else () for row in rows])
