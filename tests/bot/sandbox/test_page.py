import asyncio
import re
from types import SimpleNamespace

import pytest
from playwright.async_api import expect

from bot.sandbox import Sandbox
from bot.sandbox.page import Pane, Step, add_chat_page
from tests.bot.sandbox.browser import LAPTOP, PHONE, SMALL_PHONE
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
    locum = people["locum"] = sandbox.person("Dr Locum")
    panes.insert(3, Pane("locum", locum.name, "Private chat", locum, [locum], column="doc"))
    story = [
        Step("Pat asks.", "group", people["pat"], say="/ask Why?"),
        Step("The doctor is pinged.", "doc", on="Please answer"),
        Step("The doctor answers.", "doc", people["doc"], say="Because.", on="Please answer"),
        Step("Pat closes it.", "group", people["pat"], press="close", on="Cardiology"),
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


@pytest.fixture(params=[LAPTOP, SMALL_PHONE], ids=["laptop", "phone"])
async def any_width(demo, request):
    await demo.page.set_viewport_size(request.param)
    yield
    assert not await scrolls_sideways(demo.page)


async def show(demo, key):
    """Brings a pane forward, which only a narrow screen needs."""
    await demo.page.locator(f"[data-tab={key}]").dispatch_event("click")


async def attach(pane, what):
    await pane.get_by_role("button", name="Attach", exact=True).click()
    await pane.get_by_role("button", name=what).click()


async def test_a_visitor_edits_anybodys_message_but_the_bots(demo, any_width):
    await say(demo.group, "Take 20")
    await expect(newest(demo.group)).to_contain_text("Heard Take 20")
    await demo.group.get_by_label("Typing as").select_option(label="Mo")
    await demo.group.get_by_role("button", name="Edit").click()
    await expect(demo.group.get_by_role("textbox")).to_have_value("Take 20")
    await demo.page.keyboard.press("Escape")
    await expect(demo.group.get_by_role("textbox")).to_have_value("")

    await demo.group.get_by_role("button", name="Edit").click()
    await say(demo.group, "Take 10")
    await expect(newest(demo.group)).to_contain_text("Now Take 10")
    await expect(demo.group.get_by_role("article").first).to_contain_text(re.compile("Pat.*Take 10.*edited", re.S))


async def test_a_photo_and_a_voice_note_reach_another_chat(demo, any_width):
    await show(demo, "pat")
    await attach(demo.pat, "A made-up photo")
    await expect(demo.pat.locator("[data-attached]")).to_be_visible()
    await say(demo.pat, "My chart")
    await demo.pat.get_by_role("button", name="Edit").click()
    await say(demo.pat, "My readings")
    await expect(newest(demo.pat)).to_contain_text("Now My readings")
    await attach(demo.pat, "A made-up voice note")
    await expect(demo.pat.locator("[data-attached]")).to_be_visible()
    await demo.pat.get_by_role("button", name="Send").click()

    await show(demo, "doc")
    await expect(demo.doc.get_by_role("img", name="Photo")).to_have_js_property("naturalWidth", 480)
    await demo.page.wait_for_function(
        "audio => audio.duration > 3", arg=await demo.doc.locator("audio").element_handle()
    )
    assert demo.people["doc"].received[-1].extra_fields["voice"]["duration"] == 5


async def test_a_visitors_own_file_is_sent_only_if_it_is_a_picture(demo):
    for content in (b"<svg/>", await demo.page.screenshot()):
        async with demo.page.expect_file_chooser() as chooser:
            await attach(demo.pat, "A photo of your own")
        await (await chooser.value).set_files({"name": "mine.png", "mimeType": "image/png", "buffer": content})
        await expect(demo.pat.locator("[data-attached]")).to_contain_text("mine.png")
        await demo.pat.get_by_role("button", name="Send").click()
        if content == b"<svg/>":
            await expect(demo.pat.get_by_role("status")).to_contain_text("Choose a JPEG")
    await expect(demo.doc.get_by_role("img", name="Photo")).to_have_js_property("naturalWidth", LAPTOP["width"])


async def test_a_file_opens_as_text(demo, any_width):
    await say(demo.group, "/file")
    async with demo.page.expect_popup() as opened:
        await demo.group.get_by_role("link", name="mine.html").click()
    await expect((await opened.value).locator("body")).to_have_text("<script>alert('血糖')</script>")


async def test_two_panes_share_a_column_and_the_hidden_one_counts_its_news(demo, any_width):
    await show(demo, "doc")
    await demo.doc.get_by_role("button", name="Show Dr Locum").click()
    await expect(demo.doc).to_be_hidden()
    demo.people["pat"].say("/ask Why?")
    back = demo.locum.get_by_role("button", name="Show Dr Li")
    await expect(back.locator("[data-unread]")).to_have_text("1")
    await back.click()
    await expect(newest(demo.doc)).to_contain_text("Please answer")
    await expect(demo.locum).to_be_hidden()


async def test_on_a_small_phone_the_header_is_short_and_the_story_can_be_closed(demo):
    await demo.page.set_viewport_size(SMALL_PHONE)
    story = demo.page.locator("[data-story]")
    await story.get_by_role("button", name="Close the story").click()
    await say(demo.group, "Hello")
    await expect(newest(demo.group)).to_contain_text("Heard Hello")
    await expect(story).to_be_hidden()
    assert (await demo.page.locator(".masthead").bounding_box())["height"] < 56
    await demo.page.get_by_role("button", name="Story", exact=True).click()
    await expect(story.get_by_role("button", name="Next step")).to_be_in_viewport(ratio=1)
    assert not await scrolls_sideways(demo.page)
