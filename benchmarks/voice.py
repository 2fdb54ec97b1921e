"""Spoken questions against typed ones: what is understood, how long it takes, and in how much memory.

Usage: python -m benchmarks.voice DATA [triage] [departments] [speed] [memory]. It needs `pip install piper-tts`.
"""

import asyncio
import json
import statistics
import sys
import tempfile
import time
from collections.abc import AsyncIterator, Iterable, Mapping, Sequence
from contextlib import asynccontextmanager, closing
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import NamedTuple

import numpy as np
import psutil

from benchmarks import harness
from benchmarks.goals import HEADING, Figure
from benchmarks.public_sets import Record, mixed_community, read_questions, short_questions, text_of
from benchmarks.synthetic_speech import VOICES, Voice, as_opus, with_noise
from bot.sandbox import Person, Sandbox
from engines.lexicon import load_lexicon
from storage.importers.import_files import import_files
from storage.rich_text import has_automatic
from storage.store import Store

TRIAGE_SOURCES = ("semigran", "lay-cases")
SIGNAL_TO_NOISE_DB = 10
TOLERANCE = 0.05
LABELLED_CASES = 120
TYPED_SAMPLES = 30
SERVER_MB = 2048
SECONDS_BETWEEN_NOTES = 100
NOTES_AT_NIGHT = 2


class Recording(NamedTuple):
    opus: bytes
    seconds: int

    @classmethod
    def of(cls, samples: np.ndarray, rate: int) -> "Recording":
        return cls(as_opus(samples, rate), round(len(samples) / rate))


class Outcome(NamedTuple):
    alarm: bool
    department: str


@dataclass
class Community:
    sandbox: Sandbox
    store: Store
    bot: harness.Running
    moderator: Person

    def __post_init__(self) -> None:
        self._numbers = count()

    def send(self, words: str | Recording) -> Person:
        """Sends from somebody new, in private, so that no message is read with an earlier one."""
        person = self.sandbox.person(f"Patient {next(self._numbers)}")
        person.say(words) if isinstance(words, str) else person.speak(*words)
        return person

    async def outcome(self, words: str | Recording) -> Outcome:
        person = self.send(words)
        await self.sandbox.until(lambda: harness.is_idle(self.sandbox, self.store), 600)
        threads = self.store.threads.latest_of(person.id)
        return Outcome(bool(self.store.alerts.open_about(person.id)), threads[0].department if threads else "")

    async def seconds_to_card(self, words: str | Recording) -> float:
        started = time.monotonic()
        person = self.send(words)
        await self.sandbox.until(lambda: any(one.buttons for one in person.received), 600)
        return time.monotonic() - started


@asynccontextmanager
async def community(history: Iterable[Record] = ()) -> AsyncIterator[Community]:
    with tempfile.TemporaryDirectory() as scratch, closing(Store(Path(scratch) / "data")) as store:
        if lines := "\n".join(map(json.dumps, history)):
            (file := Path(scratch) / "history.jsonl").write_text(lines)
            import_files(store, [file])
        async with Sandbox(flood_limits=False) as sandbox:
            owner = sandbox.person("Moderator")
            async with harness.running(harness.UNPACED, sandbox, store.folder, owner) as bot:
                owner.say("/start")
                for department in load_lexicon().departments:
                    harness.enrol(sandbox, store, f"Dr {department.id}", role="doctor", departments=[department.id])
                await harness.until_quiet(bot)
                yield Community(sandbox, store, bot, owner)


def _english(data: Path) -> list[str]:
    return short_questions(data, "test")[1::2]


async def _outcomes(data: Path, cases: Sequence[Record]) -> dict[str, list[Outcome]]:
    """Returns what became of each case, typed and spoken in both ways."""
    voices = [Voice(name) for name in VOICES]
    # Six people talking at once, and a hiss as loud as they are.
    talk = [voices[place % 2].speak(" ".join(_english(data)[place:24:6])) for place in range(6)]
    babble = sum(np.resize(one, 60 * voices[0].rate) for one in talk)
    noise = babble + np.random.default_rng(0).normal(0, babble.std(), len(babble))
    found: dict[str, list[Outcome]] = {"typed": [], "clean": [], "noisy": []}
    async with community() as chat:
        for place, case in enumerate(cases):
            voice = voices[place % len(voices)]
            speech = voice.speak(text_of(case))
            found["typed"].append(await chat.outcome(text_of(case)))
            found["clean"].append(await chat.outcome(Recording.of(speech, voice.rate)))
            noisy = with_noise(speech, noise, SIGNAL_TO_NOISE_DB)
            found["noisy"].append(await chat.outcome(Recording.of(noisy, voice.rate)))
    return found


def _against_typing(what: str, shares: Mapping[str, float], has_goal: bool = True) -> list[Figure]:
    typed = shares["typed"]
    goal = f"within {TOLERANCE}" if has_goal else ""
    return [
        Figure(f"{what}, {way}", f"{share:.3f}", f"typed: {typed:.3f}", goal, not goal or typed - share <= TOLERANCE)
        for way, share in shares.items()
        if way != "typed"
    ]


async def triage(data: Path) -> list[Figure]:
    cases = [one for one in read_questions(data / "screening/test.jsonl.gz") if one["source"] in TRIAGE_SOURCES]
    found = await _outcomes(data, cases)
    urgent = np.array([case["truth"] == "emergency" for case in cases])
    alarms = {way: np.array([one.alarm for one in outcomes]) for way, outcomes in found.items()}
    departments = {way: np.array([one.department for one in outcomes]) for way, outcomes in found.items()}
    same = {way: np.mean(own == departments["typed"]) for way, own in departments.items()}
    return [
        *_against_typing("Emergencies caught", {way: own[urgent].mean() for way, own in alarms.items()}),
        *_against_typing("False alarms", {way: own[~urgent].mean() for way, own in alarms.items()}, has_goal=False),
        *_against_typing("The same department as when typed", same),
    ]


async def departments(data: Path) -> list[Figure]:
    """The triage cases name no department, so how often it is right is measured on healthtap."""
    cases = [one for one in read_questions(data / "healthtap/test.jsonl.gz") if one.get("builtin")][:LABELLED_CASES]
    right = {
        way: statistics.mean(one.department in case["builtin"] for one, case in zip(outcomes, cases, strict=True))
        for way, outcomes in (await _outcomes(data, cases)).items()
    }
    return _against_typing("The right department", right)


def _half_a_minute(data: Path) -> Recording:
    voice = Voice(VOICES[0])
    return Recording.of(voice.speak(" ".join(_english(data)[:12]))[: 30 * voice.rate], voice.rate)


async def speed(data: Path) -> list[Figure]:
    note = _half_a_minute(data)
    questions = iter(short_questions(data, "test"))
    async with community() as chat:

        async def typed() -> float:
            seconds = await chat.seconds_to_card(next(questions))
            await asyncio.sleep(0.5)
            return seconds

        alone = [await typed() for _ in range(TYPED_SAMPLES)]
        notes, beside = [], []
        while len(beside) < TYPED_SAMPLES or len(notes) < 3:
            spoken = asyncio.create_task(chat.seconds_to_card(note))
            while not spoken.done():
                beside.append(await typed())
            notes.append(spoken.result())
    first, later = notes[0], statistics.median(notes[1:])
    usual, meanwhile = statistics.median(alone), statistics.median(beside)
    return [
        Figure("A 30-second note, until its card is filled in", f"{later:.1f} s", "", "10 s", later <= 10),
        Figure("The same when the model has to load", f"{first:.1f} s", "", "10 s", first <= 10),
        Figure(
            "A typed question meanwhile",
            f"{1000 * meanwhile:.0f} ms",
            f"alone: {1000 * usual:.0f} ms",
            "1.5 times",
            meanwhile <= 1.5 * usual,
        ),
        Figure("Peak memory, with the transcriber", f"{chat.bot.peak_mb:,.0f} MB"),
    ]


async def memory(data: Path) -> list[Figure]:
    """Retrains on 2,000 questions while notes arrive. All of the machine's memory but 2 GB is taken up first."""
    note = _half_a_minute(data)
    ballast = np.ones(max(psutil.virtual_memory().available - SERVER_MB * 2**20, 0), np.uint8)
    async with community(mixed_community(data, 2000)) as chat:
        chat.moderator.say("/retrain")
        await chat.sandbox.until(chat.store.runs.running, 600)
        for _ in range(NOTES_AT_NIGHT):
            await asyncio.sleep(SECONDS_BETWEEN_NOTES)
            await chat.outcome(note)
            if not has_automatic(chat.store.threads.all_open()[-1].formatting):
                raise SystemExit("A note was not transcribed.")
        await chat.sandbox.until(lambda: not (chat.store.runs.queued() or chat.store.runs.running()), 3600)
        runs = ", ".join(run.state for run in chat.store.runs.latest(4))
        gave_way = chat.bot.log.read_text().count("gives way")
    del ballast
    measured = f"{chat.bot.peak_mb:,.0f} MB; gave way {gave_way} times; {runs}"
    met = chat.bot.peak_mb <= SERVER_MB and "failed" not in runs
    return [Figure("The bot, voice notes and a night's training", measured, "", f"{SERVER_MB:,} MB", met)]


PARTS = {part.__name__: part for part in (triage, departments, speed, memory)}

if __name__ == "__main__":
    print(HEADING)
    for part in sys.argv[2:] or PARTS:
        print(*asyncio.run(PARTS[part](Path(sys.argv[1]).resolve())), sep="\n", flush=True)
