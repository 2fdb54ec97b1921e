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

from bot.clock import Clock
from bot.desk import Desk
from bot.life.deadlines import CHORES
from bot.live_engines import LiveEngines
from bot.people.privacy import erase_expired
from bot.people.quiet_hours import zone_called
from bot.relay import Relay
from bot.review.digests import send_digests
from jobs import daily
from jobs.child import cause_of
from jobs.knowledge import Knowledge
from jobs.nightly import queue_due_engines
from jobs.supervisor import Supervisor
from jobs.workshop import Workshop
from storage import backups
from storage.alerts import Event
from storage.store import Store

log = logging.getLogger(__name__)

Result = TypeVar("Result")

SECONDS_BETWEEN_ROUNDS = 5
SECONDS_TO_FINISH = 5


class Background:
    def __init__(
        self,
        desk: Desk,
        engines: LiveEngines,
        knowledge: Knowledge,
        workshop: Workshop,
        clock: Clock,
        local_worker: bool,
    ) -> None:
        self._desk, self._engines, self._clock = desk, engines, clock
        self.knowledge, self.workshop = knowledge, workshop
        self.supervisor = Supervisor(workshop, local_worker)
        self._daily_turn, self._refresh_turn = asyncio.Lock(), asyncio.Lock()
        self._under_way: set[Future[Any]] = set()

    @contextlib.contextmanager
    def scheduled(self) -> Iterator[None]:
        scheduler = AsyncIOScheduler(timezone="UTC", job_defaults={"misfire_grace_time": None})
        for job in (self.do_chores, self.do_daily_jobs, self.refresh_engines, self.tend_queue):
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

    async def beside(self, work: Callable[[Store], Result]) -> Result:
        """On another thread and connection than the desk's, so that it holds up no message."""

        outcome: Future[Result] = Future()

        def run() -> None:
            if outcome.set_running_or_notify_cancel():
                try:
                    with contextlib.closing(Store(self.workshop.data)) as store:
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
            await self.beside(self._engines.refresh)

    async def tend_queue(self) -> None:
        await self.beside(lambda store: self.supervisor.tend(store, datetime.now(UTC)))

    async def do_chores(self) -> None:
        for chore in CHORES:
            try:
                await self._desk.write(chore)
            except Exception:
                log.exception("The chore %s failed", chore.__name__)
        await self._desk.read(lambda relay: relay.store.scrub())

    async def do_daily_jobs(self) -> None:
        async with self._daily_turn:
            for name in await self._desk.write(_due):
                try:
                    await self._do_daily(name)
                except Exception as error:
                    log.exception("The daily %s failed", name)
                    await self._desk.write(partial(_report_failure, name, cause_of(error)))
                await self._desk.write(partial(_mark_done, name))

    async def _do_daily(self, name: str) -> None:
        if name == "retention":
            while await self._desk.write(erase_expired):
                pass
        elif name == "backup":
            try:
                await self.beside(lambda store: backups.back_up(store, self._clock()))
            finally:
                backups.remove_older(self.workshop.data, datetime.now(UTC) - timedelta(days=daily.BACKUP_DAYS_KEPT))
        elif name == "retraining":
            await self.beside(lambda store: queue_due_engines(store, self.knowledge, self.workshop.pins, self._clock()))
        else:
            await self._desk.write(send_digests)


def _quietly(job: Callable[[], Awaitable[None]]) -> Callable[[], Awaitable[None]]:
    """APScheduler would log a job that is cut short by a clean stop as an error."""

    @wraps(job)
    async def run() -> None:
        with contextlib.suppress(asyncio.CancelledError):
            await job()

    return run


def _due(relay: Relay) -> list[str]:
    return daily.due(relay.store, relay.clock(), zone_called(relay.policy.time_zone))


def _mark_done(name: str, relay: Relay) -> None:
    daily.mark_done(relay.store, name, relay.clock())


def _report_failure(name: str, reason: str, relay: Relay) -> None:
    relay.store.events.add(Event(kind="daily-failed", details={"job": name, "reason": reason}))
