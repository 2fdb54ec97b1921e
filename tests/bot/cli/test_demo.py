import asyncio
import re

import pytest
from playwright.async_api import expect

from tests.bot.cli.command import COMMAND, environment
from tests.bot.sandbox.browser import PHONE


@pytest.fixture
async def demo(tmp_path, encoder):
    """The operator's own settings are set, to show that the demo leaves them alone."""
    env = environment(tmp_path / "real", token="1:real", webhook_url="http://127.0.0.1:1/real")
    process = await asyncio.create_subprocess_exec(*COMMAND, "demo", "--no-browser", env=env, stdout=-1)
    try:
        yield re.search(r"http://\S+", (await asyncio.wait_for(process.stdout.readline(), 180)).decode())[0]
    finally:
        process.terminate()
        assert await process.wait() == 0
    assert not (tmp_path / "real").exists()


async def test_the_story_plays_to_its_end_and_then_a_visitor_asks_on_a_phone(demo, page):
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    await page.goto(demo)
    await page.get_by_role("button", name="Play the story").click()
    await expect(page.locator("[data-ending]")).to_be_visible(timeout=120_000)
    for pane, words in {
        "group": "Solved: an answer was accepted",
        "doctor": "Question #1 · Endocrinology",
        "peer": "further along than the person asking",
        "moderator": "Chance that each answer is accepted",
    }.items():
        await expect(page.locator(f"[data-pane={pane}]")).to_contain_text(words)

    await page.set_viewport_size(PHONE)
    await page.locator("[data-tab=patient]").click()
    await page.locator("[data-pane=patient]").get_by_role("textbox").fill("Why is my <b>knee</b> sore on stairs?")
    await page.locator("[data-pane=patient]").get_by_role("button", name="Send", exact=True).click()
    await page.locator("[data-tab=doctor]").click()
    await expect(page.locator("[data-pane=doctor]")).to_contain_text("<b>knee</b>", timeout=20_000)
    assert all(url.startswith(demo) for url in requests)

    async with page.expect_popup() as opened:
        await page.get_by_role("link", name="Console").click()
    console = await opened.value
    await console.get_by_role("button", name="Open the console").click()
    await console.get_by_role("link", name="Overview").click()
    await expect(console.get_by_role("row", name="Dermatology")).to_be_visible()
