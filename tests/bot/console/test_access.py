import csv
import io
import re

import aiohttp
import pytest
from playwright.async_api import expect

from bot.console.forms import ACTIONS
from bot.console.routes_and_login import PAGES
from engines.records import Question
from tests.bot.community import SKIN
from tests.bot.console.visiting import link_for


@pytest.fixture
async def http(c):
    async with aiohttp.ClientSession(c.service.url, cookie_jar=aiohttp.CookieJar(unsafe=True)) as session:
        yield session


async def log_in(c, http, moderator=None):
    """Returns the CSRF token."""
    response = await http.post((await link_for(c, moderator)).removeprefix(c.service.url))
    return re.search(r'name="csrf" value="(\w+)"', await response.text())[1]


async def test_a_link_works_once_by_keyboard_and_signing_out_ends_the_session(c, page):
    link = await link_for(c)
    await page.goto(link)
    await page.reload()
    await expect(page.get_by_role("button")).to_be_focused()
    await page.keyboard.press("Enter")
    await expect(page.get_by_text("Nothing needs you now.")).to_be_visible()
    await page.get_by_role("button", name="Sign out").click()
    for address in (link, c.service.url):
        assert (await page.goto(address)).status == 401
        await expect(page.get_by_text("send /console to the bot")).to_be_visible()


async def test_nothing_but_healthz_answers_without_a_login(c, http):
    await c.ask()
    paths = [re.sub(r"\{.*\}", "1", path) for path in PAGES] + ["/questions.csv", "/login/guess"]
    statuses = [(await http.get(path)).status for path in paths]
    statuses += [(await http.post(f"/do/{action}", data={"id": "1"})).status for action in ACTIONS]
    assert set(statuses) == {401}
    assert [(await http.get(path)).status for path in ("/healthz", "/metrics")] == [200, 404]
    assert (await http.post("/worker/runs/1/claim")).status == 404


async def test_only_a_moderator_gets_a_link_and_only_in_private(c):
    await c.say(c.patient, "/console")
    await c.say(c.moderator, "/console", c.group)
    assert not any("/login/" in message.text for chat in (c.patient, c.group) for message in chat.received)


async def test_links_and_sessions_expire(c, http):
    stale = await link_for(c)
    await c.wait(minutes=11)
    assert (await http.post(stale.removeprefix(c.service.url))).status == 401
    await log_in(c, http)
    await c.wait(hours=11)
    assert (await http.get("/")).status == 200
    await c.wait(hours=1)
    assert (await http.get("/")).status == 401


async def test_a_used_link_works_again_only_from_the_same_page_and_only_for_a_moment(c, http):
    async def status(**fields):
        http.cookie_jar.clear()
        return (await http.post(link, data=fields)).status

    link = (await link_for(c)).removeprefix(c.service.url)
    assert [await status(page_id="first"), await status(page_id="first")] == [200, 200]
    assert [await status(page_id="second"), await status()] == [401, 401]
    await c.wait(minutes=1)
    assert await status(page_id="first") == 401


async def test_a_session_ends_for_good_when_its_moderator_is_revoked(c, http):
    await c.say(c.moderator, f"/moderator {c.patient.id}")
    await log_in(c, http, c.patient)
    await c.say(c.moderator, f"/revoke {c.patient.id}")
    await c.say(c.moderator, f"/moderator {c.patient.id}")
    assert (await http.get("/")).status == 401


async def test_a_form_needs_its_csrf_token_and_never_redirects_elsewhere(c, http):
    await c.ask()
    token = await log_in(c, http)
    assert (await http.post("/do/close", data={"id": "1", "csrf": "guess"})).status == 403
    assert (await http.post("/do/close", data={"id": "x", "csrf": token})).status == 400
    assert c.store.threads[1].state == "open"
    for back in ("//elsewhere.invalid", "/\\elsewhere.invalid", "https://elsewhere.invalid"):
        response = await http.post("/do/close", data={"id": "1", "csrf": token, "back": back}, allow_redirects=False)
        assert response.headers["Location"] == "/"
    assert c.store.threads[1].state == "moderated"
    assert "default-src 'none'" in (await http.get("/")).headers["Content-Security-Policy"]


async def test_the_csv_keeps_text_as_text_and_names_nobody(c, http, monkeypatch):
    monkeypatch.setattr("bot.console.questions.ROWS_AT_ONCE", 2)
    texts = ["=1+1", "@SUM(A1)", "-2 kg", 'say "hi",\nthen 湿疹']
    with c.store.transaction():
        for number, text in enumerate(texts):
            c.store.history.save(Question(id=str(number), text=text), "import")
    await c.ask(private=True)
    await log_in(c, http)
    sheet = (await (await http.get("/questions.csv")).read()).decode("utf-8-sig")
    cells = [row["text"] for row in csv.DictReader(io.StringIO(sheet, newline=""))]
    assert cells == [SKIN, texts[3], "'-2 kg", "'@SUM(A1)", "'=1+1"] and "Otter" not in sheet
