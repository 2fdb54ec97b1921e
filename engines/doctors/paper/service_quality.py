"""RP, the guidance paper's measure of a list: how many on it have taken such questions, and answer at length."""

import numpy as np

from engines.arrays import Array, Indices, Mask, Vector, in_batches
from engines.community import Community
from engines.doctors.history import AnswerHistory
from engines.doctors.int8_vectors import Int8Vectors
from engines.doctors.stats import DoctorStats
from engines.doctors.text_features import TEXTS_AT_ONCE

WEIGHTS = {"RP precision": 0.8, "RP text": 0.1, "RP voice": 0.1}
SIMILAR_QUANTILE = 0.8
"""A past question is similar if it is closer than this share of all past questions."""
SUCCESS_SHARE = 0.5
SAMPLE = 2000


class ServiceQuality:
    def __init__(self, community: Community, history: AnswerHistory, stats: DoctorStats) -> None:
        self._stats = stats
        texts = history.texts
        batches = in_batches(texts, TEXTS_AT_ONCE)
        self._vectors = Int8Vectors.joined([Int8Vectors.of(community.vectors(batch)) for batch in batches])
        self._sample = np.arange(0, len(texts), 1 + len(texts) // SAMPLE)
        sizes = {"RP text": history.replies["letters"], "RP voice": history.replies["voice"]}
        doctors = history.replies["doctor"]
        self._fuller = {name: self._above_average(doctors, size) for name, size in sizes.items() if size.any()}

    def figures(self, vector: Vector, listed: Indices) -> dict[str, float]:
        """Returns RP and its parts for one list. Text or voice that the community has none of is left out."""
        if not len(self._sample):
            return {}
        cases = self._stats.cases(listed)
        threshold = np.quantile(self._vectors.cosines(vector, self._sample), SIMILAR_QUANTILE)
        similar = np.bincount(cases.owners, self._vectors.cosines(vector, cases.questions) >= threshold, len(listed))
        suited = similar >= SUCCESS_SHARE * np.maximum(np.bincount(cases.owners, minlength=len(listed)), 1)
        parts = {"RP precision": suited, **{name: fuller[listed] for name, fuller in self._fuller.items()}}
        shares = {name: float(part.mean()) for name, part in parts.items()}
        service = {name: shares[name] for name in self._fuller}
        return {"RP": sum(WEIGHTS[name] * share for name, share in shares.items()), **service}

    def _above_average(self, doctors: Indices, sizes: Array) -> Mask:
        answers = self._stats.answers
        means = np.bincount(doctors, sizes, len(answers)) / np.maximum(answers, 1)
        above: Mask = means > means[answers > 0].mean()
        return above
