"""What an engine may learn from, what it is judged on, and whether retraining is due."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from engines.catalogue import EngineCatalogue
from engines.community import Community
from engines.errors import Skipped
from engines.records import Member, Question
from engines.resources import TextResources
from engines.trainable import Kind, Trainable
from jobs.training import holdout
from storage.community import load_community
from storage.live_models import ModelInputs, live_record
from storage.store import Store
from storage.tables.models import Model, Source
from storage.tables.table import UNCONFIRMED_RESTORE


@dataclass(frozen=True)
class TrainingPlan:
    questions: Sequence[Question]
    """The labelled ones, oldest first."""
    held_out: set[str]
    rival: Model | None
    """The live model, unless it is the starter or has to go whoever wins."""


@dataclass
class Planner:
    """Plans one run of one engine. It reads the community once, when it first needs it."""

    store: Store
    resources: TextResources
    name: str
    pin: Kind | None = None

    @cached_property
    def community(self) -> Community:
        community = load_community(self.store, self.resources)
        return replace(community, members=self.store.members.learnable(community.members))

    def for_engine(self, name: str, pin: Kind | None) -> "Planner":
        """Returns another engine's planner, which shares this one's reading of the community."""
        other = Planner(self.store, self.resources, name, pin)
        other.community = self.community
        return other

    @cached_property
    def basis(self) -> ModelInputs:
        return ModelInputs(self.resources.reader.encoder.version, self.community.directory.ids)

    @cached_property
    def outdated(self) -> list[Model]:
        """The models that no longer fit the community, or that learned from something since erased or taken back."""
        models = self.store.models
        allowed = self.sources(self.community.history)
        return [one for one in models.good(self.name) if not self.basis.fits(one) or models.sources(one) - allowed]

    @cached_property
    def engine(self) -> Trainable:
        return EngineCatalogue(self.resources, self.community).trainable(self.name)

    def sources(self, questions: Sequence[Question]) -> set[Source]:
        """Returns what a model learns from.

        The router reads only its labelled questions. The others read the whole history, and helpers' profiles.
        """
        if self.name == "router":
            return {(question.id, "") for question in questions}
        helpers = {("", member.id) for member in self.community.members if member.role != "patient"}
        described = (
            one for one in self.community.members if any(getattr(one, name) for name in Member.SELF_DESCRIPTION)
        )
        return (
            helpers
            | {("", f"{member.id}\ndescription") for member in described}
            | {(one.id, id) for one in self.community.history for id in ("", *(a.id for a in one.answers))}
        )

    def plan(self) -> TrainingPlan:
        if self.pin == "starter":
            raise Skipped("A setting pins the starter.")
        live = live_record(self.store, self.name, self.basis, self.pin)
        return self.plan_against(live if live and live.kind != "starter" and live not in self.outdated else None)

    def is_due(self) -> bool:
        """Returns whether a night's retraining would be worth its while."""
        if self.outdated:
            return True
        try:
            labels = len(self.plan().questions)
            last = self.store.runs.last_compared(self.name)
        except Skipped:
            return False
        return last is None or abs(labels - last.labels) >= holdout.FEWEST_ROWS

    def plan_against(self, rival: Model | None) -> TrainingPlan:
        if self.store.notes.get(UNCONFIRMED_RESTORE):
            raise Skipped("A backup was restored, and no moderator has yet confirmed who may be learned from.")
        questions = [question for question in self.community.history if self.engine.is_labelled(question)]
        seen = self.store.models.questions_seen(rival) if rival else set()
        if reason := self.engine.shortfall(questions) or holdout.shortfall(questions, seen):
            raise Skipped(f"Too little data: {reason}.")
        return TrainingPlan(questions, holdout.held_out(questions, seen), rival)
