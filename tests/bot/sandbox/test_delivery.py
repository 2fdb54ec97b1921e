import asyncio
import sys

import aiohttp
import pytest
from aiohttp import web
from aiohttp.test_utils import RawTestServer
from telegram.error import BadRequest, Conflict, InvalidToken, NetworkError

from bot.sandbox.wire import is_on_loopback


async def open_poll(sandbox, bot):
    poll = asyncio.create_task(bot.get_updates(timeout=30))
    await sandbox.until(lambda: sandbox.calls[-1].method == "getUpdates")
    return poll


async def test_a_wrong_token_is_refused(sandbox, connect):
    with pytest.raises(InvalidToken):
        await connect(sandbox, "1:wrong")
    assert sandbox.calls[-1].status == 401


@pytest.mark.parametrize(
    ("method", "body", "status"),
    [("sendPigeon", "{}", 404), ("sendMessage", "{", 400), ("sendMessage", '{"text": "Hi"}', 400), ("getMe", "", 200)],
)
async def test_raw_json_requests(sandbox, method, body, status):
    url = f"{sandbox.url}/bot{sandbox.token}/{method}"
    async with aiohttp.request("POST", url, data=body, headers={"Content-Type": "application/json"}) as response:
        assert (response.status, (await response.json())["ok"]) == (status, status == 200)


async def test_updates_repeat_until_a_higher_offset_confirms_them(sandbox, bot, ann):
    ann.say("Two")
    ann.say("Three")
    first, second = await bot.get_updates(limit=2)
    assert (await bot.get_updates())[0] == first and sandbox.pending_updates == 3
    [third] = await bot.get_updates(offset=second.update_id + 1)
    assert third.message.text == "Three" and sandbox.pending_updates == 1


async def test_a_negative_offset_discards_the_backlog(sandbox, bot, ann):
    ann.say("Newest")
    assert [update.message.text for update in await bot.get_updates(offset=-1)] == ["Newest"]


async def test_a_long_poll_wakes_for_a_message(sandbox, bot):
    poll = await open_poll(sandbox, bot)
    sandbox.person("Bob").say("/ask Why?")
    [update] = await poll
    assert list(update.message.parse_entities(["bot_command"]).values()) == ["/ask"]


async def test_a_second_poller_ends_the_first(sandbox, bot):
    poll = await open_poll(sandbox, bot)
    await bot.get_updates()
    with pytest.raises(Conflict, match="other getUpdates"):
        await poll


async def test_allowed_updates_last_until_changed_and_let_pushed_ones_through(sandbox, bot):
    await bot.get_updates(allowed_updates=["message"])
    await bot.get_updates()
    bob = sandbox.person("Bob")
    bob.edit(bob.say("Hello"), "Hello!")
    sandbox.push({"update_id": 900, "novelty": 1})
    incoming, pushed = await bot.get_updates()
    assert (incoming.message.text, pushed.update_id, pushed.api_kwargs) == (
        "Hello",
        incoming.update_id + 1,
        {"novelty": 1},
    )


async def test_stopping_does_not_wait_for_an_open_poll(sandbox, bot):
    poll = await open_poll(sandbox, bot)
    await asyncio.wait_for(sandbox.stop(), 5)
    with pytest.raises(NetworkError):
        await poll


async def test_a_killed_poller_loses_nothing(sandbox, bot):
    url = f"{sandbox.url}/bot{sandbox.token}/getUpdates?timeout=30"
    script = "from urllib.request import *; import sys; build_opener(ProxyHandler({})).open(sys.argv[1])"
    poller = await asyncio.create_subprocess_exec(sys.executable, "-c", script, url)
    await sandbox.until(lambda: sandbox.calls[-1].method == "getUpdates")
    poller.kill()
    await poller.wait()
    sandbox.person("Bob").say("Still there?")
    assert (await bot.get_updates())[0].message.text == "Still there?"


async def test_a_webhook_gets_the_secret_and_is_retried(sandbox, bot, ann):
    posts = []

    async def receive(request):
        posts.append((request.headers["X-Telegram-Bot-Api-Secret-Token"], (await request.json())["message"]["text"]))
        return web.Response(status=503 if len(posts) < 3 else 200)

    async with RawTestServer(receive) as server:
        await bot.set_webhook(str(server.make_url("/hook")), secret_token="secret")
        await sandbox.until(lambda: sandbox.pending_updates == 0)
        ann.say("Next")
        await sandbox.until(lambda: sandbox.pending_updates == 0)
    assert posts == [("secret", "/start")] * 3 + [("secret", "Next")]
    assert "503" in (await bot.get_webhook_info()).last_error_message
    with pytest.raises(Conflict, match="webhook is active"):
        await bot.get_updates()
    await bot.delete_webhook()
    assert await bot.get_updates() == ()


async def test_a_webhook_off_loopback_is_refused(bot):
    # No update is waiting, so nothing could be posted even if the refusal broke.
    with pytest.raises(BadRequest, match="loopback"):
        await bot.set_webhook("https://bot.invalid/hook")


@pytest.mark.parametrize(
    ("url", "expected"),
    [
        ("http://127.0.0.1:8080/hook", True),
        ("https://localhost/hook", True),
        ("http://[::1]:8080", True),
        ("http://127.0.0.1.bot.invalid/", False),
        ("http://127.0.0.1@bot.invalid/", False),
        ("ftp://127.0.0.1/", False),
        ("http://[", False),
    ],
)
def test_what_counts_as_loopback(url, expected):
    assert is_on_loopback(url) is expected
