"""Retrains an engine and promotes what wins. The path is the same for all of them."""

import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from engines.errors import CareRelayError, Skipped
from engines.trainable import Candidate
from jobs.failures import cause_of
from jobs.memory import free_memory_mb
from jobs.training.lock import training_lock
from jobs.training.model_selection import LIVE, STARTER, ModelSelection
from jobs.training.planning import Planner, TrainingPlan
from jobs.training.promotion import Promotion, finish_run
from jobs.training.uploads import Upload
from storage.live_models import ModelInputs, load_live
from storage.tables.models import Model, Run

REFIT = "refit"


@dataclass
class Trainer(Planner):
    free_memory_mb: Callable[[], int] = free_memory_mb

    def evaluate(self) -> ModelSelection:
        """Compares every kind of model side by side, and changes nothing that is live."""
        with training_lock(self.store) as scratch:
            selection = self._selection(self.plan_against(None).held_out)
            selection.judge(STARTER.name, selection.engine.starter())
            selection.fit_candidates(scratch, studies=True)
        return selection

    def retrain(self, leased: Run | None = None, upload: Upload | None = None) -> Run:
        with training_lock(self.store, patient=leased is not None) as scratch:
            with self.store.transaction():
                run = leased or self.store.runs.add(Run(engine=self.name, started_at=datetime.now(UTC)))
            promotion = None
            try:
                promotion = self._compete(run, scratch, upload)
            except Skipped as reason:
                run.state = "skipped"
                run.reason = str(reason)
            except BaseException as error:
                run.state = "failed"
                run.reason = cause_of(error)
                if not isinstance(error, CareRelayError | MemoryError):
                    raise
            finally:
                finish_run(self.store, run, promotion, self.outdated)
        return run

    def _selection(self, held_out: set[str]) -> ModelSelection:
        selection = ModelSelection.over(self.resources, self.community, self.name, held_out)
        selection.free_memory_mb = self.free_memory_mb
        return selection

    def _compete(self, run: Run, scratch: Path, upload: Upload | None) -> Promotion | None:
        # First, so that a model that does not load is set aside before the plan counts on it.
        _, live_model = load_live(self.store, self.name, self.engine, self.basis, self.pin)
        plan = self.plan()
        selection = self._selection(upload.manifest.held_out if upload else plan.held_out)
        if plan.rival:
            selection.judge(LIVE, live_model)
        if self.pin is None:
            selection.judge(STARTER.name, selection.engine.starter())
        if upload:
            self._enter_upload(selection, upload)
        else:
            selection.fit_candidates(scratch, self.pin)
        if not selection.fitted:
            raise Skipped(" ".join(selection.left_out))
        winner = selection.winner()
        rival = "live model" if plan.rival else "starter"
        verdict = f"{winner.name} was chosen" if winner else f"No new model beat the {rival}"
        grounds = f"on {selection.engine.headline} over {len(selection.held_out):,} held-out questions."
        run.figures = selection.figures
        run.labels = len(plan.questions)
        run.device = selection.device
        promotion = self._promotion(selection, winner, plan, scratch, upload) if winner else None
        run.state = "promoted" if winner else "rejected"
        run.reason = " ".join([verdict, grounds, *selection.left_out])
        run.questions_per_second = selection.questions_per_second or None
        return promotion

    def _enter_upload(self, selection: ModelSelection, upload: Upload) -> None:
        manifest = upload.manifest
        result = upload.result
        erased = manifest.sources - self.sources(self.community.history)
        if erased or ModelInputs(manifest.encoder, manifest.departments) != self.basis:
            raise CareRelayError("Something was erased, or the departments changed, while the worker was training.")
        reserved = result.kind == "starter" or result.name in (LIVE, REFIT, STARTER.name)
        if reserved or self.pin not in (None, result.kind):
            raise CareRelayError("The worker sent a kind of model that was not asked for.")
        selection.seed = result.seed
        selection.device = result.device
        selection.questions_per_second = result.questions_per_second
        selection.enter(upload.candidate, upload.trial)
        # The refit has seen the held-out questions, so it should be no worse on them.
        selection.judge(REFIT, selection.engine.load(result.kind, upload.final))
        if selection.clearly_beats(result.name, REFIT):
            raise CareRelayError("The worker's refitted model is worse than the one that it was compared as.")
        del selection.figures[REFIT]

    def _promotion(
        self, selection: ModelSelection, winner: Candidate, plan: TrainingPlan, scratch: Path, upload: Upload | None
    ) -> Promotion:
        if winner is STARTER:
            folder = Path(tempfile.mkdtemp(dir=scratch))
            questions = []
            sources = set()
        elif upload:
            questions = [question for question in plan.questions if question.id in upload.manifest.labelled]
            folder = upload.final
            sources = upload.manifest.sources
        else:
            folder = selection.refit(winner, scratch)
            questions = list(plan.questions)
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
            seed=selection.seed,
            device=selection.device,
            encoder=self.basis.encoder,
            departments=self.basis.departments,
            figures=selection.figures[winner.name],
        )
        return Promotion(model, folder, sources, {question.id for question in questions})
