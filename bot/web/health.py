"""Whether the bot is doing its job, for a monitor. Nothing here is about any one person."""

import asyncio
from collections.abc import Iterator
from datetime import timedelta

from aiohttp import web
from prometheus_client import CONTENT_TYPE_LATEST, CollectorRegistry, Gauge, ProcessCollector, generate_latest

from bot.matching.live_engines import EngineContext
from bot.runtime import problems
from bot.runtime.activity import LastActivity
from bot.runtime.transactions import TransactionRunner
from bot.web.api_keys import require_key
from storage.statistics import counters

STALLED_AFTER = timedelta(minutes=3)
SECONDS_FOR_THE_DATABASE = 10


class Health:
    def __init__(self, runner: TransactionRunner, activity: LastActivity, metrics_key: str | None) -> None:
        self._runner = runner
        self._activity = activity
        self._key = metrics_key

    def routes(self) -> list[web.RouteDef]:
        return [web.get("/healthz", self._check), *([web.get("/metrics", self._metrics)] if self._key else [])]

    async def _check(self, _request: web.Request) -> web.Response:
        try:
            async with asyncio.timeout(SECONDS_FOR_THE_DATABASE):
                faults = await self._runner.read(
                    lambda ctx: {"stalled": list(self._stalled(ctx)), "failing": list(problems.current(ctx.store))}
                )
        except TimeoutError:
            faults = {"stalled": ["database"]}
        text = "\n".join(f"{how}: {', '.join(parts)}" for how, parts in faults.items() if parts)
        return web.Response(status=503, text=text) if text else web.Response(text="ok")

    def _stalled(self, ctx: EngineContext) -> Iterator[str]:
        long_ago = ctx.clock() - STALLED_AFTER
        activity = self._activity
        if activity.polled_at and activity.polled_at < long_ago:
            yield "polling"
        if (update := ctx.store.inbox.next()) and max(update.received_at, activity.handled_at) < long_ago:
            yield "inbox"
        # A long queue that is moving has not stalled.
        if (oldest := ctx.store.outbox.oldest_waiting()) and max(oldest, activity.sent_at) < long_ago:
            yield "outbox"

    async def _metrics(self, request: web.Request) -> web.Response:
        require_key(request, self._key or "")
        registry = CollectorRegistry()
        ProcessCollector(registry=registry)
        for name, description, value in await self._runner.read(lambda ctx: counters(ctx.store.database)):
            Gauge(f"carerelay_{name}", description, registry=registry).set(value)
        return web.Response(body=generate_latest(registry), headers={"Content-Type": CONTENT_TYPE_LATEST})
