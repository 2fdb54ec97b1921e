"""The one thread on which use cases, engines and SQL run, so that the event loop never waits for them."""

import asyncio
import contextlib
import logging
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from bot.life.settling import settle
from bot.relay import Relay
from storage.database import is_unavailable

log = logging.getLogger(__name__)

Result = TypeVar("Result")

SECONDS_BETWEEN_TRIES = 2


class Signal(asyncio.Event):
    async def wait_up_to(self, seconds: float) -> None:
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                await self.wait()


class Desk:
    def __init__(self, relay: Relay) -> None:
        self._relay = relay
        self._thread = ThreadPoolExecutor(1, "desk")
        self.changed = Signal()

    async def read(self, work: Callable[[Relay], Result]) -> Result:
        """A locked database or a full disk holds the work up until it passes, and never drops it."""

        def tidily() -> Result:
            try:
                return work(self._relay)
            finally:
                self._relay.engines.put_readings_away()

        while True:
            try:
                return await asyncio.get_running_loop().run_in_executor(self._thread, tidily)
            except Exception as error:
                if not is_unavailable(error):
                    raise
                log.error("Cannot use the database (%s). Work is paused until it can.", error)
                await asyncio.sleep(SECONDS_BETWEEN_TRIES)

    async def write(self, work: Callable[[Relay], Result]) -> Result:
        """The work's writes and the messages that follow from them commit together."""

        def transact(relay: Relay) -> Result:
            relay.touched, relay.dispatch_due = set(), False
            with relay.store.transaction():
                relay.load_policy()
                result = work(relay)
                settle(relay)
                return result

        result = await self.read(transact)
        self.changed.set()
        return result

    def close(self) -> None:
        self._thread.shutdown(cancel_futures=True)
