"""Keeps the index of questions up to date, for search, Overview and the report."""

import asyncio
import contextlib
import hashlib
import logging
import time
from collections.abc import AsyncIterator, Iterable

from bot.console.masking import readable_words
from bot.matching.languages import language_of_question
from bot.matching.live_engines import EngineContext
from bot.runtime.transactions import TransactionRunner
from engines.lexicon import Lexicon
from engines.lexicon.subjects import subjects_of
from storage.question_facts import UNDATED, Facts
from storage.search import fold
from storage.store import Store
from storage.tables.question_index import IndexRow, Outcome, SourceAnswer, SourceQuestion

log = logging.getLogger(__name__)

HOLD_SECONDS = 0.03
"""For how long a batch keeps the bot from writing."""
SECONDS_BETWEEN_BATCHES = 0.06
SECONDS_BETWEEN_ROUNDS = 5
MOST_WAITED_FOR = 500
UNKNOWN_LANGUAGE = "und"
NO_VOLUNTEER = "0"


def current_facts(ctx: EngineContext) -> Facts:
    """Returns the facts of every question that is not in the `backlog`."""
    while not backlog(ctx) and index_batch(ctx.store, ctx.engines.lexicon):
        pass
    return ctx.store.question_index.facts()


def backlog(ctx: EngineContext) -> int:
    """Returns how many questions are queued, if they are too many for a page to wait for, and otherwise 0."""
    queued = ctx.store.question_index.count_queued()
    return queued if queued > MOST_WAITED_FOR else 0


def index_batch(store: Store, lexicon: Lexicon) -> bool:
    """Indexes some of the queued questions, and returns whether more are left. Another lexicon queues them all."""
    index = store.question_index
    if index.version() != lexicon.version:
        with store.transaction():
            index.start_again(lexicon.version)
    if not index.count_queued():
        return False
    with store.transaction():
        deadline = time.monotonic() + HOLD_SECONDS
        while question := index.take_queued():
            if question.state != "withdrawn":
                index.add(_row(store, question, lexicon))
            if time.monotonic() > deadline:
                return True
    return False


@contextlib.asynccontextmanager
async def kept_indexed(reader: TransactionRunner) -> AsyncIterator[None]:
    """Indexes on the console's own thread for the length of a block, so that a page has little left to do."""
    rounds = asyncio.create_task(_index_for_ever(reader))
    try:
        yield
    finally:
        rounds.cancel()


async def _index_for_ever(reader: TransactionRunner) -> None:
    while True:
        await asyncio.sleep(SECONDS_BETWEEN_ROUNDS)
        try:
            while await reader.read(lambda ctx: index_batch(ctx.store, ctx.engines.lexicon)):
                await asyncio.sleep(SECONDS_BETWEEN_BATCHES)
            await reader.read(current_facts)
        except Exception:
            log.exception("Questions could not be indexed")


def _row(store: Store, question: SourceQuestion, lexicon: Lexicon) -> IndexRow:
    # Masked, so that a search cannot confirm a number that the pages hide.
    text = readable_words(store, f"{question.title}\n{question.text}", question.private, question.thread)
    answers = question.answers
    # An import may name no author, and such a question is taken to be a new person's.
    asker = f"member:{question.author}" if question.author else f"question:{question.id}"
    volunteers = {str(one.member) if one.role in ("doctor", "peer") else NO_VOLUNTEER for one in answers}
    return IndexRow(
        question=question.id,
        row=question.row,
        asked_at=int(question.asked_at.timestamp()) if question.asked_at else UNDATED,
        asker=int.from_bytes(hashlib.blake2b(asker.encode(), digest_size=7).digest()),
        accepted=any(one.accepted for one in answers),
        first_minutes=_minutes_to_first(question, answers),
        clinician_minutes=_minutes_to_first(question, (one for one in answers if one.role == "doctor")),
        kind="advert" if question.advert else "office" if question.office else "health",
        state=question.state or "imported",
        outcome=_outcome(question),
        department=question.department or "",
        language=question.language or language_of_question(text, UNKNOWN_LANGUAGE),
        subject=next(iter(subjects_of(lexicon, text)), ""),
        volunteers=" ".join(sorted(volunteers)),
        words=fold(text),
    )


def _minutes_to_first(question: SourceQuestion, answers: Iterable[SourceAnswer]) -> float | None:
    first = min((one.answered_at for one in answers if one.answered_at), default=None)
    return max((first - question.asked_at).total_seconds() / 60, 0) if first and question.asked_at else None


def _outcome(question: SourceQuestion) -> Outcome:
    if question.state == "library":
        return "library"
    if question.answers:
        return "clinician" if any(one.role == "doctor" for one in question.answers) else "peer"
    return "waiting" if question.state == "open" else "unanswered"
