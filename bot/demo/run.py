"""Runs the real bot against the sandbox, on data that is thrown away afterwards."""

import tempfile
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing
from pathlib import Path

from aiohttp import web

from bot.app import Service
from bot.core.clock import wall_clock
from bot.demo.history import add_history
from bot.demo.story import ROSTER, Characters
from bot.moderation.console_link import issue_link
from bot.sandbox import Sandbox
from bot.sandbox.page import add_chat_page
from bot.settings import Settings
from engines.errors import CareRelayError
from jobs import leases
from storage.importers.import_files import import_files
from storage.store import Store


@asynccontextmanager
async def running_demo(own: Settings, port: int) -> AsyncIterator[str]:
    """Gives the chat page's address. Of the operator's `own` settings, only the encoder's are used."""
    sandbox = Sandbox()
    cast = Characters(sandbox)
    add_chat_page(sandbox, cast.panes(), cast.story())
    service: Service

    async def open_console(_request: web.Request) -> web.Response:
        link = await service.runner.write(lambda ctx: issue_link(ctx, cast.moderator.id))
        raise web.HTTPSeeOther(link)

    sandbox.app.router.add_get("/console", open_console)
    try:
        await sandbox.start(port)
    except OSError as error:
        raise CareRelayError(f"Cannot listen on port {port}. Choose another with --port.") from error
    try:
        with tempfile.TemporaryDirectory(prefix="carerelay-demo-") as folder:
            settings = Settings.only(
                token=sandbox.token,
                api_url=sandbox.url,
                owner=cast.moderator.id,
                data=folder,
                port=0,
                encoder=own.encoder,
                cache=own.cache,
            )
            with closing(Store(Path(folder))) as store:
                import_files(store, [ROSTER])
                add_history(store, wall_clock())
                # One doctor is pinged at a time, so that Pass hands a question to the other.
                with store.transaction():
                    store.preferences.set("wave_size", 1)
                # So that the console's page of models has something to show, a little after the demo opens. Not the
                # router, which would learn the made-up history's few phrases by heart.
                leases.request(store, "acceptance", wall_clock(), by_moderator=False)
            async with (service := Service(settings)).running():
                await _arrive(sandbox, cast)
                yield sandbox.url
    finally:
        await sandbox.stop()


async def _arrive(sandbox: Sandbox, cast: Characters) -> None:
    for person in cast.everyone:
        person.say("/start")
    await sandbox.until(lambda: all(len(person.received) > 1 for person in cast.everyone), timeout=60)
    for person in cast.everyone:
        person.press(person.received[-1], "Yes")
    cast.moderator.say("/setup", cast.group)
    (prompt,) = await sandbox.until(lambda: [one for one in cast.moderator.received if one.forces_reply], timeout=60)
    # A made-up number has no place in emergency advice, even here.
    cast.moderator.say("none", reply_to=prompt)
