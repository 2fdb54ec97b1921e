from playwright.async_api import expect

from tests.bot.console.visiting import card, confirm, visit
from tests.bot.console.waiting import add_entry


async def search(page, words):
    await page.get_by_role("searchbox").fill(words)
    async with page.expect_navigation():
        await page.keyboard.press("Enter")


async def test_the_library_is_listed_searched_and_retired_from(c, screen):
    add_entry(c, days_old=400)
    add_entry(c, "低血糖怎么办？", "先吃十五克糖。")
    add_entry(c, "Можно ли плавать? Диабет", "Да.")
    await visit(c, screen, "/library")
    questions = screen.get_by_role("article").get_by_role("heading")
    await expect(questions).to_have_count(3)
    for words, found in [("血糖", "低血糖"), ("диабет", "Диабет"), ("RINSE swim", "Can I swim")]:
        await search(screen, words)
        await expect(questions).to_contain_text([found])
        await expect(questions).to_have_count(1)
    await search(screen, "")
    await screen.get_by_role("link", name="Due for review (1)").click()
    await confirm(c, card(screen, "Can I swim"), "Retire")
    await screen.get_by_role("link", name="Retired (1)").click()
    await expect(card(screen, "Can I swim")).to_contain_text("shown to nobody")
    await visit(c, screen, "/log")
    await expect(screen.get_by_text("Retired a library entry · Can I swim with eczema?")).to_be_visible()


async def test_the_next_page_keeps_the_view_and_a_revoked_clinicians_entries_are_marked(c, console):
    doctor = c.doctor()
    add_entry(c)
    for number in range(51):
        add_entry(c, f"Old question {number}?", days_old=400)
    await visit(c, console, "/library?show=due")
    await console.get_by_role("link", name="Next").click()
    await expect(console.get_by_role("article")).to_have_count(1)
    await c.say(c.moderator, f"/revoke {doctor.id}")
    await visit(c, console, "/library?q=swim")
    await expect(console.get_by_role("article")).to_contain_text("was revoked")
