"""The network as it is served, on ONNX Runtime."""

from pathlib import Path

import numpy as np

from engines.arrays import in_batches
from engines.community import Community
from engines.doctors.archive import Archive
from engines.doctors.expert.background import Background
from engines.doctors.expert.inputs import Inputs, Sequences, dossier_of, vectors_in
from engines.doctors.expert.lda import Lda
from engines.doctors.expert.variants import ABLATIONS, WHOLE
from engines.doctors.lens import Lens
from engines.doctors.standing import Standing
from engines.records import Question
from engines.text.encoder import Matrix, Vector, open_network
from engines.text.reading import Reading

VARIANT, DOCTOR_SIDE, MATCHER = "variant.txt", "doctor.onnx", "matcher.onnx"
DOCTORS_AT_ONCE = 500


class Expert:
    def __init__(self, folder: Path, lens: Lens, background: Background) -> None:
        variant = ABLATIONS.get((folder / VARIANT).read_text(encoding="utf-8"), WHOLE)
        self._inputs = Inputs(variant, lens, Lda.load(folder), background)
        self._doctor_side, self._matcher = open_network(folder / DOCTOR_SIDE), open_network(folder / MATCHER)
        self._vectors: dict[int, Vector] = {}

    def doctor_vectors(self, community: Community, archive: Archive, standing: Standing) -> Matrix:
        """Only a doctor who has answered or changed their profile since the last call is read again."""
        dossiers = [dossier_of(archive, standing, place) for place in range(len(archive.roster.members))]
        known = dict(self._vectors)
        changed = [dossier for dossier in dict.fromkeys(dossiers) if hash(dossier) not in known]
        for batch in in_batches(changed, DOCTORS_AT_ONCE):
            texts = vectors_in(batch, community)
            for dossier in batch:
                known[hash(dossier)] = self._doctor_side.run(None, _alone(self._inputs.doctor(dossier, texts)))[0][0]
        vectors = np.array([known[hash(dossier)] for dossier in dossiers], np.float32)
        self._vectors = dict(zip(map(hash, dossiers), vectors, strict=True))
        return vectors

    def scores(self, question: Question, reading: Reading, doctors: Matrix) -> Vector:
        inputs = self._inputs.patient(question, reading) | {"doctors": doctors}
        scores: Vector = self._matcher.run(None, _alone(inputs))[0][0]
        return scores


def _alone(sequences: Sequences) -> Sequences:
    return {name: rows[None] for name, rows in sequences.items()}
