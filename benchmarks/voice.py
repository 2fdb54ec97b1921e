"""Spoken questions against typed ones: what is understood, how long it takes, and in how much memory.

Usage: python -m benchmarks.voice DATA [understanding] [speed] [memory]. It needs `pip install piper-tts`.
"""

import asyncio
import statistics
import sys
import tempfile
import time
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, closing
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import NamedTuple

import numpy as np

from benchmarks import harness
from benchmarks.goals import HEADING, Figure
from benchmarks.public_sets import read_questions, short_questions, text_of
from benchmarks.synthetic_speech import VOICES, Voice, as_opus, with_noise
from bot.sandbox import Person, Sandbox
from engines.lexicon import load_lexicon
from storage.store import Store

TRIAGE_SOURCES = ("semigran", "lay-cases")
SIGNAL_TO_NOISE_DB = 10
TOLERANCE = 0.05
TYPED_SAMPLES = 30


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
async def community() -> AsyncIterator[Community]:
    with tempfile.TemporaryDirectory() as scratch, closing(Store(Path(scratch) / "data")) as store:
        async with Sandbox(flood_limits=False) as sandbox:
            owner = sandbox.person("Moderator")
            async with harness.running(harness.UNPACED, sandbox, store.folder, owner) as bot:
                owner.say("/start")
                for department in load_lexicon().departments:
                    harness.enrol(sandbox, store, f"Dr {department.id}", role="doctor", departments=[department.id])
                await harness.until_quiet(bot)
                yield Community(sandbox, store, bot)


def _english(data: Path) -> list[str]:
    return short_questions(data, "test")[1::2]


async def understanding(data: Path) -> list[Figure]:
    cases = [one for one in read_questions(data / "screening/test.jsonl.gz") if one["source"] in TRIAGE_SOURCES]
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
    urgent = [case["truth"] == "emergency" for case in cases]
    return [figure for way in ("clean", "noisy") for figure in _compared(way, found[way], found["typed"], urgent)]


def _compared(way: str, spoken: Sequence[Outcome], typed: Sequence[Outcome], urgent: Sequence[bool]) -> list[Figure]:
    def alarms(outcomes: Sequence[Outcome], truth: bool) -> float:
        return statistics.mean(one.alarm for one, is_urgent in zip(outcomes, urgent, strict=True) if is_urgent == truth)

    caught, by_typing = alarms(spoken, True), alarms(typed, True)
    same = statistics.mean(one.department == other.department for one, other in zip(spoken, typed, strict=True))
    goal = f"within {TOLERANCE}"
    return [
        Figure(
            f"Emergencies caught, {way}",
            f"{caught:.3f}",
            f"typed: {by_typing:.3f}",
            goal,
            by_typing - caught <= TOLERANCE,
        ),
        Figure(f"False alarms, {way}", f"{alarms(spoken, False):.3f}", f"typed: {alarms(typed, False):.3f}"),
        Figure(f"The same department as when typed, {way}", f"{same:.3f}", "", goal, 1 - same <= TOLERANCE),
    ]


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


PARTS = {"understanding": understanding, "speed": speed}

if __name__ == "__main__":
    print(HEADING)
    for part in sys.argv[2:] or PARTS:
        print(*asyncio.run(PARTS[part](Path(sys.argv[1]).resolve())), sep="\n", flush=True)
