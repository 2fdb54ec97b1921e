"""Runs a bot as its own process against the sandbox."""

import asyncio
import os
import sys
import time
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import psutil

from bot.sandbox import Person, Sandbox
from engines.records import Member
from storage.store import Store

COMMAND = Path(sys.executable).parent / "carerelay"
SERVE = (COMMAND, "serve")
PLAIN_BOT = (sys.executable, Path(__file__).with_name("plain_bot.py"))
BEHIND_A_PROXY = (sys.executable, Path(__file__).with_name("faulty_proxy.py"))
UNPACED = (sys.executable, Path(__file__).with_name("unpaced.py"))


def environment(**settings: object) -> dict[str, str]:
    """None of the developer's own settings but the encoder's cache."""
    kept = {name: value for name, value in os.environ.items() if not name.startswith("CARERELAY_")}
    settings = {"CACHE": os.environ.get("CARERELAY_CACHE", "")} | settings
    return kept | {f"CARERELAY_{name}": str(value) for name, value in settings.items()}


def enrol(sandbox: Sandbox, store: Store, name: str, **fields: Any) -> Person:
    person = sandbox.person(name)
    with store.transaction():
        store.members.save(Member(id=name, telegram_id=person.id, verified=True, **fields))
    person.say("/start")
    return person


def is_idle(sandbox: Sandbox, store: Store) -> bool:
    return not (
        sandbox.pending_updates or store.inbox.next_recording() or store.inbox.next() or store.outbox.count_waiting()
    )


@dataclass
class Running:
    process: asyncio.subprocess.Process
    log: Path
    seconds_to_start: float = 0
    peak_mb: float = 0

    def memory_mb(self) -> float:
        """With its children, and with shared pages counted once."""
        total = 0
        with suppress(psutil.Error):
            parent = psutil.Process(self.process.pid)
            for process in (parent, *parent.children(recursive=True)):
                with suppress(psutil.Error):
                    total += process.memory_full_info().pss
        self.peak_mb = max(self.peak_mb, total / 2**20)
        return total / 2**20

    async def watch_memory(self) -> None:
        while True:
            await asyncio.to_thread(self.memory_mb)
            await asyncio.sleep(0.5)


async def until_quiet(bot: Running) -> None:
    """It is ready before it has read its history."""
    while await asyncio.to_thread(psutil.Process(bot.process.pid).cpu_percent, 3) > 20:
        pass


@asynccontextmanager
async def running(command: Sequence[object], sandbox: Sandbox, data: Path, owner: Person) -> AsyncIterator[Running]:
    """Ready on entry. An error in its log ends the benchmark."""
    env = environment(TOKEN=sandbox.token, API_URL=sandbox.url, OWNER=owner.id, DATA=data, PORT=0)
    log = data.parent / "serve.log"
    started = time.monotonic()
    with log.open("w") as output:
        # Not in the checkout, where it would read the developer's .env.
        process = await asyncio.create_subprocess_exec(*map(str, command), env=env, stderr=output, cwd=log.parent)
    bot = Running(process, log)
    watching = asyncio.create_task(bot.watch_memory())
    try:
        await sandbox.until(lambda: "is ready" in log.read_text() or process.returncode is not None, timeout=600)
        bot.seconds_to_start = time.monotonic() - started
        if process.returncode is not None:
            raise SystemExit(log.read_text())
        yield bot
    finally:
        watching.cancel()
        with suppress(ProcessLookupError):
            process.terminate()
        await process.wait()
    if " ERROR " in log.read_text():
        raise SystemExit(log.read_text())
