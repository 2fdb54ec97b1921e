"""What only `evaluate` shows: the guidance recommenders alone, and the network without some of its parts or inputs."""

from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from engines.arrays import Array, Matrix
from engines.doctors.blend import DoctorsBlend, LearnedDoctors
from engines.doctors.paper.inputs import DOCTOR_INPUTS, PATIENT_INPUTS, DoctorTexts, InputBuilder, Sequences
from engines.doctors.paper.recommenders import COMBINED, SIMILAR_DOCTORS, SIMILAR_PATIENTS
from engines.doctors.paper.side_information import SideInformation
from engines.doctors.training.network import NetworkConfig
from engines.text.reading import Reading

GUIDANCE = {f"guidance: {name}": name for name in (SIMILAR_PATIENTS, SIMILAR_DOCTORS, COMBINED)}
COSINE_IN_LOG_ODDS = 8


class NetworkAblation(NamedTuple):
    inputs: tuple[str, ...] = PATIENT_INPUTS + DOCTOR_INPUTS
    config: NetworkConfig = NetworkConfig()
    cold_start: bool = True


ABLATIONS = {
    "paper without attention": NetworkAblation(config=NetworkConfig(attention=False)),
    "paper without convolution": NetworkAblation(config=NetworkConfig(window=1)),
    "paper with a one-way GRU": NetworkAblation(config=NetworkConfig(bidirectional=False)),
    "paper without cold start": NetworkAblation(cold_start=False),
    "paper from text": NetworkAblation(("text", *DOCTOR_INPUTS)),
    "paper from topics": NetworkAblation(("topics", *DOCTOR_INPUTS)),
    "paper from title": NetworkAblation(("title", *DOCTOR_INPUTS)),
    "paper from title and text": NetworkAblation(("title", "text", *DOCTOR_INPUTS)),
    "paper from credentials": NetworkAblation((*PATIENT_INPUTS, "credentials")),
    "paper from replies": NetworkAblation((*PATIENT_INPUTS, "replies")),
}


@dataclass
class AblatedInputBuilder(InputBuilder):
    ablation: NetworkAblation

    def is_rare(self, reading: Reading, known_counts: Array) -> bool:
        return self.ablation.cold_start and super().is_rare(reading, known_counts)

    def is_new(self, doctor: DoctorTexts) -> bool:
        return self.ablation.cold_start and super().is_new(doctor)

    def sequences(self, **inputs: Matrix) -> Sequences:
        kept = self.ablation.inputs
        return super().sequences(**{name: rows if name in kept else rows[:0] for name, rows in inputs.items()})


@dataclass(frozen=True)
class AblatedDoctors:
    name: str
    model: DoctorsBlend

    def loaded(self, side: SideInformation) -> LearnedDoctors:
        return LearnedDoctors(self.model, side, partial(AblatedInputBuilder, ablation=ABLATIONS[self.name]))
