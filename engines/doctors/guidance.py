"""The guidance paper's recommenders: similar patients, similar doctors, and the two combined."""

import numpy as np
from scipy import sparse

from engines.arrays import Numbers, Places, Sparse
from engines.doctors.lens import Lens, Seen
from engines.doctors.packing import Packed, strongest
from engines.doctors.standing import Cases, Standing

SIMILAR_PATIENTS, SIMILAR_DOCTORS, COMBINED = "similar patients", "similar doctors", "similar patients and doctors"
SIMILAR_FROM = 0.6
KEYWORDS = 15


class Guidance:
    def __init__(self, lens: Lens, taken: Sparse, standing: Standing, questions: Seen, profiles: Seen) -> None:
        """`taken` says which doctor took which question."""
        self._patients = questions.words
        # Until a doctor has been consulted, their profile gives their keywords.
        counts = taken @ questions.counts + sparse.diags((standing.answers == 0).astype(np.float32)) @ profiles.counts
        keywords = strongest(counts.multiply(lens.rarity[None]).tocsr(), KEYWORDS).sign()
        self._doctors = Packed.of(keywords @ lens.word_vectors.vectors)

    def columns(self, question: Seen, places: Places, cases: Cases, earlier: Places) -> dict[str, Numbers]:
        """`earlier` are the doctors who have helped this asker."""
        cosines = self._patients.cosines(question.words.unpacked()[0], cases.questions)
        similar = cosines >= SIMILAR_FROM
        counts = np.bincount(cases.owners[similar], minlength=len(places))
        means = np.bincount(cases.owners[similar], cosines[similar], len(places)) / np.maximum(counts, 1)
        # A doctor with no patient over the threshold stands behind all who have one, by their nearest.
        nearest = np.zeros(len(places))
        np.maximum.at(nearest, cases.owners, cosines.astype(np.float64))
        by_patients = np.where(counts > 0, means, nearest)
        anchor = earlier[-1:] if len(earlier) else places[[by_patients.argmax()]]
        by_doctors = self._doctors.cosines(self._doctors[anchor].unpacked()[0], places)
        return {SIMILAR_PATIENTS: by_patients, SIMILAR_DOCTORS: by_doctors, COMBINED: by_doctors / 2 + (counts > 0)}
