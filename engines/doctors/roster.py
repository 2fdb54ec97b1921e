"""The doctors, and which departments they work in."""

from collections.abc import Mapping

import numpy as np

from engines.community import Community
from engines.directory import GENERAL
from engines.ranking import Roster
from engines.text.encoder import Vector

GENERALIST_FIT = 0.15


class DoctorRoster(Roster):
    def __init__(self, community: Community) -> None:
        super().__init__(community, "doctor")
        self.directory = directory = community.directory
        general = directory.find(GENERAL) or GENERAL
        own = [directory.of_doctor(doctor) for doctor in self.members]
        works_in = [[id in departments for id in directory.ids] for departments in own]
        self.works_in = np.array(works_in, np.float32).reshape(len(own), len(directory.ids))
        self._least_fit = np.array([GENERALIST_FIT * (general in departments) for departments in own], np.float32)

    def chances(self, departments: Mapping[str, float]) -> Vector:
        return np.array([departments.get(id, 0) for id in self.directory.ids], np.float32)

    def fit(self, chances: Vector) -> Vector:
        """For each doctor, the chance that the question belongs to one of their departments."""
        fit: Vector = np.maximum(self.works_in @ chances, self._least_fit)
        return fit
