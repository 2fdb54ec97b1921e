"""The guidance paper's recommenders: similar patients, similar doctors, and the two combined."""

import numpy as np
from scipy import sparse

from engines.arrays import Array, Indices, Sparse
from engines.doctors.history import PastCases
from engines.doctors.text_features import TextFeatures, TextFeaturizer, keep_largest
from engines.int8_vectors import Int8Vectors

SIMILAR_PATIENTS = "similar patients"
SIMILAR_DOCTORS = "similar doctors"
COMBINED = "similar patients and doctors"
SIMILAR_FROM = 0.6
KEYWORDS = 15


class GuidanceRecommenders:
    def __init__(
        self, featurizer: TextFeaturizer, taken: Sparse, questions: TextFeatures, profiles: TextFeatures
    ) -> None:
        """Finds each doctor's keywords. `taken` says which doctor took which question."""
        self._patients = questions.words
        # Until a doctor has been consulted, their profile gives their keywords.
        counts = taken @ questions.counts + sparse.diags((taken.getnnz(1) == 0).astype(np.float32)) @ profiles.counts
        keywords = keep_largest(counts.multiply(featurizer.idf[None]).tocsr(), KEYWORDS).sign()
        self._doctors = Int8Vectors.of(keywords @ featurizer.word_vectors.vectors)

    def columns(self, question: TextFeatures, indices: Indices, cases: PastCases, earlier: Indices) -> dict[str, Array]:
        """Returns the three recommenders' scores. `earlier` are the doctors who have helped this asker."""
        cosines = self._patients[cases.questions] @ question.words.to_float()[0]
        similar = cosines >= SIMILAR_FROM
        counts = np.bincount(cases.owners[similar], minlength=len(indices))
        means = np.bincount(cases.owners[similar], cosines[similar], len(indices)) / np.maximum(counts, 1)
        # A doctor with no patient over the threshold stands behind all who have one, by their nearest.
        nearest = np.zeros(len(indices))
        np.maximum.at(nearest, cases.owners, cosines.astype(np.float64))
        by_patients = np.where(counts > 0, means, nearest)
        anchor = earlier[-1:] if len(earlier) else indices[[by_patients.argmax()]]
        by_doctors = self._doctors[indices] @ self._doctors[anchor].to_float()[0]
        return {SIMILAR_PATIENTS: by_patients, SIMILAR_DOCTORS: by_doctors, COMBINED: by_doctors / 2 + (counts > 0)}
