"""Times emergency advice during each load that could hold it up, with Telegram's limits on. Texts are model-written.

python -m benchmarks.advice [LOAD…]
"""

import asyncio
import math
import statistics
import sys
import tempfile
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import asynccontextmanager, closing
from dataclasses import dataclass, field
from pathlib import Path

from benchmarks.faulty_proxy import FLAG
from benchmarks.goals import HEADING, Figure
from benchmarks.harness import BEHIND_A_PROXY, enrol, running
from bot.sandbox import Group, Person, Sandbox
from bot.sandbox.message import ChatMessage
from bot.sandbox.world import Chat
from bot.telegram.rate_limits import Limits
from storage.store import Store
from storage.tables.outbox import Priority

EMERGENCY = "My dad has crushing chest pain spreading to his left arm and he is sweating. He is {age}."
QUESTION = "I have had an itchy red rash and eczema on my elbows for {days} days. Which cream helps?"
DETAIL = "It was itchy again on day {day}, mostly after I wore wool, and the cream that I bought did little."
LIGATURES = "ﷺ" * 4090
ADVICE = "This could be an emergency"

GOAL_SECONDS = 1
DOCTORS = 24
# Each load gives at least 100 samples.
ROUNDS, SAMPLES_A_ROUND = 10, 10
GROUPS, KEPT_FOR_ADVICE = 34, Limits().kept_from[Priority.CORRECTION]
ROUTINE_SENDS = Limits().group.sends - Limits().kept_from[Priority.ROUTINE]
CROWDS, ASKERS = 12, 40
# Telegram takes 30 messages a second in all, and each emergency causes about six.
SECONDS_APART = 0.3
OUTAGES = (0.5, 2, 5, 0.5, 2, 0.5, 2, 0.5, 0.5, 0.5)

_HOLD_THE_LOCK = """
import sqlite3, sys
connection = sqlite3.connect(sys.argv[1], timeout=60)
connection.execute("BEGIN IMMEDIATE")
print(flush=True)
sys.stdin.read()
"""


@asynccontextmanager
async def write_lock_held(store: Store) -> AsyncIterator[None]:
    """Holds the database's write lock in another process, as an import does."""
    (_, _, path), *_ = store.database.execute("PRAGMA database_list")
    pipe = asyncio.subprocess.PIPE
    process = await asyncio.create_subprocess_exec(sys.executable, "-c", _HOLD_THE_LOCK, path, stdin=pipe, stdout=pipe)
    assert process.stdin and process.stdout
    try:
        assert await process.stdout.readline(), "The lock was not taken"
        yield
    finally:
        process.stdin.close()
        await process.wait()


def advice_for(chat: Chat, emergency: ChatMessage) -> list[ChatMessage]:
    return [message for message in chat.received if message.reply_to is emergency and ADVICE in message.text]


def first_with(chat: Chat, words: str) -> ChatMessage | None:
    return next((message for message in chat.received if words in message.text), None)


@dataclass
class Trial:
    """One load, on a bot of its own."""

    sandbox: Sandbox
    store: Store
    moderator: Person
    doctors: list[Person]
    emergencies: list[tuple[Chat, ChatMessage, float]] = field(default_factory=list)
    other_times: dict[str, list[float]] = field(default_factory=dict)

    def raise_emergency(self, chat: Chat | None = None, person: Person | None = None, timed_from: float = 0) -> None:
        person = person or self.sandbox.person("Patient")
        message = person.say(EMERGENCY.format(age=40 + len(self.emergencies) % 50), chat)
        self.emergencies.append((chat or person, message, max(message.sent_at, timed_from)))

    async def raise_several(self, count: int, chat: Chat | None = None, seconds_apart: float = SECONDS_APART) -> None:
        for _ in range(count):
            self.raise_emergency(chat)
            await asyncio.sleep(seconds_apart)

    async def until_advised(self) -> None:
        await self.sandbox.until(lambda: all(advice_for(chat, sent) for chat, sent, _ in self.emergencies), 300)

    async def until_handled(self) -> None:
        await self.sandbox.until(lambda: not (self.sandbox.pending_updates or self.store.inbox.next()), 300)

    async def enabled_groups(self, count: int) -> list[Group]:
        groups = [self.sandbox.group(f"Group {number}") for number in range(count)]
        for group in groups:
            self.moderator.say("/setup", group)
        await self.sandbox.until(lambda: all(group.received for group in groups), 60)
        return groups

    async def ping_for(self, words: str) -> tuple[Person, ChatMessage]:
        def find() -> tuple[Person, ChatMessage] | None:
            return next(((one, ping) for one in self.doctors if (ping := first_with(one, words))), None)

        return await self.sandbox.until(find, 120)

    def seconds(self) -> list[float]:
        if any(len(advice_for(chat, sent)) != 1 for chat, sent, _ in self.emergencies):
            raise SystemExit("Advice was repeated.")
        return [advice_for(chat, sent)[0].sent_at - since for chat, sent, since in self.emergencies]


async def photos(trial: Trial) -> None:
    """In each group, routine messages and then three photos in an urgent thread spend all that they may."""
    groups = await trial.enabled_groups(GROUPS)
    for number, group in enumerate(groups):
        trial.sandbox.person("Asker").say(f"/ask {EMERGENCY.format(age=70)} Bed {number}.", group)
    pings = [await trial.ping_for(f"Bed {number}.") for number in range(GROUPS)]
    for group in groups:
        for _ in range(ROUTINE_SENDS):
            trial.sandbox.person("Member").say("/ask", group)
    await trial.sandbox.until(lambda: all(len(group.received) >= ROUTINE_SENDS - 1 for group in groups), 120)
    for doctor, ping in pings:
        for number in range(3):
            photo = [{"file_id": f"photo-{number}", "file_unique_id": f"photo-{number}"}]
            doctor.say(None, reply_to=ping, photo=photo, caption="Sit him up like this.")
    for group in groups * KEPT_FOR_ADVICE:
        await trial.raise_several(1, group)


async def _behind(trial: Trial, texts: Sequence[str]) -> None:
    """One person sends the texts. The emergencies are their own, and those of nine others."""
    for _ in range(ROUNDS):
        person = trial.sandbox.person("Talker")
        for text in texts:
            person.say(text)
        trial.raise_emergency(person=person)
        await trial.raise_several(SAMPLES_A_ROUND - 1, seconds_apart=SECONDS_APART / 2)
        await trial.until_handled()


async def quick_messages(trial: Trial) -> None:
    await _behind(trial, [QUESTION.format(days=3), *(DETAIL.format(day=day) for day in range(29))])


async def ligatures(trial: Trial) -> None:
    await _behind(trial, [LIGATURES])


async def write_lock(trial: Trial) -> None:
    for _ in range(5):
        async with write_lock_held(trial.store):
            await trial.raise_several(20)
            await trial.until_advised()
        await trial.until_handled()


async def proxy_fault(trial: Trial) -> None:
    """Nothing can arrive while the proxy is down, so an emergency that is sent then is timed from its return."""
    flag = trial.store.folder.parent / FLAG
    for seconds in OUTAGES:
        flag.touch()
        back_at = time.monotonic() + seconds
        # The first comes through the poll that is already open, and its advice is refused.
        for _ in range(4):
            trial.raise_emergency(timed_from=back_at)
            await asyncio.sleep(0.1)
        await asyncio.sleep(back_at - time.monotonic())
        flag.unlink()
        await asyncio.sleep(SECONDS_APART)
        await trial.raise_several(6)
        await trial.until_advised()


async def crowd(trial: Trial) -> None:
    """Forty people ask at once in a group. One doctor then retracts an answer there, and another gives one."""
    sandbox = trial.sandbox
    groups = await trial.enabled_groups(CROWDS)
    for days in range(2 * CROWDS):
        sandbox.person("Asker").say(f"/ask {QUESTION.format(days=days + 100)}", groups[days // 2])
    pings = [await trial.ping_for(f"for {days + 100} days") for days in range(2 * CROWDS)]
    doses = [doctor.say("Take 40 tablets at night.", reply_to=ping) for doctor, ping in pings[::2]]
    waits = []
    for group, (author, _), dose, (doctor, ping) in zip(groups, pings[::2], doses, pings[1::2], strict=True):
        shown = await sandbox.until(lambda group=group: first_with(group, "Take 40 tablets"), 60)
        receipts = await sandbox.until(
            lambda author=author, dose=dose: [one for one in author.received if one.reply_to is dose], 60
        )
        for days in range(ASKERS):
            sandbox.person("Asker").say(f"/ask {QUESTION.format(days=days + 2)}", group)
        trial.raise_emergency(group)
        await trial.raise_several(8)
        author.press(receipts[0], "Retract")
        doctor.say("Use a plain moisturiser twice a day.", reply_to=ping)
        for what, is_done in (
            ("A retraction", lambda shown=shown: "40 tablets" not in shown.text),
            ("A doctor's answer", lambda group=group: first_with(group, "plain moisturiser")),
        ):
            waits.append(asyncio.create_task(_time_until(trial, f"{what}, in that group", is_done)))
        await trial.until_handled()
    await asyncio.gather(*waits)


async def _time_until(trial: Trial, what: str, condition: Callable[[], object]) -> None:
    started = time.monotonic()
    await trial.sandbox.until(condition, 300)
    trial.other_times.setdefault(what, []).append(time.monotonic() - started)


LOADS: dict[Callable[[Trial], Awaitable[None]], str] = {
    photos: "three photos in a group's urgent thread",
    quick_messages: "one person's 30 quick messages",
    ligatures: "4,090 × `ﷺ`",
    write_lock: "another process's write lock",
    proxy_fault: "a proxy fault",
    crowd: f"{ASKERS} askers in one group",
}


async def time_advice(scratch: Path, only: Sequence[str] = ()) -> AsyncIterator[Figure]:
    for load, what in LOADS.items():
        if only and load.__name__ not in only:
            continue
        async with Sandbox() as sandbox:
            with closing(Store(scratch / f"advice-{load.__name__}")) as store:
                (moderator := sandbox.person("Moderator")).say("/start")
                departments = [department.id for department in store.departments.all()]
                doctors = [
                    enrol(sandbox, store, f"Doctor {n}", role="doctor", departments=departments) for n in range(DOCTORS)
                ]
                trial = Trial(sandbox, store, moderator, doctors)
                async with running(BEHIND_A_PROXY, sandbox, store.folder, moderator):
                    await trial.until_handled()
                    await load(trial)
                    await trial.until_advised()
                    await trial.until_handled()
        times = sorted(trial.seconds())
        p99 = times[math.ceil(0.99 * len(times)) - 1]
        measured = f"{p99:.2f} s; {_spread(times)}"
        yield Figure(f"Advice, p99, behind {what}", measured, "", f"{GOAL_SECONDS} s", p99 < GOAL_SECONDS)
        for other, seconds in trial.other_times.items():
            yield Figure(other, _spread(seconds))


def _spread(times: Sequence[float]) -> str:
    return f"median {statistics.median(times):.2f}, slowest {max(times):.2f} of {len(times)}"


async def main(only: Sequence[str]) -> bool:
    met = True
    print(HEADING)
    with tempfile.TemporaryDirectory() as scratch:
        async for figure in time_advice(Path(scratch), only):
            print(figure, flush=True)
            met &= figure.met
    return met


if __name__ == "__main__":
    raise SystemExit(not asyncio.run(main(sys.argv[1:])))
