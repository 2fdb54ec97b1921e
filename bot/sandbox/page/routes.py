"""The chat page's routes."""

import asyncio
import json
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from aiohttp import web
from pydantic import ValidationError

from bot.sandbox.page.actions import ACTION, BadAction
from bot.sandbox.page.attachments import MAX_BYTES, content_type
from bot.sandbox.page.guard import add_security_headers, refuse_other_sites
from bot.sandbox.page.pane import Pane
from bot.sandbox.page.snapshot import snapshot
from bot.sandbox.page.story import Step, Story
from bot.sandbox.server import Sandbox

STATIC = Path(__file__).parent / "static"
REFRESH_SECONDS = 0.08


def add_chat_page(sandbox: Sandbox, panes: Sequence[Pane], story: Sequence[Step], *, patience: float = 15) -> None:
    """Adds the chat page to a sandbox that has not started. A step waits `patience` seconds for its message."""
    page = ChatPage(sandbox, panes, story, patience)
    sandbox.app.middlewares.append(refuse_other_sites)
    sandbox.app.on_response_prepare.append(add_security_headers)
    sandbox.app.add_routes(
        [
            web.get("/", page.index),
            web.static("/page/static", STATIC),
            web.get("/page/events", page.stream_snapshots),
            web.get("/page/files/{id}", page.serve_file),
            web.post("/page/panes/{key}", page.act),
            web.post("/page/story/next", page.advance_story),
            web.post("/page/story/skip", page.skip_step),
        ]
    )


class ChatPage:
    def __init__(self, sandbox: Sandbox, panes: Sequence[Pane], steps: Sequence[Step], patience: float) -> None:
        self._files = sandbox.world.files
        self._panes = {pane.key: pane for pane in panes}
        self._story = Story(sandbox, self._panes, steps, patience)

    async def index(self, _: web.Request) -> web.FileResponse:
        return web.FileResponse(STATIC / "index.html")

    async def stream_snapshots(self, request: web.Request) -> web.StreamResponse:
        stream = web.StreamResponse(headers={"Content-Type": "text/event-stream"})
        await stream.prepare(request)
        sent = None
        with suppress(ConnectionResetError):
            while True:
                if (current := snapshot(list(self._panes.values()), self._story)) != sent:
                    await stream.write(f"data: {json.dumps(current)}\n\n".encode())
                    sent = current
                await asyncio.sleep(REFRESH_SECONDS)
        return stream

    async def serve_file(self, request: web.Request) -> web.Response:
        if (content := self._files.get(request.match_info["id"])) is None:
            raise web.HTTPNotFound(text="There is no such file.")
        return web.Response(body=content, headers={"Content-Type": content_type(content)})

    async def act(self, request: web.Request) -> web.Response:
        if not (pane := self._panes.get(request.match_info["key"])):
            raise web.HTTPNotFound(text="There is no such chat.")
        try:
            # An attachment travels in base64, which is a third longer.
            ACTION.validate_json(await request.clone(client_max_size=2 * MAX_BYTES).read()).perform(pane)
        except web.HTTPRequestEntityTooLarge as error:
            raise web.HTTPBadRequest(text=f"A file may have up to {MAX_BYTES // 10**6} MB.") from error
        except ValidationError as error:
            raise web.HTTPBadRequest(text=error.errors()[0]["msg"].removeprefix("Value error, ")) from error
        except BadAction as error:
            raise web.HTTPBadRequest(text=str(error)) from error
        except LookupError as error:
            raise web.HTTPNotFound(text=str(error)) from error
        return web.Response(status=204)

    async def advance_story(self, _: web.Request) -> web.Response:
        await self._story.advance()
        return web.Response(status=204)

    async def skip_step(self, _: web.Request) -> web.Response:
        self._story.skip()
        return web.Response(status=204)
