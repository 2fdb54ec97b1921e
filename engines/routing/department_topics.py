"""Which of the lexicon's topics each of a community's departments covers, judged by its name and description."""

import re
from collections.abc import Sequence

import numpy as np

from engines.arrays import Array, softmax
from engines.departments import GENERAL
from engines.lexicon import Lexicon
from engines.lexicon.finder import TermFinder, fold
from engines.lexicon.lexicon import BUILT_IN
from engines.records import Department
from engines.routing.topic_scores import PAEDIATRICS, TopicScorer
from engines.text.encoder import Encoder

NEVER = 1e-9
COVERED = 0.5
GUESS_AGAINST_NAME = 0.3


class DepartmentTopics:
    """How departments cover topics, in matrices with a row for each department and a column for each topic."""

    def __init__(
        self, departments: Sequence[Department], lexicon: Lexicon, topics: TopicScorer, encoder: Encoder
    ) -> None:
        self._topics = topics
        self._built_in = np.isin(topics.ids, BUILT_IN)
        # An id comes before another entry's alias, and the operator's entries before the built-in ones.
        self._named = {fold(name): topic for topic, entry in enumerate(lexicon.entries) for name in entry.names}
        self._named |= {fold(name): topic for topic, name in enumerate(topics.ids)}
        self._names = TermFinder(name for entry in lexicon.entries for name in entry.names)
        self._near = _nearness(lexicon)

        self.texts = [f"{re.sub('[-_]+', ' ', one.label)}. {one.description}".strip(". ") for one in departments]
        self.vectors = np.concatenate([encoder.embed_catalogue([text]) for text in self.texts])
        named = np.array([self._by_name(department) for department in departments])
        guessed = np.array([self._by_meaning(index) for index in range(len(departments))])
        # An operator's own entry adds to what the built-in ones know about its subject.
        self.affinity = np.where(named[:, self._built_in].any(1, keepdims=True), named, np.maximum(named, guessed))

        self._outranked = named.any(0) & (named == 0)

        paediatrics = topics.ids.index(PAEDIATRICS)
        self.children_only = named[:, paediatrics] > 0
        subjects = self.affinity**4
        subjects[self.children_only & (np.count_nonzero(named, axis=1) > 1), paediatrics] = 0
        self.subjects = subjects / subjects.sum(1, keepdims=True)
        """Each department's subjects, as shares. The subject of "children's lung clinic" is the lungs."""
        # A long, medical name resembles every question more than a short one does. That is no evidence.
        typical = np.array([examples.mean(0) for examples in topics.examples])
        self.usual_similarity = (self.vectors * (self.subjects @ typical)).sum(1)

    def assignment_odds(self) -> Array:
        """Returns the log odds that a topic's questions go to a department. An uncovered one goes to its neighbours."""
        substitutes = np.maximum(self.affinity, self.subjects @ self._near.T)
        shares = np.where(self.affinity.max(0) >= COVERED, self.affinity, substitutes)
        # A department that is named for a topic comes before one that only resembles it.
        shares[self._outranked] *= GUESS_AGAINST_NAME
        odds: Array = np.log(shares + NEVER)
        return odds

    def closeness(self, department: int) -> Array:
        scores: Array = self.subjects @ (self.subjects[department] @ self._near)
        scores += 0.05 * self.vectors @ self.vectors[department]
        return scores

    def _by_name(self, department: Department) -> Array:
        names = [department.name, department.id]
        whole = [self._named[fold(name)] for name in names if name and fold(name) in self._named]
        found = set(whole[:1]) or {self._named[key] for name in names for key in self._names.find(name)}
        # 神经内科 is neurology, not internal medicine as well.
        found = found - {self._topics.ids.index(GENERAL)} or found
        return np.isin(np.arange(len(self._topics.ids)), list(found)).astype(float)

    def _by_meaning(self, department: int) -> Array:
        scores = self._topics.score(self.texts[department], self.vectors[department]).total
        # With the root, a name with two subjects covers both, and one that says nothing medical covers none.
        affinity: Array = np.sqrt(softmax(np.where(self._built_in, scores - self._topics.prior, -np.inf)))
        return affinity


def _nearness(lexicon: Lexicon) -> Array:
    """Returns how well the column's topic substitutes for the row's."""
    indices = {entry.id.casefold(): index for index, entry in enumerate(lexicon.entries)}
    nearness = np.full((len(indices), len(indices)), 0.03)
    nearness[:, indices[GENERAL]] = 0.15
    for topic, entry in enumerate(lexicon.entries):
        for rank, name in enumerate(entry.near):
            nearness[topic, indices[name.casefold()]] = 0.2 + 0.6 / (rank + 1)
    np.fill_diagonal(nearness, 1)
    return nearness
