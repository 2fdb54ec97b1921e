"""Retrains an engine and promotes what wins. The path is the same for all of them."""

import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from engines.errors import CareRelayError, Skipped
from engines.trainable import Candidate
from jobs.child import cause_of
from jobs.contest import LIVE, STARTER, Contest
from jobs.live_models import Basis, load_live
from jobs.memory import free_memory_mb
from jobs.planning import Plan, Planner
from jobs.promotion import Promotion, conclude
from jobs.remote.upload import Upload
from jobs.turn import training_turn
from storage.registry import Model, Run

REFIT = "refit"


@dataclass
class Trainer(Planner):
    free_memory_mb: Callable[[], int] = free_memory_mb

    def evaluate(self) -> Contest:
        """Every kind of model side by side. Changes nothing that is live."""
        with training_turn(self.store) as scratch:
            contest = self._contest(self.plan_against(None).held_out)
            contest.judge(STARTER.name, contest.engine.starter())
            contest.fit_candidates(scratch, studies=True)
        return contest

    def retrain(self, leased: Run | None = None, upload: Upload | None = None) -> Run:
        with training_turn(self.store, patient=leased is not None) as scratch:
            with self.store.transaction():
                run = leased or self.store.runs.add(Run(engine=self.name, started_at=datetime.now(UTC)))
            promotion = None
            try:
                promotion = self._compete(run, scratch, upload)
            except Skipped as reason:
                run.state, run.reason = "skipped", str(reason)
            except BaseException as error:
                run.state, run.reason = "failed", cause_of(error)
                if not isinstance(error, CareRelayError | MemoryError):
                    raise
            finally:
                conclude(self.store, run, promotion, self.outdated)
        return run

    def _contest(self, held_out: set[str]) -> Contest:
        contest = Contest.over(self.knowledge, self.community, self.name, held_out)
        contest.free_memory_mb = self.free_memory_mb
        return contest

    def _compete(self, run: Run, scratch: Path, upload: Upload | None) -> Promotion | None:
        # First, so that a model that does not load is set aside before the plan counts on it.
        _, live_model = load_live(self.store, self.name, self.engine, self.basis, self.pin)
        plan = self.plan()
        contest = self._contest(upload.ticket.held_out if upload else plan.held_out)
        if plan.rival:
            contest.judge(LIVE, live_model)
        if self.pin is None:
            contest.judge(STARTER.name, contest.engine.starter())
        if upload:
            self._enter_upload(contest, upload)
        else:
            contest.fit_candidates(scratch, self.pin)
        if not contest.fitted:
            raise Skipped(" ".join(contest.left_out))
        winner = contest.winner()
        verdict = f"{winner.name} won" if winner else f"Nothing beat the {'live model' if plan.rival else 'starter'}"
        grounds = f"on {contest.engine.headline} over {len(contest.held_out):,} held-out questions."
        run.figures, run.labels, run.device = contest.figures, len(plan.questions), contest.device
        promotion = self._promotion(contest, winner, plan, scratch, upload) if winner else None
        run.state, run.reason = "promoted" if winner else "rejected", " ".join([verdict, grounds, *contest.left_out])
        run.questions_per_second = contest.questions_per_second or None
        return promotion

    def _enter_upload(self, contest: Contest, upload: Upload) -> None:
        ticket, result = upload.ticket, upload.result
        erased = ticket.sources - self.sources(self.community.history)
        if erased or Basis(ticket.encoder, ticket.departments) != self.basis:
            raise CareRelayError("Something was erased, or the departments changed, while the worker was training.")
        reserved = result.kind == "starter" or result.name in (LIVE, REFIT, STARTER.name)
        if reserved or self.pin not in (None, result.kind):
            raise CareRelayError("The worker sent a kind of model that was not asked for.")
        contest.seed, contest.device = result.seed, result.device
        contest.questions_per_second = result.questions_per_second
        contest.enter(upload.candidate, upload.trial)
        # The refit has seen the held-out questions, so it should be no worse on them.
        contest.judge(REFIT, contest.engine.load(result.kind, upload.final))
        if contest.clearly_beats(result.name, REFIT):
            raise CareRelayError("The worker's refitted model is worse than the one that it was compared as.")
        del contest.figures[REFIT]

    def _promotion(
        self, contest: Contest, winner: Candidate, plan: Plan, scratch: Path, upload: Upload | None
    ) -> Promotion:
        if winner is STARTER:
            folder, questions, sources = Path(tempfile.mkdtemp(dir=scratch)), [], set()
        elif upload:
            questions = [question for question in plan.questions if question.id in upload.ticket.labelled]
            folder, sources = upload.final, upload.ticket.sources
        else:
            folder, questions = contest.refit(winner, scratch), list(plan.questions)
            sources = self.sources(questions)
        dates = [question.asked_at for question in questions if question.asked_at]
        model = Model(
            engine=self.name,
            kind=winner.kind,
            name=winner.name,
            trained_at=datetime.now(UTC),
            rows=len(questions),
            first_asked_at=min(dates, default=None),
            last_asked_at=max(dates, default=None),
            seed=contest.seed,
            device=contest.device,
            encoder=self.basis.encoder,
            departments=self.basis.departments,
            figures=contest.figures[winner.name],
        )
        return Promotion(model, folder, sources, {question.id for question in questions})
