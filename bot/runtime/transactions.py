"""Runs use cases on one thread, each in a transaction with the messages that it causes."""

import asyncio
import contextlib
import logging
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from bot.conversation.commands import sync_menu
from bot.core.context import Changes
from bot.core.translation import N_
from bot.emergencies.alerts import sync_alerts
from bot.emergencies.taking import release_orphaned
from bot.library.offering import sync_offer
from bot.matching.live_engines import EngineContext
from bot.moderation.holding import sync_held
from bot.moderation.people import sync_person
from bot.questions.dispatch import dispatch
from bot.questions.sync_messages import (
    sync_askers_attachments,
    sync_card,
    sync_follow_ups,
    sync_pings,
    sync_replies,
    sync_summaries,
)
from storage.database import is_unavailable
from storage.tables.outbox import MessageKind
from storage.tables.threads import Thread

log = logging.getLogger(__name__)

Result = TypeVar("Result")

SECONDS_BETWEEN_TRIES = 2


class Signal(asyncio.Event):
    async def wait_up_to(self, seconds: float) -> None:
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                await self.wait()


class TransactionRunner:
    def __init__(self, ctx: EngineContext) -> None:
        self._ctx = ctx
        self._thread = ThreadPoolExecutor(1, "transactions")
        self.changed = Signal()

    async def read(self, work: Callable[[EngineContext], Result]) -> Result:
        """Runs work on the thread.

        A locked database or a full disk holds the work up until it passes, and never drops it.
        """

        def run() -> Result:
            try:
                return work(self._ctx)
            finally:
                self._ctx.engines.clear_readings()

        while True:
            try:
                return await asyncio.get_running_loop().run_in_executor(self._thread, run)
            except Exception as error:
                if not is_unavailable(error):
                    raise
                log.error("Cannot use the database (%s). Work is paused until it can.", error)
                await asyncio.sleep(SECONDS_BETWEEN_TRIES)

    async def write(self, work: Callable[[EngineContext], Result]) -> Result:
        """Runs work in a transaction, which commits its writes and the messages that follow from them together."""

        def transact(ctx: EngineContext) -> Result:
            ctx.changes = Changes()
            with ctx.store.transaction():
                ctx.settings.reload()
                result = work(ctx)
                _finish_work(ctx)
                return result

        result = await self.read(transact)
        self.changed.set()
        return result

    def close(self) -> None:
        self._thread.shutdown(cancel_futures=True)


def _finish_work(ctx: EngineContext) -> None:
    release_orphaned(ctx)
    if ctx.changes.dispatch_due:
        dispatch(ctx)
    for number in sorted(ctx.changes.threads):
        thread = ctx.store.threads[number]
        for sync in (
            sync_card,
            sync_offer,
            sync_pings,
            sync_askers_attachments,
            sync_follow_ups,
            sync_replies,
            sync_held,
            sync_summaries,
            sync_alerts,
        ):
            _in_isolation(sync, ctx, thread)
    for person in ctx.changes.people:
        sync_menu(ctx, person)
        sync_person(ctx, person)


def _in_isolation(sync: Callable[[EngineContext, Thread], None], ctx: EngineContext, thread: Thread) -> None:
    """Syncs one part of a thread in a savepoint.

    Any transaction can touch any thread, so one that cannot be drawn must not stop the rest.
    """
    try:
        with ctx.store.savepoint():
            sync(ctx, thread)
    except Exception as error:
        if is_unavailable(error):
            raise
        log.exception("Question #%d could not be shown", thread.id)
        words = N_("⚠️ Some of the messages about #{number} could not be sent. Please look into it. The log says why.")
        ctx.messenger.tell_moderators(lambda _: _(words).format(number=thread.id), MessageKind.SYNC_FAILURE, thread.id)
