"""Checks a deployment, and says how to fix what is wrong."""

import asyncio
import shutil
import sys
from collections.abc import Iterator
from contextlib import closing
from typing import Literal, NamedTuple

from telegram import User
from telegram.error import InvalidToken, TelegramError

from bot.settings import Settings, load_settings
from bot.telegram.connection import make_bot
from engines.errors import CareRelayError
from engines.screening.stage import StageFiles
from engines.text.encoder_cache import cached_version, load_encoder
from jobs.queue.broker import Queue
from storage.database import explain
from storage.locks import exclusively
from storage.store import Store

LEAST_FREE_GB = 1
WORKER_SILENCE_SECONDS = 60
SHORTEST_KEY = 16


class Finding(NamedTuple):
    verdict: Literal["ok", "note", "FIX"]
    subject: str
    words: str


def examine() -> None:
    settings = load_settings()
    broken = False
    for check in (_telegram, _encoder, _data, _queue):
        for verdict, subject, words in check(settings):
            print(f"{verdict:5}{subject}: {words}", flush=True)
            broken |= verdict == "FIX"
    sys.exit(broken)


async def _greet(token: str, api_url: str) -> User:
    bot = make_bot(token, api_url, 10)
    try:
        await bot.initialize()
        return bot.bot
    finally:
        await bot.shutdown()


def _telegram(settings: Settings) -> Iterator[Finding]:
    if settings.token is None:
        yield Finding("FIX", "token", "not set. Get one from @BotFather, then run `carerelay init`.")
        return
    try:
        me = asyncio.run(_greet(settings.token.get_secret_value(), str(settings.api_url)))
    except InvalidToken:
        yield Finding("FIX", "token", "Telegram rejected it. Copy it again from @BotFather, with `carerelay init`.")
    except TelegramError as error:
        yield Finding("FIX", "token", f"cannot reach Telegram ({type(error).__name__}). Check the network.")
    else:
        yield Finding("ok", "token", f"it is @{me.username}'s.")
        if me.can_read_all_group_messages:
            yield Finding("ok", "privacy mode", "off, so talk in groups is screened.")
        else:
            fix = (
                "Make the bot an admin of each group, or turn it off with /setprivacy at @BotFather and re-add the bot."
            )
            yield Finding("note", "privacy mode", f"on, so emergencies in ordinary group talk go unseen. {fix}")
    if settings.owner is None:
        yield Finding("FIX", "owner", "not set. Send the bot /start, and put the id that it shows in CARERELAY_OWNER.")


def _encoder(settings: Settings) -> Iterator[Finding]:
    if cached_version(settings.encoder, settings.cache) is None:
        yield Finding(
            "note", "encoder", "not fetched yet. The first `carerelay serve` does that, and needs the network."
        )
        return
    try:
        encoder = load_encoder(settings.encoder, settings.cache)
        encoder.embed("Is it working?")
    except Exception as error:  # ONNX Runtime and the tokenizers each have their own
        yield Finding(
            "FIX", "encoder", f"does not load ({type(error).__name__}). Delete {settings.cache} to refetch it."
        )
    else:
        yield Finding("ok", "encoder", f"{encoder.version}.")
        yield _screening(settings)


def _screening(settings: Settings) -> Finding:
    _, second = StageFiles.both()
    if cached_version(second.encoder, settings.cache, second.adapter):
        return Finding("ok", "screening", "its second opinion is prepared.")
    remedy = f"Start the bot where it can fetch {second.encoder}."
    return Finding("FIX", "screening", f"it has no second opinion, so every doubt raises an alarm. {remedy}")


def _data(settings: Settings) -> Iterator[Finding]:
    try:
        with closing(Store(settings.data)) as store:
            store.check_soundness()
            questions = store.history.count()
    except Exception as error:
        yield Finding("FIX", "data", explain(error) or f"{error} If it is damaged, use `carerelay restore`.")
        return
    yield Finding("ok", "data", f"{settings.data.resolve()} holds {questions:,} questions.")
    free = shutil.disk_usage(settings.data).free / 2**30
    if free < LEAST_FREE_GB:
        yield Finding(
            "FIX", "disk", f"only {free:.1f} GB is free. Make room: the bot stops taking messages when it fills."
        )
    else:
        yield Finding("ok", "disk", f"{free:.0f} GB is free.")


def _queue(settings: Settings) -> Iterator[Finding]:
    remote = settings.queue_url is not None
    if remote and len(settings.worker_config.worker_key or "") < SHORTEST_KEY:
        yield Finding("FIX", "worker key", "missing or short. Set CARERELAY_WORKER_KEY from `openssl rand -hex 24`.")
    try:
        silence = Queue(settings.worker_config).seconds_since_worker()
    except Exception as error:  # Redis's, or SQLite's
        fix = "Check that Redis runs, and CARERELAY_QUEUE_URL." if remote else "Delete queue.db in the data folder."
        yield Finding("FIX", "queue", f"cannot be used ({type(error).__name__}). {fix}")
        return
    yield Finding("ok", "queue", "Redis answers." if remote else "embedded.")
    if silence is not None and silence < WORKER_SILENCE_SECONDS:
        yield Finding("ok", "worker", f"heard from {silence:.0f} s ago.")
    elif remote:
        yield Finding("FIX", "worker", "none has been heard from for a minute. Start `carerelay worker`.")
    elif _is_serving(settings):
        yield Finding("FIX", "worker", "the local one is not answering. The log of `carerelay serve` says why.")
    else:
        yield Finding("note", "worker", "not running. `carerelay serve` starts it.")


def _is_serving(settings: Settings) -> bool:
    try:
        with exclusively(settings.data / "serve.lock", ""):
            return False
    except CareRelayError:
        return True
