"""The sandbox itself: its server, and what a test calls."""

import asyncio
import time
from collections.abc import Callable, Iterable
from email.utils import formatdate
from typing import Self, TypeVar

from aiohttp import web

from bot.sandbox.api import BotApi
from bot.sandbox.delivery import Delivery
from bot.sandbox.endpoint import Endpoint
from bot.sandbox.faults import Delay, Failure, Fault
from bot.sandbox.flood import FloodLimits
from bot.sandbox.group import Group
from bot.sandbox.message import ChatMessage
from bot.sandbox.messaging import Messaging
from bot.sandbox.person import Person
from bot.sandbox.wire import Json
from bot.sandbox.world import Chat, World

Result = TypeVar("Result")

HOST = "127.0.0.1"
CHECK_EVERY_SECONDS = 0.01


class Sandbox:
    def __init__(self, token: str = "1:sandbox", privacy_mode: bool = False, flood_limits: bool = True) -> None:
        self.token = token
        self.world = World(int(token.partition(":")[0]), privacy_mode)
        self._delivery = Delivery(self.world.updates)
        self.api = BotApi(self.world, self._delivery, Messaging(self.world, FloodLimits() if flood_limits else None))
        self._endpoint = Endpoint(token, self.api)
        self.calls = self._endpoint.calls
        self.app = web.Application()
        self.app.router.add_route("*", "/bot{token}/{method}", self._endpoint.handle)
        self.app.router.add_get("/file/bot{token}/{path:.+}", self._endpoint.download)
        self.app.on_response_prepare.append(self._date_response)
        self._runner: web.AppRunner | None = None

    async def _date_response(self, _: web.Request, response: web.StreamResponse) -> None:
        """Dates an answer by the clock that dates the messages. A bot checks its own clock against both."""
        response.headers["Date"] = formatdate(self.world.clock(), usegmt=True)

    async def start(self, port: int = 0) -> None:
        # A request ends when its caller hangs up, and open polls do not hold up a shutdown.
        runner = web.AppRunner(self.app, access_log=None, handler_cancellation=True, shutdown_timeout=0.02)
        await runner.setup()
        try:
            await web.TCPSite(runner, HOST, port).start()
        except OSError:
            await runner.cleanup()
            raise
        self._runner = runner
        self.url = f"http://{HOST}:{runner.addresses[0][1]}"

    async def stop(self) -> None:
        runner = self._runner
        self._runner = None
        if runner:
            await runner.cleanup()
        await self._delivery.stop_posting()

    async def __aenter__(self) -> Self:
        await self.start()
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.stop()

    def person(self, name: str, id: int | None = None, language: str = "en") -> Person:
        return Person(self.world, name, id, language)

    def group(
        self,
        title: str,
        members: Iterable[Person] = (),
        id: int | None = None,
        forum: bool = False,
        supergroup: bool = True,
    ) -> Group:
        group = Group(self.world, title, id, forum=forum, supergroup=supergroup)
        for member in members:
            group.admit(member.id)
        return group

    def push(self, raw_update: Json) -> None:
        self.world.updates.push(raw_update)

    def messages(self, chat: Chat | int) -> list[ChatMessage]:
        return list((self.world.chats[chat] if isinstance(chat, int) else chat).history)

    @property
    def pending_updates(self) -> int:
        return len(self.world.updates.pending)

    async def until(self, condition: Callable[[], Result | None], timeout: float = 10) -> Result:
        # Polled, since a condition may look at anything, such as the bot's database.
        deadline = time.monotonic() + timeout
        while not (result := condition()):
            if time.monotonic() > deadline:
                recent = [(call.method, call.status, call.parameters.get("text")) for call in self.calls[-8:]]
                raise TimeoutError(f"Still waiting after {timeout} s. The bot's last calls: {recent}")
            await asyncio.sleep(CHECK_EVERY_SECONDS)
        return result

    def fail(
        self,
        method: str = "sendMessage",
        chat_id: int | None = None,
        status: int = 500,
        times: int | None = 1,
        retry_after: int | None = None,
        description: str | None = None,
    ) -> None:
        self._endpoint.failures.append(Fault(Failure(status, retry_after, description), method, chat_id, times))

    def delay(
        self,
        seconds: float,
        method: str = "sendMessage",
        chat_id: int | None = None,
        times: int | None = 1,
        accepted: bool = True,
    ) -> None:
        self._endpoint.delays.append(Fault(Delay(seconds, accepted), method, chat_id, times))
