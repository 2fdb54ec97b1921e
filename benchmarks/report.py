"""The time that search, Overview and the report take at 200,000 questions, without the rest of the benchmarks.

python -m benchmarks.report
"""

import asyncio
import tempfile
import time
from contextlib import closing
from itertools import repeat
from pathlib import Path

import psutil

from benchmarks.console import REPORT_PAGES, time_pages
from benchmarks.goals import HEADING, Figure
from benchmarks.harness import SERVE, running, until_quiet
from benchmarks.serving import Clinic
from benchmarks.synthetic import LARGE, grow
from bot.console.indexing import index_batch
from bot.sandbox import Sandbox
from engines.resources import TextResources
from engines.text.encoder_cache import load_encoder
from storage.store import Store


async def main() -> bool:
    print(HEADING)
    with tempfile.TemporaryDirectory() as scratch, closing(Store(Path(scratch) / "data")) as store:
        resources = TextResources.load(load_encoder(), Path(scratch))
        grow(store, resources, **LARGE)
        started = time.process_time()
        while index_batch(store, resources.lexicon):
            pass
        print(Figure("Indexing every question, once", f"{time.process_time() - started:.0f} s of a core"), flush=True)
        async with Sandbox() as sandbox:
            clinic = Clinic.open(sandbox, store, repeat("Which cream helps the eczema on my elbows?"))
            async with running(SERVE, sandbox, store.folder, clinic.moderator) as bot:
                await until_quiet(bot)
                pages = await time_pages(clinic, REPORT_PAGES)
                # The bot's own processor time, which other work on the machine changes far less.
                process = psutil.Process(bot.process.pid)
                working = await time_pages(clinic, REPORT_PAGES, lambda: sum(process.cpu_times()[:2]))
    for page, milliseconds in pages.items():
        measured = f"{milliseconds:.0f} ms, {working[page]:.0f} ms of a core"
        print(Figure(f"`{page}`", measured, "", "150 ms", milliseconds <= 150))
    return max(pages.values()) <= 150


if __name__ == "__main__":
    raise SystemExit(not asyncio.run(main()))
