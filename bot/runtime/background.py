"""What the running bot does besides talking: chores, the daily jobs, new models and the training queue."""

import asyncio
import contextlib
import logging
import threading
from collections.abc import Awaitable, Callable, Iterator
from concurrent.futures import Future, wait
from datetime import UTC, datetime, timedelta
from functools import partial
from typing import Any, TypeVar

from bot.core.clock import zone_from_name
from bot.core.context import ReadContext, WriteContext
from bot.matching.live_engines import EngineContext, LiveEngines
from bot.members.privacy import erase_expired
from bot.moderation.digests import send_digests
from bot.runtime import problems
from bot.runtime.clock_watch import ClockWatch
from bot.runtime.deadlines import DEADLINES, Chore
from bot.runtime.transactions import TransactionRunner
from engines.resources import TextResources
from jobs import schedule
from jobs.config import WorkerConfig
from jobs.failures import cause_of
from jobs.queue.supervisor import Supervisor
from jobs.schedule import queue_due_engines
from storage import backups
from storage.store import Store

log = logging.getLogger(__name__)

Result = TypeVar("Result")

SECONDS_BETWEEN_ROUNDS = 5
SECONDS_TO_FINISH = 5
RETRY_AFTER = timedelta(hours=1)


class BackgroundWork:
    def __init__(
        self,
        runner: TransactionRunner,
        engines: LiveEngines,
        resources: TextResources,
        config: WorkerConfig,
        clock_watch: ClockWatch,
        local_worker: bool,
    ) -> None:
        self._runner = runner
        self._engines = engines
        self._clock_watch = clock_watch
        self._clock = clock_watch.clock
        self._failed_at: dict[str, datetime] = {}
        self.resources = resources
        self.worker_config = config
        self.supervisor = Supervisor(config, local_worker)
        self._daily_turn = asyncio.Lock()
        self._refresh_turn = asyncio.Lock()
        self._under_way: set[Future[Any]] = set()

    @contextlib.contextmanager
    def scheduled(self) -> Iterator[None]:
        jobs = (self.run_deadlines, self.run_daily_jobs, self.refresh_engines, self.supervise_queue)
        rounds = [asyncio.create_task(_repeat(job)) for job in jobs]
        try:
            yield
        finally:
            for task in rounds:
                task.cancel()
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
        await self._clock_watch.check()
        for chore in DEADLINES:
            try:
                while await self._runner.write(partial(_do_a_batch, chore)):
                    pass
            except Exception:
                log.exception("The chore %s failed", chore.__name__)
        await self._runner.read(lambda ctx: ctx.store.scrub())

    async def run_daily_jobs(self) -> None:
        async with self._daily_turn:
            await self._clock_watch.check()
            for name in await self._runner.write(self._due):
                try:
                    await self._do_daily(name)
                except Exception as error:
                    log.exception("The daily %s failed", name)
                    self._failed_at[name] = self._clock()
                    await self._runner.write(partial(_mark_failed, name, cause_of(error)))
                else:
                    await self._runner.write(partial(_mark_done, name))

    def _due(self, ctx: ReadContext) -> list[str]:
        """Returns the jobs whose hour has come, and those that failed an hour ago or before this start."""
        now = ctx.clock()
        if not self._clock.is_checked and schedule.is_long_overdue(ctx.store, "retention", now):
            return []  # Nothing is erased on the word of a clock that has leapt, until Telegram has given a date.
        due = schedule.due(ctx.store, now, zone_from_name(ctx.policy.time_zone))
        resting = {name for name, moment in self._failed_at.items() if abs(now - moment) < RETRY_AFTER}
        failed = problems.current(ctx.store).keys() - resting
        return [name for name in schedule.HOURS if name in due or name in failed]

    async def _do_daily(self, name: str) -> None:
        if name == "retention":
            while await self._runner.write(erase_expired):
                await self._clock_watch.check()
            await self.in_thread(Store.rebuild)
        elif name == "backup":
            try:
                await self.in_thread(lambda store: backups.back_up(store, self._clock()))
            finally:
                await self._clock_watch.check()
                now = self._clock()
                backups.remove_older(self.worker_config.data, now - timedelta(days=schedule.BACKUP_DAYS_KEPT), now)
        elif name == "retraining":
            await self.in_thread(
                lambda store: queue_due_engines(store, self.resources, self.worker_config.pins, self._clock())
            )
        else:
            await self._runner.write(send_digests)


async def _repeat(job: Callable[[], Awaitable[None]]) -> None:
    """Runs a job every few seconds, by the monotonic clock.

    APScheduler goes by the time of day, so once a clock that was a year ahead is put right, it would wait for a year.
    """
    while True:
        try:
            await job()
        except Exception:
            log.exception("The round of %s failed", job.__name__)
        await asyncio.sleep(SECONDS_BETWEEN_ROUNDS)


def _do_a_batch(chore: Chore, ctx: EngineContext) -> bool:
    has_more = bool(chore(ctx))
    # One dispatch after the last batch does for all of them.
    ctx.changes.dispatch_due &= not has_more
    return has_more


def _mark_done(name: str, ctx: WriteContext) -> None:
    schedule.mark_done(ctx.store, name, ctx.clock())
    problems.clear(ctx.store, name, "daily-mended")


def _mark_failed(name: str, reason: str, ctx: WriteContext) -> None:
    schedule.mark_done(ctx.store, name, ctx.clock())
    problems.report(ctx.store, name, "daily-failed", job=name, reason=reason)
