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
