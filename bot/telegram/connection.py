"""Greets Telegram, and sets the command menu."""

import asyncio
import logging
import re
import warnings
from collections.abc import Awaitable, Callable, Iterable

from telegram import (
    Bot,
    BotCommandScopeAllChatAdministrators,
    BotCommandScopeAllGroupChats,
    BotCommandScopeAllPrivateChats,
)
from telegram.error import BadRequest, NetworkError, RetryAfter
from telegram.request import HTTPXRequest
from telegram.warnings import PTBUserWarning

from bot.conversation.commands import menu
from bot.core.translation import Catalogues
from bot.runtime.checked_clock import CheckedClock
from bot.telegram.send_errors import seconds_asked_for
from bot.telegram.server_dates import ServerDates
from jobs.proxies import client_options, explaining_a_bad_proxy

log = logging.getLogger(__name__)

SECONDS_BETWEEN_TRIES = 5


def make_bot(token: str, api_url: str, read_timeout: float, clock: CheckedClock | None = None) -> Bot:
    """Returns a client for the Bot API. `clock` is compared with the dates in its answers."""
    # Some calls are made for plain dictionaries, on purpose.
    warnings.filterwarnings("ignore", "Please use 'Bot\\.", PTBUserWarning)
    base = api_url.rstrip("/")
    options = client_options(base) | ({"event_hooks": ServerDates(clock).event_hooks()} if clock else {})
    with explaining_a_bad_proxy():
        request = HTTPXRequest(
            connection_pool_size=64, read_timeout=read_timeout, pool_timeout=10, httpx_kwargs=options
        )
    # Updates are fetched with `request` too; sharing it saves loading the certificates twice.
    return Bot(token, f"{base}/bot", f"{base}/file/bot", request=request, get_updates_request=request)


async def retry_until_connected(call: Callable[[], Awaitable[object]]) -> None:
    """Repeats a call until Telegram can be reached.

    A server that starts before its network does should wait, not die.
    """
    while True:
        try:
            await call()
        except BadRequest:
            raise
        except (NetworkError, RetryAfter) as error:
            log.warning("Cannot reach Telegram (%s). Trying again.", error)
            await asyncio.sleep(seconds_asked_for(error) if isinstance(error, RetryAfter) else SECONDS_BETWEEN_TRIES)
        else:
            return


async def set_menus(bot: Bot, catalogues: Catalogues) -> None:
    """Sets everybody's menus. Helpers and moderators get their own through the outbox."""
    for scope, private, audiences in (
        (BotCommandScopeAllPrivateChats(), True, {"everyone"}),
        (BotCommandScopeAllGroupChats(), False, {"everyone"}),
        # Whoever adds the bot to a group is usually its admin, and needs /setup.
        (BotCommandScopeAllChatAdministrators(), False, {"everyone", "moderators"}),
    ):
        for code, tag in _menu_languages(catalogues.languages).items():
            commands = menu(audiences, private, catalogues.translator(tag))
            try:
                await bot.set_my_commands(commands, scope, None if code == "en" else code)
            except BadRequest as error:
                log.warning("Telegram refused the command menu in %s (%s). The commands still work.", tag, error)


def _menu_languages(tags: Iterable[str]) -> dict[str, str]:
    """Returns a catalogue for each two-letter code, the only kind that a menu can have. `pt` wins over `pt-br`."""
    codes: dict[str, str] = {}
    for tag in sorted(tags, key=len):
        if len(code := re.split("[-_]", tag)[0]) == 2:
            codes.setdefault(code, tag)
    return codes
