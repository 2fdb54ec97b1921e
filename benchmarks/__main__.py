"""Prints each speed figure beside its baseline and its goal, and exits 1 if a goal is missed.

    python -m benchmarks DATA

DATA holds the public sets. docs/benchmarks.md gives the method.
"""

import argparse
import asyncio
import json
import shutil
import tempfile
from collections.abc import AsyncIterator
from contextlib import closing
from dataclasses import replace
from itertools import cycle
from pathlib import Path

from benchmarks.actions import slowest, time_chat, time_command_line
from benchmarks.advice import time_advice
from benchmarks.backlog import time_backlog
from benchmarks.console import time_pages
from benchmarks.embedding import time_embedding
from benchmarks.filters import time_filters
from benchmarks.flood import first_look_misses, time_flood, time_languages
from benchmarks.goals import HEADING, Figure
from benchmarks.harness import SERVE, running, until_quiet
from benchmarks.importing import time_import
from benchmarks.library_chat import time_library
from benchmarks.public_sets import mixed_community, read_records, short_questions, text_of
from benchmarks.refreshing import time_refreshes
from benchmarks.serving import Clinic, reply_figure, time_plain_bot, time_start, time_training
from benchmarks.synthetic import LARGE, grow
from bot.sandbox import Sandbox
from engines.resources import TextResources
from engines.text.encoder_cache import load_encoder
from storage.importers.import_files import import_files
from storage.store import Store

REAL_QUESTIONS = 2000
FILTERED = 506


async def figures(data: Path, scratch: Path) -> AsyncIterator[Figure]:
    texts = short_questions(data, "test")
    cases = read_records(data / "screening/test.jsonl.gz")
    talk = [text_of(case) for case in cases if case["truth"] == "chatter"]
    resources = TextResources.load(load_encoder(), scratch)
    for figure in (*time_import(data / "osm-help/train.jsonl.gz", scratch), *first_look_misses(resources, cases)):
        yield figure
    async for figure in time_advice(scratch):
        yield figure
    async for figure in time_library(data, scratch, resources):
        yield figure
    async for figure in time_backlog(data, scratch):
        yield figure
    async for figure in time_languages(scratch):
        yield figure
    yield time_embedding(data, scratch)
    # Any other would ping nobody until its asker had tapped a button.
    screener = resources.screener
    for_doctors = [one for one in texts if screener.screen(one).is_question and not screener.check_reply(one).selling]
    plain = await time_plain_bot(scratch, iter(for_doctors), talk)

    (file := scratch / "real.jsonl").write_text("\n".join(map(json.dumps, mixed_community(data, REAL_QUESTIONS))))
    small = scratch / "small"
    large = scratch / "large"
    async with Sandbox() as sandbox:
        with closing(Store(small)) as store:
            import_files(store, [file])
            clinic = Clinic.open(sandbox, store, cycle(for_doctors))
            async for figure in time_training(clinic, plain):
                yield figure
            yield await time_start(clinic, plain)
            async with running(SERVE, sandbox, small, clinic.moderator) as bot:
                await until_quiet(bot)
                yield reply_figure("Ask to first ping, with trained models", await clinic.time_questions(), plain)
                small_pages = await time_pages(clinic)
                small_chat = await time_chat(clinic)
                async for figure in time_flood(clinic, talk, plain):
                    yield figure

        shutil.copytree(small, large)
        with closing(Store(large)) as store:
            grow(store, resources, **LARGE)
            clinic = replace(clinic, store=store)
            async with running(SERVE, sandbox, large, clinic.moderator) as bot:
                await until_quiet(bot)
                times = await clinic.time_questions()
                yield reply_figure("Ask to first ping, large synthetic community", times, plain)
                pages = await time_pages(clinic)
                large_chat = await time_chat(clinic)
                yield Figure("Start to ready, large", f"{bot.seconds_to_start:.1f} s, {bot.peak_mb:,.0f} MB")
            page = max(pages, key=pages.get)
            what = f"Slowest console page, large: `{page}`"
            baseline = f"2,000 questions: {small_pages[page]:.0f} ms"
            yield Figure(what, f"{pages[page]:.0f} ms", baseline, "150 ms", pages[page] <= 150)

    for figure in (
        *time_filters(small, large, texts[-FILTERED:]),
        *time_refreshes(large, resources),
        *slowest("acts in the chat", small_chat, large_chat),
        *slowest("commands", time_command_line(small), time_command_line(large)),
    ):
        yield figure


async def main(data: Path) -> bool:
    met = True
    print(HEADING)
    with tempfile.TemporaryDirectory() as scratch:
        async for figure in figures(data, Path(scratch)):
            print(figure, flush=True)
            met &= figure.met
    return met


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    raise SystemExit(not asyncio.run(main(parser.parse_args().data.resolve())))
