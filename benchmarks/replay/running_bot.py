"""The real bot on the sandbox, with a clock that the replay moves. It is this checkout's, or release 0.2.0's."""

import asyncio
import sys
from asyncio.subprocess import PIPE
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, closing, nullcontext
from datetime import datetime
from pathlib import Path
from typing import Any
from unittest.mock import patch

import bot
from benchmarks.harness import environment
from benchmarks.unpaced import UNPACED, Service
from bot.matching.live_engines import Refresh
from bot.sandbox import Person, Sandbox
from bot.settings import Settings
from engines.records import Department
from storage.store import Store

if Path(bot.__file__).with_name("service.py").exists():
    from bot.background import Background as BackgroundWork
    from bot.views.picker import short_key

    BackgroundWork.run_deadlines = BackgroundWork.do_chores
else:
    from bot.core.pickers import short_key
    from bot.runtime.background import BackgroundWork

SECONDS_TO_SETTLE = 600
MESSAGES_SEARCHED = 500


class RunningBot:
    def __init__(self, sandbox: Sandbox, store: Store, start: datetime) -> None:
        self.sandbox = sandbox
        self.store = store
        self.now = start
        self.moderator = sandbox.person("Moderator")
        self.group = sandbox.group("Community", members=[self.moderator])
        sandbox.world.clock = lambda: self.now.timestamp()
        settings = Settings.only(
            token=sandbox.token, api_url=sandbox.url, owner=self.moderator.id, port=0, data=store.folder
        )
        self.service = Service(settings, lambda: self.now, limits=UNPACED, local_worker=False)

    def rows(self, sql: str, *parameters: object) -> list[Any]:
        return self.store.database.execute(sql, parameters).fetchall()

    async def settle(self) -> None:
        await self.sandbox.until(
            lambda: not (self.sandbox.pending_updates or self.store.inbox.next() or self.store.outbox.count_waiting()),
            SECONDS_TO_SETTLE,
        )

    async def advance(self, moment: datetime) -> None:
        if moment > self.now:
            self.now = moment
            await self.service.background.run_deadlines()
            await self.settle()

    def showing(self, chat: Any, data: str) -> Any:
        """Returns the chat's newest message that has a button with this data, or None."""
        for message in reversed(chat.history[-MESSAGES_SEARCHED:]):
            if any(button.get("callback_data") == data for row in message.keyboard for button in row):
                return message
        return None

    async def tap(self, person: Person, chat: Any, data: str) -> None:
        """Taps a button, if the chat shows it."""
        if message := self.showing(chat, data):
            person.press_data(message, data)
            await self.settle()

    async def set_department(self, asker: Person, thread: int, department: str) -> None:
        if card := self.showing(self.group, f"reroute:{thread}"):
            asker.press_data(card, f"route:{thread}:{short_key(department)}")
            await self.settle()

    async def refresh(self) -> None:
        # The bot rests between refreshes by the real clock, which would make a run depend on the machine's speed.
        engines = self.service.engines
        engines._rebuilt = Refresh(engines._rebuilt.revision)
        await self.service.background.refresh_engines()

    async def retrain(self, engines: Sequence[str]) -> list[str]:
        """Runs `carerelay train`, and returns its verdict on each engine."""
        command = sys.executable, "-c", "from bot.cli.app import main; main()", "train", *engines
        process = await asyncio.create_subprocess_exec(
            *command, env=environment(DATA=self.store.folder), stdout=PIPE, stderr=PIPE, cwd=self.store.folder
        )
        output, errors = await process.communicate()
        if process.returncode:
            raise SystemExit((output + errors).decode())
        return [line for line in output.decode().splitlines() if line.partition(":")[0] in engines]


@asynccontextmanager
async def running_bot(data: Path, departments: Sequence[Department], start: datetime) -> AsyncIterator[RunningBot]:
    """Starts the bot on an empty data folder, with a group set up. Nothing runs by the real clock."""
    async with Sandbox(flood_limits=False) as sandbox:
        with closing(Store(data)) as store, patch.object(BackgroundWork, "scheduled", nullcontext):
            with store.transaction():
                store.departments.replace(departments)
            running = RunningBot(sandbox, store, start)
            async with running.service.running():
                running.moderator.say("/start")
                running.moderator.say("/setup", running.group)
                await running.settle()
                yield running
