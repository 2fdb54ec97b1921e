"""Hosts that end in .test exist only for the tests' own proxies."""

import asyncio
import os
from pathlib import Path
from unittest import mock
from urllib.parse import urlsplit

import pytest
from aiohttp import web
from aiohttp.test_utils import RawTestServer

from bot.demo.run import running_demo
from bot.settings import load_settings
from bot.telegram.connection import make_bot
from engines.errors import CareRelayError
from engines.text.encoder_cache import DEFAULT_ENCODER, REVISIONS
from jobs.queue.child_process import ChildProcess
from jobs.remote.client import Server
from tests.bot.cli.command import ROOT
from tests.bot.cli.proxies import proxy_to


@pytest.fixture(autouse=True)
def own_environment():
    with mock.patch.dict(os.environ):
        for name in [name for name in os.environ if name.lower().endswith("_proxy") or name.startswith("HF_")]:
            del os.environ[name]
        yield


@pytest.fixture
async def server():
    """Answers 404 to everything, and keeps the paths."""
    paths = []

    async def refuse(request):
        paths.append(request.path)
        return web.Response(status=404)

    async with RawTestServer(refuse) as server:
        server.paths = paths
        yield server


def settings_from(**lines):
    Path(".env").write_text("".join(f"{name}={value}\n" for name, value in lines.items()))
    return load_settings()


async def greet(sandbox, url):
    async with make_bot(sandbox.token, url, 5) as bot:
        return bot.username


@pytest.mark.parametrize(
    ("name", "scheme"),
    [("HTTP_PROXY", "http"), ("all_proxy", "socks5"), ("ALL_PROXY", "socks5h"), ("ALL_PROXY", "socks")],
)
async def test_telegram_is_reached_through_the_proxy_and_loopback_is_not(sandbox, name, scheme):
    async with proxy_to(urlsplit(sandbox.url).port, scheme) as proxy:
        settings_from(**{name: proxy.url})
        assert await greet(sandbox, sandbox.url) and not proxy.hosts
        assert await greet(sandbox, "http://sandbox.test") and proxy.hosts == ["sandbox.test"]


async def test_doctor_works_through_a_socks_proxy(sandbox, carerelay):
    async with proxy_to(urlsplit(sandbox.url).port, "socks5") as proxy:
        Path(".env").write_text(f"ALL_PROXY={proxy.url}\n")
        result = await asyncio.to_thread(carerelay, "doctor", token=sandbox.token, api_url="http://sandbox.test")
    assert "ok   token" in result.stdout and proxy.hosts


@pytest.mark.slow
async def test_the_demo_sends_nothing_through_a_proxy(server, encoder):
    async with proxy_to(server.port, "http") as proxy:
        os.environ["http_proxy"] = proxy.url
        async with running_demo(load_settings(), 0):
            assert not proxy.hosts


def test_the_environment_wins_and_its_exceptions_are_kept():
    os.environ |= {"HTTPS_PROXY": "http://first.test", "NO_PROXY": "clinic.test"}
    settings_from(https_proxy="http://second.test", HF_ENDPOINT="http://127.0.0.2:1", CARERELAY_TOKEN="1:secret")
    assert os.environ["HTTPS_PROXY"] == "http://first.test" and "https_proxy" not in os.environ
    assert os.environ["no_proxy"] == "clinic.test,localhost,127.0.0.1,::1,127.0.0.2"
    assert os.environ["HF_HUB_DISABLE_XET"] == "1" and "CARERELAY_TOKEN" not in os.environ


@pytest.mark.parametrize("proxy", ["socks4://me:hunter2@proxy.test", "http://me:hunter2/x@proxy.test"])
async def test_a_proxy_that_cannot_be_used_is_one_line_without_its_password(sandbox, proxy):
    settings_from(ALL_PROXY=proxy)
    with pytest.raises(CareRelayError, match="socks5://host:port") as refusal:
        make_bot(sandbox.token, "http://sandbox.test", 5)
    assert "hunter2" not in str(refusal.value) and await greet(sandbox, sandbox.url)


async def test_a_worker_reaches_a_server_on_loopback_directly(server):
    async with proxy_to(server.port, "http") as proxy:
        config = settings_from(ALL_PROXY=proxy.url, CARERELAY_SERVER_URL=server.make_url("")).worker_config
        with pytest.raises(CareRelayError, match="no worker routes"):
            await asyncio.to_thread(Server(config).claim, 1)
    assert server.paths and not proxy.hosts


@pytest.mark.slow
async def test_a_workers_child_uses_the_proxy(server):
    os.environ["PYTHONPATH"] = str(ROOT)
    async with proxy_to(server.port, "socks5") as proxy:
        config = settings_from(ALL_PROXY=proxy.url, CARERELAY_SERVER_URL="http://server.test").worker_config
        (config.data / "fitting").mkdir(parents=True)
        child = ChildProcess("fit", config, run=1, lease="lease")
        await asyncio.to_thread(child.ended_within, 120)
        assert "no worker routes" in child.stop() and proxy.hosts == ["server.test"]


@pytest.mark.parametrize("on_loopback", [True, False])
async def test_the_pinned_revision_is_asked_of_the_mirror(server, carerelay, tmp_path, on_loopback):
    async with proxy_to(server.port, "socks5") as proxy:
        mirror = server.make_url("") if on_loopback else "http://mirror.test"
        Path(".env").write_text(f"ALL_PROXY={proxy.url}\nHF_ENDPOINT={mirror}\n")
        os.environ["HF_HOME"] = str(tmp_path / "hub")
        result = await asyncio.to_thread(carerelay, "route", cache=tmp_path / "cache")
    asked = [path for path in server.paths if DEFAULT_ENCODER in path]
    assert asked and all(REVISIONS[DEFAULT_ENCODER] in path for path in asked)
    assert set(proxy.hosts) == (set() if on_loopback else {"mirror.test"}) and "from HF_ENDPOINT" in result.stderr
