"""What the network is told beyond the question and the profile: the patient's age and sex, and the lexicon."""

from collections.abc import Iterator

import numpy as np

from engines.arrays import Matrix, unit
from engines.lexicon import Lexicon
from engines.lexicon.entry import LexiconEntry
from engines.routing.starter import StarterRouter
from engines.routing.topic_scores import TopicScores
from engines.text.encoder import Encoder
from engines.text.patient import Patient

TERMS_READ = 15
AGES = {
    2: "a baby",
    13: "a child",
    18: "a teenager",
    40: "a young adult",
    65: "a middle-aged person",
    np.inf: "an elderly person",
}
"""The phrase for a patient below each age."""
NO_AGE = "age unknown"
SEXES = {"female": "female", "male": "male", None: "sex unknown"}


class SideInformation:
    def __init__(self, lexicon: Lexicon, encoder: Encoder, router: StarterRouter) -> None:
        self.encoder = encoder
        self.router = router
        phrases = [*AGES.values(), NO_AGE, *SEXES.values()]
        self._phrases = dict(zip(phrases, encoder.embed_catalogue(phrases), strict=True))
        lists = [encoder.embed_catalogue(list(_term_lists(entry))) for entry in lexicon.entries]
        self._knowledge = [unit(vectors.reshape(-1, 3, encoder.width).sum(0)) for vectors in lists]

    def person(self, patient: Patient) -> Matrix:
        age = patient.age
        band = NO_AGE if age is None else next(phrase for limit, phrase in AGES.items() if age < limit)
        return np.array([self._phrases[band], self._phrases[SEXES[patient.sex]]])

    def related(self, topics: TopicScores) -> Matrix:
        """Returns three rows: the diseases, symptoms and treatments of the lexicon's entry closest to a text."""
        return self._knowledge[int(topics.total.argmax())]


def _term_lists(entry: LexiconEntry) -> Iterator[str]:
    """Yields an entry's diseases, symptoms and treatments, as three texts for each language."""
    for words in entry.languages.values():
        for terms in (words.conditions, words.symptoms, (*words.treatments[: TERMS_READ // 2], *words.drugs)):
            yield ", ".join(terms[:TERMS_READ]) or entry.name or entry.id
