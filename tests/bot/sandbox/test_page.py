import asyncio
from types import SimpleNamespace

import pytest
from playwright.async_api import expect

from bot.sandbox import Sandbox
from bot.sandbox.page import Pane, Step, add_chat_page
from tests.bot.sandbox.browser import PHONE
from tests.bot.sandbox.tiny_bot import running_bot

NOT_MARKUP = "<img src=x onerror=alert(1)> & <b>so on</b>"


@pytest.fixture
async def demo(page, connect):
    sandbox = Sandbox(flood_limits=False)
    people = {
        key: sandbox.person(name) for key, name in (("pat", "Pat"), ("doc", "Dr Li"), ("peer", "<3 Sam"), ("mod", "Mo"))
    }
    panes = [Pane("group", "Circle", "The group", sandbox.group("Circle"), list(people.values()))]
    panes += [Pane(key, person.name, "Private chat", person, [person]) for key, person in people.items()]
    story = [
        Step("Pat asks.", "group", people["pat"], say="/ask Why?"),
        Step("The doctor is pinged.", "doc", on="Please answer"),
        Step("The doctor answers.", "doc", people["doc"], say="Because.", on="Please answer"),
        Step("Pat closes it.", "group", people["pat"], press="Close", on="Cardiology"),
        Step("This cannot happen.", "mod", on="Never sent"),
    ]
    add_chat_page(sandbox, panes, story, patience=2)
    people["doc"].say("/start")
    async with sandbox, running_bot(await connect(sandbox), people["doc"]):
        await page.goto(sandbox.url)
        locators = {pane.key: page.locator(f"[data-pane={pane.key}]") for pane in panes}
        yield SimpleNamespace(sandbox=sandbox, page=page, people=people, **locators)


async def say(pane, text):
    await pane.get_by_role("textbox").fill(text)
    await pane.get_by_role("textbox").press("Enter")


def newest(pane):
    return pane.get_by_role("article").last


async def scrolls_sideways(page):
    return await page.evaluate("document.documentElement.scrollWidth > innerWidth")


async def test_a_visitor_types_replies_and_presses(demo):
    await demo.group.get_by_label("Typing as").select_option(label="<3 Sam")
    await say(demo.group, f"/ask {NOT_MARKUP}")
    await expect(newest(demo.group).locator("blockquote")).to_have_text(NOT_MARKUP)
    await expect(newest(demo.group).locator("b > i")).to_have_text("Cardiology")
    await expect(demo.group.locator("img")).to_have_count(0)

    await expect(demo.doc.get_by_role("textbox")).to_have_attribute("placeholder", "Answer")
    await say(demo.doc, "Rest")
    await expect(newest(demo.doc)).to_contain_text("Heard Rest under Please answer")
    await demo.doc.get_by_role("button", name="Reply to Dr Li").first.press("Enter")
    await demo.page.keyboard.type("Again")
    await demo.page.keyboard.press("Enter")
    await expect(newest(demo.doc)).to_contain_text("Heard Again under /start")

    await demo.group.get_by_role("button", name="Go private").click()
    await expect(newest(demo.peer)).to_contain_text("Heard /start hello")
    await demo.group.get_by_role("button", name="/help").click()
    await expect(newest(demo.group)).to_contain_text("Heard /help")
    await demo.group.get_by_role("button", name="Close").click()
    await expect(demo.group.get_by_role("status")).to_have_text("Thank you")
    await expect(demo.group.get_by_role("article").nth(1)).to_contain_text("Closed by <3 Sam")

    await demo.page.set_viewport_size({"width": 1280, "height": 500})
    await demo.page.reload()
    await expect(newest(demo.group)).to_be_in_viewport(ratio=0.99)

    await demo.pat.get_by_role("button", name="Commands").click()
    await demo.pat.get_by_role("button", name="Ask a question").click()
    await expect(demo.pat.get_by_role("textbox")).to_have_value("/ask ")

    await say(demo.mod, "w" * 4000)
    await expect(newest(demo.mod)).to_contain_text("Heard www")
    await expect(demo.mod).to_be_in_viewport(ratio=0.99)
    assert not await scrolls_sideways(demo.page)
    loaded = await demo.page.evaluate("performance.getEntriesByType('resource').map(({name}) => name)")
    assert all(url.startswith(demo.sandbox.url) for url in loaded)


async def test_the_story_step_by_step_on_a_phone(demo):
    await demo.page.set_viewport_size(PHONE)
    next_step, caption = demo.page.get_by_role("button", name="Next step"), demo.page.locator("[data-caption]")
    await next_step.click()
    await expect(demo.group.locator("[data-highlighted]")).to_contain_text("/ask Why?")
    await expect(demo.doc).to_be_hidden()
    await expect(demo.page.locator("[data-tab=doc] [data-unread]")).to_have_text("1")

    await next_step.click()
    await expect(demo.doc.locator("[data-highlighted]")).to_be_in_viewport()
    await expect(demo.page.locator("[data-tab=doc] [data-unread]")).to_be_hidden()
    await next_step.click()
    await expect(newest(demo.doc)).to_contain_text("Heard Because. under Please answer")
    await expect(demo.doc.locator("[data-replying]")).to_be_hidden()
    await next_step.click()
    await expect(demo.group.locator("[data-highlighted]")).to_contain_text("Closed by Pat")
    await demo.page.reload()
    await expect(caption).to_have_text("Pat closes it.")

    await next_step.click()
    await expect(demo.page.get_by_role("alert")).to_contain_text("“Never sent” in the chat “Mo”")
    await demo.page.get_by_role("button", name="Skip this step").click()
    await expect(demo.page.locator("[data-ending]")).to_be_visible()
    await demo.page.get_by_role("tab", name="Circle").press("ArrowLeft")
    await expect(demo.mod).to_be_visible()
    assert not await scrolls_sideways(demo.page)


async def test_the_story_plays_itself_until_paused(demo):
    await demo.page.clock.install()
    await demo.page.reload()
    story = demo.page.locator("[data-story]")
    await story.get_by_role("button", name="Play the story").click()
    async with asyncio.timeout(20):
        while await story.get_attribute("data-done") in ("0", "1"):
            await demo.page.clock.run_for(250)
    await story.get_by_role("button", name="Pause").click()
    await expect(story).not_to_have_attribute("data-busy", "")
    await demo.page.clock.run_for(20_000)
    await say(demo.mod, "Still here")
    await expect(newest(demo.mod)).to_contain_text("Heard Still here")
    await expect(story).to_have_attribute("data-done", "2")
