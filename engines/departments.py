"""A community's departments, and the ways that people's files name them."""

from collections.abc import Sequence

from engines.records import Department, Member

GENERAL = "general"


class Directory:
    def __init__(self, departments: Sequence[Department]) -> None:
        self.departments = list(departments)
        self.ids = [department.id for department in departments]
        self._labels = {department.id: department.label for department in departments}
        self._by_spelling = {name.casefold(): id for id, label in self._labels.items() for name in (label, id)}

    def find(self, spelling: str | None) -> str | None:
        """Returns the id of the department with this id or name, in any letter case."""
        return spelling if spelling in self._labels else self._by_spelling.get((spelling or "").casefold())

    def label(self, id: str) -> str:
        return self._labels.get(id, id)

    def of_doctor(self, doctor: Member) -> set[str]:
        """Returns the ids of a doctor's departments. A doctor in none of them counts as general."""
        return {id for id in map(self.find, doctor.departments) if id} or {self.find(GENERAL) or GENERAL}
