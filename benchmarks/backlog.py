"""The longest that one step holds up the chat while thousands of questions wait for a doctor.

    python -m benchmarks.backlog DATA

The bot runs in this process, with a clock that is moved on by hand. A step is one piece of work on the thread that
handles every message, and is timed in that thread's processor time.
"""

import asyncio
import gc
import sys
import tempfile
import time
from collections.abc import AsyncIterator, Callable, Iterable
from contextlib import closing
from datetime import UTC, datetime, timedelta
from functools import partial
from itertools import count, cycle, islice
from pathlib import Path

from benchmarks.goals import HEADING, Figure
from benchmarks.harness import enrol, is_idle
from benchmarks.public_sets import short_questions
from benchmarks.unpaced import UNPACED
from bot.app import Service
from bot.core.events import IncomingMessage, Sender
from bot.matching.live_engines import EngineContext
from bot.questions.asking import open_thread
from bot.sandbox import Sandbox
from bot.settings import Settings
from engines.arrays import in_batches
from engines.lexicon.lexicon import BUILT_IN
from storage.store import Store

WAITING = 5000
DIFFERENT_TEXTS = 200
DOCTORS = 60
GOAL_SECONDS = 0.2


class Backlog:
    def __init__(self, sandbox: Sandbox, store: Store) -> None:
        self.sandbox = sandbox
        self.store = store
        self.moderator = sandbox.person("Moderator")
        self._passed = timedelta()
        self._start = datetime.now(UTC)
        self.steps: list[float] = []
        sandbox.world.clock = lambda: self.now().timestamp()
        settings = Settings.only(
            token=sandbox.token, api_url=sandbox.url, owner=self.moderator.id, port=0, data=store.folder
        )
        self.service = Service(settings, self.now, limits=UNPACED, local_worker=False)

    def now(self) -> datetime:
        return self._start + self._passed

    async def fill(self, texts: Iterable[str]) -> None:
        """Opens the questions directly, which is far quicker than asking each."""

        ids = count(1_000_000)

        def ask(batch: list[str], ctx: EngineContext) -> None:
            for text in batch:
                sender = Sender(next(ids), "Patient", "en")
                patient = self.sandbox.person("Patient", id=sender.id)
                patient.admit(patient.id)
                open_thread(ctx, IncomingMessage(sender.id, 1, sender, text), sender, office=False, advert=False)

        for batch in in_batches(sorted(texts), 250):
            await self.service.runner.write(partial(ask, batch))
        await self.settle()

    def time_steps(self) -> None:
        runner = self.service.runner
        read = runner.read

        def timed(work: Callable[[EngineContext], object], ctx: EngineContext) -> object:
            started = time.thread_time()
            try:
                return work(ctx)
            finally:
                self.steps.append(time.thread_time() - started)

        runner.read = lambda work: read(partial(timed, work))

    async def settle(self) -> None:
        await self.service.background.run_deadlines()
        await self.sandbox.until(lambda: is_idle(self.sandbox, self.store), timeout=1800)

    def wait(self, **span: float) -> None:
        self._passed += timedelta(**span)

    async def longest_step(self) -> float:
        """Lets the bot finish what it has been given, and returns the longest step since the last call."""
        await self.settle()
        longest = max(self.steps)
        self.steps.clear()
        # The sandbox shares this process, and sweeping its thousands of chats is no work of the bot's.
        gc.freeze()
        return longest


async def _events(backlog: Backlog, texts: list[str]) -> AsyncIterator[str]:
    """Makes one thing happen after another, and yields what each was."""
    sandbox = backlog.sandbox
    sandbox.person("Patient").say(texts[-1])
    yield "a new question"
    backlog.moderator.say("/review")
    yield "/review"
    backlog.wait(minutes=31)
    yield "every question is due its next wave"
    doctors = [
        enrol(sandbox, backlog.store, f"Doctor {number}", role="doctor", departments=[department])
        for number, department in enumerate(islice(cycle(BUILT_IN), DOCTORS))
    ]
    yield "doctors join"
    ping = next(one for one in doctors[0].received if one.button("Answer"))
    doctors[0].say("A made-up answer: rest, and see your own doctor if it goes on.", reply_to=ping)
    doctors[1].say("/queue")
    yield "an answer, and /queue"
    backlog.wait(hours=25)
    await backlog.service.background.run_daily_jobs()
    yield "every ping runs out, and the daily jobs run"
    backlog.wait(days=8)
    yield "every question closes"


async def time_backlog(data: Path, scratch: Path, waiting: int = WAITING) -> AsyncIterator[Figure]:
    texts = short_questions(data, "test")[: DIFFERENT_TEXTS + 1]
    async with Sandbox(flood_limits=False) as sandbox:
        with closing(Store(scratch / "backlog")) as store:
            backlog = Backlog(sandbox, store)
            async with backlog.service.running():
                backlog.moderator.say("/start")
                await backlog.fill(islice(cycle(texts[:-1]), waiting))
                gc.freeze()
                backlog.time_steps()
                async for event in _events(backlog, texts):
                    seconds = await backlog.longest_step()
                    what = f"The longest step with {waiting:,} waiting: {event}"
                    yield Figure(what, f"{seconds:.2f} s", "", f"{GOAL_SECONDS} s", seconds <= GOAL_SECONDS)


async def main(data: Path, waiting: int = WAITING) -> None:
    print(HEADING)
    with tempfile.TemporaryDirectory() as scratch:
        async for figure in time_backlog(data, Path(scratch), waiting):
            print(figure, flush=True)


if __name__ == "__main__":
    asyncio.run(main(Path(sys.argv[1]), *map(int, sys.argv[2:])))
