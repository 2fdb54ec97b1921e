import asyncio
import re

import pytest
from playwright.async_api import expect

from tests.bot.cli.command import COMMAND, environment
from tests.bot.sandbox.browser import SMALL_PHONE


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


def pane(page, key):
    return page.locator(f"[data-pane={key}]")


async def say(page, key, text):
    await page.locator(f"[data-tab={key}]").dispatch_event("click")
    await pane(page, key).get_by_role("textbox").fill(text)
    await pane(page, key).get_by_role("button", name="Send", exact=True).click()


async def play_the_story(page):
    story = page.locator("[data-story]")
    await expect(story).to_be_visible()
    for done in range(int(await story.locator("progress").get_attribute("max"))):
        await story.get_by_role("button", name="Next step").click()
        await expect(story).to_have_attribute("data-done", str(done + 1), timeout=30_000)
    await expect(page.locator("[data-ending]")).to_be_visible()


async def test_the_story_shows_a_hand_over_a_held_answer_and_the_library(demo, page):
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    await page.goto(demo)
    await play_the_story(page)
    for key, words in {
        "group": "Solved: an answer was accepted",
        "doctor": "You passed",
        "second-doctor": "Question #1 · Endocrinology",
        "peer": "was not passed on",
        "moderator": "The held answer to #1 was rejected",
        "second-patient": "the library's answer was enough",
    }.items():
        await expect(pane(page, key)).to_contain_text(words, timeout=20_000)
    await expect(pane(page, "group")).not_to_contain_text("stop taking")
    for key in ("doctor", "second-doctor"):
        await expect(pane(page, key)).not_to_contain_text("Question #2")
    assert all(url.startswith(demo) for url in requests)

    async with page.expect_popup() as opened:
        await page.get_by_role("link", name="Console").click()
    console = await opened.value
    await console.get_by_role("button", name="Open the console").click()
    await console.get_by_role("link", name="Overview").click()
    await expect(console.get_by_role("row", name="Dermatology")).to_be_visible()


async def test_on_a_phone_the_story_plays_in_chinese_and_then_a_visitor_asks(demo, page):
    await page.set_viewport_size(SMALL_PHONE)
    await page.goto(demo)
    for key in ("patient", "second-patient", "doctor", "second-doctor", "peer", "moderator"):
        await say(page, key, "/language")
        await pane(page, key).get_by_role("button", name="中文").click(timeout=30_000)
        await expect(pane(page, key).get_by_role("article").last).not_to_contain_text("English", timeout=20_000)
    await play_the_story(page)
    await expect(pane(page, "group")).to_contain_text("问题 #1")
    await page.get_by_role("button", name="Close the story").click()

    await pane(page, "second-patient").get_by_role("button", name="Show Otter").click()
    otter = pane(page, "patient")
    await otter.get_by_role("button", name="Attach", exact=True).click()
    await otter.get_by_role("button", name="A made-up photo").click()
    await expect(otter.locator("[data-attached]")).to_be_visible()
    await say(page, "patient", "Is my thyroid dose right if my <b>TSH</b> is 5?")
    await expect(pane(page, "doctor")).to_contain_text("<b>TSH</b> is 5", timeout=20_000)
    await expect(pane(page, "doctor").locator(".photo")).to_have_count(1, timeout=20_000)
    await otter.get_by_role("button", name="Edit").last.click()
    await say(page, "patient", "Is my thyroid dose right if my TSH is 6?")
    await expect(pane(page, "doctor")).to_contain_text("TSH is 6", timeout=20_000)

    await say(page, "patient", "/mydata")
    async with page.expect_popup() as opened:
        await otter.locator(".document").click()
    await expect((await opened.value).locator("body")).to_contain_text("TSH is 6")
