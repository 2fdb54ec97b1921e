"""Puts the proxies and the model mirror of `.env` into the environment, where libraries and child processes look."""

import os
from collections.abc import Iterable, Mapping
from contextlib import suppress
from urllib.parse import urlsplit

from jobs.proxies import is_loopback

PROXIES = ("http_proxy", "https_proxy", "all_proxy")
LOOPBACK = ("localhost", "127.0.0.1", "::1")


def export_network_settings(file: Mapping[str, str | None]) -> None:
    """Exports what `file` sets. As with every setting, the environment wins, in either spelling of a name."""
    given = {name.lower(): value for name, value in file.items() if value}
    for name in (*PROXIES, "no_proxy"):
        if name in given and not _get(name):
            _set(name, given[name])
    if "hf_endpoint" in given and not os.environ.get("HF_ENDPOINT"):
        os.environ["HF_ENDPOINT"] = given["hf_endpoint"]

    for name in PROXIES:
        # Desktops and proxy programs write it so, and httpx refuses it.
        if _get(name).startswith("socks://"):
            _set(name, _get(name).replace("socks", "socks5", 1))
    mirror = os.environ.get("HF_ENDPOINT", "")
    if proxied := any(map(_get, PROXIES)):
        _bypass([*LOOPBACK, *filter(is_loopback, [_host(mirror)])])
    if proxied or mirror:
        # Xet fetches large files from Hugging Face's own servers whatever the mirror, and not through every proxy.
        os.environ.setdefault("HF_HUB_DISABLE_XET", "1")


def _get(name: str) -> str:
    return os.environ.get(name) or os.environ.get(name.upper(), "")


def _set(name: str, value: str) -> None:
    os.environ[name] = os.environ[name.upper()] = value


def _bypass(hosts: Iterable[str]) -> None:
    listed = [host.strip() for host in _get("no_proxy").split(",") if host.strip()]
    if "*" not in listed:
        _set("no_proxy", ",".join(dict.fromkeys([*listed, *hosts])))


def _host(url: str) -> str:
    with suppress(ValueError):
        return urlsplit(url).hostname or ""
    return ""
