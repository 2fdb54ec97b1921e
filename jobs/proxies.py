"""Keeps calls to this machine away from the operator's proxy. Every command loads it, so httpx is imported late."""

from collections.abc import Iterator
from contextlib import contextmanager
from ipaddress import ip_address
from typing import Any
from urllib.parse import urlsplit

from engines.errors import CareRelayError


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host.rstrip(".").rpartition(".")[2] == "localhost"


def client_options(url: str) -> dict[str, Any]:
    """Returns the options of an httpx client that calls only `url`: the environment's proxy, unless it is loopback."""
    import httpx

    if is_loopback(urlsplit(url).hostname or ""):
        # The context is made apart, so that SSL_CERT_FILE still counts.
        return {"trust_env": False, "verify": httpx.create_ssl_context()}
    return {}


@contextmanager
def explaining_a_bad_proxy() -> Iterator[None]:
    """Turns httpx's refusal to make a client into one line. Its own words can quote the proxy's password."""
    import httpx

    try:
        yield
    except (ValueError, httpx.InvalidURL):
        raise CareRelayError(
            "HTTP_PROXY, HTTPS_PROXY, ALL_PROXY or NO_PROXY cannot be used. A proxy is http://host:port or "
            "socks5://host:port, with any password percent-encoded, and NO_PROXY lists host names."
        ) from None
