"""Fits the doctors' candidates on one set of answered questions."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path

from engines.arrays import largest
from engines.community import Community
from engines.doctors.archive import Archive
from engines.doctors.blend_training import Contenders, fit_blend
from engines.doctors.expert.background import Background
from engines.doctors.expert.training import ExpertTraining, TrainedExpert
from engines.doctors.expert.variants import ABLATIONS, WHOLE
from engines.doctors.features import NETWORK
from engines.doctors.guidance import COMBINED, SIMILAR_DOCTORS, SIMILAR_PATIENTS
from engines.doctors.learned import LESS_USED_ON_IT, SHORT_LIST
from engines.doctors.lens import GRAMS_KEPT_OF_A_CASE, Lens, Shelf
from engines.doctors.lens_training import fit_lens
from engines.doctors.lessons import Period, periods_of, taught
from engines.doctors.roster import DoctorRoster
from engines.doctors.scorer import Scorer
from engines.doctors.snapshot import Query, Snapshot
from engines.doctors.stand_in import StandInRouter
from engines.progress import with_progress
from engines.ranking import profile_text
from engines.trainable import Candidate, Example

GUIDANCE = {f"guidance: {name}": name for name in (SIMILAR_PATIENTS, SIMILAR_DOCTORS, COMBINED)}
COSINE_IN_LOG_ODDS = 8
TEXTS_FOR_THE_LENS = 20_000
EARLY_NETWORK_SHARE = 0.6
BASE_MB, MB_PER_LESSON, MB_PER_LETTER, MB_PER_RECORD = 300, 0.08, 0.0005, 0.005


class DoctorsFitting:
    def __init__(
        self, community: Community, background: Background, examples: Sequence[Example], seed: int, device: str
    ) -> None:
        """`community` holds nothing that may not be learned from, and `examples` are in its history's order."""
        self._community, self._background, self._examples = community, background, examples
        self._taught, self._seed, self._device = taught(examples), seed, device

    def candidates(self) -> list[Candidate]:
        letters = sum(len(example.reading.text) for example in self._taught)
        records = len(self._community.history) + len(self._community.members)
        paper = round(BASE_MB + MB_PER_LETTER * letters + MB_PER_RECORD * records)
        return [
            *(Candidate(name, "paper", paper, study=True) for name in [*GUIDANCE, *ABLATIONS]),
            Candidate("paper", "paper", paper),
            Candidate("blend", "blend", paper + round(MB_PER_LESSON * len(self._taught))),
        ]

    def fit(self, candidate: Candidate, folder: Path) -> None:
        self._lens.save(folder)
        if candidate.name in GUIDANCE:
            Scorer.of_feature(GUIDANCE[candidate.name], COSINE_IN_LOG_ODDS).save(folder)
            return
        blend = candidate.kind == "blend"
        scorer = fit_blend(list(self._contenders()), self._seed) if blend else Scorer.of_feature(NETWORK)
        scorer.save(folder)
        # A blend that gives the network no weight is served without it.
        if scorer.weights[-1]:
            variant = ABLATIONS.get(candidate.name)
            (self._training.fit(variant, self._periods) if variant else self._whole).save(folder)

    @cached_property
    def _archive(self) -> Archive:
        return Archive(self._community, DoctorRoster(self._community))

    @cached_property
    def _profiles(self) -> list[str]:
        return [profile_text(doctor) for doctor in self._archive.roster.members]

    @cached_property
    def _lens(self) -> Lens:
        profiles = self._community.read([text for text in self._profiles if text][-TEXTS_FOR_THE_LENS:])
        return fit_lens([example.reading for example in self._examples[-TEXTS_FOR_THE_LENS:]], profiles, self._seed)

    @cached_property
    def _periods(self) -> list[Period]:
        return periods_of(self._archive, self._taught)

    @cached_property
    def _training(self) -> ExpertTraining:
        parts = (self._community, self._archive, self._lens, self._background)
        return ExpertTraining(*parts, self._taught, self._seed, self._device)

    @cached_property
    def _whole(self) -> TrainedExpert:
        return self._training.fit(WHOLE, self._periods)

    def _contenders(self) -> Iterator[Contenders]:
        lens, roster, read = self._lens, self._archive.roster, self._community.read
        questions = Shelf(lens, GRAMS_KEPT_OF_A_CASE).see(self._archive.texts, read)
        profiles = Shelf(lens).see(self._profiles, read)
        chances = iter(StandInRouter(self._background.router, roster.directory.ids, self._taught).out_of_fold())
        # The blend must see the network at work on questions that came after those it learned from.
        early = max(1, int(EARLY_NETWORK_SHARE * len(self._periods)))
        network = self._training.fit(WHOLE, self._periods[:early])
        for number, period in with_progress(list(enumerate(self._periods)), "Gathering features"):
            snapshot = Snapshot(lens, roster, period.standing, questions, profiles)
            scores = network.scorer(period.standing) if number >= early else None
            for lesson in period.lessons:
                question, reading = lesson.example.question, lesson.example.reading
                query, places = Query(question, reading.vector, lens.see([reading]), next(chances)), lesson.could_answer
                if places is None:
                    places = largest(snapshot.rough_scores(query), period.present, SHORT_LIST + LESS_USED_ON_IT)
                gains = (places[:, None] == lesson.answered) @ lesson.gains
                if len(places) > 1 and gains.any():
                    features = snapshot.evidence(query, places).features
                    features[:, -1] = scores(lesson, places) if scores else 0
                    yield Contenders(features, gains, scores is not None)
