"""Finds out whether Telegram can deliver to the webhook. From the bot's side, a broken one looks like a quiet day."""

import asyncio
import logging
from functools import partial

from aiohttp import web
from telegram import Bot, WebhookInfo
from telegram.error import TelegramError

from bot.core.context import WriteContext
from bot.runtime import problems
from bot.runtime.transactions import TransactionRunner
from bot.telegram.polling_and_webhook import Webhook

log = logging.getLogger(__name__)

SECONDS_BETWEEN_LOOKS = 30


def webhook_fault(url: str, earlier: WebhookInfo | None, now: WebhookInfo) -> str | None:
    """Returns what is wrong, from two looks between which nothing arrived.

    Telegram's last error alone proves nothing, since it is still shown after deliveries resume.
    """
    if now.url != url:
        return "Another program has changed or removed the webhook."
    if earlier and 0 < earlier.pending_update_count <= now.pending_update_count:
        return f"Telegram says: {now.last_error_message}." if now.last_error_message else "Telegram gives no reason."
    return None


class WebhookWatch:
    def __init__(self, bot: Bot, runner: TransactionRunner, webhook: Webhook, url: str | None) -> None:
        self._bot = bot
        self._runner = runner
        self._webhook = webhook
        self._url = url
        self._earlier: WebhookInfo | None = None
        self._arrived = False

    async def receive(self, request: web.Request) -> web.Response:
        response = await self._webhook.receive(request)
        self._arrived = True
        return response

    async def run(self) -> None:
        if self._url is None:
            await self._runner.write(partial(_record, None))  # Polling mends any webhook.
        while self._url:
            await asyncio.sleep(SECONDS_BETWEEN_LOOKS)
            await self.look()

    async def look(self) -> None:
        try:
            info = await self._bot.get_webhook_info()
        except TelegramError as error:
            log.warning("Cannot ask Telegram about the webhook (%s).", type(error).__name__)
            return
        arrived, self._arrived = self._arrived, False
        fault = webhook_fault(self._url or "", None if arrived else self._earlier, info)
        self._earlier = info
        # One look at a backlog shows neither a fault nor a cure.
        if fault or arrived or not info.pending_update_count:
            await self._runner.write(partial(_record, fault))


def _record(fault: str | None, ctx: WriteContext) -> None:
    if fault:
        problems.report(ctx.store, problems.WEBHOOK, "webhook-failing", reason=fault)
    else:
        problems.clear(ctx.store, problems.WEBHOOK, "webhook-mended")
