"""The two ways that updates reach a bot: long polling and a webhook."""

import asyncio
import re
from contextlib import suppress

import aiohttp

from bot.sandbox.parameters import DeleteWebhook, GetUpdates, Parameters, SetWebhook
from bot.sandbox.updates import UpdateQueue
from bot.sandbox.wire import ApiError, Json, is_on_loopback, present, unix_time

SECRET = re.compile(r"[A-Za-z0-9_-]{1,256}")
SECRET_HEADER = "X-Telegram-Bot-Api-Secret-Token"
# Telegram backs off to a minute or two, which no test could wait for.
FIRST_BACKOFF_SECONDS = 0.05
MAX_BACKOFF_SECONDS = 2.0


class Delivery:
    def __init__(self, updates: UpdateQueue) -> None:
        self._updates = updates
        self._webhook: SetWebhook | None = None
        self._posting: asyncio.Task[None] | None = None
        self._last_error: Json = {}

    async def get_updates(self, request: GetUpdates) -> list[Json]:
        if self._webhook:
            raise ApiError(
                409,
                "Conflict: can't use getUpdates method while webhook is active; "
                "use deleteWebhook to delete the webhook first",
            )
        self._updates.end_poll("other getUpdates request; make sure that only one bot instance is running")
        self._updates.allow(request.allowed_updates)
        self._updates.confirm_before(request.offset)
        return await self._updates.take(request.limit, request.timeout)

    async def set_webhook(self, request: SetWebhook) -> bool:
        if request.url and not is_on_loopback(request.url):
            raise ApiError.bad_request("bad webhook: the sandbox posts only to loopback addresses")
        if request.secret_token is not None and not SECRET.fullmatch(request.secret_token):
            raise ApiError.bad_request("secret token contains unallowed characters")
        await self.delete_webhook(request)
        if request.url:
            self._updates.end_poll("setWebhook request")
            self._updates.allow(request.allowed_updates)
            self._webhook = request
            self._posting = asyncio.create_task(self._post_updates(request))
        return True

    async def delete_webhook(self, request: DeleteWebhook) -> bool:
        await self.stop_posting()
        if request.drop_pending_updates:
            self._updates.pending.clear()
        return True

    async def get_webhook_info(self, _: Parameters) -> Json:
        return present(
            url=self._webhook.url if self._webhook else "",
            has_custom_certificate=False,
            pending_update_count=len(self._updates.pending),
            max_connections=self._webhook.max_connections if self._webhook else None,
            allowed_updates=self._updates.allowed or None,
            **self._last_error,
        )

    async def stop_posting(self) -> None:
        posting = self._posting
        self._posting = None
        self._webhook = None
        self._last_error = {}
        if posting:
            posting.cancel()
            with suppress(asyncio.CancelledError):
                await posting

    async def _post_updates(self, webhook: SetWebhook) -> None:
        headers = {SECRET_HEADER: webhook.secret_token} if webhook.secret_token else {}
        async with aiohttp.ClientSession(headers=headers, timeout=aiohttp.ClientTimeout(total=60)) as session:
            while True:
                for update in await self._updates.take(limit=1, timeout=None):
                    backoff = 0.0
                    while error := await _post(session, webhook.url, update):
                        self._last_error = {"last_error_date": unix_time(), "last_error_message": error}
                        await asyncio.sleep(backoff)
                        backoff = min(backoff * 2 or FIRST_BACKOFF_SECONDS, MAX_BACKOFF_SECONDS)
                    self._updates.confirm_before(update["update_id"] + 1)


async def _post(session: aiohttp.ClientSession, url: str, update: Json) -> str | None:
    """Returns what went wrong, if anything."""
    try:
        async with session.post(url, json=update, allow_redirects=False) as response:
            if 200 <= response.status < 300:
                return None
            return f"Wrong response from the webhook: {response.status} {response.reason}"
    except (aiohttp.ClientError, TimeoutError):
        return "Connection failed"
