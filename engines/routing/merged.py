"""A merged department keeps those that it took over as lines of its description, and gets their questions."""

import re
from collections.abc import Sequence

import numpy as np

from engines.arrays import Array
from engines.departments import Directory
from engines.lexicon import Lexicon
from engines.records import Department, Question
from engines.routing.starter import StarterRouter
from engines.text.reading import Reader, Reading

_PART = re.compile(r"^Includes “(.+?)”:(.*)", re.MULTILINE)


def parts_of(department: Department) -> list[Department]:
    """Returns the department as it was by itself, and then those that it took over."""
    own = department.model_copy(update={"description": _PART.sub("", department.description).strip()})
    taken = _PART.findall(department.description)
    return [own, *(Department(id=name, name=name, description=words) for name, words in taken)]


def including(heir: Department, others: Sequence[Department]) -> Department:
    lines = [f"Includes “{one.label}”: {' '.join(one.description.split())}" for one in others]
    return heir.model_copy(update={"description": "\n".join([heir.description, *lines]).strip()})


def described(department: Department, sentence: str | None) -> Department:
    """Returns the department with a new sentence, if one is given. It still includes those that it took over."""
    if sentence is None:
        return department
    own, *taken = parts_of(department)
    return including(own.model_copy(update={"description": sentence}), taken)


class MergedRouter(StarterRouter):
    """Routes as if nothing had been merged, and adds up the parts of each department."""

    def __init__(self, departments: Sequence[Department], lexicon: Lexicon, reader: Reader) -> None:
        super().__init__(departments, lexicon, reader)
        listed = Directory(departments)
        built_in = {one.label: one for one in lexicon.departments}
        parts: list[tuple[int, Department]] = []
        for heir, department in enumerate(departments):
            own, *taken = parts_of(department)
            # One that has been listed again takes its own questions.
            parts += [(heir, own), *((heir, built_in.get(one.id, one)) for one in taken if not listed.find(one.id))]
        self._heirs = [heir for heir, _ in parts]
        self._apart = StarterRouter([part for _, part in parts], lexicon, reader)
        medical = {self.ids[heir] for heir, part in parts if part.id not in self._apart.not_medical}
        self.not_medical = [id for id in self.ids if id not in medical]
        # Shared, so that a reading is scored once.
        self.topics = self._apart.topics

    def probabilities(self, question: Question, reading: Reading) -> Array:
        return np.bincount(self._heirs, self._apart.probabilities(question, reading))


def starter_router(departments: Sequence[Department], lexicon: Lexicon, reader: Reader) -> StarterRouter:
    has_merged = any(_PART.search(one.description) for one in departments)
    return (MergedRouter if has_merged else StarterRouter)(departments, lexicon, reader)
