"""The time that Review and the other working pages take in a large community with a backlog.

python -m benchmarks.moderating
"""

import asyncio
import random
import tempfile
from contextlib import closing
from datetime import UTC, datetime, timedelta
from itertools import repeat
from pathlib import Path

from benchmarks.console import MODERATING_PAGES, time_pages
from benchmarks.goals import HEADING, Figure
from benchmarks.harness import UNPACED, running, until_quiet
from benchmarks.serving import Clinic
from benchmarks.synthetic import grow
from bot.sandbox import Sandbox
from engines.resources import TextResources
from engines.text.encoder_cache import load_encoder
from storage.store import Store
from storage.tables.library import LibraryEntry
from storage.tables.moderation import ModeratorAction

SIZE = {"doctors": 50_000, "peers": 50_000, "questions": 200_000}
LIBRARY_ENTRIES = 1000
LOGGED_ACTIONS = 100_000
WAITING = 60


def add_records(store: Store, resources: TextResources) -> None:
    """Adds a SYNTHETIC library, a fifth of which is due for review, and a long log."""
    chance = random.Random(0)
    terms = [term for entry in resources.lexicon.entries for _, term in entry.terms()]
    now = datetime.now(UTC)
    with store.transaction():
        for number in range(LIBRARY_ENTRIES):
            question, answer = (" ".join(chance.choices(terms, k=count)) for count in (5, 50))
            approved_at = now - timedelta(days=400 if number % 5 == 0 else 1)
            store.library.add(
                LibraryEntry(key=str(number), question=question, text=answer, state="approved", approved_at=approved_at)
            )
        for _ in range(LOGGED_ACTIONS):
            store.moderator_actions.add(ModeratorAction(moderator=None, action="sign-in", at=now))


async def time_with_a_backlog(store: Store) -> dict[str, float]:
    async with Sandbox(flood_limits=False) as sandbox:
        clinic = Clinic.open(sandbox, store, repeat("Which cream helps the eczema on my elbows?"))
        async with running(UNPACED, sandbox, store.folder, clinic.moderator) as bot:
            for number in range(WAITING):
                words = "When is the next Zoom meetup?" if number % 6 else "My dad is unconscious and not breathing"
                sandbox.person("Patient").say(words)
            await clinic.settle()
            await until_quiet(bot)
            return await time_pages(clinic, MODERATING_PAGES)


def main() -> bool:
    with tempfile.TemporaryDirectory() as scratch, closing(Store(Path(scratch) / "data")) as store:
        resources = TextResources.load(load_encoder(), Path(scratch))
        grow(store, resources, **SIZE)
        add_records(store, resources)
        pages = asyncio.run(time_with_a_backlog(store))
    print(HEADING)
    for page, milliseconds in pages.items():
        print(Figure(f"`{page}`", f"{milliseconds:.0f} ms", "", "150 ms", milliseconds <= 150))
    return max(pages.values()) <= 150


if __name__ == "__main__":
    raise SystemExit(not main())
