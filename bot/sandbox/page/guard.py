"""Keeps other websites that the visitor has open away from the sandbox."""

from aiohttp import web
from aiohttp.typedefs import Handler

from bot.sandbox.wire import is_on_loopback

SECURITY_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; media-src 'self'; "
        "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "Cache-Control": "no-cache",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


@web.middleware
async def refuse_other_sites(request: web.Request, handler: Handler) -> web.StreamResponse:
    own_origin = f"http://{request.host}"
    # A foreign Host is how DNS rebinding looks from here.
    if not is_on_loopback(own_origin):
        raise web.HTTPForbidden(text="The demo answers only at 127.0.0.1 or localhost.")
    # Browsers send no Origin with a GET, which the Bot API accepts too. A link to the page itself is harmless.
    from_elsewhere = request.headers.get("Sec-Fetch-Site") in ("cross-site", "same-site") and request.path != "/"
    if from_elsewhere or request.headers.get("Origin", own_origin) != own_origin:
        raise web.HTTPForbidden(text="The demo takes no requests from other sites.")
    return await handler(request)


async def add_security_headers(_: web.Request, response: web.StreamResponse) -> None:
    response.headers.update(SECURITY_HEADERS)
