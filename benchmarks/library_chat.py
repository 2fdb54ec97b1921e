"""Times a library of 5,000 entries as the bot uses it.

python -m benchmarks.library_chat DATA
"""

import asyncio
import statistics
import sys
import tempfile
import time
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path

from benchmarks.goals import HEADING, Figure
from benchmarks.harness import UNPACED, is_idle, running
from benchmarks.public_sets import read_questions, text_of
from benchmarks.serving import summary
from bot.matching.live_engines import LiveEngines
from bot.sandbox import Sandbox
from engines.resources import TextResources
from engines.screening.training.examples import read_records
from engines.text.encoder_cache import load_encoder
from storage.store import Store
from storage.tables.library import LONGEST, LibraryEntry

ENTRIES = 5000
ASKED = 100
GOAL_MS = 100
ANSWER = "An answer of an ordinary length. " * 15


def _fill(store: Store, questions: Sequence[str]) -> None:
    with store.transaction():
        for number, question in enumerate(questions):
            entry = LibraryEntry(
                key=str(number), question=question, text=ANSWER, state="approved", approved_at=datetime.now(UTC)
            )
            store.library.add(entry)


def _cpu_figure(what: str, work: Callable[[str], object], texts: Sequence[str]) -> Figure:
    times = []
    for text in texts:
        started = time.process_time()
        work(text)
        times.append(1000 * (time.process_time() - started))
    return Figure(what, summary(times), "", f"{GOAL_MS} ms", statistics.median(times) <= GOAL_MS)


async def _time_offers(store: Store, texts: Sequence[str]) -> list[float]:
    """Returns the times from a question's send to its entry's arrival, for those that get one."""
    async with Sandbox(flood_limits=False) as sandbox:
        (moderator := sandbox.person("Moderator")).say("/start")
        async with running(UNPACED, sandbox, store.folder, moderator):
            times = []
            for text in texts:
                asked = (patient := sandbox.person("Patient")).say(text)
                await sandbox.until(lambda: is_idle(sandbox, store), timeout=600)
                offers = [one for one in patient.received if one.button("That answers it")]
                times += [1000 * (offer.sent_at - asked.sent_at) for offer in offers]
            return times


async def time_library(data: Path, scratch: Path, resources: TextResources) -> AsyncIterator[Figure]:
    """Asks rewordings and look-alikes of real entries by turns. Other real questions make up the number."""
    pairs = read_records(data / "repeats/tune.jsonl.gz")
    others = [one for name in ("healthtap", "chunyu") for one in read_questions(data / name / "train.jsonl.gz")]
    questions = dict.fromkeys([pair["text"] for pair in pairs] + [text_of(one) for one in others])
    asked = [pair["different" if number % 2 else "same"] for number, pair in enumerate(pairs[:ASKED])]
    with closing(Store(scratch / "library")) as store:
        _fill(store, [text for text in questions if len(text) <= LONGEST["question"]][:ENTRIES])
        engines = LiveEngines(store, resources, {}, serving=True)
        engines.refresh_library(store, embed=True)
        library = engines.library
        among = f"among {len(library.entries):,} entries, CPU"
        yield _cpu_figure(f"A lookup {among}", lambda text: library.match(engines.read(text)), asked)
        engines.clear_readings()
        yield _cpu_figure(f"`/faq` {among}", lambda text: library.search(engines.read(text), 3), asked)
        yield Figure("Ask to entry shown", summary(await _time_offers(store, asked)))


async def main(data: Path) -> None:
    print(HEADING)
    with tempfile.TemporaryDirectory() as scratch:
        async for figure in time_library(data, Path(scratch), TextResources.load(load_encoder(), Path(scratch))):
            print(figure, flush=True)


if __name__ == "__main__":
    asyncio.run(main(Path(sys.argv[1]).resolve()))
