import base64

import aiohttp
import pytest

from bot.sandbox import Sandbox
from bot.sandbox.page import Pane, Step, add_chat_page

HELLO = {"action": "say", "person": 5, "text": "Hello"}


def attached(kind, content):
    return {"attachment": {"kind": kind, "content": base64.b64encode(content).decode()}}


@pytest.fixture
async def sandbox():
    sandbox = Sandbox()
    pat = sandbox.person("Pat", id=5)
    add_chat_page(sandbox, [Pane("pat", "Pat", "Patient", pat, [pat])], [])
    async with sandbox:
        yield sandbox


async def post(sandbox, path, body, headers=None):
    async with aiohttp.request("POST", sandbox.url + path, json=body, headers=headers) as response:
        return response.status


async def test_the_page_may_load_only_its_own_files(sandbox):
    async with aiohttp.request("GET", sandbox.url) as response:
        policy = response.headers["Content-Security-Policy"]
    assert "default-src 'none'" in policy and "unsafe" not in policy


@pytest.mark.parametrize("path", ["/page/panes/pat", "/page/story/next", "/bot1:sandbox/getMe"])
@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "http://other.invalid"},
        {"Origin": "null"},
        {"Host": "other.invalid", "Origin": "http://other.invalid"},
        {"Sec-Fetch-Site": "cross-site"},
    ],
)
async def test_other_sites_are_refused(sandbox, path, headers):
    assert await post(sandbox, path, HELLO, headers) == 403
    assert not sandbox.messages(5) and not sandbox.calls


@pytest.mark.parametrize(
    ("change", "status"),
    [
        ({}, 204),
        ({"text": " "}, 400),
        ({"text": "x" * 4097}, 400),
        ({"action": "dance"}, 400),
        ({"person": 6}, 404),
        ({"replyTo": "5:99"}, 404),
        ({"action": "edit", "message": "5:99"}, 404),
        ({"text": ""} | attached("photo", b"GIF89a" + bytes(2_000_000)), 204),
        ({"text": "x" * 1025} | attached("photo", b"GIF89a"), 400),
        (attached("photo", b"GIF89a" + bytes(10_000_000)), 400),
        (attached("photo", b"GIF89a" + bytes(16_000_000)), 400),
        (attached("photo", b"<html>"), 400),
        (attached("voice", b"RIFF"), 400),
    ],
)
async def test_only_sound_actions_reach_the_chat(sandbox, change, status):
    assert await post(sandbox, "/page/panes/pat", HELLO | change, {"Origin": sandbox.url}) == status
    assert len(sandbox.messages(5)) == (status == 204)


def test_a_story_about_a_missing_pane_is_refused():
    with pytest.raises(ValueError, match="nowhere"):
        add_chat_page(Sandbox(), [], [Step("Lost", "nowhere")])
