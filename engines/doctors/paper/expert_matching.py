"""Hybrid-GRUCNN-Attention as it is served: doctors' vectors are computed ahead, and matched when a question comes."""

from dataclasses import dataclass, field

import numpy as np

from engines.arrays import Matrix, Vector, in_batches
from engines.community import Community
from engines.doctors.history import AnswerHistory
from engines.doctors.paper.inputs import InputBuilder, NetworkConfig, embed_texts, texts_of_doctor
from engines.doctors.paper.lda import Lda
from engines.doctors.stats import DoctorStats
from engines.onnx_model import OnnxModel
from engines.records import Question
from engines.text.reading import Reading

DOCTORS_AT_ONCE = 500


@dataclass(frozen=True)
class ExpertMatchingModel:
    lda: Lda
    config: NetworkConfig
    doctor_encoder: OnnxModel
    matcher: OnnxModel


@dataclass
class ExpertMatcher:
    model: ExpertMatchingModel
    inputs: InputBuilder
    _vectors: dict[int, Vector] = field(default_factory=dict)

    def doctor_vectors(self, community: Community, history: AnswerHistory, stats: DoctorStats) -> Matrix:
        """Returns each doctor's vector. Only one who has answered or changed since the last call is encoded again."""
        doctors = [texts_of_doctor(history, stats, index) for index in range(len(history.roster.members))]
        known = dict(self._vectors)
        changed = [doctor for doctor in dict.fromkeys(doctors) if hash(doctor) not in known]
        for batch in in_batches(changed, DOCTORS_AT_ONCE):
            texts = embed_texts(batch, community)
            for doctor in batch:
                known[hash(doctor)] = self.model.doctor_encoder.run(**self.inputs.doctor(doctor, texts))[0]
        vectors = np.array([known[hash(doctor)] for doctor in doctors], np.float32)
        self._vectors = dict(zip(map(hash, doctors), vectors, strict=True))
        return vectors

    def scores(self, question: Question, reading: Reading, doctors: Matrix) -> Vector:
        return self.model.matcher.run(**self.inputs.patient(question, reading), doctors=doctors)[0]
