"""The router that needs no history: it finds a question's topics, then shares each among its departments."""

import re
from collections.abc import Sequence

import numpy as np

from engines.arrays import Array, softmax
from engines.lexicon import Lexicon
from engines.lexicon.finder import TermFinder
from engines.records import Department, Question
from engines.routing.router import best_first
from engines.routing.topics import PAEDIATRICS, DepartmentTopics, TopicScorer
from engines.text.patient import Patient, is_about_a_baby
from engines.text.reading import Reader, Reading
from engines.text.segmenter import content_words

WORD = re.compile(r"[^\W\d_]{2,}")
CHILD_ODDS = ((2, 5.5), (7, 5), (14, 3), (18, 0), (np.inf, -2))
"""Below each age, the log odds added to paediatrics."""
BABY_AGE = 1
SEX_ODDS = {"male": {"urology": 1, "gynaecology": -1.5}, "female": {"urology": -0.5, "gynaecology": 0.5}}
SUBJECT_SCALE = 0.5
NAME_SIMILARITY_SCALE = 8
NAME_WORD_ODDS = 1.5
SMOOTHING = 0.03
"""The share of the probability that is spread evenly: the lexicon is never certain."""


class StarterRouter:
    def __init__(self, departments: Sequence[Department], lexicon: Lexicon, reader: Reader) -> None:
        self.ids = [department.id for department in departments]
        self.topics = TopicScorer(lexicon, reader.encoder)
        self._paediatrics = self.topics.ids.index(PAEDIATRICS)
        self._departments = DepartmentTopics(departments, lexicon, self.topics, reader.encoder)
        self._assignment_odds = self._departments.assignment_odds().T
        words = [
            [*content_words(WORD.findall(text.casefold())), *lexicon.mentions(text)] for text in self._departments.texts
        ]
        self._name_finder = TermFinder(word for own in words for word in own)
        self._name_keys = [{self._name_finder.keys[word] for word in own} for own in words]

    def route(self, question: Question, reading: Reading) -> dict[str, float]:
        return best_first(self.ids, self.probabilities(question, reading))

    def nearest(self, department_id: str) -> list[str]:
        """Returns the other departments, closest first."""
        closeness = self._departments.closeness(self.ids.index(department_id))
        return [other for other in best_first(self.ids, closeness) if other != department_id]

    def probabilities(self, question: Question, reading: Reading) -> Array:
        """Returns each department's probability, in the order of `ids`."""
        topic_scores = reading.once(self.topics.score)
        patient = reading.patient.given(question)
        child_odds = _child_odds(patient, reading)
        sex_odds = SEX_ODDS.get(patient.sex or "", {})
        topic_odds = topic_scores.total + [sex_odds.get(topic, 0) for topic in self.topics.ids]
        fit = SUBJECT_SCALE * self._departments.subjects @ topic_odds + self._name_odds(reading)
        # With no age to go by, a children's department needs words such as "baby".
        fit += self._departments.children_only * (child_odds + topic_scores.terms[self._paediatrics] - 2)
        topic_odds[self._paediatrics] += child_odds
        shared: Array = softmax(topic_odds) @ softmax(self._assignment_odds + fit)
        return (1 - SMOOTHING) * shared + SMOOTHING / len(self.ids)

    def _name_odds(self, reading: Reading) -> Array:
        """Returns log odds that tell apart departments of one topic, such as "anxiety" and "anger-management"."""
        found = set(self._name_finder.find(reading.text))
        named = np.array([bool(keys & found) for keys in self._name_keys])
        similarity = self._departments.vectors @ reading.vector - self._departments.usual_similarity
        odds: Array = NAME_WORD_ODDS * named + NAME_SIMILARITY_SCALE * similarity
        return odds


def _child_odds(patient: Patient, reading: Reading) -> float:
    # A parent often gives their own age in the form, and the child's in the text.
    implied = BABY_AGE if is_about_a_baby(reading.text) else None
    ages = [age for age in (patient.age, reading.patient.age, implied) if age is not None]
    return next(odds for limit, odds in CHILD_ODDS if min(ages) < limit) if ages else 0
