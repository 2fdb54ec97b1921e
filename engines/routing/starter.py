"""The router that needs no history: it finds a question's topics, then shares each among its departments."""

from collections.abc import Sequence

import numpy as np

from engines.arrays import Array, softmax
from engines.lexicon import Lexicon
from engines.lexicon.finder import TermFinder
from engines.records import Department, Question
from engines.routing.router import best_first
from engines.routing.support import SupportTopics
from engines.routing.topics import PAEDIATRICS, TERMS_SCALE, DepartmentTopics, TopicScorer
from engines.text.patient import Patient, is_about_a_baby
from engines.text.reading import Reader, Reading
from engines.text.segmenter import content_words

CHILD_ODDS = ((2, 5.5), (7, 5), (14, 3), (18, 0), (np.inf, -2))
"""Below each age, the log odds added to paediatrics."""
BABY_AGE = 1
SEX_ODDS = {"male": {"urology": 1, "gynaecology": -1.5}, "female": {"urology": -0.5, "gynaecology": 0.5}}
SUBJECT_SCALE = 0.5
NAME_SIMILARITY_SCALE = 8
NAME_WORD_ODDS = 1.5
COVERED_ODDS = 1.5
"""Added to a topic that has a department, since a community makes departments for what it is asked."""
OWN_WORD_WEIGHT = 3
OWN_SIMILARITY_SCALE = 10
SMOOTHING = 0.03
"""The share of the probability that is spread evenly: the lexicon is never certain."""


class StarterRouter:
    def __init__(self, departments: Sequence[Department], lexicon: Lexicon, reader: Reader) -> None:
        self.ids = [department.id for department in departments]
        self.topics = TopicScorer(lexicon, reader.encoder)
        self._paediatrics = self.topics.ids.index(PAEDIATRICS)
        self._departments = DepartmentTopics(departments, lexicon, self.topics, reader.encoder)
        self._support = SupportTopics(departments, self._departments, reader.encoder)
        is_medical = self._support.is_medical
        self.not_medical = [id for id, medical in zip(self.ids, is_medical, strict=True) if not medical]
        self._assignment_odds = self._departments.assignment_odds(is_medical).T
        self._covered = self._departments.covered(is_medical)
        words = [
            [*content_words(reader.segmenter.words(text)), *lexicon.mentions(text)] for text in self._departments.texts
        ]
        # "Does it work?" is not about work. A support topic's terms are chosen to have one meaning, unlike its names.
        words = [[word for word in own if not self._support.is_name(word)] for own in words]
        self._name_finder = TermFinder(word for own in words for word in own)
        self._name_keys = [{self._name_finder.keys[word] for word in own} for own in words]

    def route(self, question: Question, reading: Reading) -> dict[str, float]:
        return best_first(self.ids, self.probabilities(question, reading))

    def nearest(self, department_id: str) -> list[str]:
        """Returns the other departments, closest first. A medical one has only medical neighbours."""
        closeness = self._departments.closeness(self.ids.index(department_id))
        left_out = [department_id] if department_id in self.not_medical else [department_id, *self.not_medical]
        return [other for other in best_first(self.ids, closeness) if other not in left_out]

    def probabilities(self, question: Question, reading: Reading) -> Array:
        """Returns each department's probability, in the order of `ids`."""
        topic_scores = reading.once(self.topics.score)
        patient = reading.patient.given(question)
        child_odds = _child_odds(patient, reading)
        sex_odds = SEX_ODDS.get(patient.sex or "", {})
        topic_odds = topic_scores.total + [sex_odds.get(topic, 0) for topic in self.topics.ids]
        found = set(self._name_finder.find(reading.text))
        words = np.array([len(keys & found) for keys in self._name_keys])
        similarity = self._departments.vectors @ reading.vector
        # These tell apart departments of one topic, such as "anxiety" and "anger-management".
        names = NAME_WORD_ODDS * (words > 0) + NAME_SIMILARITY_SCALE * (similarity - self._departments.usual_similarity)
        fit = SUBJECT_SCALE * self._departments.subjects @ topic_odds + names
        # With no age to go by, a children's department needs words such as "baby".
        fit += self._departments.children_only * (child_odds + topic_scores.terms[self._paediatrics] - 2)
        topic_odds[self._paediatrics] += child_odds
        # A community's own department is also a topic by itself, for what the lexicon does not know.
        own_odds = TERMS_SCALE * np.log1p(OWN_WORD_WEIGHT * words) + OWN_SIMILARITY_SCALE * similarity
        is_own = self._departments.is_own
        odds = [topic_odds + COVERED_ODDS * self._covered, self._support.odds(reading), own_odds[is_own]]
        shares = [
            softmax(self._assignment_odds + fit),
            softmax(self._support.assignment_odds + names),
            np.eye(len(self.ids))[is_own],
        ]
        shared: Array = softmax(np.concatenate(odds)) @ np.concatenate(shares)
        return (1 - SMOOTHING) * shared + SMOOTHING / len(self.ids)


def _child_odds(patient: Patient, reading: Reading) -> float:
    # A parent often gives their own age in the form, and the child's in the text.
    implied = BABY_AGE if is_about_a_baby(reading.text) else None
    ages = [age for age in (patient.age, reading.patient.age, implied) if age is not None]
    return next(odds for limit, odds in CHILD_ODDS if min(ages) < limit) if ages else 0
