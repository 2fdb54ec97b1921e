"""The HTTP side of the Bot API: decoding, the token, injected faults and the record of calls."""

import asyncio
import json
import time
from dataclasses import dataclass
from typing import Any

from aiohttp import web

from bot.sandbox.api import BotApi
from bot.sandbox.faults import Delay, Failure, Fault, next_effect
from bot.sandbox.wire import ApiError, Json

# A form carries every other value as JSON.
TEXT_PARAMETERS = {
    "callback_query_id",
    "caption",
    "file_id",
    "language_code",
    "parse_mode",
    "secret_token",
    "text",
    "url",
}
DOWNLOAD = "download"


@dataclass
class Call:
    method: str
    parameters: Json
    status: int
    at: float


class Endpoint:
    def __init__(self, token: str, api: BotApi) -> None:
        self._token = token
        self._api = api
        self.calls: list[Call] = []
        self.failures: list[Fault[Failure]] = []
        self.delays: list[Fault[Delay]] = []

    async def handle(self, request: web.Request) -> web.Response:
        method = request.match_info["method"]
        try:
            parameters = await _read_parameters(request)
        except (ValueError, TypeError):
            self.calls.append(Call(method, {}, 400, time.monotonic()))
            return web.json_response(ApiError.bad_request("can't parse the request").as_json(), status=400)
        delay = next_effect(self.delays, method, parameters)
        if delay and not delay.accepted:
            await asyncio.sleep(delay.seconds)
        call = Call(method, parameters, 200, time.monotonic())
        self.calls.append(call)
        try:
            body = {"ok": True, "result": await self._perform(request.match_info["token"], call)}
        except ApiError as refusal:
            call.status = refusal.status
            body = refusal.as_json()
        if delay and delay.accepted:
            await asyncio.sleep(delay.seconds)
        return web.json_response(body, status=call.status)

    async def download(self, request: web.Request) -> web.Response:
        """Serves a file that `getFile` has named. Failures and delays know this as the method `download`."""
        if delay := next_effect(self.delays, DOWNLOAD, {}):
            await asyncio.sleep(delay.seconds)
        failure = next_effect(self.failures, DOWNLOAD, {})
        content = self._api.file_at(request.match_info["path"]) if request.match_info["token"] == self._token else None
        if failure or content is None:
            refusal = failure.refusal() if failure else ApiError(404, "Not Found")
            return web.json_response(refusal.as_json(), status=refusal.status)
        return web.Response(body=content)

    async def _perform(self, token: str, call: Call) -> object:
        if token != self._token:
            raise ApiError(401, "Unauthorized")
        if failure := next_effect(self.failures, call.method, call.parameters):
            raise failure.refusal()
        return await self._api.call(call.method, call.parameters)


async def _read_parameters(request: web.Request) -> Json:
    given: Json = dict(request.query)
    if request.content_type == "application/json" and request.can_read_body:
        given |= await request.json()
    else:
        given |= await request.post()
    return {name: _decoded(name, value) for name, value in given.items() if value is not None}


def _decoded(name: str, value: Any) -> Any:
    if isinstance(value, web.FileField):
        return {"file_name": value.filename, "content": value.file.read()}
    if name in TEXT_PARAMETERS or not isinstance(value, str):
        return value
    try:
        return json.loads(value)
    except ValueError:
        return value
