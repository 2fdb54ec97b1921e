"""`carerelay serve` as people meet it: its start, its replies, and both while it retrains."""

import asyncio
import statistics
import time
from collections.abc import AsyncIterator, Iterator
from dataclasses import dataclass
from pathlib import Path

from benchmarks.goals import Figure
from benchmarks.harness import PLAIN_BOT, SERVE, enrol, is_idle, running
from bot.sandbox import Person, Sandbox
from storage.store import Store

ASKED = 60
DOCTORS = 60
STARTS = 3


@dataclass
class Clinic:
    sandbox: Sandbox
    store: Store
    moderator: Person
    doctors: list[Person]
    texts: Iterator[str]

    @classmethod
    def open(cls, sandbox: Sandbox, store: Store, texts: Iterator[str]) -> "Clinic":
        (moderator := sandbox.person("Moderator")).say("/start")
        departments = [department.id for department in store.departments.all()]
        doctors = [enrol(sandbox, store, f"Doctor {n}", role="doctor", departments=departments) for n in range(DOCTORS)]
        return cls(sandbox, store, moderator, doctors, texts)

    async def settle(self) -> None:
        await self.sandbox.until(lambda: is_idle(self.sandbox, self.store), timeout=600)

    async def time_question(self) -> float:
        """It is then withdrawn, to free its doctors."""
        patient = self.sandbox.person("Patient")
        milliseconds = await time_to_reach(self.sandbox, self.doctors, patient, next(self.texts))
        await self.settle()
        patient.press(next(message for message in patient.received if message.button("Withdraw")), "Withdraw")
        await self.settle()
        # Leaves Telegram's one message a second to each chat out of the figure.
        await asyncio.sleep(0.5)
        return milliseconds

    async def time_questions(self) -> list[float]:
        await self.settle()
        return [await self.time_question() for _ in range(ASKED)]


@dataclass(frozen=True)
class Plain:
    """The baseline's figures."""

    seconds_to_start: float
    megabytes: float
    replies: list[float]
    talk_a_second: float


async def time_to_reach(sandbox: Sandbox, readers: list[Person], patient: Person, text: str) -> float:
    seen = [len(reader.history) for reader in readers]
    asked = patient.say(text)

    def arrivals() -> list[float]:
        return [one.sent_at for reader, count in zip(readers, seen, strict=True) for one in reader.history[count:]]

    return 1000 * (min(await sandbox.until(arrivals, timeout=120)) - asked.sent_at)


def summary(times: list[float]) -> str:
    return f"{statistics.median(times):.0f} ms, p90 {statistics.quantiles(times, n=10)[-1]:.0f}"


def reply_figure(what: str, times: list[float], plain: Plain) -> Figure:
    return Figure(
        what, summary(times), f"plain bot: {summary(plain.replies)}", "100 ms", statistics.median(times) <= 100
    )


async def time_plain_bot(scratch: Path, questions: Iterator[str], talk: list[str]) -> Plain:
    async with Sandbox(flood_limits=False) as sandbox:
        doctor = sandbox.person("Doctor")
        patient = sandbox.person("Patient")
        group = sandbox.group("Talk")
        doctor.say("/start")
        async with running(PLAIN_BOT, sandbox, scratch / "data", doctor) as bot:
            replies = [await time_to_reach(sandbox, [doctor], patient, next(questions)) for _ in range(ASKED)]
            started = time.monotonic()
            for text in talk:
                patient.say(text, group)
            await time_to_reach(sandbox, [doctor], patient, "The end")
            return Plain(bot.seconds_to_start, bot.peak_mb, replies, len(talk) / (time.monotonic() - started))


async def time_training(clinic: Clinic, plain: Plain) -> AsyncIterator[Figure]:
    """Leaves all four engines trained."""
    sandbox = clinic.sandbox
    store = clinic.store
    async with running(SERVE, sandbox, store.folder, clinic.moderator) as bot:
        yield reply_figure("Ask to first ping, median, with the starters", await clinic.time_questions(), plain)
        started = time.monotonic()
        busy = []
        clinic.moderator.say("/retrain")
        await sandbox.until(store.runs.running, timeout=60)
        while store.runs.queued() or store.runs.running():
            busy.append(await clinic.time_question())
        yield reply_figure("The same while retraining", busy, plain)
        yield Figure("Retraining all four engines", f"{time.monotonic() - started:.0f} s, {bot.peak_mb:,.0f} MB in all")
    if unpromoted := [run for run in store.runs.latest(4) if run.state != "promoted"]:
        raise SystemExit(f"The figures that follow need trained models, but: {unpromoted[0].reason}")


async def time_start(clinic: Clinic, plain: Plain) -> Figure:
    """Memory is the peak in the first ten seconds, by when the trained models are in, and the worker is up."""
    seconds = []
    megabytes = []
    for _ in range(STARTS):
        async with running(SERVE, clinic.sandbox, clinic.store.folder, clinic.moderator) as bot:
            await asyncio.sleep(10)
            seconds.append(bot.seconds_to_start)
            megabytes.append(bot.peak_mb)
    start = statistics.median(seconds)
    peak = max(megabytes)
    baseline = f"plain bot: {plain.seconds_to_start:.1f} s, {plain.megabytes:,.0f} MB"
    return Figure("Start to ready", f"{start:.1f} s, {peak:.0f} MB", baseline, "3 s, 700 MB", start <= 3 and peak < 700)
