"""Which departments are not medical, and which of the support topics, such as money or transport, each one covers."""

from collections.abc import Sequence

import numpy as np

from engines.arrays import Array, Mask, softmax
from engines.lexicon.finder import TermFinder, fold
from engines.lexicon.lexicon import support_lexicon
from engines.records import Department
from engines.routing.topics import NAMED_ODDS, NEVER, DepartmentTopics, TopicScorer
from engines.text.encoder import Encoder
from engines.text.reading import Reading

COVERED = 0.35
CLINICAL_WORDS = TermFinder(
    (
        "clinic",
        "clinical",
        "ward",
        "doctor",
        "nurse",
        "pharmacy",
        "health",
        "medical",
        "科",
        "病",
        "门诊",
        "医生",
        "护士",
        "clínica",
        "médico",
        "enfermería",
        "farmacia",
        "salud",
        "клиника",
        "врач",
        "медсестра",
        "аптека",
        "здоровье",
        "медицинский",
    )
)
"""In a name, these speak for a medical department without saying which."""


class SupportTopics:
    def __init__(self, departments: Sequence[Department], medical: DepartmentTopics, encoder: Encoder) -> None:
        self._scorer = TopicScorer(support_lexicon(), encoder)
        self._names = {fold(name) for entry in support_lexicon().entries for name in entry.names}
        odds = np.array([self._scorer.score(*pair).total for pair in zip(medical.texts, medical.vectors, strict=True)])
        odds -= self._scorer.prior
        for topic, entry in enumerate(support_lexicon().entries):
            names = TermFinder(entry.names)
            for row, one in enumerate(departments):
                odds[row, topic] += NAMED_ODDS * (bool(names.find(one.label)) + bool(names.find(one.description)) / 2)
        clinical = np.array([bool(CLINICAL_WORDS.find(one.label)) for one in departments])
        against = np.maximum(medical.evidence, medical.resemblance + NAMED_ODDS * clinical)
        self.is_medical: Mask = medical.is_specialty | (against >= odds.max(1))
        # A medical department may cover a support topic too, if its description gives that as much weight.
        shares = np.sqrt(softmax(np.column_stack([odds, np.where(self.is_medical, against, -np.inf)])))[:, :-1]
        shares *= (shares >= COVERED) & medical.is_own[:, None]
        self._covered = shares.any(0)
        self.assignment_odds = np.log(shares.T[self._covered] + NEVER)
        """The log odds of each department, in a row for each covered topic."""

    def is_name(self, word: str) -> bool:
        """Returns whether a word names a support topic, as "work" and "benefits" do."""
        return fold(word) in self._names

    def odds(self, reading: Reading) -> Array:
        """Returns a question's log odds of each covered topic."""
        if not self._covered.any():
            return np.zeros(0)
        odds: Array = self._scorer.score(reading.text, reading.vector).total[self._covered]
        return odds
