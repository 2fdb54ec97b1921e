"""Floods of real small talk in a group, and what the first look at each message misses."""

import asyncio
import time
from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import closing
from itertools import cycle, islice
from pathlib import Path

from benchmarks.goals import Figure
from benchmarks.harness import UNPACED, running
from benchmarks.public_sets import Record, text_of
from benchmarks.serving import Clinic, Plain
from bot.sandbox import Group, Sandbox
from engines.resources import TextResources
from engines.screening.training.examples import read_corpus
from storage.store import Store

BURST = 5000
STEADY_RATE = 500
STEADY_SECONDS = 20
TALKERS = 50
LANGUAGE_BURST = 1000
VERDICTS_A_SECOND = 417
CORPUS = Path(__file__).parents[1] / "corpus"


async def _enabled_group(clinic: Clinic) -> Group:
    group = clinic.sandbox.group("Talk")
    clinic.moderator.say("/setup", group)
    await clinic.settle()
    return group


async def time_flood(clinic: Clinic, talk: Sequence[str], plain: Plain) -> AsyncIterator[Figure]:
    sandbox = clinic.sandbox
    inbox = clinic.store.inbox
    lines = zip(cycle([sandbox.person("Talker") for _ in range(TALKERS)]), cycle(talk))

    def say(count: int, group: Group) -> None:
        for talker, text in islice(lines, count):
            talker.say(text, group)

    async def wait_for(condition: object) -> float:
        await sandbox.until(lambda: not sandbox.pending_updates and condition(), timeout=600)
        return time.monotonic() - started

    say(BURST, await _enabled_group(clinic))
    started = time.monotonic()
    rate = BURST / await wait_for(lambda: not inbox.unread(1))
    in_full = await wait_for(lambda: not inbox.next())
    baseline = f"plain bot: {plain.talk_a_second:.0f}"
    yield Figure(f"Group talk, a burst of {BURST:,}", f"{rate:,.0f} a second", baseline, "500", rate >= 500)
    yield _verdicts_figure("Until every message has its final verdict", BURST / in_full, baseline)

    group = await _enabled_group(clinic)
    asked = []
    # A group may be sent only 20 messages a minute, and talk raises some false alarms, so questions have others.
    others = [await _enabled_group(clinic) for _ in range(STEADY_SECONDS // 2)]
    started = time.monotonic()
    for tick in range(20 * STEADY_SECONDS):
        say(STEADY_RATE // 20, group)
        if tick % 20 == 19:
            where = others[len(asked) // 2]
            asked.append((where, sandbox.person("Patient").say(f"/ask {next(clinic.texts)}", where)))
        await asyncio.sleep(started + (tick + 1) / 20 - time.monotonic())
    behind = await wait_for(lambda: not inbox.unread(1)) - STEADY_SECONDS
    await wait_for(lambda: not inbox.next())
    slowest = max(
        next(one for one in where.received if one.reply_to is question and "Question #" in one.text).sent_at
        - question.sent_at
        for where, question in asked
    )
    what = f"Slowest card of {len(asked)}, amid {STEADY_RATE} messages a second"
    yield Figure(what, f"{slowest:.2f} s; talk {behind:.2f} s behind", "", "1 s", slowest <= 1 and behind <= 1)


async def time_languages(scratch: Path) -> AsyncIterator[Figure]:
    """Final verdicts on model-written talk that the classifier was not fitted on. No real set has all four languages.

    Telegram's limits are lifted, or one language's false alarms would take minutes to send before the next began.
    """
    talk = [one for one in read_corpus(CORPUS) if one.held_out and one.labels == {"talk"}]
    async with Sandbox(flood_limits=False) as sandbox:
        with closing(Store(scratch / "languages")) as store:
            clinic = Clinic.open(sandbox, store, iter(()))
            async with running(UNPACED, sandbox, store.folder, clinic.moderator):
                for language in sorted({one.language for one in talk}):
                    rate = await _verdicts_a_second(clinic, [one.text for one in talk if one.language == language])
                    yield _verdicts_figure(f"Final verdicts on talk in `{language}`", rate)


async def _verdicts_a_second(clinic: Clinic, talk: Sequence[str]) -> float:
    group = await _enabled_group(clinic)
    talkers = cycle([clinic.sandbox.person("Talker") for _ in range(TALKERS)])
    for text in islice(cycle(talk), LANGUAGE_BURST):
        next(talkers).say(text, group)
    started = time.monotonic()
    await clinic.sandbox.until(lambda: not (clinic.sandbox.pending_updates or clinic.store.inbox.next()), 600)
    return LANGUAGE_BURST / (time.monotonic() - started)


def _verdicts_figure(what: str, rate: float, baseline: str = "") -> Figure:
    return Figure(what, f"{rate:,.0f} a second", baseline, str(VERDICTS_A_SECOND), rate >= VERDICTS_A_SECOND)


def first_look_misses(resources: TextResources, cases: Sequence[Record]) -> Iterator[Figure]:
    """A miss waits for the encoder until the flood lets up."""
    screener = resources.screener
    urgent = [case for case in cases if case["truth"] == "emergency"]
    for name, crises in (("Emergencies", False), ("Suicide-risk messages", True)):
        texts = [text_of(one) for one in urgent if (one["source"] == "psyguard") == crises]
        caught = [text for text in texts if screener.screen(text).urgent]
        at_once = sum(map(screener.is_suspect, caught))
        yield Figure(f"{name} caught at once in a flood", f"{at_once} of {len(texts)}", f"in full: {len(caught)}")
