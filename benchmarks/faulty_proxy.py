"""`carerelay serve` as if behind a proxy, which refuses every new call while a file in the working folder exists."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import httpx

FLAG = "proxy-is-down"


def refusing(is_down: Callable[[], bool]) -> Callable[..., Any]:
    """Returns a stand-in for `httpx.AsyncHTTPTransport.handle_async_request`."""
    send = httpx.AsyncHTTPTransport.handle_async_request

    async def send_or_refuse(transport: httpx.AsyncHTTPTransport, request: httpx.Request) -> httpx.Response:
        if is_down():
            raise httpx.ProxyError("502 Bad Gateway")
        return await send(transport, request)

    return send_or_refuse


if __name__ == "__main__":
    import sys

    from bot.cli import app

    httpx.AsyncHTTPTransport.handle_async_request = refusing(Path(FLAG).exists)
    sys.argv[1:] = ["serve"]
    app.main()
