"""Greets Telegram, and sets the command menu."""

import asyncio
import logging
import warnings
from collections.abc import Awaitable, Callable

from telegram import Bot, BotCommandScopeAllGroupChats, BotCommandScopeAllPrivateChats
from telegram.error import BadRequest, NetworkError, RetryAfter
from telegram.request import HTTPXRequest
from telegram.warnings import PTBUserWarning

from bot.conversation.commands import COMMANDS
from bot.core.translation import Catalogues
from bot.telegram.send_errors import seconds_asked_for

log = logging.getLogger(__name__)

SECONDS_BETWEEN_TRIES = 5


def make_bot(token: str, api_url: str, read_timeout: float) -> Bot:
    # Some calls are made for plain dictionaries, on purpose.
    warnings.filterwarnings("ignore", "Please use 'Bot\\.", PTBUserWarning)
    base = api_url.rstrip("/")
    request = HTTPXRequest(connection_pool_size=64, read_timeout=read_timeout, pool_timeout=10)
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
    for private, scope in ((True, BotCommandScopeAllPrivateChats()), (False, BotCommandScopeAllGroupChats())):
        for tag in catalogues.languages:
            _ = catalogues.translator(tag)
            menu = [(name, _(command.description)) for name, command in COMMANDS.items() if command.works_in(private)]
            await bot.set_my_commands(menu, scope, None if tag == "en" else tag)
