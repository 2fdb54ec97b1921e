"""What the running bot does besides talking: chores, the daily jobs, new models and the training queue."""

import asyncio
import contextlib
import logging
import threading
from collections.abc import Awaitable, Callable, Iterator
from concurrent.futures import Future, wait
from datetime import UTC, datetime, timedelta
from functools import partial, wraps
from typing import Any, TypeVar

from apscheduler.schedulers.asyncio import AsyncIOScheduler

from bot.core.clock import Clock, zone_from_name
from bot.core.context import ReadContext, WriteContext
from bot.matching.live_engines import LiveEngines
from bot.members.privacy import erase_expired
from bot.moderation.digests import send_digests
from bot.runtime.deadlines import DEADLINES
from bot.runtime.transactions import TransactionRunner
from engines.resources import TextResources
from jobs import schedule
from jobs.config import WorkerConfig
from jobs.failures import cause_of
from jobs.queue.supervisor import Supervisor
from jobs.schedule import queue_due_engines
from storage import backups
from storage.store import Store
from storage.tables.alerts import SystemEvent

log = logging.getLogger(__name__)

Result = TypeVar("Result")

SECONDS_BETWEEN_ROUNDS = 5
SECONDS_TO_FINISH = 5


class BackgroundWork:
    def __init__(
        self,
        runner: TransactionRunner,
        engines: LiveEngines,
        resources: TextResources,
        config: WorkerConfig,
        clock: Clock,
        local_worker: bool,
    ) -> None:
        self._runner = runner
        self._engines = engines
        self._clock = clock
        self.resources = resources
        self.worker_config = config
        self.supervisor = Supervisor(config, local_worker)
        self._daily_turn = asyncio.Lock()
        self._refresh_turn = asyncio.Lock()
        self._under_way: set[Future[Any]] = set()

    @contextlib.contextmanager
    def scheduled(self) -> Iterator[None]:
        scheduler = AsyncIOScheduler(timezone="UTC", job_defaults={"misfire_grace_time": None})
        for job in (self.run_deadlines, self.run_daily_jobs, self.refresh_engines, self.supervise_queue):
            scheduler.add_job(
                _quietly(job), "interval", seconds=SECONDS_BETWEEN_ROUNDS, next_run_time=datetime.now(UTC)
            )
        scheduler.start()
        try:
            yield
        finally:
            scheduler.shutdown(wait=False)
            self.supervisor.close()
            wait(set(self._under_way), SECONDS_TO_FINISH)

    async def in_thread(self, work: Callable[[Store], Result]) -> Result:
        """Runs work on its own thread and connection, so that it holds up no message."""

        outcome: Future[Result] = Future()

        def run() -> None:
            if outcome.set_running_or_notify_cancel():
                try:
                    with contextlib.closing(Store(self.worker_config.data)) as store:
                        result = work(store)
                    outcome.set_result(result)
                except Exception as error:
                    outcome.set_exception(error)
            self._under_way.discard(outcome)

        self._under_way.add(outcome)
        # Not a pool's thread, which a stop would wait for, however long it had left to embed.
        threading.Thread(target=run, daemon=True).start()
        return await asyncio.wrap_future(outcome)

    async def refresh_engines(self) -> None:
        async with self._refresh_turn:
            await self.in_thread(self._engines.refresh)

    async def supervise_queue(self) -> None:
        await self.in_thread(lambda store: self.supervisor.check(store, datetime.now(UTC)))

    async def run_deadlines(self) -> None:
        for chore in DEADLINES:
            try:
                await self._runner.write(chore)
            except Exception:
                log.exception("The chore %s failed", chore.__name__)
        await self._runner.read(lambda ctx: ctx.store.scrub())

    async def run_daily_jobs(self) -> None:
        async with self._daily_turn:
            for name in await self._runner.write(_due):
                try:
                    await self._do_daily(name)
                except Exception as error:
                    log.exception("The daily %s failed", name)
                    await self._runner.write(partial(_report_failure, name, cause_of(error)))
                await self._runner.write(partial(_mark_done, name))

    async def _do_daily(self, name: str) -> None:
        if name == "retention":
            while await self._runner.write(erase_expired):
                pass
        elif name == "backup":
            try:
                await self.in_thread(lambda store: backups.back_up(store, self._clock()))
            finally:
                backups.remove_older(
                    self.worker_config.data, datetime.now(UTC) - timedelta(days=schedule.BACKUP_DAYS_KEPT)
                )
        elif name == "retraining":
            await self.in_thread(
                lambda store: queue_due_engines(store, self.resources, self.worker_config.pins, self._clock())
            )
        else:
            await self._runner.write(send_digests)


def _quietly(job: Callable[[], Awaitable[None]]) -> Callable[[], Awaitable[None]]:
    """Hides a job's cancellation, which APScheduler would log as an error at a clean stop."""

    @wraps(job)
    async def run() -> None:
        with contextlib.suppress(asyncio.CancelledError):
            await job()

    return run


def _due(ctx: ReadContext) -> list[str]:
    return schedule.due(ctx.store, ctx.clock(), zone_from_name(ctx.policy.time_zone))


def _mark_done(name: str, ctx: WriteContext) -> None:
    schedule.mark_done(ctx.store, name, ctx.clock())


def _report_failure(name: str, reason: str, ctx: WriteContext) -> None:
    ctx.store.events.add(SystemEvent(kind="daily-failed", details={"job": name, "reason": reason}))
