"""Times each command of the chat and of the command line once, and the commonest taps, to find the slowest."""

import asyncio
import json
import subprocess
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from benchmarks.goals import Figure
from benchmarks.harness import COMMAND, environment
from benchmarks.serving import Clinic
from bot.conversation.commands import COMMANDS

SLOWEST_SHOWN = 3
# It would start a training run.
LEFT_OUT = ("retrain",)
QUESTION = {"id": "q", "text": "Which cream helps eczema?", "answers": [{"id": "a", "text": "A plain emollient."}]}

Times = dict[str, float]


async def time_chat(clinic: Clinic) -> Times:
    """Returns the milliseconds from each act until the bot has handled it. Telegram's pacing is left out."""
    sandbox, inbox = clinic.sandbox, clinic.store.inbox
    times: Times = {}

    async def act(name: str, action: Callable[..., object], *arguments: object, **options: object) -> None:
        await clinic.settle()
        started = time.monotonic()
        action(*arguments, **options)
        while sandbox.pending_updates or inbox.next():
            await asyncio.sleep(0.002)
        times[name] = 1000 * (time.monotonic() - started)
        await clinic.settle()

    for name, command in COMMANDS.items():
        if command.works_in(True) and name not in LEFT_OUT:
            person = {"moderators": clinic.moderator, "helpers": clinic.doctors[0]}.get(command.who)
            await act(f"/{name}", (person or sandbox.person("Patient")).say, f"/{name}")

    patient = sandbox.person("Patient")
    await act("A question", patient.say, QUESTION["text"])
    card = next(message for message in patient.received if message.button("Withdraw"))
    await act("Also ask fellow patients", patient.press, card, "Also ask fellow patients")
    pings = [(one, ping) for one in clinic.doctors for ping in one.received if QUESTION["text"] in ping.text]
    (passing, passed), (answering, answered) = pings[:2]
    await act("Pass", passing.press, passed, "Pass")
    await act("An answer", answering.say, "Use a plain emollient twice a day.", reply_to=answered)
    answer = next(message for message in patient.received if message.button("Accept"))
    await act("A follow-up", patient.say, "It is on both of my arms.", reply_to=answer)
    await act("Accept", patient.press, answer, "Accept")
    await act("An emergency", sandbox.person("Patient").say, "My dad has collapsed and is not breathing")
    await act("Take this", clinic.moderator.press, _with_button(clinic.moderator.received, "Take this"), "Take this")
    patient.say("/forget")
    await clinic.settle()
    await act("Erase everything", patient.press, _with_button(patient.received, "Erase"), "Erase everything")
    return times


def _with_button(messages: list, label: str) -> object:
    return next(message for message in reversed(messages) if message.button(label))


def time_command_line(data: Path) -> Times:
    """Returns the milliseconds that each command takes from its start to its end. A filter is given one question."""
    times: Times = {}
    scratch = data.with_name(f"{data.name}-output")
    scratch.mkdir(exist_ok=True)
    for verb, *arguments in (
        *([verb] for verb in ("status", "route", "match", "score", "suggest", "backup")),
        ["export", scratch / "export.jsonl"],
    ):
        started = time.monotonic()
        options = {"input": json.dumps(QUESTION).encode(), "env": environment(DATA=data), "cwd": scratch}
        subprocess.run([COMMAND, verb, *arguments], check=True, capture_output=True, **options)
        times[f"carerelay {verb}"] = 1000 * (time.monotonic() - started)
    return times


def slowest(kind: str, small: Times, large: Times) -> Iterator[Figure]:
    for name in sorted(large, key=large.get, reverse=True)[:SLOWEST_SHOWN]:
        what = f"Among the slowest of {len(large)} {kind}, large: `{name}`"
        yield Figure(what, f"{large[name]:,.0f} ms", f"2,000 questions: {small[name]:,.0f} ms")
