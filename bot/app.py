"""The running bot: intake, outbox, background work and the web server, started and stopped together."""

import asyncio
import contextlib
import logging
import os
import socket
from collections.abc import AsyncIterator, Iterator
from dataclasses import dataclass, field

from aiohttp import web
from telegram import Bot
from telegram.error import BadRequest, InvalidToken

from bot.console.indexing import kept_indexed
from bot.console.routes_and_login import Console
from bot.core.clock import Clock, wall_clock
from bot.core.context import BotInfo
from bot.core.messenger import Messenger
from bot.core.policy import CommunitySettings, Policy
from bot.core.roles import Roles
from bot.core.translation import Catalogues, Translator
from bot.matching.live_engines import EngineContext, LiveEngines
from bot.runtime.activity import LastActivity
from bot.runtime.background import BackgroundWork
from bot.runtime.checked_clock import CheckedClock
from bot.runtime.clock_watch import ClockWatch
from bot.runtime.transactions import TransactionRunner
from bot.settings import Settings
from bot.telegram.connection import make_bot, retry_until_connected, set_menus
from bot.telegram.early_advice import EarlyAdvice
from bot.telegram.intake import Intake
from bot.telegram.listener import Listener, prepare
from bot.telegram.polling_and_webhook import WEBHOOK_PATH, Webhook, poll
from bot.telegram.rate_limits import Limits, RateLimiter
from bot.telegram.sender import OutboxSender
from bot.telegram.webhook_watch import WebhookWatch
from bot.web.health import Health
from bot.web.workers import WorkerRoutes
from engines.errors import CareRelayError
from engines.records import Question
from engines.resources import TextResources
from engines.text.language import detect_language
from storage.locks import exclusively
from storage.store import Store

log = logging.getLogger(__name__)

WARM_UP = "Is my chest pain serious? 胸痛严重吗"


@dataclass
class Service:
    settings: Settings
    clock: Clock = wall_clock
    policy: Policy = field(default_factory=Policy)
    limits: Limits = field(default_factory=Limits)
    read_timeout: float = 15
    resources: TextResources | None = None
    """Loaded from the settings unless given."""
    local_worker: bool = True
    ready: asyncio.Event = field(default_factory=asyncio.Event)

    async def run(self, stop: asyncio.Event) -> None:
        if self.settings.token is None:
            raise CareRelayError("CARERELAY_TOKEN is not set. Get a token from @BotFather, then run `carerelay init`.")
        if self.settings.queue_url and not self.settings.worker_key:
            raise CareRelayError("CARERELAY_QUEUE_URL needs CARERELAY_WORKER_KEY, a secret that the workers have too.")
        self._checked_clock = clock = CheckedClock(self.clock)
        bot = make_bot(self.settings.token.get_secret_value(), str(self.settings.api_url), self.read_timeout, clock)
        try:
            with (
                contextlib.closing(Store(data := self.settings.data)) as store,
                exclusively(data / "serve.lock", f"Another CareRelay is already serving {data}. Stop it first."),
                listen(self.settings.host, self.settings.port, "Set CARERELAY_PORT to a free port.") as listener,
            ):
                await self._serve(bot, store, listener, stop)
        except* InvalidToken:
            # PTB's own message quotes the token.
            raise CareRelayError("Telegram rejected CARERELAY_TOKEN. Check it with @BotFather.") from None
        except* CareRelayError as errors:
            raise errors.exceptions[0] from None
        finally:
            await bot.shutdown()

    @contextlib.asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        """Runs the bot for the length of a block. It is ready on entry."""
        stop = asyncio.Event()
        work = asyncio.create_task(self.run(stop))
        ready = asyncio.create_task(self.ready.wait())
        try:
            await asyncio.wait([work, ready], return_when=asyncio.FIRST_COMPLETED)
            if not work.done():
                yield
        finally:
            stop.set()
            if ready.cancel():
                work.cancel()
            await work

    async def _serve(self, bot: Bot, store: Store, listener: socket.socket, stop: asyncio.Event) -> None:
        await retry_until_connected(bot.initialize)
        resources = self.resources or await asyncio.to_thread(self.settings.load_resources)
        self.engines = await asyncio.to_thread(self._load_engines, store, resources)
        speech_model = await asyncio.to_thread(prepare, self.settings)
        self.url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        self._catalogues = Catalogues()
        console_url = str(self.settings.console_url or self.url).rstrip("/")
        ctx = self._context(store, BotInfo(bot.username, console_url, bool(bot.can_read_all_group_messages)))
        store.notes.set("bot username", bot.username)
        if not ctx.roles.moderators():
            log.warning("CARERELAY_OWNER is not set, so nobody hears of emergencies. /start shows your id.")
        self.runner = runner = TransactionRunner(ctx)
        config = self.settings.worker_config
        activity = LastActivity(self._checked_clock, polling=not self.settings.webhook_url)
        clock_watch = ClockWatch(self._checked_clock, runner, bot.get_me)
        self.background = BackgroundWork(runner, self.engines, resources, config, clock_watch, self.local_worker)
        limiter = RateLimiter(self.limits)
        with contextlib.closing(runner), self._reader(ctx.bot) as reader:
            early = EarlyAdvice(bot, reader, limiter)
            self.listener = Listener(bot, runner, self.settings, speech_model)
            intake = Intake(bot, runner, early, self.listener, activity)
            sender = OutboxSender(bot, runner, limiter, early, activity)
            webhook = Webhook(intake)
            url = self.settings.webhook_url
            self.webhook_watch = WebhookWatch(bot, runner, webhook, str(url) if url else None)
            async with self._web_server(listener, bot, webhook, ctx, activity), asyncio.TaskGroup() as group:
                work = [
                    intake.run(),
                    early.run(),
                    sender.run(),
                    self.webhook_watch.run(),
                    retry_until_connected(lambda: set_menus(bot, ctx.i18n.catalogues)),
                ]
                tasks = [group.create_task(job) for job in work]
                if not self.settings.webhook_url:
                    tasks.append(group.create_task(poll(bot, intake, activity)))
                with self.background.scheduled():
                    log.info("@%s is ready.", bot.username)
                    self.ready.set()
                    await stop.wait()
                await sender.finish()
                for task in tasks:
                    task.cancel()

    def _load_engines(self, store: Store, resources: TextResources) -> LiveEngines:
        engines = LiveEngines(store, resources, self.settings.pins, serving=True)
        # So that the first emergency does not wait for anything to load.
        engines.screener.screen(WARM_UP)
        engines.route(Question(id="warm-up", text=WARM_UP), resources.reader.read(WARM_UP))
        detect_language(WARM_UP)
        return engines

    def _context(self, store: Store, bot: BotInfo) -> EngineContext:
        settings = CommunitySettings(store, self.policy)
        roles = Roles(store, self.settings.owner)
        i18n = Translator(store, self._catalogues, lambda: settings.current.emergency_number)
        return EngineContext(
            store=store,
            clock=self._checked_clock,
            settings=settings,
            roles=roles,
            i18n=i18n,
            bot=bot,
            current_departments=lambda: self.engines.directory,
            messenger=Messenger(store, self._checked_clock, roles, i18n),
            engines=self.engines,
        )

    @contextlib.contextmanager
    def _reader(self, bot: BotInfo) -> Iterator[TransactionRunner]:
        """Gives a connection and a thread for reading, which neither wait for the bot's work nor hold it up."""
        with (
            contextlib.closing(Store(self.settings.data)) as store,
            contextlib.closing(TransactionRunner(self._context(store, bot))) as reader,
        ):
            yield reader

    @contextlib.asynccontextmanager
    async def _web_server(
        self, listener: socket.socket, bot: Bot, webhook: Webhook, ctx: EngineContext, activity: LastActivity
    ) -> AsyncIterator[None]:
        settings = self.settings
        url = self.settings.webhook_url
        async with contextlib.AsyncExitStack() as cleanup:
            reader = cleanup.enter_context(self._reader(ctx.bot))
            await cleanup.enter_async_context(kept_indexed(reader))
            application = web.Application()
            application.add_routes(Console(self.runner, reader).routes())
            metrics_key = settings.metrics_key.get_secret_value() if settings.metrics_key else None
            application.add_routes(Health(self.runner, activity, metrics_key).routes())
            if settings.worker_key:
                workers = WorkerRoutes(self.background, settings.worker_key.get_secret_value())
                application.add_routes(cleanup.enter_context(contextlib.closing(workers)).routes())
            if url:
                application.router.add_post(WEBHOOK_PATH, self.webhook_watch.receive)
            server = web.AppRunner(application, access_log=None, shutdown_timeout=3)
            await server.setup()
            cleanup.push_async_callback(server.cleanup)
            await web.SockSite(server, listener).start()
            try:
                await retry_until_connected((lambda: webhook.register(bot, str(url))) if url else bot.delete_webhook)
            except BadRequest as error:
                raise CareRelayError(f"Telegram refused CARERELAY_WEBHOOK_URL: {error}.") from None
            yield


def listen(host: str, port: int, advice: str) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else error
        raise CareRelayError(f"Cannot listen on {host}:{port}: {cause}. {advice}") from None
