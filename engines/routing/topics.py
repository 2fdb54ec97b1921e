"""The lexicon's entries as topics: how a text scores on each, and which of them each department covers."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from engines.arrays import Array, Mask, Vector, softmax
from engines.departments import GENERAL
from engines.lexicon import Lexicon
from engines.lexicon.finder import TermFinder, fold
from engines.lexicon.lexicon import BUILT_IN, TermKind
from engines.records import Department
from engines.text.encoder import Encoder

PAEDIATRICS = "paediatrics"

# Where it hurts and what it is called say more than a test that many departments order.
TERM_WEIGHTS: dict[TermKind, float] = {
    "conditions": 5,
    "symptoms": 4,
    "body_parts": 6,
    "tests": 2.5,
    "treatments": 3.5,
    "drugs": 2.5,
    "lay": 3,
    "hints": 2,
}
FIRST_TERM_BONUS = 0.4
TERMS_SCALE = 1.8
SIMILARITY_SCALE = 8
NEAREST_EXAMPLES = 3

NEVER = 1e-9
COVERED = 0.5
GUESS_AGAINST_NAME = 0.3
NAMED_ODDS = 4
"""What it adds to a topic's log odds for a department that its name mentions the topic."""


@dataclass(frozen=True)
class TopicScores:
    keys: list[str]
    """The lexicon's terms in the text."""
    terms: Array
    similarity: Array
    total: Array
    """Each topic's log odds, from the terms, the similarity and how often it comes up."""


class TopicScorer:
    def __init__(self, lexicon: Lexicon, encoder: Encoder) -> None:
        self.ids = [entry.id for entry in lexicon.entries]
        self._finder = lexicon.finder
        self._weights = _term_weights(lexicon)
        self.prior = np.log([entry.frequency or 1 for entry in lexicon.entries])
        self.examples = [
            encoder.embed_catalogue([f"{entry.name or entry.id}. {entry.description}", *entry.examples])
            for entry in lexicon.entries
        ]

    def score(self, text: str, vector: Vector) -> TopicScores:
        counts = Counter(self._finder.find(text))
        weights = np.zeros(len(self.ids))
        for index, (key, count) in enumerate(counts.items()):
            # People lead with their main complaint, and come back to it.
            emphasis = 1 + math.log(count) + FIRST_TERM_BONUS * (index == 0)
            for topic, weight in self._weights[key]:
                weights[topic] += weight * emphasis
        terms = np.log1p(weights)
        nearest = [sorted((examples @ vector).tolist())[-NEAREST_EXAMPLES:] for examples in self.examples]
        similarity = np.array([sum(cosines) / len(cosines) for cosines in nearest])
        total = TERMS_SCALE * terms + SIMILARITY_SCALE * similarity + self.prior
        return TopicScores(list(counts), terms, similarity, total)


def _term_weights(lexicon: Lexicon) -> dict[str, list[tuple[int, float]]]:
    listed: dict[str, dict[int, float]] = defaultdict(dict)
    for topic, entry in enumerate(lexicon.entries):
        for kind, term in entry.terms():
            weights = listed[lexicon.finder.keys[term]]
            weights[topic] = max(weights.get(topic, 0), TERM_WEIGHTS[kind] * (entry.weight or 1))
    # A term that several topics list says less about each.
    return {
        key: [(topic, weight / math.sqrt(len(weights))) for topic, weight in weights.items()]
        for key, weights in listed.items()
    }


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
        meaning = np.array([self._by_meaning(index) for index in range(len(departments))])
        self.resemblance = meaning.max(1)
        """The log odds of each department's likeliest medical topic, by its words and their meaning."""
        self.evidence = (meaning + NAMED_ODDS * named).max(1)
        """The same, counting the topics that its name mentions."""
        self.is_specialty = np.array([self._built_in[self._by_whole_name(one)].any() for one in departments])
        self.is_own = np.array([department not in lexicon.departments for department in departments])
        # With the root, a name with two subjects covers both, and one that says nothing medical covers none.
        guessed = np.sqrt(softmax(meaning))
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

    def covered(self, is_medical: Mask) -> Mask:
        """Returns the topics that have a department. A built-in one needs a medical department."""
        covered: Mask = (self.affinity * self._may_take(is_medical)).max(0) >= COVERED
        return covered

    def assignment_odds(self, is_medical: Mask) -> Array:
        """Returns the log odds that a topic's questions go to a department. An uncovered one goes to its neighbours."""
        substitutes = np.maximum(self.affinity, self.subjects @ self._near.T)
        shares = np.where(self.covered(is_medical), self.affinity, substitutes)
        # A department that is named for a topic comes before one that only resembles it.
        shares[self._outranked] *= GUESS_AGAINST_NAME
        odds: Array = np.log(shares + NEVER)
        # With no medical department at all, the closest must do.
        odds[~self._may_take(is_medical) & is_medical.any()] = -np.inf
        return odds

    def closeness(self, department: int) -> Array:
        scores: Array = self.subjects @ (self.subjects[department] @ self._near)
        scores += 0.05 * self.vectors @ self.vectors[department]
        return scores

    def _may_take(self, is_medical: Mask) -> Mask:
        return np.asarray(is_medical[:, None] | ~self._built_in)

    def _by_whole_name(self, department: Department) -> list[int]:
        names = [department.name, department.id]
        return [self._named[fold(name)] for name in names if name and fold(name) in self._named][:1]

    def _by_name(self, department: Department) -> Array:
        mentioned = {self._named[key] for name in (department.name, department.id) for key in self._names.find(name)}
        found = set(self._by_whole_name(department)) or mentioned
        # 神经内科 is neurology, not internal medicine as well.
        found = found - {self._topics.ids.index(GENERAL)} or found
        return np.isin(np.arange(len(self._topics.ids)), list(found)).astype(float)

    def _by_meaning(self, department: int) -> Array:
        scores = self._topics.score(self.texts[department], self.vectors[department]).total
        return np.where(self._built_in, scores - self._topics.prior, -np.inf)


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
