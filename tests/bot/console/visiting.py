from playwright.async_api import expect

from tests.bot.community import newest


async def link_for(c, moderator=None):
    await c.say(moderator := moderator or c.moderator, "/console")
    return newest(moderator, "/login/").text.splitlines()[-1]


async def sign_in(c, page, moderator=None):
    await page.goto(await link_for(c, moderator))
    await page.get_by_role("button").click()
    await expect(page.get_by_role("navigation").first).to_be_visible()


async def click(c, scope, name):
    """Presses a button, and waits for the notice that follows and for what it sends."""
    page = getattr(scope, "page", scope)
    async with page.expect_navigation():
        await scope.get_by_role("button", name=name, exact=True).first.click()
    await c.settle()
    return await page.get_by_role("status").inner_text()


async def confirm(c, scope, name):
    """Presses a button that asks first, and then says yes."""
    await scope.get_by_role("button", name=name, exact=True).first.click()
    return await click(c, getattr(scope, "page", scope).get_by_role("alertdialog"), name)


async def visit(c, page, path):
    """Opens a page, which must not scroll sideways."""
    assert (await page.goto(c.service.url + path)).ok
    assert await page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"], path


async def refresh(page):
    """Makes a page that refreshes itself do so now, as coming back to its tab does."""
    await page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")


def card(page, words):
    return page.get_by_role("article").filter(has_text=words)


def logged(c, action):
    return [one for one in c.store.moderator_actions.latest(100) if one.action == action]
