"""Checks a request's bearer key."""

import hmac

from aiohttp import web


def require_key(request: web.Request, key: str) -> None:
    given = request.headers.get("Authorization", "").encode(errors="surrogateescape")
    if not hmac.compare_digest(given, f"Bearer {key}".encode()):
        raise web.HTTPUnauthorized(headers={"WWW-Authenticate": "Bearer"})
