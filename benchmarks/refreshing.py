"""How long the bot takes to read a community's history, and then to count a new answer."""

import time
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from benchmarks.goals import Figure
from bot.matching.live_engines import LiveEngines
from bot.runtime.background import SECONDS_BETWEEN_ROUNDS
from engines.records import Answer, Question
from engines.resources import TextResources
from storage.store import Store

LONGEST_WAIT_SECONDS = 3600


def time_refreshes(data: Path, resources: TextResources) -> Iterator[Figure]:
    """The answer that is timed comes straight after another was counted, which is the worst moment."""
    with closing(Store(data)) as store:
        engines = LiveEngines(store, resources, {}, serving=True)
        started = time.monotonic()
        engines.refresh(store)
        yield Figure("Reading the history, large", f"{time.monotonic() - started:.0f} s")
        _, seconds = (_seconds_until_counted(store, engines, index) for index in (-1, -2))
        yield Figure("Until a new answer counts, large", f"{seconds:.0f} s", "", "60 s", seconds <= 60)


def _seconds_until_counted(store: Store, engines: LiveEngines, index: int) -> float:
    roster = engines.models.doctors.roster
    before = roster.habits.answers[index]
    now = max(one.at or 0 for one in store.history.responses())
    answer = Answer(id="new", author=roster.members[index].id, answered_at=now, text="Rest.")
    with store.transaction():
        store.history.save(Question(id=f"new{index}", asked_at=now, text="What helps?", answers=[answer]), "import")
    started = time.monotonic()
    while engines.models.doctors.roster.habits.answers[index] < before + 0.5:
        if time.monotonic() - started > LONGEST_WAIT_SECONDS:
            raise SystemExit("A new answer was never counted.")
        time.sleep(SECONDS_BETWEEN_ROUNDS)
        engines.refresh(store)
    return time.monotonic() - started
