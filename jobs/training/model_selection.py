"""Fits an engine's candidates on the past, and judges them on what came after."""

import math
import os
import tempfile
import time
from collections.abc import Callable, Sequence, Set
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

from engines.catalogue import EngineCatalogue
from engines.community import Community
from engines.progress import console
from engines.resources import TextResources
from engines.trainable import Candidate, Example, Figures, Kind, Trainable
from jobs.memory import free_memory_mb

STARTER = Candidate("starter", "starter", 0)
LIVE = "live"
# About one standard error of the difference between two models' figures, times the root of the number of rows.
NOISE = 0.3
MOST_THREADS = 4


def _prepare_device() -> str:
    import torch
    from threadpoolctl import threadpool_limits

    from engines.device_check import choose_device

    # With every core taken, the threads spin waiting for whichever shares one with the bot: ten times slower.
    threads = max(1, min((os.cpu_count() or 1) - 1, MOST_THREADS))
    torch.set_num_threads(threads)
    threadpool_limits(threads)
    device, why_not = choose_device()
    if why_not:
        console.print(why_not, markup=False)
    return device


@dataclass
class ModelSelection:
    engine: Trainable
    blind_engine: Trainable
    """The same, bound to a community from which the held-out questions are missing."""
    examples: Sequence[Example]
    """Oldest first."""
    held_out: Set[str]
    seed: int = 0
    device: str = ""
    questions_per_second: float = 0
    """Of the refit."""
    free_memory_mb: Callable[[], int] = free_memory_mb
    figures: dict[str, Figures] = field(default_factory=dict)
    fitted: list[Candidate] = field(default_factory=list)
    trials: dict[str, Path] = field(default_factory=dict)
    left_out: list[str] = field(default_factory=list)
    """Why each candidate that did not take part did not."""

    @classmethod
    def over(cls, resources: TextResources, community: Community, name: str, held_out: Set[str]) -> Self:
        engine, blind = (
            EngineCatalogue(resources, one).trainable(name) for one in (community, community.without(held_out))
        )
        questions = [question for question in community.history if engine.is_labelled(question)]
        readings = community.read([question.full_text for question in questions])
        return cls(engine, blind, list(map(Example, questions, readings)), held_out)

    def judge(self, name: str, model: object) -> None:
        recent = [example for example in self.examples if example.question.id in self.held_out]
        self.figures[name] = self.engine.figures(model, recent)

    def enter(self, candidate: Candidate, folder: Path) -> None:
        self.judge(candidate.name, self.engine.load(candidate.kind, folder))
        self.fitted.append(candidate)
        self.trials[candidate.name] = folder

    def fit_candidates(self, scratch: Path, only: Kind | None = None, studies: bool = False) -> None:
        self.device = _prepare_device()
        past = [example for example in self.examples if example.question.id not in self.held_out]
        fitting = self.blind_engine.fitting(past, self.seed, self.device)
        free = self.free_memory_mb()
        for candidate in fitting.candidates():
            if only not in (None, candidate.kind) or (candidate.study and not studies):
                continue
            # The refit is on every example, so it needs more than this fit does.
            needed = round(candidate.memory_mb * len(self.examples) / len(past))
            if needed > free:
                self.left_out.append(f"{candidate.name} needs about {needed:,} MB of memory, and {free:,} MB is free.")
                continue
            console.print(f"Fitting {candidate.name} on {len(past):,} questions, on {self.device}", markup=False)
            fitting.fit(candidate, folder := Path(tempfile.mkdtemp(dir=scratch)))
            self.enter(candidate, folder)

    def score(self, name: str) -> float:
        return self.figures[name][self.engine.headline]

    def clearly_beats(self, one: str, other: str) -> bool:
        return self.score(one) - self.score(other) > NOISE / math.sqrt(len(self.held_out))

    def best_candidate(self) -> Candidate:
        """Returns the fullest, which has the others among its inputs, unless one of them leads by more than chance."""
        leader = max(self.fitted, key=lambda candidate: self.score(candidate.name))
        return leader if self.clearly_beats(leader.name, self.fitted[-1].name) else self.fitted[-1]

    def winner(self) -> Candidate | None:
        """Returns the candidate to promote, or None if what is live stays. Only those that were judged take part."""
        best = self.best_candidate()
        if LIVE not in self.figures:
            return None if STARTER.name in self.figures and self._starter_stays_against(best) else best
        if STARTER.name in self.figures and all(self.clearly_beats(STARTER.name, name) for name in (LIVE, best.name)):
            return STARTER
        # The trial flatters what is live: it chose which of the chat's questions got labels, and the refit learns more.
        return None if self.clearly_beats(LIVE, best.name) else best

    def refit(self, winner: Candidate, scratch: Path) -> Path:
        folder = Path(tempfile.mkdtemp(dir=scratch))
        started = time.monotonic()
        console.print(f"Refitting {winner.name} on all {len(self.examples):,} questions", markup=False)
        self.engine.fitting(self.examples, self.seed, self.device).fit(winner, folder)
        self.questions_per_second = len(self.examples) / (time.monotonic() - started)
        self.engine.load(winner.kind, folder)
        return folder

    def _starter_stays_against(self, candidate: Candidate) -> bool:
        if candidate.kind == "blend" and self.engine.favours_blend:
            return self.clearly_beats(STARTER.name, candidate.name)
        return self.score(STARTER.name) > self.score(candidate.name)
