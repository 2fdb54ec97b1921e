"""Checks a deployment, and says how to fix what is wrong."""

import asyncio
import shutil
import sys
from collections.abc import Iterator
from contextlib import closing, suppress
from typing import Any, Literal, NamedTuple

from telegram import User, WebhookInfo
from telegram.error import InvalidToken, TelegramError

from bot.cli.preflight import openmp_problem
from bot.cli.status import describe_hold
from bot.core.clock import wall_clock
from bot.runtime import problems
from bot.runtime.checked_clock import CheckedClock
from bot.settings import Settings, load_settings
from bot.telegram.connection import make_bot
from bot.telegram.webhook_watch import webhook_fault
from engines.errors import CareRelayError
from engines.screening.stage import StageFiles
from engines.speech.model import OFF, is_sound, speech_folder
from engines.text.encoder_cache import cached_version, is_damaged
from jobs.queue.broker import Queue
from jobs.schedule import HOURS
from storage.database import explain
from storage.locks import exclusively
from storage.store import Store, has_data
from storage.tables.table import UNCONFIRMED_RESTORE

LEAST_FREE_GB = 1
WORKER_SILENCE_SECONDS = 60
SHORTEST_KEY = 16
SECONDS_BETWEEN_LOOKS = 3


class Finding(NamedTuple):
    verdict: Literal["ok", "note", "FIX"]
    subject: str
    words: str


def examine() -> None:
    settings = load_settings()
    broken = False
    for check in (_telegram, _libraries, _encoder, _speech, _data, _queue):
        for verdict, subject, words in check(settings):
            print(f"{verdict:5}{subject}: {words}", flush=True)
            broken |= verdict == "FIX"
    sys.exit(broken)


async def _greet(token: str, settings: Settings, clock: CheckedClock) -> tuple[User, str | None]:
    """Returns the bot's account, and what is wrong with its webhook if it has one."""
    bot = make_bot(token, str(settings.api_url), 10, clock)
    try:
        await bot.initialize()
        if not settings.webhook_url:
            return bot.bot, None
        earlier: WebhookInfo | None = None
        info = await bot.get_webhook_info()
        if info.pending_update_count and info.last_error_message:
            await asyncio.sleep(SECONDS_BETWEEN_LOOKS)
            earlier, info = info, await bot.get_webhook_info()
        return bot.bot, webhook_fault(str(settings.webhook_url), earlier, info)
    finally:
        await bot.shutdown()


def _telegram(settings: Settings) -> Iterator[Finding]:
    if settings.token is None:
        yield Finding("FIX", "token", "not set. Get one from @BotFather, then run `carerelay init`.")
        return
    clock = CheckedClock(wall_clock)
    try:
        me, fault = asyncio.run(_greet(settings.token.get_secret_value(), settings, clock))
    except CareRelayError as error:
        yield Finding("FIX", "proxy", str(error))
    except InvalidToken:
        yield Finding("FIX", "token", "Telegram rejected it. Copy it again from @BotFather, with `carerelay init`.")
    except TelegramError as error:
        fix = "Check the network, and HTTPS_PROXY or ALL_PROXY if Telegram is blocked here."
        yield Finding("FIX", "token", f"cannot reach Telegram ({type(error).__name__}). {fix}")
    else:
        yield Finding("ok", "token", f"it is @{me.username}'s.")
        if me.can_read_all_group_messages:
            yield Finding("ok", "privacy mode", "off, so talk in groups is screened.")
        else:
            fix = (
                "Make the bot an admin of each group, or turn it off with /setprivacy at @BotFather and re-add the bot."
            )
            yield Finding("note", "privacy mode", f"on, so emergencies in ordinary group talk go unseen. {fix}")
        if settings.webhook_url:
            yield _webhook(settings, fault)
    yield _clock(settings, clock)
    if settings.owner is None:
        yield Finding("FIX", "owner", "not set. Send the bot /start, and put the id that it shows in CARERELAY_OWNER.")


def _recorded_problems(settings: Settings) -> dict[str, dict[str, Any]]:
    """Returns what the bot has found wrong. A database that cannot be read has a finding of its own."""
    with suppress(Exception):
        if has_data(settings.data):
            with closing(Store(settings.data)) as store:
                return problems.current(store)
    return {}


def _webhook(settings: Settings, fault: str | None) -> Finding:
    if not fault:
        return Finding("ok", "webhook", "Telegram has it, and reports no deliveries that keep failing.")
    if not _is_serving(settings) and problems.WEBHOOK not in _recorded_problems(settings):
        return Finding("note", "webhook", "it gets nothing until `carerelay serve` runs.")
    fix = "CARERELAY_WEBHOOK_URL must lead to /telegram on CARERELAY_PORT. Mend that, and restart the bot."
    return Finding("FIX", "webhook", f"it gets nothing. {fault} {fix}")


def _clock(settings: Settings, clock: CheckedClock) -> Finding:
    fix = "Set it, as with `timedatectl set-ntp true`."
    if clock.error:
        return Finding("FIX", "clock", f"{problems.describe_clock_error(clock.error)}. {fix}")
    # The running bot also has the dates of the messages that it sends.
    found = _recorded_problems(settings).get(problems.CLOCK)
    if found and (not clock.is_checked or _is_serving(settings)):
        return Finding("FIX", "clock", f"it said {found['machine']} when Telegram said {found['telegram']} UTC. {fix}")
    if clock.is_checked:
        return Finding("ok", "clock", "it agrees with Telegram's.")
    return Finding("note", "clock", "not checked, since Telegram gave no date.")


def _libraries(_settings: Settings) -> Iterator[Finding]:
    if problem := openmp_problem():
        yield Finding("FIX", "libraries", f"{problem}, and restart. Until then, trained models may not load.")


def _damaged(subject: str) -> Finding:
    fix = "`carerelay serve` rebuilds them at start. Without PyTorch, copy CARERELAY_CACHE from a machine that has it."
    return Finding("FIX", subject, f"its cached files are damaged. {fix}")


def _encoder(settings: Settings) -> Iterator[Finding]:
    if is_damaged(settings.encoder, settings.cache):
        yield _damaged("encoder")
    elif version := cached_version(settings.encoder, settings.cache):
        yield Finding("ok", "encoder", f"{version}.")
        yield _screening(settings)
    else:
        yield Finding(
            "note", "encoder", "not fetched yet. The first `carerelay serve` does that, and needs the network."
        )


def _screening(settings: Settings) -> Finding:
    first, second = StageFiles.both()
    if any(is_damaged(stage.encoder, settings.cache, stage.adapter) for stage in (first, second)):
        return _damaged("screening")
    if cached_version(second.encoder, settings.cache, second.adapter):
        return Finding("ok", "screening", "its second opinion is prepared.")
    remedy = f"Start the bot where it can fetch {second.encoder}."
    return Finding("FIX", "screening", f"it has no second opinion, so every doubt raises an alarm. {remedy}")


def _speech(settings: Settings) -> Iterator[Finding]:
    folder = speech_folder(settings.speech_model, settings.cache)
    if settings.speech_model == OFF:
        yield Finding("note", "speech", "off, so voice notes are passed on unheard, and are not screened.")
    elif is_sound(folder):
        yield Finding("ok", "speech", f"{settings.speech_model}.")
    elif folder.exists():
        yield _damaged("speech")
    elif _is_serving(settings):
        yield Finding("FIX", "speech", "it has no model, so voice notes go unheard. The bot's log says why.")
    else:
        yield Finding("note", "speech", "not fetched yet. The first `carerelay serve` does that.")


def _data(settings: Settings) -> Iterator[Finding]:
    try:
        if not has_data(settings.data):
            yield Finding("note", "data", f"{settings.data.absolute()} holds none yet. `carerelay serve` makes it.")
            return
        with closing(Store(settings.data)) as store:
            store.check_soundness()
            failed = {job: details for job, details in problems.current(store).items() if job in HOURS}
            questions = store.history.count()
            log = store.erasure.log
            hold = store.notes.get(UNCONFIRMED_RESTORE)
    except CareRelayError as error:
        yield Finding("FIX", "data", str(error))
        return
    except Exception as error:
        yield Finding("FIX", "data", explain(error) or f"{error} If it is damaged, use `carerelay restore`.")
        return
    yield Finding("ok", "data", f"{settings.data.resolve()} holds {questions:,} questions.")
    if hold:
        yield Finding("FIX", "restore", describe_hold(hold))
    if not log.is_whole():
        remedy = "Mend it from a backup's copy, or an import may bring an erased person back."
        yield Finding("FIX", "erasures", f"{log.path} has a garbled line. {remedy}")
    for job, details in failed.items():
        yield Finding("FIX", f"daily {job}", f"failed. {details['reason']} The bot tries again hourly, and at start.")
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
    if not remote and not (settings.data / "queue.db").exists():
        yield Finding("ok", "queue", "embedded.")
        yield Finding("note", "worker", "not running. `carerelay serve` starts it.")
        return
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
    if not (settings.data / "serve.lock").exists():
        return False
    try:
        with exclusively(settings.data / "serve.lock", ""):
            return False
    except CareRelayError:
        return True
