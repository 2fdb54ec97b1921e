import asyncio

import pytest
from playwright.async_api import expect

from tests.bot.community import EMERGENCY, having
from tests.bot.console.visiting import click, link_for, logged, refresh, sign_in, visit
from tests.bot.console.waiting import MEETUP


async def double_click(c, page, name, meanwhile=lambda: asyncio.sleep(0)):
    """Sends a form twice. As in a double click, the browser never sees the first response."""
    button = page.get_by_role("button", name=name, exact=True)
    cookies = await page.context.cookies()
    address, fields = await button.evaluate("one => [one.form.action, Object.fromEntries(new FormData(one.form))]")
    await page.request.post(address, form=fields, max_redirects=0)
    await page.context.clear_cookies()
    await page.context.add_cookies(cookies)
    await meanwhile()
    async with page.expect_navigation():
        await button.click()
    await c.settle()


async def test_a_double_click_takes_an_emergency_and_sends_a_message_once(c, screen):
    await c.say(c.patient, EMERGENCY)
    await visit(c, screen, "/")
    await double_click(c, screen, "Take this")
    await expect(screen.get_by_role("status")).to_have_text("It is yours.")
    await screen.get_by_label("Write to them").fill("Are you there?")

    async def let_it_refresh():
        await refresh(screen)
        await expect(screen.get_by_role("listitem")).to_contain_text("Are you there?")

    await double_click(c, screen, "Send", let_it_refresh)
    assert len(having(c.patient, "Are you there?")) == 1 and len(logged(c, "take-alert")) == 1


@pytest.mark.parametrize(("path", "label"), [("/", "Write to them"), ("/threads/1", "Message asker")])
async def test_the_same_words_go_once_after_back_and_again_some_minutes_later(c, console, path, label):
    await c.ask(EMERGENCY, private=True)
    await visit(c, console, "/")
    await click(c, console, "Take this")
    await visit(c, console, path)
    for minutes, outcome, count in [(0, "being sent", 1), (2, "not sent again", 1), (2, "being sent", 2)]:
        await c.wait(minutes=minutes)
        await console.get_by_label(label).fill("Are you there?\nPlease answer.")
        assert outcome in await click(c, console, "Send")
        assert len(having(c.patient, "Are you there?")) == count
        await console.go_back()


@pytest.mark.parametrize(("path", "label"), [("/", "Your answer"), ("/threads/1", "Message asker")])
async def test_an_answer_is_refused_once_if_a_colleague_has_answered_meanwhile(c, console, path, label):
    colleague = c.sandbox.person("Moderator Kite")
    await c.say(colleague, "/start")
    await c.say(c.moderator, f"/moderator {colleague.id}")
    await c.say(c.patient, MEETUP)
    await visit(c, console, path)
    await console.get_by_label(label).fill("On Friday.")
    await c.say(colleague, "On Saturday.", reply_to=having(colleague, MEETUP)[0])
    assert "another moderator" in await click(c, console, "Send")
    await expect(console.get_by_role("list", name="Conversation")).to_contain_text("On Saturday.")
    await expect(console.get_by_label("Message asker")).to_have_value("On Friday.")
    assert not having(c.patient, "On Friday.")
    await click(c, console, "Send")
    assert having(c.patient, "On Friday.")


async def test_a_sign_in_link_survives_a_double_click_and_a_second_tab(c, page):
    await page.goto(link := await link_for(c))
    await double_click(c, page, "Open the console")
    await expect(page.get_by_text("Nothing needs you now.")).to_be_visible()
    await page.goto(link)
    await expect(page.get_by_text("Nothing needs you now.")).to_be_visible()
    assert len(logged(c, "sign-in")) == 1


async def test_an_open_form_works_after_signing_in_again(c, console):
    await c.ask(private=True)
    await visit(c, console, "/threads/1")
    await console.get_by_label("Message asker").fill("How are you now?")
    await c.wait(hours=13)
    await console.request.post(await link_for(c))
    await click(c, console, "Send")
    assert having(c.patient, "How are you now?")


async def test_a_form_that_cannot_be_accepted_gets_a_page_that_says_why(c, console):
    await c.say(c.moderator, f"/moderator {c.patient.id}")
    await visit(c, console, "/rota")
    await console.request.post(await link_for(c, c.patient))
    await console.get_by_role("button", name="Save").click()
    await expect(console.get_by_role("heading", name="Nothing was done")).to_be_visible()

    await sign_in(c, console)
    await visit(c, console, "/rota")
    await c.wait(hours=13)
    await console.get_by_role("button", name="Save").click()
    await expect(console.get_by_text("Nothing was done, because you are signed out.")).to_be_visible()
