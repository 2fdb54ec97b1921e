"""Reads Telegram's time from its answers, for the bot's clock."""

from contextlib import suppress
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import Any

import httpx

from bot.runtime.checked_clock import TOLERANCE, CheckedClock

_ASKED = "carerelay_asked"


class ServerDates:
    """Uses the date of each message that the bot sends, and the `Date` header of any other answer.

    The date of an incoming message is no use, since it may have waited for a day.
    """

    def __init__(self, clock: CheckedClock) -> None:
        self._clock = clock
        self._trusts_headers = True

    def event_hooks(self) -> dict[str, list[Any]]:
        return {"request": [self._on_request], "response": [self._on_response]}

    async def _on_request(self, request: httpx.Request) -> None:
        request.extensions[_ASKED] = self._clock.mark()

    async def _on_response(self, response: httpx.Response) -> None:
        if not response.is_success:
            return  # It may be a proxy's own.
        header = _header_date(response)
        sent = await _message_date(response)
        if header and sent:
            # A Bot API server of the operator's own may give this machine's time in its header.
            self._trusts_headers = abs(header - sent) <= TOLERANCE
        if date := sent or (header if self._trusts_headers else None):
            self._clock.compare(date, response.request.extensions[_ASKED])


def _header_date(response: httpx.Response) -> datetime | None:
    with suppress(KeyError, ValueError):
        date = parsedate_to_datetime(response.headers["Date"])
        return date if date.tzinfo else date.replace(tzinfo=UTC)
    return None


async def _message_date(response: httpx.Response) -> datetime | None:
    if response.request.url.path.endswith("/sendMessage"):
        await response.aread()
        with suppress(KeyError, TypeError, ValueError, OverflowError):
            # A message that is not yet sent has the date 0.
            if seconds := response.json()["result"]["date"]:
                return datetime.fromtimestamp(seconds, UTC)
    return None
