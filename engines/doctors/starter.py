"""Ranks doctors with no training: by department, profile and how readily they answer."""

import numpy as np

from engines.community import Community
from engines.doctors.ranker import DoctorRanker, DoctorRoster, PingSharing, ShortListScores
from engines.ranking import CLOSE_PROFILE, Reason, Request, strongest_reasons

DEPARTMENT_WEIGHT = 6
PROFILE_WEIGHT = 3.6
ACTIVITY_WEIGHT = 1
ACTIVE_FROM = 2
"""The recent answers from which a doctor is told that they have been helping lately."""


class StarterDoctors:
    def ranker(self, community: Community) -> "StarterDoctorRanker":
        return StarterDoctorRanker(community)


class StarterDoctorRanker(DoctorRanker):
    evenly = True

    def __init__(self, community: Community) -> None:
        super().__init__(DoctorRoster(community))

    def score(self, request: Request, sharing: PingSharing) -> ShortListScores:
        indices = np.flatnonzero(request.eligible)
        similarity = (self.roster.profiles[indices] @ request.reading.vector).astype(np.float64)
        fit = self.roster.department_fit(self.roster.chances(request.departments))[indices]
        readiness = ACTIVITY_WEIGHT * self.roster.responsiveness[indices]

        def reasons(rows: list[int]) -> list[tuple[Reason, ...]]:
            return strongest_reasons(
                {
                    "profile": (similarity[rows] >= CLOSE_PROFILE, PROFILE_WEIGHT * similarity[rows]),
                    "active": (self.roster.habits.answers[indices[rows]] >= ACTIVE_FROM, readiness[rows]),
                }
            )

        return ShortListScores(indices, DEPARTMENT_WEIGHT * fit + PROFILE_WEIGHT * similarity + readiness, reasons)
