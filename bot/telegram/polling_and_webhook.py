"""The two ways that updates arrive. PTB's own poller confirms updates before they are stored, so it is not used."""

import asyncio
import contextlib
import hmac
import logging
import secrets
import time
from itertools import count
from typing import Any

from aiohttp import web
from telegram import Bot
from telegram.error import Conflict, InvalidToken, RetryAfter, TelegramError

from bot.runtime.activity import LastActivity
from bot.telegram.intake import Intake
from bot.telegram.parsing import ALLOWED_UPDATES
from bot.telegram.send_errors import SECONDS_BETWEEN_CONNECTS, never_left, seconds_asked_for

log = logging.getLogger(__name__)

POLL_SECONDS = 25
LONGEST_BACKOFF = 30
SECONDS_BETWEEN_LOOKS = 0.3
QUICK_LOOKS = 200
WEBHOOK_PATH = "/telegram"
SECRET_HEADER = "X-Telegram-Bot-Api-Secret-Token"


async def poll(bot: Bot, intake: Intake, activity: LastActivity) -> None:
    # Plain dictionaries, because one update that PTB cannot parse would fail the whole batch for ever.
    offset = None
    backoff = 0.5
    warn_at = 0.0
    while True:
        request = {"timeout": POLL_SECONDS, "allowed_updates": ALLOWED_UPDATES, "offset": offset}
        try:
            updates = await bot.do_api_request("getUpdates", request, read_timeout=POLL_SECONDS + 10)
        except InvalidToken:
            raise
        except TelegramError as error:
            if never_left(error):
                # An emergency may be waiting for the moment when the network comes back.
                if time.monotonic() >= warn_at:
                    log.warning("Cannot get updates: %s.", error)
                    warn_at = time.monotonic() + LONGEST_BACKOFF
                await asyncio.sleep(SECONDS_BETWEEN_CONNECTS)
                continue
            hint = " Is another program using this token?" if isinstance(error, Conflict) else ""
            log.warning("Cannot get updates: %s.%s", error, hint)
            await asyncio.sleep(seconds_asked_for(error) if isinstance(error, RetryAfter) else backoff)
            backoff = min(2 * backoff, LONGEST_BACKOFF)
            continue
        if updates:
            await _store_while_watching(bot, intake, updates, request)
        activity.polled_at = activity.clock()
        # Ids can start again lower after a quiet week, and an offset kept from before would discard them.
        offset = updates[-1]["update_id"] + 1 if updates else None
        backoff = 0.5


async def _store_while_watching(
    bot: Bot, intake: Intake, updates: list[dict[str, Any]], request: dict[str, Any]
) -> None:
    """Stores updates. If that is held up, it keeps looking at newer ones for emergencies, and confirms none."""
    storing = asyncio.create_task(intake.receive(updates))
    try:
        for look in count():
            await asyncio.wait([storing], timeout=SECONDS_BETWEEN_LOOKS * (1 if look < QUICK_LOOKS else 2))
            if storing.done():
                return storing.result()
            with contextlib.suppress(TelegramError):
                intake.early.notice(await bot.do_api_request("getUpdates", request | {"timeout": 0}))
    finally:
        storing.cancel()


class Webhook:
    def __init__(self, intake: Intake) -> None:
        self._intake = intake
        self._secret = secrets.token_urlsafe(32)

    async def register(self, bot: Bot, url: str) -> None:
        await bot.set_webhook(url, secret_token=self._secret, allowed_updates=ALLOWED_UPDATES)

    async def receive(self, request: web.Request) -> web.Response:
        given = request.headers.get(SECRET_HEADER, "").encode(errors="replace")
        if not hmac.compare_digest(given, self._secret.encode()):
            raise web.HTTPForbidden
        try:
            update = await request.json()
        except ValueError:
            raise web.HTTPBadRequest from None
        if not isinstance(update, dict) or not isinstance(update.get("update_id"), int):
            raise web.HTTPBadRequest
        await self._intake.receive([update])
        return web.Response()
