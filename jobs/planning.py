"""What an engine may learn from, what it is judged on, and whether retraining is due."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from engines.community import Community
from engines.errors import Skipped
from engines.records import Member, Question
from engines.trainable import Kind, Trainable
from jobs import holdout
from jobs.catalogue import Catalogue
from jobs.knowledge import Knowledge
from jobs.live_models import Basis, live_record
from storage.registry import Model, Source
from storage.store import Store


@dataclass(frozen=True)
class Plan:
    questions: Sequence[Question]
    """The labelled ones, oldest first."""
    held_out: set[str]
    rival: Model | None
    """The live model, unless it is the starter or has to go whoever wins."""


@dataclass
class Planner:
    """For one run: it reads the community once, when it first needs it."""

    store: Store
    knowledge: Knowledge
    name: str
    pin: Kind | None = None

    @cached_property
    def community(self) -> Community:
        return replace(self.knowledge.community(self.store), members=self.store.members.learnable())

    @cached_property
    def basis(self) -> Basis:
        return Basis(self.knowledge.reader.encoder.version, self.community.directory.ids)

    @cached_property
    def outdated(self) -> list[Model]:
        """Those that no longer fit the community, or that learned from something since erased or taken back."""
        models, allowed = self.store.models, self.sources(self.community.history)
        return [one for one in models.good(self.name) if not self.basis.fits(one) or models.sources(one) - allowed]

    @cached_property
    def engine(self) -> Trainable:
        return Catalogue(self.knowledge, self.community).trainable(self.name)

    def sources(self, questions: Sequence[Question]) -> set[Source]:
        """The router reads only its labelled questions. The others read the whole history, and helpers' profiles."""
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

    def plan(self) -> Plan:
        if self.pin == "starter":
            raise Skipped("A setting pins the starter.")
        live = live_record(self.store, self.name, self.basis, self.pin)
        return self.plan_against(live if live and live.kind != "starter" and live not in self.outdated else None)

    def is_due(self) -> bool:
        """Whether a night's retraining would be worth its while."""
        if self.outdated:
            return True
        try:
            labels, last = len(self.plan().questions), self.store.runs.last_compared(self.name)
        except Skipped:
            return False
        return last is None or abs(labels - last.labels) >= holdout.FEWEST_ROWS

    def plan_against(self, rival: Model | None) -> Plan:
        questions = [question for question in self.community.history if self.engine.is_labelled(question)]
        seen = self.store.models.questions_seen(rival) if rival else set()
        if reason := self.engine.shortfall(questions) or holdout.shortfall(questions, seen):
            raise Skipped(f"Too little data: {reason}.")
        return Plan(questions, holdout.held_out(questions, seen), rival)
